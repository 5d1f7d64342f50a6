"""What an algorithm predicts and about whom, and the notions of fairness in those words."""

from dataclasses import dataclass

from fairdash.errors import InputError
from fairdash.wording.notions import NOTION_WORDS

LONGEST_STORY = 1_000
LONGEST_WORDS = 60
# The usual names speak of flags and alarms, which do not suit a yes that people want.
_NAMES_IF_IT_HELPS = {
    "DP": "Equal chances",
    "EP": "Equal accuracy",
    "FDP": "Equally sound yeses",
    "FNP": "Equal missed chances",
    "FPP": "Equal lucky breaks",
    "FOP": "Equally sound noes",
}


@dataclass(frozen=True)
class Story:
    """A setting in everyday words. A room stores its story, so a new field needs a default.

    The four phrases each complete "applicants who…". The algorithm's yes predicts `happened`.
    """

    name: str
    text: str
    people: str  # "applicants"
    happened: str  # "repaid"
    did_not_happen: str  # "did not repay"
    given_yes: str  # "were approved"
    given_no: str  # "were refused"
    yes_helps: bool
    # The quiz's ten people are divided in two ways, which makes four groups.
    first_split: tuple[str, str] = ("White", "Black")
    second_split: tuple[str, str] = ("men", "women")

    def require_valid(self) -> None:
        words = [self.people, self.happened, self.did_not_happen, self.given_yes, self.given_no]
        names = [*self.first_split, *self.second_split]
        if not all(words) or not all(names):
            raise InputError("Fill in every box of words, so that each sentence can be completed.")
        if self.happened == self.did_not_happen or self.given_yes == self.given_no:
            raise InputError("A yes and a no need different words. Change one of them.")
        if len(set(self.groups)) < 4:
            raise InputError("The groups need different names. Change one of them.")
        if max(map(len, [*words, *names])) > LONGEST_WORDS or len(self.text) > LONGEST_STORY:
            raise InputError(
                f"The story has at most {LONGEST_STORY:,} characters, and each name or phrase "
                f"{LONGEST_WORDS}. Shorten it."
            )

    @property
    def groups(self) -> list[str]:
        """The quiz's four groups, in the order of `notions.GROUPS`."""
        return [f"{one} {other}" for one in self.first_split for other in self.second_split]

    def notion_name(self, notion: str) -> str:
        return _NAMES_IF_IT_HELPS[notion] if self.yes_helps else NOTION_WORDS[notion].name

    def among(self, notion: str) -> str:
        """Whom a notion's rate is a share of, as words to follow `people`: " who repaid", or ""."""
        whom = {
            "FDP": self.given_yes,
            "FNP": self.happened,
            "FPP": self.did_not_happen,
            "FOP": self.given_no,
        }
        return f" who {whom[notion]}" if notion in whom else ""

    def counted(self, notion: str) -> str:
        """What those in a notion's rate did or got, such as "were refused"."""
        return {
            "DP": self.given_yes,
            "EP": "were judged rightly",
            "FDP": self.did_not_happen,
            "FNP": self.given_no,
            "FPP": self.given_yes,
            "FOP": self.happened,
        }[notion]

    def meaning(self, notion: str) -> str:
        """What a notion asks for, in words to follow its name."""
        whom = self.people + self.among(notion)
        return f"groups should match in how often {whom} {self.counted(notion)}"

    def explained(self, notion: str) -> str:
        """A notion's name, followed by what it means here."""
        return f"{self.notion_name(notion)}: {self.meaning(notion)}"

    def is_worse_when_high(self, notion: str) -> bool:
        """Whether the group with the highest rate is the one that is worst off."""
        if notion == "EP":
            return False
        is_about_a_yes = notion in ("DP", "FDP", "FPP")
        return is_about_a_yes != self.yes_helps


STORIES = {
    "crime": Story(
        "Crime",
        "A court uses software to guess which defendants will break the law again, and judges lean "
        "on it for bail and sentences. A wrong “yes” can cost someone their freedom. A wrong “no” "
        "can let a crime happen.",
        "defendants",
        "offended again",
        "did not offend again",
        "were flagged",
        "were not flagged",
        yes_helps=False,
    ),
    "cancer": Story(
        "Skin cancer",
        "A clinic uses software to guess which patients will get skin cancer, and doctors plan "
        "care around it. A wrong “yes” can mean harsh treatment for nothing. A wrong “no” can let "
        "a cancer grow unseen.",
        "patients",
        "got skin cancer",
        "did not get skin cancer",
        "were flagged",
        "were not flagged",
        yes_helps=False,
    ),
}
# For results whose own story is not known.
ANY_STORY = Story(
    "", "", "people", "were true cases", "were not true cases", "got a yes", "got a no", False
)
LENDING_STORY = Story(
    "Lending",
    "A lender uses a model to guess who will repay a loan. A wrong “no” keeps somebody from a loan "
    "that they would have repaid. A wrong “yes” leaves somebody with a debt that they cannot pay.",
    "applicants",
    "repaid",
    "did not repay",
    "were approved",
    "were refused",
    yes_helps=True,
    first_split=("City", "Rural"),
)
