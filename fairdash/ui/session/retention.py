"""Where this server keeps a study and for how long, in words for its author."""

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.ui.session import password, sources
from fairdash.ui.session.working_copies import MEGABYTES
from fairdash.wording.numbers import counted

MAY_BE_WIPED = (
    "This server's disk may be wiped at any time, and your study with it. Download the study to "
    "keep it."
)
IN_MEMORY = (
    "stays only in the server's memory, until the server restarts or visitors' studies take over "
    f"{MEGABYTES} MB. Download it on the Study page to keep it."
)


def why_switched_off() -> str:
    try:
        return "This server does not keep or share studies." if hosting.is_off("KEEPING") else ""
    except InputError as error:
        return str(error)


def warning_before_starting() -> str:
    """ "" if a new study would be saved safely."""
    if reason := why_switched_off():
        return f"{reason} Your study {IN_MEMORY}"
    try:
        password.require_given()
        sources.store().require_a_place()
        return MAY_BE_WIPED if hosting.database_may_be_wiped() else ""
    except InputError as error:
        return f"{error} For now, your study {IN_MEMORY}"


def promise() -> str:
    """For when there is no `warning_before_starting`."""
    return (
        "The study that you make is saved on this server as you work, if it is under "
        f"{hosting.limit('STUDY_MB')} MB as a zip. Only this browser gets its key. "
        + lifetime(is_temporary=True)
    )


def lifetime(is_temporary: bool) -> str:
    unused, unchanged = hosting.limit("UNUSED_DAYS"), hosting.limit("STUDY_DAYS")
    sentences = []
    if unchanged:
        sentences.append(f"It is deleted {counted(unchanged, 'day')} after its last change.")
    if is_temporary and unused and not 0 < unchanged <= unused:
        sentences.append(
            f"Unless you keep or share it, it is deleted after {counted(unused, 'day')} unopened."
        )
    return " ".join(sentences) or "It stays until you delete it."
