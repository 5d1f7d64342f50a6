"""What a room asks, and of whom."""

import csv
import io
import json
from collections import Counter
from contextlib import suppress
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairdash import InputError
from fairdash.rooms.questionnaire import balanced_sample
from fairdash.rooms.stored_programme import read_programme
from fairdash.rooms.typed import typed_cases, typed_scale
from fairdash.studies.two_papers.published import notion_table
from fairdash.wording.vote import ACCURACIES
from tests.made_up import ROOT
from tests.rooms import LOANS, rankings, typed

WORDS = st.lists(st.text("abcéü漢,'\"", min_size=1, max_size=6), min_size=1, max_size=5).map(
    " ".join
)

# Programmes as commit f2ee979 stored them, and the steps that its code gave some participants.
RELEASED_ROOMS = json.loads((ROOT / "tests" / "reference" / "room_steps.json").read_text())
SEVEN = rankings("3", "8")
FOURTEEN = rankings("3", "8", each=14)


def read(text):
    return [(*case.levels, case.text) for case in typed_cases(text)[1]]


@given(st.integers(0, 10**9), st.integers(1, 100))
def test_everyone_gets_each_scenario_and_neighbours_cover_all_fourteen(seed, number):
    mine, theirs = ([step.item for step in SEVEN.steps(n, seed)] for n in (number, number + 2))
    assert len({item.split("|")[1] for item in mine}) == 7
    assert {*mine, *theirs} == {step.item for step in FOURTEEN.steps(number, 0)}


def test_the_order_is_the_released_one():
    steps = rankings("3", "8", questions=10, votes=("cancer", "crime")).steps(4, 123456789)
    assert [step.item for step in steps] == [
        *("8|NDKL Fair 1|purple", "8|ARP Fair 1|purple", "8|Both Unfair|yellow"),
        *("8|Fairness for Free|purple", "8|Both Fair|purple", "8|ARP Fair 2|yellow"),
        *("8|NDKL Fair 2|yellow", *map(str, range(1, 11)), "cancer", "bail", "sentencing", "flu"),
    ]


@pytest.mark.parametrize("room", RELEASED_ROOMS)
def test_a_programme_in_the_released_format_gives_the_released_steps(room):
    converted = read_programme(room["programme"])
    stored_again = read_programme(json.loads(json.dumps(asdict(converted))))
    for programme in (converted, stored_again):
        programme.require_valid()
        for person in room["people"]:
            steps = programme.steps(person["number"], person["seed"])
            assert [f"{step.activity} {step.item}" for step in steps] == person["steps"]
            assert programme.length_for(person["number"]) == len(steps)
            assert [programme.name_of(steps[0].item)] == person["names"]


def test_a_stored_room_keeps_the_size_of_its_sample():
    old = asdict(typed("a\nb\nc").questionnaire) | {"each": 2}
    del old["sample_size"]
    assert read_programme({"conditions": [], "rankings": 7, "own": old}).length == 2


@pytest.mark.parametrize(("conditions", "each"), [([], 7), (["13"], 7), (["8"], 5)])
def test_only_the_papers_own_conditions_can_be_asked(conditions, each):
    with pytest.raises(InputError, match="not a programme"):
        rankings(*conditions, each=each)


def test_the_votes_algorithms_are_the_papers():
    rows = notion_table("algorithms")[["algorithm", "overall", "women", "men"]].to_numpy().tolist()
    assert {str(name): tuple(accuracies) for name, *accuracies in rows} == ACCURACIES


def test_orders_differ_unless_the_room_is_paced():
    assert len({tuple(FOURTEEN.steps(1, seed)) for seed in range(20)}) == 20
    firsts = Counter(typed("a\nb\nc\nd").steps(1, seed)[0].item for seed in range(2_000))
    assert len(firsts) == 4 and all(430 < count < 570 for count in firsts.values())
    assert len({tuple(typed("a\nb\nc\nd", paced=True).steps(n, n)) for n in range(1, 20)}) == 1


def test_conditions_go_in_turn():
    room = typed()
    seen = [{room.name_of(step.item) for step in room.steps(n, n)} for n in (1, 2, 3, 4)]
    assert seen == [{f"Loans · {one}", "Shifts"} for one in ("clerk", "program") * 2]


@given(st.integers(1, 40).flatmap(lambda count: st.tuples(st.just(count), st.integers(1, count))))
def test_a_sample_is_in_balance_after_every_person(sizes):
    count, each = sizes
    dealt = Counter(dict.fromkeys(range(count), 0))
    for turn in range(90):
        dealt.update(hand := balanced_sample(count, each, turn))
        assert len(set(hand)) == each and len(dealt) == count
        assert max(dealt.values()) - min(dealt.values()) <= 1


def test_no_two_cases_always_go_together():
    assert len({frozenset(balanced_sample(6, 2, turn)) for turn in range(300)}) == 15


