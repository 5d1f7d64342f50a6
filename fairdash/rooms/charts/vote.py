"""The result of a room's vote between accuracy and equality."""

import pandas as pd

from fairdash.charts.basic import bars, with_intervals
from fairdash.charts.chart import Chart
from fairdash.charts.palette import BLUE
from fairdash.origin import Origin
from fairdash.wording.numbers import counted
from fairdash.wording.vote import ALGORITHMS, SETTINGS


def vote_bars(votes: pd.DataFrame, origin: Origin) -> Chart:
    """A panel of bars for each setting, from the table of `RoomResults.votes`."""
    settings = [SETTINGS[key] for key in votes["setting"]]
    shown = votes.assign(
        name=votes["algorithm"].map(ALGORITHMS),
        panel=[f"{s.name} ({'high' if s.high_stakes else 'low'} stakes)" for s in settings],
    )
    colours = [BLUE] * len(shown)
    return Chart(
        f"Accuracy or equality: {counted(int(votes['voters'].max()), 'voter')}",
        "Share who chose each algorithm, and its 95% interval.",
        bars(shown, "name", "share", colours, labels=with_intervals(votes), panels="panel"),
        votes,
        origin,
    )
