"""The record of a room's decision among a team's models: its counts, and what they amount to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fairdash.auditing.decision import Candidate, Decision
from fairdash.classification.checking import VIEWS
from fairdash.classification.notions import ALL_NOTIONS
from fairdash.classification.results import NONE
from fairdash.errors import InputError
from fairdash.stats.near_ties import leaders
from fairdash.wording.audit import model_in_words, of_100, rates_of_100, whom
from fairdash.wording.numbers import capitalised, counted, listed, points
from fairdash.wording.quiz import view_explained, view_name
from fairdash.wording.stories import Story

LONGEST_NOTE = 1_000
NOT_A_SAMPLE = "A room is not a sample of the public. These are the views of those who took part."
Columns = dict[str, list[str]]  # A table of text, by heading.
Votes = Mapping[str, int]  # By the candidates' neutral names.


@dataclass(frozen=True)
class Record:
    """It holds totals alone. It is stored with a study, so a new field needs a default."""

    story: Story
    decision: Decision
    people: int
    notions: dict[str, int] = field(default_factory=dict)  # How many were told each view.
    rounds: tuple[dict[str, int], ...] = ()  # Each vote that anybody took part in.
    moved: int = 0  # How many voted otherwise at the end than at first.
    question: str = ""  # The presenter's own question, with how many gave each answer.
    answers: dict[str, int] = field(default_factory=dict)
    last_vote_by_answer: dict[str, dict[str, int]] = field(default_factory=dict)
    note: str = ""

    def require_valid(self) -> None:
        self.story.require_valid()
        self.decision.require_valid()
        names = {candidate.name for candidate in self.decision.candidates}
        votes = [*self.rounds, *self.last_vote_by_answer.values()]
        counts = [count for each in (*votes, self.notions, self.answers) for count in each.values()]
        is_known = all(set(each) == names for each in votes) and set(self.notions) <= {
            *VIEWS[:-1],
            NONE,
        }
        if not is_known or min(counts, default=0) < 0:
            raise InputError("The record's votes do not match its models. Make the study again.")
        if len(self.note) > LONGEST_NOTE:
            raise InputError(f"The note has at most {LONGEST_NOTE:,} characters. Shorten it.")

    @property
    def last_vote(self) -> Votes:
        return self.rounds[-1] if self.rounds else {}

    @property
    def leading(self) -> list[Candidate]:
        """The chosen model, or several in a near tie."""
        return list(map(self.decision.named, leaders(self.last_vote)))

    def outcome(self, with_real_names: bool) -> str:
        """What the vote decided, with no full stop."""
        votes = self.last_vote
        total = sum(votes.values())
        leading = self.leading
        if not leading:
            return "Nobody has voted"
        names = listed([each.in_full if with_real_names else each.name for each in leading])
        totals = [votes[each.name] for each in leading]
        counts = f"{listed([f'{count:,}' for count in totals])} of {counted(total, 'vote')}"
        if len(leading) > 1:
            tie = "a tie" if len(set(totals)) == 1 else "a near tie"
            text = f"There is no winner: {names} are in {tie}, with {counts}"
        elif 2 * totals[0] > total:
            text = f"The room chose {names}, with {counts}"
        else:
            text = f"{names} led with {counts}, which is no majority"
        if 2 * total < sum(self.rounds[0].values()):
            text += ", but most did not vote again"
        return text

    @property
    def agreement(self) -> str:
        """Whether the notions that people hold point to the model that they chose."""
        held = {view: count for view, count in self.notions.items() if view in ALL_NOTIONS}
        favours = {view: self.decision.best_on(view) for view in held if held[view]}
        if len(self.leading) != 1 or not any(favours.values()):
            return ""
        name = self.leading[0].name
        served = sum(held[view] for view, best in favours.items() if name in best)
        others = sum(held[view] for view, best in favours.items() if best and name not in best)
        verb = "holds" if others == 1 else "hold"
        if not others:
            return f"No model does better than {name} on a notion that anybody here holds."
        return (
            f"Of {counted(served + others, 'person', 'people')} with a notion, {others:,} {verb} "
            f"one on which another model does better than {name}."
        )

    @property
    def who(self) -> str:
        text = f"{counted(self.people, 'person', 'people')}."
        if self.answers:
            answers = "; ".join(f"{answer}, {count:,}" for answer, count in self.answers.items())
            text += f" Asked “{self.question}”: {answers}."
        return text

    @property
    def movement(self) -> str:
        if len(self.rounds) < 2:
            return "The room voted once."
        return (
            f"After the discussion, {counted(self.moved, 'person', 'people')} changed their vote."
        )

    def votes_table(self, with_real_names: bool) -> Columns:
        candidates = self.decision.candidates
        columns = {
            "Model": [
                _with_threshold(each) if with_real_names else each.name for each in candidates
            ]
        }
        shown = {"Votes": self.last_vote}
        if len(self.rounds) > 1:
            shown = {"Before discussion": self.rounds[0], "After": self.last_vote}
        shown |= {
            f"Of whom “{answer}”": votes for answer, votes in self.last_vote_by_answer.items()
        }
        for heading, votes in shown.items():
            columns[heading] = [f"{votes.get(each.name, 0):,}" for each in candidates]
        return columns | {"Right, of 100": [of_100(each.accuracy) for each in candidates]}

    def notions_table(self) -> Columns:
        """Each notion that anybody holds, with the model that does best on it."""
        views = sorted((view for view in self.notions if self.notions[view]), key=self._by_holders)
        return {
            "Notion": [view_explained(view, self.story) for view in views],
            "People": [f"{self.notions[view]:,}" for view in views],
            "Smallest gap": list(map(self._best, views)),
        }

    def rates_table(self, candidate: Candidate) -> Columns:
        """A model's six rates in each group. A rate that rests on too few people is not given."""
        columns = {"Group": list(self.decision.groups)}
        for notion in ALL_NOTIONS:
            columns[whom(notion, self.story)] = rates_of_100(candidate.counts, notion)
        return columns

    def given_up(self, candidate: Candidate) -> Sequence[str]:
        """Sentences on where another candidate does better than this one."""
        sentences = []
        best = max(self.decision.candidates, key=lambda each: each.accuracy)
        if of_100(best.accuracy) != of_100(candidate.accuracy):
            sentences.append(
                f"It gets {of_100(candidate.accuracy)} of 100 decisions right, and {best.name} "
                f"gets {of_100(best.accuracy)}."
            )
        for notion in sorted(ALL_NOTIONS, key=self._by_holders):
            gaps, fairest = self.decision.gaps(notion), self.decision.best_on(notion)
            if candidate.name in gaps and candidate.name not in fairest:
                sentences.append(
                    f"{capitalised(view_name(notion, self.story))} ({self.story.meaning(notion)}): "
                    f"its gap is {points(gaps[candidate.name])}, against "
                    f"{points(gaps[fairest[0]])} for {fairest[0]}."
                )
        return sentences or ["No other candidate is more accurate, or has a notably smaller gap."]

    def _by_holders(self, view: str) -> tuple[bool, int]:
        return view == NONE, -self.notions.get(view, 0)

    def _best(self, view: str) -> str:
        if view not in ALL_NOTIONS:
            return "–"
        gaps = self.decision.gaps(view)
        best = [f"{name} ({points(gaps[name])})" for name in self.decision.best_on(view)]
        return listed(best, "or") or "too few to judge"


def _with_threshold(candidate: Candidate) -> str:
    return f"{candidate.name}: {model_in_words(candidate.model, candidate.threshold)}"
