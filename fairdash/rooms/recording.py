"""Sums a room's answers up as the record of its decision."""

from collections import Counter
from collections.abc import Iterable, Mapping

from fairdash.findings.record import Record
from fairdash.ratings.structure import FEW_PEOPLE
from fairdash.rooms.programme import ABOUT
from fairdash.rooms.results import RoomResults
from fairdash.tables.table import distinct


def record_of(results: RoomResults) -> Record | None:
    """The record, or None if the room has no vote among models."""
    programme = results.programme
    if not programme.decision:
        return None
    names = [candidate.name for candidate in programme.decision.candidates]

    def tally(votes: Iterable[str]) -> dict[str, int]:
        counts = Counter(votes)
        return {name: counts[name] for name in names}

    rounds = results.model_votes()
    first, last = (rounds[0], rounds[-1]) if rounds else ({}, {})
    about = results.given(ABOUT)
    notions = results.notions()
    answers = in_large_groups(about)
    # The voters are grouped as everybody is, or the two tables would differ by a few people.
    voters = {number: answers[number] for number in last if number in answers}
    sizes = Counter(voters.values())
    by_answer = {
        answer: tally(last[number] for number in voters if voters[number] == answer)
        for answer in sizes
    }
    is_safe = len(voters) == len(last) and len(sizes) > 1 and min(sizes.values()) >= FEW_PEOPLE
    return Record(
        story=programme.words,
        decision=programme.decision,
        people=int(results.answers["number"].nunique()),
        notions=dict(Counter(notions.people["told"])) if notions else {},
        rounds=tuple(tally(votes.values()) for votes in rounds),
        moved=sum(first.get(number, vote) != vote for number, vote in last.items()),
        question=programme.about.text if programme.about else "",
        answers=dict(Counter(answers.values()).most_common()),
        last_vote_by_answer=by_answer if is_safe else {},
    )


def in_large_groups(answers: Mapping[int, str]) -> dict[int, str]:
    """Merge the answers that few gave, with the next rarest if need be, so nobody stands out."""
    sizes = Counter(answers.values())
    merged = [answer for answer, size in sizes.items() if size < FEW_PEOPLE]
    larger = [answer for answer, _ in sizes.most_common() if answer not in merged]
    if merged and larger and sum(sizes[answer] for answer in merged) < FEW_PEOPLE:
        merged.append(larger.pop())
    if not larger:
        return {}
    others = distinct([*larger, "Other answers"])[-1]
    return {number: others if answer in merged else answer for number, answer in answers.items()}
