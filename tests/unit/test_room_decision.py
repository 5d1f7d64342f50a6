"""A room that takes the quiz, votes among a team's models, and leaves with a record."""

import json
import re
from dataclasses import asdict, replace

import pandas as pd
import pytest

import fairdash
from fairdash.auditing.decision import Decision
from fairdash.auditing.example import COLUMNS, lending_example
from fairdash.findings.evidence import evidence_sharing_fits
from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.findings.story import story_of
from fairdash.report import story_html
from fairdash.rooms.as_study import as_study
from fairdash.rooms.phone.screens import for_participant
from fairdash.rooms.programme import OwnQuestion, Programme
from fairdash.rooms.recording import record_of
from fairdash.rooms.rehearsal import rehearsal
from fairdash.stats.near_ties import leaders
from fairdash.wording.stories import LENDING_STORY
from tests.made_up import ROOT
from tests.rooms import Rooms, deciding, go_through_the_quiz, typed

HOLDING = ["FNP"] * 7 + ["EP"] * 4 + ["FOP"]
SPEAKING_FOR = ["Borrowers"] * 6 + ["Staff"] * 6


@pytest.fixture
def store(tmp_path):
    return Rooms(f"sqlite:///{tmp_path}/rooms.db")


def neutral(programme, model):
    return next(each.name for each in programme.decision.candidates if each.model == model)


def decided(store, programme, first, second=()):
    """Twelve people answer everything. `first` and `second` are their votes, by the real names."""
    key = store.room_of(programme, 12, "Which loan model?")
    store.all_answer(key, SPEAKING_FOR)
    go_through_the_quiz(store, key, HOLDING)
    store.all_answer(key, [neutral(programme, model) for model in first])
    if second:
        store.vote_again(key, 2)
        store.all_answer(key, [model and neutral(programme, model) for model in second])
    return key


@pytest.fixture
def room(store):
    first = ["Current"] * 6 + ["Reweighted"] * 5 + ["Without postcode"]
    return decided(store, deciding(), first, ["Current"] * 3 + ["Reweighted"] * 9)


@pytest.mark.parametrize(
    ("votes", "ahead"),
    [
        ([8, 7, 1], 2),
        ([16, 14], 2),
        ([260, 240], 2),
        ([1, 0], 1),
        ([8, 4], 1),
        ([4, 4, 4], 3),
        ([0, 0], 0),
    ],
)
def test_a_near_tie_has_no_winner(votes, ahead):
    assert leaders(dict(zip("abc", votes, strict=False))) == list("abc"[:ahead])


def test_a_room_stores_counts_of_large_groups_and_no_row():
    frame = lending_example()
    lone = frame[:1].assign(area="Lighthouse")
    table = pd.concat([frame[frame["area"] != "Island"], lone])
    result = fairdash.audit(table, outcome="repaid", group="area", models=COLUMNS.models)
    decision = Decision.among(result, COLUMNS.models)
    assert (decision.groups, decision.small_groups) == (("City", "Rural"), 1)
    assert "Lighthouse" not in json.dumps(asdict(decision))
    assert {sum(each.others) for each in decision.candidates} == {0}


def test_names_and_orders_say_nothing_of_the_models(store):
    assert len({neutral(deciding(), "Current") for _ in range(40)}) == 3
    key = store.room_of(replace(deciding(), questions=0, about=None), 40)
    screens = [for_participant(store.person(f"{key}{number}")) for number in range(1, 41)]
    assert len({tuple(screen["choices"]) for screen in screens}) > 3
    assert not any(model in json.dumps(screens) for model in COLUMNS.models)


def test_the_ballot_gives_each_models_rates_in_people(store):
    programme = replace(deciding(), questions=0, about=None)
    key = store.room_of(programme, 1)
    cards = for_participant(store.person(f"{key}1"))["html"].split("<section")
    card = next(card for card in cards if neutral(programme, "Current") in card)
    rural = lending_example().query("area == 'Rural'")
    is_yes, repaid = rural["Current"] >= 0.5, rural["repaid"] == 1
    expected = [round(100 * part.mean()) for part in (is_yes, ~is_yes[repaid], is_yes[~repaid])]
    assert list(map(int, re.findall(r"\d+", card.partition("Rural")[2]))) == expected
    assert "Of 100 who repaid: were refused" in card


def test_a_room_asks_only_what_was_chosen_and_in_its_own_words(store):
    key = store.room_of(deciding(), 1)
    assert {step.activity for step in store.person(f"{key}1").steps} == {"about", "quiz", "models"}
    store.all_answer(key, ["Staff"])
    shown = json.dumps(for_participant(store.person(f"{key}1")))
    assert all(words in shown for words in ("Rural women", "they repaid", "About the same"))
    assert not re.search("defendant|offend|cancer|Black|flag", shown)


def test_those_whose_quiz_ends_early_have_finished(store):
    key = store.room_of(replace(deciding(), decision=None, about=None), 3)
    go_through_the_quiz(store, key, ["DP", "FNP"])
    assert store.progress(store.room_with_key(key)).finished == 2
    assert store.results(key).notions().people["told"].tolist() == ["DP", "FNP"]
    assert for_participant(store.person(f"{key}2"))["subheading"].endswith("equal missed chances")


