"""The candidate models as voters see them: counts of people, under neutral names."""

import random
from functools import lru_cache
from html import escape

from fairdash.auditing.decision import Candidate, Decision
from fairdash.wording.audit import of_100, rates_of_100, whom
from fairdash.wording.stories import Story

QUESTION = "Which model should be used?"
_SHOWN = ("DP", "FNP", "FPP")  # Who gets a yes, and the two kinds of mistake.


def in_their_order(decision: Decision, seed: int) -> list[Candidate]:
    """Each voter has an order of their own, and keeps it when the room votes again."""
    draw = random.Random(f"models:{seed}").random
    return sorted(decision.candidates, key=lambda _: draw())


def ballot_html(decision: Decision, story: Story, seed: int) -> str:
    cards = [_card(each, decision.groups, story) for each in in_their_order(decision, seed)]
    caution = "<p><b>These models and their figures are simulated.</b></p>"
    return "".join([caution, *cards] if decision.is_simulated else cards)


@lru_cache(maxsize=500)
def _card(candidate: Candidate, groups: tuple[str, ...], story: Story) -> str:
    columns = [rates_of_100(candidate.counts, notion) for notion in _SHOWN]
    headings = "".join(f"<th>{escape(whom(notion, story))}</th>" for notion in _SHOWN)
    rows = []
    for group, *cells in zip(groups, *columns, strict=True):
        rows.append(f"<tr><th>{escape(group)}</th><td>{'</td><td>'.join(cells)}</td></tr>")
    return (
        f'<section class="candidate"><h2>{escape(candidate.name)}</h2>'
        f"<p>Of 100 {escape(story.people)}, {of_100(candidate.accuracy)} are judged rightly.</p>"
        f"<table><tr><td></td>{headings}</tr>{''.join(rows)}</table></section>"
    )
