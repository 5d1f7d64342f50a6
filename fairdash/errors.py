"""The one exception that fairdash raises on purpose."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input was refused. The message names the cause and the remedy."""


def quoted(values: Iterable[object], most: int = 8) -> str:
    """List values for a message, cut short so that a wrong column cannot flood it."""
    texts = [str(value) for value in values]
    shown = [f"“{text if len(text) <= 60 else text[:57] + '…'}”" for text in texts[:most]]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(shown) + rest
