"""A room's vote among models, beside the notions that its people hold."""

import pandas as pd
import streamlit as st

from fairdash.charts.chart import Chart
from fairdash.charts.counts import count_bars
from fairdash.charts.palette import BLUE, GREY
from fairdash.escaping import for_markdown
from fairdash.findings.record import Record
from fairdash.origin import Origin
from fairdash.ui.widgets import show
from fairdash.wording.audit import of_100


def decision_view(record: Record, origin: Origin, with_real_names: bool) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        if record.rounds:
            show.chart(_vote_chart(record, origin, with_real_names), "room-models")
        else:
            st.info("Nobody has voted yet.")
        if record.last_vote_by_answer:
            st.caption(for_markdown(" ".join(_by_answer(record))))
    with right:
        if record.notions:
            st.markdown(f"**The notions that the room holds.** {for_markdown(record.agreement)}")
            show.small_table(record.notions_table(), "Notions, and the best model on each", origin)
        elif record.rounds:
            show.small_table(record.votes_table(with_real_names), "The vote", origin)


def _vote_chart(record: Record, origin: Origin, with_real_names: bool) -> Chart:
    votes = record.last_vote
    candidates = sorted(record.decision.candidates, key=lambda each: -votes[each.name])
    names = []
    for each in candidates:
        name = each.in_full if with_real_names else each.name
        at_first = f", had {record.rounds[0][each.name]:,} at first" if record.rounds[1:] else ""
        names.append(f"{name}: {of_100(each.accuracy)}% right{at_first}")
    drawn = count_bars(
        names,
        [votes[each.name] for each in candidates],
        sum(votes.values()),
        [BLUE if each in record.leading else GREY for each in candidates],
    )
    subtitle = record.movement if record.rounds[1:] else "Votes for each model."
    if record.decision.is_simulated:
        subtitle += " The models are simulated."
    table = pd.DataFrame(record.votes_table(with_real_names))
    return Chart(record.outcome(with_real_names), subtitle, drawn, table, origin)


def _by_answer(record: Record) -> list[str]:
    return [
        f"{answer}: {', '.join(f'{count:,} for {name}' for name, count in votes.items() if count)}."
        for answer, votes in record.last_vote_by_answer.items()
    ]
