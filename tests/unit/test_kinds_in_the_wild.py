"""Made-up exports in which a scale, an amount or a choice is easy to misread."""

import numpy as np
import pandas as pd
import pytest

from fairdash import InputError, Study, read_ratings

PEOPLE = 80
AGREEMENT = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])


@pytest.fixture
def random():
    return np.random.default_rng(27)


def survey(**columns):
    conditions = np.resize(["human", "algorithm"], PEOPLE)
    return pd.DataFrame({"id": range(1, PEOPLE + 1), "condition": conditions, **columns})


def points(random, trait, top=5):
    noisy = (top + 1) / 2 + trait + random.normal(0, 0.5, len(trait))
    return np.clip(np.round(noisy), 1, top).astype(int)


def scale_about_two_systems(random, statements):
    """Gives the export, and the true mean fairness. Only the statement "is fair" is positive."""
    columns, fairness = {}, []
    for system, shift in (("Hiring", -0.7), ("Loan", 0.2)):
        trait = random.normal(shift, 1, PEOPLE)
        for statement in statements:
            fairness.append(answers := points(random, trait))
            given = answers if statement == "is fair" else 6 - answers
            heading = f"{system} system: how much do you agree? [The system {statement}]"
            columns[heading] = AGREEMENT[given - 1]
    return survey(**columns), np.mean(fairness)


def test_fairness_runs_towards_fair_when_most_items_are_negative(random):
    export, mean = scale_about_two_systems(
        random, ["is fair", "is biased", "is unfair", "is arbitrary"]
    )
    assert read_ratings(export).frame["rating"].mean() == pytest.approx(mean)


def test_a_scale_of_only_negative_items_is_not_called_fairness(random):
    export, mean = scale_about_two_systems(random, ["is biased", "is unfair", "is arbitrary"])
    ratings = read_ratings(export)
    assert (ratings.measure, ratings.frame["rating"].mean()) == ("score", pytest.approx(6 - mean))


def test_numbered_columns_that_could_stand_in_for_each_other_are_asked_about(random):
    trait = random.normal(0, 1.2, PEOPLE)
    items = {f"fair{number}": points(random, trait, 7) for number in (1, 2, 3, 4)}
    with pytest.raises(InputError, match="items of one scale"):
        read_ratings(survey(**items))
    scenarios = {
        f"fair{number}": points(random, trait + number - 2.5, 7) for number in (1, 2, 3, 4)
    }
    assert read_ratings(survey(**scenarios)).kind == "ordinal"


def test_a_reversed_item_among_the_rows_is_asked_about(random):
    trait = random.normal(0, 1, PEOPLE)
    items = {text: points(random, trait) for text in ("It was fair", "It was just", "It was right")}
    items["It was biased"] = 6 - points(random, trait)
    export = survey(**items).melt(["id", "condition"], var_name="item", value_name="response")
    with pytest.raises(InputError, match="“It was biased” run against the rest"):
        read_ratings(export)
    ratings = read_ratings(export, reverse_where={"item": ["It was biased"]})
    means = ratings.frame.groupby("item")["rating"].mean()
    assert means["It was biased"] == pytest.approx(6 - items["It was biased"].mean())


@pytest.mark.parametrize(
    "written", [lambda x: f"${x:,}", lambda x: f"{x:,} €".replace(",", "."), lambda x: f"£{x}"]
)
def test_money_in_thousands(random, written):
    amounts = random.integers(30, 250, PEOPLE) * 10
    ratings = read_ratings(survey(pay=[written(x) for x in amounts]), rating="pay")
    assert sorted(ratings.frame["rating"]) == sorted(amounts)


def test_a_point_that_may_mark_thousands_is_asked_about(random):
    amounts = [f"{x:,}".replace(",", ".") for x in random.integers(30, 250, PEOPLE) * 10]
    with pytest.raises(InputError, match="may mark thousands or decimals"):
        read_ratings(survey(pay=amounts), rating="pay")


def test_scores_with_three_decimals_stay_as_they_are(random):
    scores = np.round(random.integers(3, 22, PEOPLE) / 3, 3)
    ratings = read_ratings(survey(fairness=[f"{score:g}" for score in scores]))
    assert sorted(ratings.frame["rating"]) == sorted(scores)


def test_minus_99_is_no_answer_on_a_slider_through_zero(random):
    answers = [-99] * 4 + list(random.integers(-50, 51, PEOPLE - 4))
    assert sorted(read_ratings(survey(fairness=answers)).frame["rating"]) == sorted(answers[4:])


def test_the_ends_that_a_question_names_reach_the_findings(random):
    question = "How fair was it? (0 = completely fair, 100 = completely unfair)"
    ratings = read_ratings(survey(**{question: random.integers(20, 81, PEOPLE)}))
    assert ratings.ends == (0, 100)
    assert any("100 = completely unfair" in each.how_sure for each in Study(ratings).findings)


def test_a_total_of_items_is_continuous():
    totals = np.resize(range(4, 21), PEOPLE)
    ratings = read_ratings(survey(fairness_total=totals))
    assert (ratings.kind, ratings.frame["rating"].sum()) == ("continuous", totals.sum())


def test_numbered_options_are_not_taken_for_a_scale(random):
    question = "Which of the three models is the fairest?"
    export = survey(**{question: random.integers(1, 4, PEOPLE)})
    with pytest.raises(InputError, match="may stand for options"):
        read_ratings(export, rating=question)
    assert read_ratings(export, rating=question, kind="choice").levels("option") == ["1", "2", "3"]


def test_a_factorial_survey_keeps_factors_that_look_like_answers_but_not_real_answers(random):
    factors = {
        "decider": ["human", "algorithm"],
        "domain": ["bail", "loans", "hiring"],
        "outcome": ["favourable", "unfavourable"],
        "error_rate": [5, 10, 20],
    }
    export = pd.DataFrame({name: random.choice(levels, 560) for name, levels in factors.items()})
    export.insert(0, "id", np.repeat(range(1, 71), 8))
    export["fairness"] = points(random, random.normal(0, 1, 560), 7)
    inclination = np.repeat(random.permutation(np.linspace(0, 1, 70)), 8)
    export["appeal"] = np.where(random.random(560) < inclination, "yes", "no")
    assert set(read_ratings(export).design.varied) == set(factors)
