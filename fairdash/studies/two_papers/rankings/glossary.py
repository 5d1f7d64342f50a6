"""The 2024 study's own terms. Its metrics are explained in `ranking/metric_table.py`."""

STUDY_TERMS = {
    "NDKL and ARP": (
        "Two formulas for a fair ranking. NDKL wants the two groups mixed near the top, and ARP "
        "wants them equally high on average."
    ),
    "Scenario": (
        "One of seven rankings, named for the metrics that call it fair: both, neither (Both "
        "Unfair), or mainly one. In Fairness for Free, score order already satisfies both."
    ),
    "Split": (
        "How the eight students divide. 6 v 2 means six in the group with the higher grades and "
        "two in the other."
    ),
    "Advantage": "The group whose students have the higher grades.",
    "Pairs out of score order": (
        "How often a student stands above someone with a better grade (Kendall distance). "
        "0 is pure score order."
    ),
}
