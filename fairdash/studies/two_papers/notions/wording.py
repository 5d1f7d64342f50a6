"""The 2019 study in our own words: its headline, its hypotheses and its caveats."""

import pandas as pd

from fairdash.analyses.analysis import Conclusion
from fairdash.studies.two_papers.published import notion_table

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


def headline() -> Conclusion:
    matched = _percent_matched()
    baseline = notion_table("random_answers").set_index("notion")["percent"]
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
    """Each of the paper's hypotheses with its outcome, and the evidence for that outcome."""
    matched = _percent_matched()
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


def _percent_matched() -> "pd.Series[int]":
    """The percentage who matched each notion, by scenario and notion."""
    return notion_table("matches").set_index(["scenario", "notion"])["percent"]
