"""The 2024 study's findings in words, with the strength and the limits of the evidence for each.

The last value in each `Conclusion` is our judgment of that strength.
"""

from fairdash.analyses.analysis import Conclusion
from fairdash.studies.two_papers.published import printed_shares, ranking_table
from fairdash.studies.two_papers.rankings import evidence
from fairdash.wording.numbers import listed


def score_order() -> Conclusion:
    effects = evidence.score_order_effects()
    return Conclusion(
        "People prefer score order, even where both metrics call it unfair",
        f"In {len(effects)} versions of the study, both metrics gave score order their worst "
        f"mark. People still clearly preferred it in {(effects['p'] < 0.05).sum()} of the "
        f"{len(effects)}, against the re-ranking used for comparison.",
        f"One made-up task, with eight students. The chart has the {len(printed_shares())} of 168 "
        "shares that the paper prints, which it chose for their clear differences. Its "
        "score-order marks are rankings that only ARP calls unfair; for those that both do, the "
        "paper gives test results but no shares.",
        "Strong",
    )


def metrics() -> Conclusion:
    tallies, winners = ranking_table("tallies"), evidence.contrast_winners()
    return Conclusion(
        "NDKL's rankings beat ARP's more often than not",
        f"NDKL's won {tallies['ndkl'].sum()} match-ups and ARP's {tallies['arp'].sum()}. The study "
        "credits this to NDKL's rankings being nearer to score order. Indeed, of the "
        f"{len(winners)} match-ups it prints in full, the ranking nearer to score order won "
        f"{winners['nearer_won'].sum()}, whichever metric it came from.",
        "So this may be the first finding again, and not a liking for NDKL itself. The match-ups "
        "reuse the same ratings, and the printed 2 v 6 counts add up to 66, not 64.",
        "Moderate",
    )


def race() -> Conclusion:
    tests = evidence.advantage_tests().groupby("groups")["mattered"]
    mattered, total = tests.sum(), tests.size()
    named, coloured = "black/white", "yellow/purple"
    return Conclusion(
        "Naming race moves some judgments",
        "For some rankings or overall, it mattered which group had the higher grades in "
        f"{mattered[named]} of the {total[named]} versions with black and white students, and in "
        f"{mattered[coloured]} of the {total[coloured]} with a “yellow” and a “purple” group.",
        f"Only these {len(ranking_table('race'))} of {7 * total[named]} rankings differed clearly "
        "on their own, and the study did not test the two namings against each other. Most "
        "participants were white.",
        "Moderate",
    )


def grades() -> Conclusion:
    tests = ranking_table("wilcoxon")
    significant = tests[tests["verdict"] == "significant"]
    places = [f"{row.split} ({row.groups})" for row in significant.itertuples()]
    return Conclusion(
        "Similar grades make re-ranking more acceptable",
        "When all grades lay between 90 and 100, and not between 60 and 100, people minded "
        f"re-ranking less. This held in {len(significant)} of the {len(tests)} settings: "
        f"{listed(places)}.",
        "In the others it was not found or not reported, and in 6 v 2 the printed shares lean the "
        "other way. The test seems to count rankings, not people, which can overstate certainty.",
        "Limited",
    )


INTRODUCTION = (
    "In a 2024 study, 480 people judged rankings of students for scholarships. Some rankings "
    "followed the grades (“score order”). Others were reshuffled to satisfy a fairness formula, or "
    "metric: NDKL, which wants two groups mixed near the top, or ARP, which wants them equally "
    "high on average. People and formulas often disagreed."
)
WHAT_THEY_SAW = (
    "A fictional school district has eight scholarships, from $8,000 down to $1,000, and a "
    "committee has ranked the students. Participants saw three tables: the students, the proposed "
    "ranking, and the money going to each group. They rated 14 such rankings from 1 (not fair at "
    "all) to 6 (completely fair), and were not told about the metrics. There were 12 versions of "
    "the study, with 40 people each."
)
THEMES = {
    "Grades should decide": (
        "Many objected when a student with a lower grade got more money. To them the re-ranked "
        "lists looked arbitrary, or like discrimination against the group that lost out."
    ),
    "Background can count, if you explain it": (
        "Others accepted that hardship and discrimination are reasons to adjust a ranking. They "
        "wanted to be told which reasons had been used, and how."
    ),
}
