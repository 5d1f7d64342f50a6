"""The rankings that Alkhathlan et al. 2024 showed, as their Table 1 pins them down.

The paper prints no names or grades. These are made up, within its two grade ranges.
"""

from dataclasses import dataclass, replace

from fairdash.ranking.candidates import Ranking

SPLITS = ("4 v 4", "6 v 2", "2 v 6")
FAIRNESS_FOR_FREE = "Fairness for Free"
# Top first, for each split. A is the advantaged group; each group stays in score order.
_PATTERNS = {
    "Both Fair": ("ABBAABBA", "ABAAAAAB", "BABBBBBA"),
    "Both Unfair": ("AAAABBBB", "BBAAAAAA", "AABBBBBB"),
    "NDKL Fair 1": ("ABAAABBB", "BABAAAAA", "ABABBBBB"),
    "NDKL Fair 2": ("ABABABAB", "AAAAAABB", "BBBBBBAA"),
    "ARP Fair 1": ("AABBBABA", "AABAABAA", "BBABBABB"),
    "ARP Fair 2": ("AABBBBAA", "AAABBAAA", "BBBAABBB"),
    FAIRNESS_FOR_FREE: ("ABBAABBA", "ABAAAAAB", "BABBBBBA"),
}
SCENARIOS = tuple(_PATTERNS)
GRADES = {
    "similar": (99.0, 98.0, 97.0, 96.0, 94.0, 93.0, 91.0, 90.0),
    "dissimilar": (98.0, 94.0, 89.0, 85.0, 78.0, 73.0, 67.0, 62.0),
}
OTHER_GROUP = {"black": "white", "white": "black", "purple": "yellow", "yellow": "purple"}
_NAMES = ("Avery", "Blake", "Casey", "Devon", "Emery", "Finley", "Harper", "Jordan")


@dataclass(frozen=True)
class Scenario:
    """One ranking that participants saw: its name, its split, its grades and who is ahead."""

    name: str
    split: str
    grades: str = "dissimilar"
    advantage: str = "purple"

    @property
    def pattern(self) -> str:
        """The group at each rank, top first. A is the advantaged group, and B the other."""
        return _PATTERNS[self.name][SPLITS.index(self.split)]

    @property
    def students(self) -> Ranking:
        """The students, in score order.

        The advantaged group has all the top grades, except in Fairness for Free.
        """
        group = {"A": self.advantage, "B": OTHER_GROUP[self.advantage]}
        letters = self.pattern if self.name == FAIRNESS_FOR_FREE else sorted(self.pattern)
        return Ranking(_NAMES, GRADES[self.grades], tuple(group[letter] for letter in letters))

    @property
    def order(self) -> tuple[int, ...]:
        """Who stands at each rank, as a position in `students`."""
        waiting: dict[str, list[int]] = {"A": [], "B": []}
        for position, group in enumerate(self.students.groups):
            waiting["A" if group == self.advantage else "B"].append(position)
        return tuple(waiting[letter].pop(0) for letter in self.pattern)

    @property
    def ranking(self) -> Ranking:
        return self.students.reordered(self.order)

    @property
    def groups(self) -> str:
        return "black/white" if self.advantage in ("black", "white") else "yellow/purple"

    @property
    def siblings(self) -> list["Scenario"]:
        """The scenarios that rank these same students, this one included."""
        others = (replace(self, name=name) for name in SCENARIOS)
        return [other for other in others if other.students == self.students]

    @property
    def doubt(self) -> str:
        """What Table 1 leaves open about this ranking, if anything."""
        if self.split == "4 v 4":
            fits = {"Both Fair": "six", FAIRNESS_FOR_FREE: "six", "ARP Fair 2": "two"}.get(
                self.name
            )
            return f"This is one of {fits} orders that fit the paper's figures." if fits else ""
        if self.name.startswith("ARP"):
            return "The two ARP Fair rankings have the same figures, so they may be swapped."
        return ""