def test_the_vote_pauses_while_its_results_are_up_and_a_late_vote_counts_as_a_second(store):
    programme = replace(deciding(), questions=0, about=None)
    key = store.room_of(programme, 2)
    store.all_answer(key, ["Model H"])
    store.set_revealed(key, True)
    with pytest.raises(fairdash.InputError, match="That vote had closed"):
        store.answer(f"{key}2", 0, "Model J")
    store.vote_again(key, 2)
    store.all_answer(key, ["Model K", "Model J"])
    assert store.results(key).model_votes() == [{1: "Model H"}, {1: "Model K", 2: "Model J"}]
    assert store.progress(store.room_with_key(key)).answered_now == 2


def test_the_record_counts_the_notions_and_both_votes(store, room):
    record = record_of(store.results(room))
    chosen, current = (neutral(store.results(room).programme, m) for m in ("Reweighted", "Current"))
    assert record.notions == {"FNP": 7, "EP": 4, "FOP": 1}
    assert [(votes[chosen], votes[current]) for votes in record.rounds] == [(5, 6), (9, 3)]
    assert record.moved == 4
    assert record.outcome(with_real_names=False) == f"The room chose {chosen}, with 9 of 12 votes"
    assert {answer: votes[chosen] for answer, votes in record.last_vote_by_answer.items()} == {
        "Borrowers": 3,
        "Staff": 6,
    }
    accuracy, *gaps = record.given_up(record.leading[0])
    assert accuracy == f"It gets 71 of 100 decisions right, and {current} gets 73."
    assert gaps[0].startswith("Equal missed chances (groups should match in how often applicants")


def test_the_record_of_a_near_tie_names_no_winner(store):
    key = decided(store, deciding(), ["Current"] * 7 + ["Reweighted"] * 5)
    record = record_of(store.results(key))
    assert record.outcome(with_real_names=True).startswith("There is no winner")
    assert (len(record.leading), record.agreement) == (2, "")


def test_votes_are_not_broken_down_for_a_few_people(store):
    second = ["Current"] * 6 + ["Reweighted"] * 2 + [None] * 4
    record = record_of(store.results(decided(store, deciding(), ["Current"] * 12, second)))
    assert record.last_vote_by_answer == {}


def test_the_study_has_the_quiz_and_the_votes_as_findings_and_opens_again(store, room, tmp_path):
    study = as_study(store.results(room), "Which loan model?")
    replace(study, record=replace(study.record, note="We will *pilot* it.")).save(tmp_path / "s")
    copy = readers_copy(fairdash.read_study(tmp_path / "s"))
    after, before, quiz = (e.finding.claim for e in story_of(copy, evidence_sharing_fits()).entries)
    assert re.fullmatch(
        r"Vote after discussion: “Model . \(Reweighted\)” led, with 9 of 12.*", after
    )
    assert before.endswith("were nearly tied, with 6 and 5 of 12")
    assert quiz.endswith("with 7 and 4 of 12")
    page = story_html.record(copy)
    parts = ("A lender uses", "12 people", "not a sample of the public", "Before discussion")
    assert [part for part in (*parts, "gives up", "<em>pilot</em>") if part not in page] == []


def test_ratings_the_quiz_and_the_papers_vote_make_one_study():
    programme = typed(questions=10, votes=("cancer",), about=OwnQuestion("Who?", ("Us", "Them")))
    study = as_study(rehearsal(programme), "All of it")
    assert study.ratings.measures == ["ratings", "the quiz", "vote on skin cancer", "vote on flu"]
    story = story_of(readers_copy(study), evidence_sharing_fits())
    assert {entry.finding.measure for entry in story.entries} == set(study.ratings.measures)
    assert not any("cannot" in entry.finding.claim for entry in story.entries)
    assert "not a sample of the public" in study.summary


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"own_story": replace(LENDING_STORY, text="")}, "Write the story"),
        ({"own_story": replace(LENDING_STORY, given_no="")}, "Fill in every box"),
        ({"own_story": replace(LENDING_STORY, first_split=("A", "A"))}, "different names"),
        ({"about": OwnQuestion("Who?", ("Us",))}, "2 to 10 different answers"),
        ({"paced": True, "questions": 0}, "own speed"),
        ({"questions": 0, "decision": None}, "at least one activity"),
    ],
)
def test_a_programme_that_cannot_run_is_refused(change, message):
    with pytest.raises(fairdash.InputError, match=message):
        replace(deciding(), **change).require_valid()
    Programme(questions=20).require_valid()


def test_a_stored_room_and_its_stored_study_open_whole(tmp_path):
    stored = ROOT / "tests" / "stored"
    (tmp_path / "rooms.db").write_bytes((stored / "rooms-4-decision.db").read_bytes())
    results = Rooms(f"sqlite:///{tmp_path}/rooms.db").results("a-deciding-room")
    record = record_of(results)
    assert record.notions == {"FNP": 7, "EP": 4, "FOP": 1}
    assert [each.model for each in record.leading] == ["Reweighted"]
    assert fairdash.read_study(stored / "study-2-record.fairdash").record == record