@given(st.lists(WORDS, min_size=1, max_size=6), st.sampled_from(["\n", "\r\n", "\n\n", "\n \n\n"]))
def test_the_same_scenarios_however_they_are_set_out(texts, parting):
    rows = [(f"Case {at}", text) for at, text in enumerate(texts)]
    csv.writer(cells := io.StringIO(), "excel-tab").writerows([("Name", "Text"), *rows])
    assert read(cells.getvalue()) == rows
    for form in ("[{}] {}", "[{}]\n{}", "- [{}] {}", "1. [{}] {}"):
        assert read(parting.join(form.format(*row) for row in rows) + parting) == rows
    assert [text for _, text in read(parting.join(texts))] == texts


@given(st.text('ab []|\t\n"-1.(\0'))
def test_any_text_gives_a_room_that_runs_or_a_reason(text):
    with suppress(InputError):
        (programme := typed(text)).require_valid()
        assert all(programme.cases[step.item].text.strip() for step in programme.steps(2, 0))


def test_quotation_marks_in_a_spreadsheets_cells():
    texts = ['"No," said the clerk.', '"Never closed', "Plain", '"All of it."']
    pasted = "".join(f"{at}\t{text}\n" for at, text in enumerate(texts)) + '4\t"Two\n""lines"""'
    assert [text for _, text in read(pasted)] == [*texts, 'Two\n"lines"']


@pytest.mark.parametrize(
    "pasted",
    [
        "A\tx\tOne.\t\t\n",
        "Text\tCondition\tName\nOne.\tx\tA",
        "Condition\tScenario\tText\nx\tA\tOne.",
        "Name\tScenario\tCondition\nA\tOne.\tx",
    ],
)
def test_a_spreadsheets_headings_say_which_column_is_which(pasted):
    assert read(pasted) == [("A", "x", "One.")]


def test_a_scenario_of_several_paragraphs_and_one_that_starts_with_a_link():
    assert read("[A]\nOne.\n\nTwo.\n[B] Three.") == [("A", "One.\n\nTwo."), ("B", "Three.")]
    assert read("One\nmore.\n\nTwo.") == [("One more.", "One\nmore."), ("Two.", "Two.")]
    assert [text for _, text in read("Cases\n\n1. One.\n2. Two.")] == ["Cases", "One.", "Two."]
    alike = "A program rejects all women.\nA program rejects all men."
    assert [name for name, _ in read(alike)] == ["…women.", "…men."]
    assert read("[Sam](x) left.")[0][1] == "[Sam](x) left."


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"text": " \n"}, "nothing to rate"),
        ({"text": "[A] One.\n[A] Two."}, "Two are named"),
        ({"text": "[A]\n[B] Two."}, "needs a text"),
        ({"text": "[A|x] One.\n[A|X] Two."}, "only in capitals"),
        ({"text": "A\tOne.\nTwo."}, "remove the tabs"),
        ({"text": "\n".join(f"Case {n}" for n in range(101))}, "Give each a sample"),
        ({"text": "\n".join(f"Case {n}" for n in range(2_001)), "each": 5}, "at most 2,000"),
        ({"text": f"{LOANS}\n[More | clerk] More.", "paced": True}, "as many scenarios"),
        ({"paced": True, "questions": 10}, "cannot be paced"),
        ({"points": 12}, "2 to 11"),
    ],
)
def test_what_cannot_be_run_says_why(settings, cause):
    with pytest.raises(InputError, match=cause):
        typed(**settings).require_valid()


def test_scales():
    assert typed_scale(2, "No; Yes") == ("No", "Yes")
    assert typed_scale(4, " Bad ;Good;") == ("1 Bad", "2", "3", "4 Good")
    assert typed_scale(11, "Bad; Good")[::5] == ("0 Bad", "5", "10 Good")
    for words, cause in (("a; b; c", "all 4 points"), ("a; b; b; c", "same words")):
        with pytest.raises(InputError, match=cause):
            typed_scale(4, words)


@pytest.mark.parametrize("spelling", ["car loans", "CAR  LOANS", "Car\u00a0loans", "Car loans."])
def test_a_name_pairs_its_versions_however_it_is_spelt(spelling):
    text = f"[Car loans|a] 1\n[Shifts|a] 2\n[{spelling}|b] 3\n[Shifts|b] 4"
    (programme := typed(text, paced=True)).require_valid()
    assert [programme.topic(step) for step in range(2)] == ["Car loans", "Shifts"]
    assert [programme.cases[one.item].text for one in programme.versions(0)] == ["1", "3"]


def test_a_paced_room_refuses_a_name_that_would_shift_the_pairs():
    text = "[Loans|a] 1\n[Shifts|a] 2\n[Loan|b] 3\n[Shifts|b] 4"
    typed(text).require_valid()
    with pytest.raises(InputError, match=r"Only some conditions have “Loans”.*“Loan”"):
        typed(text, paced=True).require_valid()
    typed("[Loans|a] 1\n[Bail|b] 2\n[Shifts] 3", paced=True).require_valid()
