"""The vote between an accurate algorithm and an equal one: its settings and its options."""

from dataclasses import dataclass

VOTE_QUESTION = "Which algorithm is the right one to use?"
ALGORITHMS = {"1": "1: most accurate", "2": "2: in between", "3": "3: most equal"}
# Each algorithm's accuracy in percent: overall, for women and for men. These are the made-up
# algorithms of Srivastava et al. 2019, Table 5.
ACCURACIES = {"1": (94, 89, 99), "2": (91, 90, 92), "3": (86, 86, 86)}


@dataclass(frozen=True)
class Setting:
    """A situation in which one of the algorithms would be used."""

    name: str
    high_stakes: bool
    counterpart: str  # The key of the similar setting that has the opposite stakes.
    text: str


SETTINGS = {
    "cancer": Setting(
        "Skin cancer",
        True,
        "flu",
        "A hospital will screen its patients for skin cancer. A mistake means a risky treatment "
        "that was not needed, or a cancer found too late.",
    ),
    "flu": Setting(
        "Flu",
        False,
        "cancer",
        "An app will tell people whether their flu needs a doctor. A mistake means a wasted visit, "
        "or up to two more weeks of feeling ill.",
    ),
    "sentencing": Setting(
        "Sentencing",
        True,
        "bail",
        "A court will set prison terms by the risk of a new offence. A mistake means extra time "
        "behind bars, or a crime that might have been stopped.",
    ),
    "bail": Setting(
        "Bail",
        False,
        "sentencing",
        "A court will set the amount of bail by the risk of a new offence. A mistake means that "
        "someone puts up too much money, or too little.",
    ),
}


def ballot_paper() -> dict[str, tuple[str, str]]:
    """The two lines that voters read about each algorithm: overall, and by group."""
    return {
        name: (f"Algorithm {name}: {overall}% right", f"women {women}%, men {men}%")
        for name, (overall, women, men) in ACCURACIES.items()
    }
