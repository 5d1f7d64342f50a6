"""The changes of a control that `pages` times."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Change:
    """Presses each of `labels` in turn: the options of the list `inside`, or else controls."""

    name: str
    address: str
    labels: list[str]
    inside: str = ""
    menu: str = ""  # a menu to open first
    chart: bool = False  # `labels` are keys that move to a point, which Enter then picks
    own_file: bool = False  # on sixteen made-up vignettes, and not the sample


CHANGES = [
    Change("Heatmap: printed cells", "Preferences", ["Printed cells only"]),
    Change("Heatmap: the measure", "Preferences", ["Mean", "Median", "Share"], menu="Measure"),
    Change("Heatmap: the rows", "Preferences", ["split", "grades", "condition"], "Rows", "Layout"),
    Change("Heatmap: a cell", "Preferences", ["ArrowDown"] * 10 + ["ArrowRight"] * 2, chart=True),
    Change("Heatmap: a filter", "Preferences", ["10", "11", "12"], menu="Filter"),
    Change("Preferences: the view", "Preferences", ["Difference", "All answers", "Heatmap"]),
    Change("All answers: the bars", "Preferences?view=distribution", ["split", "scenario"], "Bars"),
    Change("Model: a new condition", "Comparisons", [f"{n} (" for n in range(2, 13)], "Condition"),
    Change("Model: the detail", "Comparisons?detail=pairs", ["Contrasts", "Which pairs differ"]),
    Change("Model: its terms", "Comparisons", ["From the design", "As in the paper"], "Model"),
    Change("Comparisons: the method", "Comparisons", ["Wilcoxon tests", "Group letters"]),
    Change(
        "Wilcoxon: the factor",
        "Comparisons?view=wilcoxon",
        ["condition", "split", "grades", "groups", "advantage", "scenario"],
        "Compare",
    ),
    Change("Playground: a move", "Playground", ["Move Emery up", "Move Emery down"]),
    Change("Playground: the scenario", "Playground", ["Both Fair", "ARP Fair 1"], "Start from"),
    Change("Playground: the map", "Playground", ["ArrowDown", "ArrowUp"], chart=True),
    Change("Playground: the tab", "Playground", ["Why", "Make it fairer", "Map"]),
    Change("Playground: to Make it fairer", "Playground", ["Make it fairer", "Shortlist"]),
    Change(
        "Playground: the metric", "Playground?tab=fairer", ["Exposure", "Top-4", "ARP"], "Metric"
    ),
    Change("Playground: the shortlist", "Playground?tab=shortlist", ["Increment"]),
    Change("Notions: a flip", "Notions?view=playground", ["Algorithm A, White men, person 1"]),
    Change("Notions: the view", "Notions", ["Playground", "The 2019 study"]),
    Change("Stakes: a vote", "Notions?view=stakes&cancer=3", [f"Algorithm {n}:" for n in "123"]),
    Change("Quiz: an answer", "Quiz?seed=1", ["Algorithm A", "Algorithm B"]),
    Change(
        "Quiz: more questions",
        f"Quiz?seed=7&answers={'AB' * 10}",
        ["Answer 5", "Algorithm A", "Algorithm B"],
    ),
    Change("Present: the next stop", "Present", ["Next stop"] * 10 + ["Go back"]),
    Change("Workshop: a part of a new room", "Workshop", ["The notion quiz"]),
    Change("Plan: a number", "Plan", ["Increment"]),
    Change("Plan: the chart's table", "Plan", ["Table"]),
    Change("Plan: the power", "Plan", ["90%", "95%", "80%"], menu="Strictness"),
    Change(
        "Heatmap: a filter of many levels",
        "Preferences",
        ["2", "3", "4"],
        "vignette",
        "Filter",
        own_file=True,
    ),
]
