"""Checks the significance level that a caller gives to a test."""

from fairdash.errors import InputError


def require_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, such as 0.05, not {alpha}.")
