"""The uses of controls that `pages.py` times."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Change:
    """A control on the page at `address`. Each use presses the next of its `labels`."""

    name: str
    address: str
    labels: list[str]
    list_label: str = ""  # If this is given, `labels` are options of the list with this label.
    menu: str = ""  # The menu that must be opened to reach the control.
    on_chart: bool = False  # Whether `labels` are keys that move to a point, which Enter picks.
    needs_file: bool = False  # Whether it needs a made-up file of sixteen vignettes.


CHANGES = [
    Change("Heatmap: printed cells", "Preferences", ["Printed cells only"]),
    Change("Heatmap: the measure", "Preferences", ["Mean", "Median"], menu="Measure"),
    Change("Heatmap: the rows", "Preferences", ["split", "grades"], "Rows", "Layout"),
    Change("Heatmap: a cell", "Preferences", ["ArrowDown"], on_chart=True),
    Change("Heatmap: a filter", "Preferences", ["10", "11"], menu="Filter"),
    Change("Preferences: the view", "Preferences", ["Difference", "All answers"]),
    Change("All answers: the bars", "Preferences?view=distribution", ["split", "scenario"], "Bars"),
    Change("Model: a new condition", "Comparisons", ["2 (", "3 ("], "Condition"),
    Change("Model: the detail", "Comparisons?detail=pairs", ["Contrasts", "Which pairs differ"]),
    Change(
        "Model: its terms",
        "Comparisons",
        ["From the design", "As in the paper"],
        "Model",
        "More options",
    ),
    Change("Comparisons: the method", "Comparisons", ["Wilcoxon tests", "Group letters"]),
    Change(
        "Wilcoxon: the factor",
        "Comparisons?view=wilcoxon",
        ["condition", "split"],
        "Compare",
    ),
    Change("Playground: a move", "Playground", ["Move Emery up", "Move Emery down"]),
    Change("Playground: the scenario", "Playground", ["Both Fair", "ARP Fair 1"], "Start from"),
    Change("Playground: the map", "Playground", ["ArrowDown", "ArrowUp"], on_chart=True),
    Change("Playground: the tab", "Playground", ["Why", "Make it fairer"]),
    Change("Playground: to Make it fairer", "Playground", ["Make it fairer", "Shortlist"]),
    Change("Playground: the metric", "Playground?tab=fairer", ["Exposure", "Top-4"], "Metric"),
    Change("Playground: the shortlist", "Playground?tab=shortlist", ["Increment"]),
    Change(
        "Playground: a flip",
        "Playground?source=models&predictions=board",
        ["Algorithm A, White men, person 1"],
    ),
    Change("Notions: the view", "Notions", ["Accuracy or equality", "The 2019 study"]),
    Change("Stakes: a vote", "Notions?view=stakes&cancer=3", ["Algorithm 1:", "Algorithm 2:"]),
    Change("Quiz: an answer", "Quiz?seed=1", ["Algorithm A", "Algorithm B"]),
    Change(
        "Quiz: more questions",
        f"Quiz?seed=7&answers={'AB' * 10}",
        ["Answer 5", "Algorithm A"],
    ),
    Change("Present: the next stop", "Present", ["Next stop"]),
    Change("Workshop: a part of a new room", "Workshop", ["The notion quiz"]),
    Change("Plan: a number", "Plan", ["Increment"]),
    Change("Plan: the chart's table", "Plan", ["Table"]),
    Change("Plan: the power", "Plan", ["90%", "95%"], menu="Strictness"),
    Change(
        "Heatmap: a filter of many levels",
        "Preferences",
        ["2", "3"],
        "vignette",
        "Filter",
        needs_file=True,
    ),
]
