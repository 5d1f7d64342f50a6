"""The short quiz: what it tells simulated people, its arithmetic, and its downloads."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import entropy

from benchmarks.quiz_readings import known_reading, take_short_quiz
from fairdash import InputError
from fairdash.classification import followers
from fairdash.classification.checking import VIEWS, check
from fairdash.classification.elicitation import quiz_after
from fairdash.classification.readings import READINGS, Reading, blames, every_blame, unfairness_gaps
from fairdash.classification.results import quiz_table, read_results, short_quiz_table
from fairdash.classification.short_quiz import ShortQuiz, short_quiz
from fairdash.importing.files.loading import load_table, parse_table
from fairdash.origin import Origin
from fairdash.tables.export import to_csv
from fairdash.wording.quiz import verdict
from fairdash.wording.stories import LENDING_STORY, STORIES
from tests.made_up import ROOT

MISSES = READINGS.index(Reading("FNP", "gap"))
FLAGGING = READINGS.index(Reading("DP", "gap"))


def followed(reading, seed):
    quiz = ShortQuiz(seed)
    while not quiz.is_over:
        side = blames(unfairness_gaps(quiz.question))[reading]
        quiz = quiz.after({1: "A", -1: "B", 0: "S"}[int(side)])
    return quiz


def test_every_reading_is_found_in_few_questions():
    quizzes = [followed(reading, seed=reading) for reading in range(len(READINGS))]
    assert [quiz.check.clear for quiz in quizzes] == [reading.view for reading in READINGS]
    assert np.median([len(quiz.answers) for quiz in quizzes]) <= 8


def test_one_who_watches_misses_and_breaks_ties_by_flagging_is_told_misses():
    runs = [
        take_short_quiz(known_reading(MISSES), known_reading(FLAGGING), 0.1, s) for s in range(100)
    ]
    told = [view for view, _ in runs]
    assert told.count("FNP") >= 90
    assert len(told) - told.count("FNP") - told.count(None) <= 2


def test_the_information_of_a_question_is_that_of_listing_every_follower():
    rng = np.random.default_rng(0)
    earlier, verdicts = every_blame()[rng.integers(len(every_blame()), size=2)]
    beliefs = followers.updated(followers.PRIOR, earlier, "A")
    joint = np.zeros((len(VIEWS), 3))
    for first, habit in product(range(len(READINGS)), range(len(READINGS) + 2)):
        side = verdicts[first] or (verdicts[habit] if habit < len(READINGS) else 0)
        meant = np.array([side == 1, side == -1, side == 0], float)
        if not side and habit == len(READINGS) + 1:
            meant = np.array([0.5, 0.5, 0])
        joint[VIEWS.index(READINGS[first].view)] += beliefs[first, habit] * (0.05 + 0.85 * meant)
    joint[-1] = (1 - beliefs.sum()) * np.array([0.4, 0.4, 0.2])
    expected = entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1)) - entropy(joint.ravel())
    sides = [1.0 * (verdicts[None] == side) for side in (1, -1)]
    assert followers.information(beliefs, *sides) == pytest.approx([expected])
    after = followers.by_view(followers.updated(beliefs, verdicts, "S"))
    assert after == pytest.approx(joint[:, 2] / joint[:, 2].sum())


def test_a_quiz_refuses_other_answers_and_any_after_its_end():
    with pytest.raises(InputError, match="An answer is"):
        ShortQuiz(1).after("C")
    with pytest.raises(InputError, match="is over"):
        followed(MISSES, 1).after("A")


def test_the_verdict_explains_its_notion_in_the_storys_words():
    heading, text = verdict(followed(MISSES, 2).check, LENDING_STORY)
    assert heading == "Your notion: equal missed chances"
    assert "how often applicants who repaid were refused" in text


def test_the_papers_ties_are_not_taken_for_a_bad_fit():
    headings = []
    for seed in range(10):
        rng, sides = np.random.default_rng(seed), ""
        while len(sides) < 20:
            side = blames(unfairness_gaps(quiz_after(seed, sides).question))[MISSES]
            sides += "A" if (side or rng.choice([1, -1])) > 0 else "B"
        headings.append(verdict(check(quiz_after(seed, sides).answered), STORIES["crime"])[0])
    assert "No single notion fits your answers" not in headings


def downloaded(table):
    return parse_table("quiz.csv", to_csv(table, Origin("Observed", "a quiz")))


def short_download(seed, answers):
    return downloaded(short_quiz_table(short_quiz(seed, answers), "crime", [""] * len(answers)))


def test_a_partial_and_a_final_download_are_one_person_under_what_she_was_told():
    hers, his = followed(MISSES, 3).answers, followed(FLAGGING, 3).answers  # They shared a link.
    files = [short_download(3, answers) for answers in (hers[:2], hers, hers, his)]
    (results,) = read_results(files)
    assert sorted(results.people["told"]) == ["DP", "FNP"]
    papers = [downloaded(quiz_table(quiz_after(3, "A" * n), "crime", [""] * n)) for n in (5, 20)]
    assert len(read_results(papers)[0].people) == 1
    assert len(read_results([*files, *papers])[0].people) == 3


def test_a_stored_download_opens_and_its_seed_still_gives_its_questions():
    table = load_table(ROOT / "tests" / "stored" / "quiz-2.csv")
    assert read_results([table])[0].people["told"].tolist() == ["FOP"]
    answers = "".join(table.cells(table.position("more_discriminatory", "")))
    again = short_download(2026, answers)
    for name in ("truth", "a", "b"):
        assert again.cells(again.position(name, "")) == table.cells(table.position(name, ""))
    assert short_quiz(2026, answers).is_over
