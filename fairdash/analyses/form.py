"""How an analysis asks for its parameters, without knowing who answers.

`Analysis.ask` calls one method of a `Form` for each parameter, and gets the answer back at once:

    factor = form.one("Compare", "factor", form.ratings.factors)

The same call works with three kinds of form:

- `Form` itself answers every question with its default.
- `ui.widgets.page_form.PageForm` draws a control, and answers with the visitor's choice.
- The form in `findings.replay` answers from the settings of a saved finding.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

from fairdash.errors import InputError
from fairdash.ratings.table import Ratings
from fairdash.wording.glossary import GLOSSARY

# Either a mapping from each value to its label, or values that serve as their own labels.
Options = Mapping[str, str] | Sequence[str]
NONE = "(none)"  # How a link or a list of options says that nothing is chosen.
# A page folds these menus into one, in which each is a section under its name.
MODEL_MENU = "The statistical model"
PAIRS_MENU = "Which pairs to compare"
UNITS_MENU = "How results are shown"
CLEAR_MENU = "What counts as a clear difference"
EQUIVALENCE_MENU = "Equivalence: are two levels as good as the same?"
MORE_OPTIONS = (MODEL_MENU, PAIRS_MENU, UNITS_MENU, CLEAR_MENU, EQUIVALENCE_MENU)


def default_option(options: Options, default: str | None) -> str:
    """`default` if it is among the options, and otherwise the first option."""
    return default if default is not None and default in options else next(iter(options))


class Form:
    """Asks the questions of an analysis. This base class answers each with its default.

    Each method's docstring says what a page draws for it. These arguments are common to several:

    - `label` is the text above the control.
    - `key` is the name of the answer in links. Use the name of the analysis's field.
    - `menu` puts the control in a pop-up menu of that name. Otherwise it is always in view.
    - `resets` lists the keys of other answers that go back to their defaults when this one changes.
    - `help` is the text of the control's help tip.

    `ratings` holds all the ratings, and `filters` the levels that the visitor has chosen to keep.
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
        """Ask for exactly one option. A page draws a drop-down list, or a row of `buttons`."""
        return default_option(options, default)

    def several(
        self,
        label: str,
        key: str,
        options: Options,
        default: Sequence[str],
        most: int,
        help: str | None = None,
        menu: str = "",
    ) -> list[str]:
        """Ask for up to `most` options. A page draws a list that takes several choices."""
        return list(default)

    def chosen(self, key: str) -> Sequence[str]:
        """What the link holds for a question that is about to be asked. It is not checked."""
        return []

    def ticks(
        self, label: str, key: str, options: Mapping[str, str], default: Sequence[str]
    ) -> list[str]:
        """Ask for any number of options with long labels. A page draws a checkbox for each."""
        return list(default)

    def amount(
        self, label: str, key: str, highest: int, *, menu: str = "", help: str | None = None
    ) -> float:
        """Ask for a number from 0, the default, to `highest`. A page draws a number box."""
        return 0.0

    def switch(self, label: str, key: str) -> bool:
        """Ask a yes-or-no question, whose default is no. A page draws a toggle."""
        return False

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
        """Ask for one option or for none. A page draws a list that starts with "(none)"."""
        chosen = self.one(label, key, [NONE, *options], default, menu=menu, resets=resets)
        return None if chosen == NONE else chosen

    def alpha(self) -> float:
        """Ask for the significance level. A page draws buttons under "More options"."""
        chosen = self.one(
            "A difference is clear when p is below",
            "alpha",
            ["0.1", "0.05", "0.01", "0.001"],
            "0.05",
            menu=CLEAR_MENU,
            buttons=True,
            help=GLOSSARY["p"],
        )
        return float(chosen)

    def pair(self, factor: str, joined_by: str) -> tuple[str, str]:
        """Ask for two different levels of a factor, under the keys `a` and `b`.

        A page draws two lists. `joined_by` labels the second, with a word such as "minus".
        """
        levels = self.levels(factor)
        if len(levels) < 2:
            raise InputError(f"The filter leaves one level of “{factor}”, and this takes two.")
        a = self.one("This level", "a", levels)
        b = self.one(joined_by, "b", [level for level in levels if level != a])
        return a, b

    def levels(self, factor: str) -> list[str]:
        """The factor's levels that pass the filters, or all its levels if none does."""
        return self.filtered.levels(factor) or self.ratings.levels(factor)

    @cached_property
    def filtered(self) -> Ratings:
        """The ratings that pass the filters, or all the ratings if the filters are refused."""
        try:
            return self.ratings.where(**self.filters)
        except InputError:  # Running the analysis will report the same error.
            return self.ratings
