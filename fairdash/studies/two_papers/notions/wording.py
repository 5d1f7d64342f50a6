"""The 2019 study in our own words: its notions, its scenarios and its verdicts."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from fairdash.analyses.analysis import Conclusion
from fairdash.studies.two_papers.published import notion_table
from fairdash.wording.numbers import listed


@dataclass(frozen=True)
class Notion:
    name: str
    term: str
    rate: str
    meaning: str


NOTIONS = {
    "DP": Notion(
        "Equal flagging",
        "demographic parity",
        "flagged, of everyone",
        "Each group should be flagged equally often, whatever truly happened.",
    ),
    "EP": Notion(
        "Equal accuracy",
        "error parity",
        "predicted rightly, of everyone",
        "The algorithm should be right equally often for each group.",
    ),
    "FDP": Notion(
        "Equal false alarms",
        "false discovery parity",
        "wrong, of those flagged",
        "A flag should be equally likely to be wrong, whichever group it falls on.",
    ),
    "FNP": Notion(
        "Equal misses",
        "false negative parity",
        "missed, of the true cases",
        "True cases should be missed equally often in each group.",
    ),
    "FPP": Notion(
        "Equal wrongful flags",
        "false positive parity",
        "flagged, of those who were fine",
        "Someone who was fine should run the same risk of a flag in each group.",
    ),
    "FOP": Notion(
        "Equal false comfort",
        "false omission parity",
        "true cases, of those cleared",
        "An all-clear should be equally likely to be wrong, whichever group gets it.",
    ),
}


@dataclass(frozen=True)
class Story:
    name: str
    text: str
    happened: str
    predicted: str


STORIES = {
    "crime": Story(
        "Crime",
        "A court uses software to guess which defendants will break the law again, and judges lean "
        "on it for bail and sentences. A wrong “yes” can cost someone their freedom. A wrong “no” "
        "can let a crime happen.",
        "Did they offend again?",
        "Will they offend again?",
    ),
    "cancer": Story(
        "Skin cancer",
        "A clinic uses software to guess which patients will get skin cancer, and doctors plan "
        "care around it. A wrong “yes” can mean harsh treatment for nothing. A wrong “no” can let "
        "a cancer grow unseen.",
        "Did they get skin cancer?",
        "Will they get skin cancer?",
    ),
}


@dataclass(frozen=True)
class Setting:
    name: str
    high_stakes: bool
    counterpart: str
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
EXAMPLES = {
    "perfect": "Perfect, yet unequal",
    "singled-out": "One group singled out",
    "errors": "False alarm or miss",
}
STAKES_CONCLUSION = (
    "When mistakes could change a life, the study's participants gave more weight to accuracy and "
    "less to equality. The counts were never released, so only that direction is known."
)
CAVEATS = [
    "The study's quiz picks the best of four notions, each measured by one index. It cannot find a "
    "view that is none of them, and it can mistake a plain gap in one rate for another notion. "
    "Our quiz checks for both.",
    "Many of the questions that a follower of equal flagging gets show one algorithm flagging a "
    "single group (17 of 20 on one such path). So the result cannot be told apart from simply "
    "objecting to a group being singled out.",
    "Twenty questions seldom confirm someone who cares about equal accuracy but answers as noisily "
    "as the model assumes, so that notion is easily undercounted.",
    "The study did not shuffle the two sides: always choosing the first gave equal misses at "
    "99.9%. Our quiz shuffles them.",
    "The paper defines equal accuracy by error rate, but its results used accuracy. The two "
    "disagree on 15% of questions. Its Table 3 says FDR and FOP for FDP and FNP.",
    "Participants were US crowd workers, younger and more liberal than the country, with nothing "
    "at stake themselves.",
]


def notion_name(notion: str) -> str:
    return f"{NOTIONS[notion].name} ({notion})" if notion in NOTIONS else "No clear notion"


def headline() -> Conclusion:
    matched, baseline = _matched(), notion_table("random_answers").set_index("notion")["percent"]
    return Conclusion(
        "For risk predictions, most people want each group flagged equally often",
        f"A 2019 study asked 200 people which of two algorithms was more discriminatory. The "
        f"simplest notion, demographic parity, fitted {matched['crime', 'DP']}% for crime and "
        f"{matched['cancer', 'DP']}% for skin cancer. Random answers fit it {baseline['DP']}% of "
        "the time.",
        "Only four notions were on offer, with ten made-up people. The result may just mean that "
        "people object to one group being singled out.",
        "Moderate",
    )


def hypotheses() -> dict[str, str]:
    matched = _matched()
    return {
        "For crime, most people want equal error rates: not supported": (
            f"{matched['crime', 'FNP']}% matched equal misses and {matched['crime', 'FDP']}% equal "
            "false alarms. Equal false positive rates, also in the hypothesis, were not on offer."
        ),
        "For medicine, most people want equal accuracy: not supported": (
            f"{matched['cancer', 'EP']}% matched it, though the quiz is weakest at finding it."
        ),
        "With high stakes, accuracy counts for more: supported": STAKES_CONCLUSION,
    }


def blame(table: pd.DataFrame) -> str:
    """From `side_by_side`."""
    blamed = table[table["blamed"]].groupby("algorithm")["notion"].agg(list)
    parts = [f"{_named(n)} blame{'s' * (len(n) == 1)} {side}" for side, n in blamed.items()]
    if len(parts) == 2:
        return f"The notions disagree: {parts[0]}, but {parts[1]}"
    if not parts:
        return "Every notion calls it a tie"
    return f"{parts[0][0].upper()}{parts[0][1:]}; no notion blames the other"


def _named(notions: list[str]) -> str:
    if len(notions) > 2:
        return f"{len(notions)} notions"
    return listed([NOTIONS[notion].name.lower() for notion in notions])


def _matched() -> "pd.Series[int]":
    return notion_table("matches").set_index(["scenario", "notion"])["percent"]


QUIZ_QUESTION = "Which algorithm is more discriminatory?"
VOTE_QUESTION = "Which algorithm is the right one to use?"
ALGORITHMS = {"1": "1: most accurate", "2": "2: in between", "3": "3: most equal"}


@cache
def ballot_paper() -> dict[str, tuple[str, str]]:
    """Each algorithm as voters read of it: overall, and by group."""
    return {
        str(row["algorithm"]): (
            f"Algorithm {row['algorithm']}: {row['overall']}% right",
            f"women {row['women']}%, men {row['men']}%",
        )
        for row in notion_table("algorithms").to_dict("records")
    }
