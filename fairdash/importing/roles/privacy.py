"""Recognises columns and text that could identify someone."""

import re
from collections.abc import Sequence

from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.tables.text import name_key

_PLATFORM_ID_NAME = re.compile(
    r"respon(se|dent)id|worker|prolific|mturk|assignmentid|sessionid|participant(private|public)id"
)
_PLATFORM_ID = re.compile(r"R_\w{8,}|[0-9a-f]{24}|A[0-9A-Z]{11,20}|[0-9a-f-]{36}|\d{9,}")
_EMAIL = r"[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{1,99}"
_IP = (
    r"\b\d{1,3}(?:\.\d{1,3}){3}\b|\b(?:[0-9a-f]{1,4}:){3,}[0-9a-f:]+|\b[0-9a-f]{4}:[0-9a-f:]*::\w*"
)
CONTACT = re.compile(f"{_EMAIL}|{_IP}", re.IGNORECASE)
_PERSONAL_NAME = re.compile(
    r"ip|ipaddr.*|.*email.*|correo.*|(your|full|first|last|sur|user|participant|respondent|vor|nach)?name|"
    r"whatisyour(full)?name|nombre.*|apellidos?|recipient.*|.*location.*|latitude|longitude|lat|lon|lng|"
    r".*phone(number)?|telefon.*|(street|home|postal)?address|zip|(zip|post|postal)code|city|"
    r"external(data)?reference|token.*"
)
_NO_PLACE = re.compile(r"(?<![a-z])(re|al|real)location", re.IGNORECASE)


def is_personal(column: ColumnProfile) -> bool:
    """Whether the column is headed as a name, a contact or a place, or holds contacts."""
    named = any(_PERSONAL_NAME.fullmatch(key) for key in _keys(column) if len(key) < 50)
    return named or column.mostly_matches(CONTACT)


def names_someone(name: str, levels: Sequence[str]) -> bool:
    """Apply the test of `is_personal` to a factor of ratings that have already been read."""
    contacts = sum(bool(CONTACT.fullmatch(level)) for level in levels[:200])
    return bool(_PERSONAL_NAME.fullmatch(_key(name)[:50])) or contacts > len(levels[:200]) / 2


def is_platform_id(column: ColumnProfile) -> bool:
    """Whether the column holds a platform's ids, judging by its heading or its values."""
    named = any(_PLATFORM_ID_NAME.search(key) for key in _keys(column) if len(key) < 30)
    return named or column.mostly_matches(_PLATFORM_ID)


def are_unique_to_a_person(column: ColumnProfile) -> bool:
    """Whether the ids are a platform's long ones, which never start again in another file."""
    return column.mostly_matches(_PLATFORM_ID)


def _keys(column: ColumnProfile) -> tuple[str, str]:
    return _key(column.name), _key(column.question)


def _key(heading: str) -> str:
    """Give a heading's key for matching, in which "allocation" does not contain "location"."""
    return name_key(_NO_PLACE.sub("x", heading))
