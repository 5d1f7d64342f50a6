"""Charts of the quiz at work: one person's beliefs, simulated ones, and a single question."""

from collections.abc import Sequence

import pandas as pd

from fairdash.charts.basic import bars, stacked_bars
from fairdash.charts.chart import LINE, Chart, Spec, axis_title, figure, horizontal_line, hover
from fairdash.charts.palette import BLUE, GREY, ORANGE, SYMBOLS, translucent
from fairdash.classification.checking import Check
from fairdash.classification.elicitation import MATCH, PRIOR, Step
from fairdash.classification.simulation import RANDOM_ANSWERS, Simulation
from fairdash.origin import COMPUTED, Origin
from fairdash.studies.two_papers.colours import NOTION_COLOURS
from fairdash.wording.notions import NOTION_WORDS, blame, notion_name
from fairdash.wording.numbers import counted, fixed, percent
from fairdash.wording.quiz import read_by, view_name
from fairdash.wording.stories import Story

_DASHES = ["solid", "dash", "dot", "dashdot"]


def answers_explained(checked: Check, answers: int, story: Story, origin: Origin) -> Chart:
    """How often each view makes the same choice as the person who took the quiz."""
    fits = [fit for fit in checked.fits if fit.reading]
    table = pd.DataFrame(
        {
            "view": [view_name(fit.view, story).capitalize() for fit in fits],
            "measured_by": [read_by(fit, story) for fit in fits],
            "same_choice": [fit.agrees for fit in fits],
            "a_tie": [answers - fit.agrees - fit.disagrees for fit in fits],
            "other_choice": [fit.disagrees for fit in fits],
        }
    )
    series = {"Agrees": BLUE, "Tie": GREY, "Disagrees": ORANGE}
    shown = table.set_axis(["view", "measured_by", *series], axis=1)
    drawn = stacked_bars(shown, "view", series, "Your answers")
    drawn["layout"]["height"] = 100 + 34 * len(table)
    view = table["view"][0] if checked.clear else f"The nearest view, {table['view'][0].lower()},"
    title = (
        f"{view} makes the same choice as you in {fits[0].agrees} of {counted(answers, 'question')}"
    )
    return Chart(
        title,
        "The best fit comes first. Each notion is measured in the way that suits your answers "
        "best, such as its widest or its average gap; the table says which.",
        drawn,
        table,
        origin,
    )


def belief_path(history: Sequence[Step], origin: Origin) -> Chart:
    """The quiz's belief in each notion after each answer."""
    table = pd.DataFrame([PRIOR, *(step.posterior for step in history)])
    traces: list[Spec] = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": NOTION_WORDS[notion].name,
            "x": list(table.index),
            "y": table[notion].tolist(),
            "line": {"color": colour},
            "marker": {"symbol": SYMBOLS[index], "size": 7},
            "hoverinfo": "text",
            "hovertext": [hover(notion_name(notion), percent(belief)) for belief in table[notion]],
        }
        for index, (notion, colour) in enumerate(NOTION_COLOURS.items())
    ]
    return Chart(
        "How the study's method made up its mind",
        f"Its belief that you hold each notion. Above the dashed line, {MATCH:.0%}, is a match.",
        _belief_figure(traces, {"title": axis_title("Answers so far")}),
        table.rename_axis("answers").reset_index(),
        origin,
    )


def selection_bands(simulation: Simulation, notion: str) -> Chart:
    """How soon chosen questions and random ones find a simulated follower of this notion."""
    bands = simulation.bands
    table = bands[(bands["notion"] == notion) & (bands["method"] != RANDOM_ANSWERS)]
    styles = (
        ("adaptive", "Chosen questions", NOTION_COLOURS[notion]),
        ("random", "Random questions", GREY),
    )
    traces = [
        trace
        for dash, (method, name, colour) in zip(_DASHES, styles, strict=False)
        for trace in _band(table[table["method"] == method], name, colour, dash)
    ]
    row = simulation.summary.set_index("notion").to_dict("index")[notion]
    chosen = fixed(row["median_questions_adaptive"], 0)
    random = fixed(row["median_questions_random"], 0)
    xaxis = {
        "title": axis_title("Questions"),
        "type": "log",
        "tickvals": [1, 2, 5, 10, 20, 50, 200, 600],
    }
    return Chart(
        f"Spotting {NOTION_WORDS[notion].name.lower()} takes about {chosen} chosen questions, or "
        f"{random} random ones",
        f"Belief in the true notion: the median and middle half of {simulation.runs:,} noisy "
        "followers. After the paper's Figure 3.",
        _belief_figure(traces, xaxis),
        table,
        simulated(simulation),
    )


def random_answer_bands(simulation: Simulation) -> Chart:
    """What the quiz comes to believe of simulated people who answer at random."""
    table = simulation.bands[simulation.bands["method"] == RANDOM_ANSWERS]
    traces = [
        trace
        for dash, (notion, colour) in zip(_DASHES, NOTION_COLOURS.items(), strict=True)
        for trace in _band(
            table[table["notion"] == notion], NOTION_WORDS[notion].name, colour, dash
        )
    ]
    fooled = percent(simulation.summary["matched_by_random_answers"].sum())
    return Chart(
        f"Random answers end in some match {fooled} of the time",
        f"Belief in each notion: the median and middle half of {simulation.runs:,} runs. After "
        "the paper's Figure 4.",
        _belief_figure(traces, {"title": axis_title("Questions")}),
        table,
        simulated(simulation),
    )


def simulated(simulation: Simulation) -> Origin:
    return Origin("Simulated", f"{simulation.runs:,} runs for each notion")


def inequality_bars(table: pd.DataFrame) -> Chart:
    """How unequal two algorithms are by each notion, from the table of `side_by_side`."""
    shown = table.assign(name=table["notion"].map(notion_name))
    labels = [
        f"{fixed(value)} ← blamed" if blamed else fixed(value)
        for value, blamed in zip(table["inequality"], table["blamed"], strict=True)
    ]
    fills = [ORANGE if blamed else GREY for blamed in table["blamed"]]
    highest = max(table["inequality"].max(), 0.5)
    drawn = bars(
        shown, "algorithm", "inequality", fills, labels=labels, panels="name", highest=highest
    )
    subtitle = "How unequal each algorithm's group rates are (generalized entropy; 0 is equal)."
    drawn["layout"]["height"] = 33 * len(table)
    return Chart(blame(table), subtitle, drawn, table, COMPUTED)


def _band(band: pd.DataFrame, name: str, colour: str, dash: str) -> list[Spec]:
    """A shaded area for the middle half of the runs, and a line for their median."""
    x = band["questions"].tolist()
    area = {
        "type": "scatter",
        "mode": "none",
        "x": x + x[::-1],
        "y": band["low"].tolist() + band["high"].tolist()[::-1],
        "fill": "toself",
        "fillcolor": translucent(colour),
        "showlegend": False,
        "hoverinfo": "skip",
    }
    line = {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": band["median"].tolist()}
    return [area, {**line, "line": {"color": colour, "dash": dash}, "hoverinfo": "x+y"}]


def _belief_figure(traces: list[Spec], xaxis: Spec) -> Spec:
    return figure(
        traces,
        height=340,
        showlegend=True,
        xaxis=xaxis,
        yaxis={"tickformat": ".0%", "range": [-0.02, 1.03]},
        shapes=[horizontal_line(MATCH, LINE)],
    )
