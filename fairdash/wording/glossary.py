"""Each technical term, explained once. Help tips draw from here."""

GLOSSARY = {
    "Condition": "One version of the study, shown to its own group of participants.",
    "Scenario": (
        "One of seven rankings, named for the metrics that call it fair: both, neither (Both "
        "Unfair), or mainly one. In Fairness for Free, score order already satisfies both."
    ),
    "Split": (
        "How the eight students divide. 6 v 2 means six in the group with the higher grades and "
        "two in the other."
    ),
    "Advantage": "The group whose students have the higher grades.",
    "NDKL": (
        "Checks whether the top 1, top 2, top 3 and so on each mirror the whole class, caring "
        "most about the top. 0 is a perfect mirror, which no real list reaches."
    ),
    "Scaled NDKL": (
        "The study's version of NDKL. It checks only the top 2, 4, 6 and 8, and is stretched so "
        "that the most lopsided order scores 1."
    ),
    "ARP": (
        "Pairs each student with everyone from the other group and counts who is placed higher. "
        "0 means the groups win equally often; 1 means one group always wins."
    ),
    "Pairs out of score order": (
        "How often a student stands above someone with a better grade (Kendall distance). "
        "0 is pure score order."
    ),
    "Share of the awards": "How the scholarship money divides between the groups.",
    "Factor": "Anything that the ratings can be split by, such as the scenario or the condition.",
    "Cell": "One combination of levels, such as one scenario with one advantaged group.",
    "Interval": (
        "The range in which the true value plausibly lies. Ranges made this way hold it about "
        "95 times in 100."
    ),
    "p": (
        "How often chance alone would give a difference this large. Below 0.05 is the usual sign "
        "of a real one."
    ),
    "Letters": (
        "Cells with no letter in common differ clearly. A shared letter means that no clear "
        "difference was found, which does not prove that they are the same."
    ),
    "Ordinal model": (
        "A cumulative link mixed model. It treats ratings as ordered steps, not as measurements, "
        "and allows for some people being stricter than others."
    ),
    "Odds ratio": "How many times greater the odds of a higher rating are. 1 means no difference.",
    "Wilcoxon test": (
        "Asks whether one set of ratings tends to be higher than another, using only their order."
    ),
    "Effect size": (
        "The rank-biserial correlation: 0 means no tendency, and 1 or −1 means that every "
        "comparison points the same way."
    ),
}
