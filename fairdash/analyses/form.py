"""How an analysis asks for its parameters, without knowing who answers."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from fairdash.errors import InputError
from fairdash.ratings.table import Ratings
from fairdash.wording.glossary import GLOSSARY

Options = Mapping[str, str] | Sequence[str]  # keys with their labels, or keys that are labels
NONE = "(none)"


def default_option(options: Options, default: str | None) -> str:
    return default if default is not None and default in options else next(iter(options))


class Form:
    """Answers each question with its default. The pages' form draws a control for it instead.

    A question's key is its key in links. `menu` folds it away under that name, and `resets` lists
    the answers that it makes stale.
    """

    def __init__(self, ratings: Ratings) -> None:
        self.ratings = ratings
        self.filters: dict[str, list[str]] = {}

    def one(
        self,
        label: str,
        key: str,
        options: Options,
        default: str | None = None,
        *,
        menu: str = "",
        buttons: bool = False,
        resets: Sequence[str] = (),
        help: str | None = None,
    ) -> str:
        return default_option(options, default)

    def several(
        self,
        label: str,
        key: str,
        options: Sequence[str],
        default: Sequence[str],
        most: int,
        help: str | None = None,
    ) -> list[str]:
        return list(default)

    def ticks(
        self, label: str, key: str, options: Mapping[str, str], default: Sequence[str]
    ) -> list[str]:
        """`several`, for options whose labels are sentences."""
        return list(default)

    def amount(
        self, label: str, key: str, highest: int, *, menu: str = "", help: str | None = None
    ) -> float:
        """From 0, which is the default."""
        return 0.0

    def switch(self, label: str, key: str) -> bool:
        return False

    def given(self, key: str) -> str | None:
        """What a link says, before the question is asked."""
        return None

    def optional(
        self,
        label: str,
        key: str,
        options: Sequence[str],
        default: str | None = None,
        *,
        menu: str = "",
        resets: Sequence[str] = (),
    ) -> str | None:
        chosen = self.one(label, key, [NONE, *options], default, menu=menu, resets=resets)
        return None if chosen == NONE else chosen

    def alpha(self) -> float:
        label, levels = "A difference is clear when p is below", ["0.1", "0.05", "0.01", "0.001"]
        return float(
            self.one(
                label, "alpha", levels, "0.05", menu="Strictness", buttons=True, help=GLOSSARY["p"]
            )
        )

    def pair(self, factor: str, joined_by: str) -> tuple[str, str]:
        if len(levels := self.levels(factor)) < 2:
            raise InputError(f"The filter leaves one level of “{factor}”, and this takes two.")
        a = self.one("This level", "a", levels)
        return a, self.one(joined_by, "b", [level for level in levels if level != a])

    def levels(self, factor: str) -> list[str]:
        """Those that the filters leave; or where they leave none, all of them."""
        return self.filtered.levels(factor) or self.ratings.levels(factor)

    @cached_property
    def filtered(self) -> Ratings:
        try:
            return self.ratings.where(**self.filters)
        except InputError:  # running the analysis will say so
            return self.ratings
