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
    """A sentence that says why this server keeps no studies, or "" if it does keep them."""
    try:
        return "This server does not keep or share studies." if hosting.is_off("KEEPING") else ""
    except InputError as error:
        return str(error)


def warning_before_starting() -> str:
    """A warning that a new study would not be saved safely, or "" if it would be."""
    if reason := why_switched_off():
        return f"{reason} Your study {IN_MEMORY}"
    try:
        password.require_given()
        sources.store().require_space()
        return MAY_BE_WIPED if hosting.database_may_be_wiped() else ""
    except InputError as error:
        return f"{error} For now, your study {IN_MEMORY}"


def promise() -> str:
    """Say how a new study is saved. Show this when there is no `warning_before_starting`."""
    return (
        "The study that you make is saved on this server as you work, if it is under "
        f"{hosting.limit('STUDY_MB')} MB as a zip. Only this browser gets its key. "
        + lifetime(is_temporary=True)
    )


def lifetime(is_temporary: bool) -> str:
    """Say when the server will delete a study."""
    unused = hosting.limit("UNUSED_DAYS")  # For both limits, 0 means that there is none.
    unchanged = hosting.limit("STUDY_DAYS")
    sentences = []
    if unchanged:
        sentences.append(f"It is deleted {counted(unchanged, 'day')} after its last change.")
    other_limit_comes_first = 0 < unchanged <= unused
    if is_temporary and unused and not other_limit_comes_first:
        sentences.append(
            f"Unless you keep or share it, it is deleted after {counted(unused, 'day')} unopened."
        )
    return " ".join(sentences) or "It stays until you delete it."
