"""What the first page shows before any statistics: two of the rankings that people judged."""

from html import escape

from fairdash.charts.palette import colours
from fairdash.ranking.candidates import linear_awards
from fairdash.studies.two_papers.published import RANKING_PAPER, printed_share
from fairdash.studies.two_papers.rankings.scenarios import Scenario
from fairdash.wording.numbers import dollars, share_of_a_whole

# The same students, with the share printed for both rankings. The first is in score order.
_RANKINGS = {"A": Scenario("NDKL Fair 2", "6 v 2"), "B": Scenario("ARP Fair 2", "6 v 2")}
_PEOPLE = 40


def opening() -> str:
    (share_a, table), (share_b, _) = (_printed(scenario) for scenario in _RANKINGS.values())
    fair_a, fair_b = share_of_a_whole(share_a), share_of_a_whole(share_b)
    tables = "".join(_table(name, scenario) for name, scenario in _RANKINGS.items())
    return (
        '<div class="opening"><p>Eight students from two groups want scholarships, and a higher '
        f'place wins more money.</p><div class="side-by-side">{tables}</div>'
        "<h2>Which is fairer?</h2>"
        f'<p><span class="origin Published">Published</span> <b>{fair_a} called A fair, and '
        f"{fair_b} called B fair.</b> A follows the grades. B puts both "
        "groups equally high on average, which is what one fairness formula asks for.</p>"
        f"<p><small>{_PEOPLE} people rated each ranking by itself ({escape(RANKING_PAPER)}, "
        f"{escape(table)}). The grades here are made up, and B is one of two orders that fit the "
        "paper's figures.</small></p></div>"
    )


def _printed(scenario: Scenario) -> tuple[float, str]:
    printed = printed_share(scenario)
    assert printed
    return printed


def _table(name: str, scenario: Scenario) -> str:
    ranking = scenario.ranking
    colour_of = colours(sorted(set(ranking.groups)))
    awards = linear_awards(len(ranking))
    rows = "".join(
        f'<tr><td><i style="background: {colour_of[group]}"></i>{escape(group)}</td>'
        f"<td>{grade:g}</td><td>{dollars(award)}</td></tr>"
        for group, grade, award in zip(ranking.groups, ranking.scores, awards, strict=True)
    )
    heading = "<tr><th>Group</th><th>Grade</th><th>Award</th></tr>"
    return f"<table><caption>Ranking {name}</caption>{heading}{rows}</table>"
