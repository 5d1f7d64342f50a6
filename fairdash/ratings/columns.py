"""Tells what a survey export's columns are: ids, personal details, bookkeeping or comments."""

import re

import numpy as np

from fairdash.tables.headers import is_unnamed
from fairdash.tables.table import Table

PARTICIPANT_NAMES = (
    "participant participant_id respondent respondent_id subject_id study_id pid worker_id "
    "prolific_pid prolific_id rater judge person user_id response_id subject id teilnehmer "
    "participante"
).split()
RATING_NAMES = ["rating", "ratings"]
WEAK_RATING_NAMES = ["response", "answer", "belief", "score", "value"]
_PLATFORM_ID_NAME = re.compile(r"respon(se|dent)id|worker|prolific|mturk|assignmentid|sessionid")
_PLATFORM_ID = re.compile(r"R_\w{8,}|[0-9a-f]{24}|A[0-9A-Z]{11,20}|[0-9a-f-]{36}|\d{9,}")
_EMAIL = r"[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{1,99}"
_IP = (
    r"\b\d{1,3}(?:\.\d{1,3}){3}\b|\b(?:[0-9a-f]{1,4}:){3,}[0-9a-f:]+|\b[0-9a-f]{4}:[0-9a-f:]*::\w*"
)
CONTACT = re.compile(f"{_EMAIL}|{_IP}", re.IGNORECASE)
_PERSONAL_NAME = re.compile(
    r"ip|ipaddr.*|.*email.*|correo.*|(your|full|first|last|sur|user|participant|respondent|vor|nach)?name|"
    r"whatisyour(full)?name|nombre.*|apellidos?|recipient.*|.*location.*|latitude|longitude|lat|lon|lng|"
    r".*phone(number)?|telefon.*|(street|home|postal)?address|(zip|post|postal)(code)?|city|"
    r"external(data)?reference|token.*"
)
_BOOKKEEPING_NAME = re.compile(
    r"(start|end|recorded|submit)(date|time)|date(started|submitted|lastaction|stamp)?|timestamp|"
    r"marcatemporal|zeitstempel|(completion|lastmodified|interview|total)times?|duration.*|status|"
    r"responsetype|progress|finished|distributionchannel|(user|start)language|responseset|lastpage|"
    r"seed|collectorid|customdata\d*|.*(firstclick|lastclick|pagesubmit|clickcount)|dataorigin|"
    r"ratinglabel|consent|informedconsent"
)
_COMMENT_NAME = re.compile(
    r"comment|comentario|kommentar|explanation|explain|feedback|^why|freetext"
)
CONDITION_NAME = re.compile(r"condition|treatment|^arm$|^group$|orderversion|^version$|bedingung")
_SAMPLED = 200


def is_personal(table: Table, at: int) -> bool:
    return _is_named(table, at, _PERSONAL_NAME) or _mostly(table, at, CONTACT)


def is_platform_id(table: Table, at: int) -> bool:
    named = any(_PLATFORM_ID_NAME.search(key) for key in table.keys[at] if len(key) < 30)
    return named or _mostly(table, at, _PLATFORM_ID)


def is_bookkeeping(table: Table, at: int) -> bool:
    return _is_named(table, at, _BOOKKEEPING_NAME) or is_unnamed(table, at)


def is_condition(table: Table, at: int) -> bool:
    name = table.keys[at][0]
    return len(name) < 30 and bool(CONDITION_NAME.search(name)) and 1 < len(table.values(at)) <= 30


def is_comment(table: Table, at: int) -> bool:
    """Named as one, or sentences that nearly all differ."""
    column = table.columns[at]
    counts = np.bincount(column.codes, minlength=len(column.categories))[column.categories != ""]
    words = [len(value.split()) for value in _sample(table, at)]
    if not words or (counts == 1).sum() < 0.3 * counts.sum():
        return bool(words) and _COMMENT_NAME.fullmatch(table.keys[at][0].rstrip("s")) is not None
    named = bool(_COMMENT_NAME.search(table.keys[at][0]))
    return (named and max(words) > 1) or (len(words) >= 8 and float(np.median(words)) >= 6)


def _is_named(table: Table, at: int, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(key) for key in table.keys[at] if len(key) < 50)


def _mostly(table: Table, at: int, pattern: re.Pattern[str]) -> bool:
    values = _sample(table, at)
    return sum(bool(pattern.fullmatch(value)) for value in values) > len(values) / 2


def _sample(table: Table, at: int) -> list[str]:
    column = table.columns[at]
    used = np.flatnonzero(np.bincount(column.codes))[:_SAMPLED]
    return [value for value in column.categories.take(used).tolist() if value]
