"""Which columns are ratings, and what the rest are."""

import random
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairdash import InputError, fit_ordinal, read_ratings
from fairdash.importing.building.tidying import build_ratings
from fairdash.importing.files.loading import parse_table
from fairdash.importing.proposal import plan_import
from fairdash.importing.roles.doubts import require_sure
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.stats.participants import who_took_part
from tests.exports import LABELS, as_csv, proposed
from tests.made_up import ROOT, study

PEOPLE, TOPICS = 24, ["Bail", "Loans", "Hiring"]
AGREE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
SCALES = [LABELS, AGREE, list(range(1, 6)), list(range(1, 8))]
# The name and the question of each rating column.
STYLES = [
    lambda at, topic: (f"Q1_{at}", f"How fair is this? - {topic}"),
    lambda at, topic: (f"Q{at}", f"How fair is an algorithm for {topic}?"),
    lambda at, topic: (f"Q1_{at}", f"The right person got it - {topic}"),
    lambda at, topic: (f"fair_{topic}", ""),
    lambda at, topic: (f"Q{at}", ""),
    lambda at, topic: (topic, ""),
    lambda at, topic: (f"What do you make of it? [{topic}]", ""),
]


def _cycle(*values):
    return lambda scale: [values[at % len(values)] for at in range(PEOPLE)]


def _mostly(scale):
    return [scale[1] if at % 8 else scale[3] for at in range(PEOPLE)]


# Each has a name that tells, a question, and answers. Some show what they are by those alone.
EXTRAS = [
    ("gender", "What is your gender?", _cycle(1, 2), True),
    ("sex", "Sex", _cycle("Male", "Female"), True),
    ("age", "How old are you?", _cycle(*range(19, 43)), True),
    ("age_band", "Which age group are you in?", _cycle(*range(1, 12)), True),
    ("education", "What is your highest level of education?", _cycle(1, 2, 3, 4, 5), False),
    ("politics", "Where do you place yourself politically?", _cycle(1, 2, 3, 4, 5, 6, 7), False),
    ("children", "How many children do you have?", _cycle(0, 1, 2, 3), True),
    ("attention_check", "To show that you are reading, choose the second answer", _mostly, True),
    ("imc", "Pick the second one from the left", _mostly, True),
    ("welcome", "Welcome to this study", _cycle(1), True),
    ("consent", "Do you consent to take part?", _cycle("Yes"), True),
    ("heard_1", "Where did you hear of it? - News", _cycle(1, "", ""), True),
    ("used_1", "Which have you used? - Chatbots", _cycle(0, 1, 1), True),
    ("Block_DO_first", "Block - Display Order first", _cycle(1, 2, 3), True),
    ("Duration (in seconds)", "Duration (in seconds)", _cycle(*range(100, 124)), True),
    ("Progress", "Progress", _cycle(100, 100, 5), True),
    ("page_Click Count", "Timing - Click Count", _cycle(1, 2, 3, 4, 5), False),
]


def survey(columns):
    names, questions, answers = zip(*columns, strict=True)
    header = [names, [q or n for n, q in zip(names, questions, strict=True)]]
    content = as_csv([*header[: 1 + any(questions)], *zip(*answers, strict=True)])
    reading = plan_import(parse_table("survey.csv", content), ImportSettings())
    require_sure(reading.roles, ImportSettings())
    return build_ratings(reading).ratings


@cache
def core_survey(style, scale, seed):
    """The id and rating columns, with their reading. Many examples share each, so it is cached."""
    chance = random.Random(seed)
    columns = [("id", "", list(range(PEOPLE)))] + [
        (*style(number, topic), chance.sample((scale * PEOPLE)[:PEOPLE], PEOPLE))
        for number, topic in enumerate(TOPICS, 1)
    ]
    return tuple(columns), survey(columns)


@settings(max_examples=250)
@given(
    st.sampled_from(STYLES),
    st.sampled_from(SCALES),
    st.lists(st.sampled_from(range(len(EXTRAS))), min_size=1, max_size=4, unique=True),
    st.booleans(),
    st.integers(0, 10**6),
)
def test_other_columns_change_nothing_or_bring_a_question(style, scale, extras, coded, seed):
    chance = random.Random(seed)
    core, alone = core_survey(style, tuple(scale), seed % 2)
    columns = list(core)
    assert len(alone) == 3 * PEOPLE
    has_questions = bool(columns[1][1])
    for number, (name, question, answers, shows) in enumerate(map(EXTRAS.__getitem__, extras), 7):
        name = f"Q{number}" if coded and (has_questions or shows) else name
        columns.insert(
            chance.randint(1, len(columns)),
            (name, question if has_questions else "", answers(scale)),
        )
    try:
        beside = survey(columns)
    except InputError as error:
        assert "not clear which columns" in str(error)
    else:
        assert beside.design.varied == alone.design.varied
        pd.testing.assert_frame_equal(beside.frame[alone.frame.columns], alone.frame)
        assert beside.scale == alone.scale


def wide(**columns):
    steps = {name: np.resize(values, PEOPLE) for name, values in columns.items()}
    return pd.DataFrame({"id": range(PEOPLE), **steps})


def grid(question, **rows):
    return {f"{question} [{item}]": answers for item, answers in rows.items()}


FIVE, OTHER = [1, 2, 3, 4, 5], [2, 4, 1, 5, 3, 3]


@pytest.mark.parametrize(
    ("frame", "doubted"),
    [
        (wide(fair_1=FIVE, fair_2=OTHER, mood_1=FIVE, mood_2=OTHER), "mood_1"),
        (wide(fair_a=FIVE, fair_b=OTHER, fair_c=range(1, 11)), "fair_c.*from 1 to 10"),
        (
            wide(fair_a=LABELS, fair_b=LABELS[::-1], fair_overall=FIVE),
            "fair_overall.*another scale",
        ),
        (wide(Q1_1=AGREE, Q1_2=AGREE[::-1], Q2_1=AGREE, Q2_2=AGREE[::-1]), "Q2_1"),
        (wide(record=FIVE, job=OTHER, age=FIVE[::-1]), "age"),
        (wide(fair_1=FIVE, fair_2=OTHER, rating=FIVE), "fair_1"),
        (wide(fair_1=FIVE, fair_2=OTHER, fair_3=FIVE, fair_overall=OTHER), "fair_overall.*apart"),
        (wide(fair_1=FIVE, fair_2=OTHER, treated_unfairly=[1, 2]), "treated_unfairly"),
        (wide(offer=["fair", "unfair"], decider=["man", "AI"], likert=FIVE), "offer.*condition"),
        (wide(price=FIVE, status=OTHER, history=FIVE[::-1]), "status"),
        (
            wide(**grid("How fair?", a=FIVE, b=OTHER, **{"Choose the last": [5] * 7 + [2]})),
            "Choose",
        ),
        (wide(town=["Ayr", "Rye"], pets=[0, 1, 2], floor=FIVE), "pets"),
    ],
)
def test_what_could_go_either_way_is_asked_about(frame, doubted):
    with pytest.raises(InputError, match=doubted):
        read_ratings(frame)


@pytest.mark.parametrize(
    ("frame", "items"),
    [
        (wide(q1=FIVE, q2=OTHER, score=[3, 6, 4, 9]), ["q1", "q2"]),
        (wide(fair_age=FIVE, fair_gender=OTHER, gender=[1, 2]), ["fair_age", "fair_gender"]),
        (wide(Age=LABELS, Location=LABELS[::-1], Race=LABELS), ["Age", "Location", "Race"]),
        (
            wide(fair_1=FIVE, fair_2=OTHER, fair_total=range(2, 11), fair_2_r=FIVE),
            ["fair_1", "fair_2"],
        ),
        (
            wide(fair_a=FIVE, fair_b=OTHER, fair_a_order=[1, 2], fair_b_order=[2, 1]),
            ["fair_a", "fair_b"],
        ),
        (wide(bail_score=FIVE, loan_score=OTHER), ["bail_score", "loan_score"]),
        (
            wide(fair_age=FIVE, fair_sex=OTHER, fair_credit_score=FIVE),
            ["fair_age", "fair_sex", "fair_credit_score"],
        ),
        (wide(fair_a=FIVE, fair_b=OTHER, **{"fair > 2 (FILTER)": [0, 1]}), ["fair_a", "fair_b"]),
        (wide(pre=FIVE, post=OTHER), ["pre", "post"]),
        (wide(cond_a=FIVE, cond_b=OTHER), ["cond_a", "cond_b"]),
        (wide(judge=LABELS, panel=LABELS[::-1]), ["judge", "panel"]),
        (wide(Email=AGREE, Language=AGREE[::-1], Grades=AGREE), ["Email", "Language", "Grades"]),
        (
            wide(**grid("How fair?", **{"Quality checks": FIVE, "Pay": OTHER})),
            ["How fair? [Quality checks]", "How fair? [Pay]"],
        ),
        (wide(low=[1, 2, 3, 4], high=[4, 5, 6, 7]), ["low", "high"]),
        (
            wide(fair_a=["Yes", "No"], fair_b=["No", "Yes", "Yes"], pet=["Yes", "No"]),
            ["fair_a", "fair_b"],
        ),
        (wide(fair_a=range(0, 100, 5), fair_b=range(3, 100, 4)), ["fair_a", "fair_b"]),
    ],
)
def test_ratings_are_found_among_their_look_alikes(frame, items):
    read_ratings(frame)  # It has nothing to ask.
    roles = proposed(frame).roles
    assert [roles.columns[at].name for at in next(iter(roles.measures.values()))] == items


def test_a_panels_study_id_is_not_the_participant():
    frame = wide(STUDY_ID=["5f"], PROLIFIC_PID=range(100, 200), q1=FIVE, q2=OTHER).drop(
        columns="id"
    )
    assert read_ratings(frame).participants == PEOPLE
    assert (
        read_ratings(frame.drop(columns="PROLIFIC_PID"), items=["q1", "q2"]).participants == PEOPLE
    )


def test_a_code_that_is_off_the_scale_may_still_be_a_covariates_number():
    frame = wide(q1=[*FIVE, 9], q2=OTHER, years=[9, 0, -99], pay=["1,500", "900"])
    years = read_ratings(frame, items=["q1", "q2"], missing=[9, -99], covariates=["years"]).frame[
        "years"
    ]
    assert (set(years.dropna()), years.isna().any()) == ({0, 9}, True)
    with pytest.raises(InputError, match="“1,500”"):
        read_ratings(frame, items=["q2"], covariates=["pay"])


def test_measures_listed_side_by_side_are_of_the_same_things():
    frame = wide(a=FIVE, b=OTHER, x=OTHER, y=FIVE)
    ratings = read_ratings(
        frame, measures={"fair": ["a", "b"], "trust": ["x", "y"]}, covariates=["trust"]
    )
    assert list(ratings.where(scenario="a").frame["trust"]) == list(frame["x"])


def test_ids_under_an_unknown_name_are_asked_about():
    frame = pd.DataFrame(
        {"who": np.repeat([f"s{n}" for n in range(12)], 2), "q1": 1, "q2": OTHER * 4}
    )
    with pytest.raises(InputError, match="--participant who"):
        read_ratings(frame)


def test_a_gorilla_task_keeps_its_answers_and_none_of_its_log(write):
    header = [
        "Event Index",
        "Participant Private ID",
        "Participant Status",
        "Trial Number",
        "Zone Type",
        "Reaction Time",
        "Response",
        "case",
    ]
    rows = [
        [1, 7000 + person, "complete", trial, zone, 812.5 + person, answer, topic]
        for person in range(6)
        for trial, topic in enumerate(TOPICS, 1)
        for zone, answer in [
            ("continue_button", "Next"),
            ("response_rating_scale_likert", (person + trial) % 5 + 1),
        ]
    ]
    path = write(as_csv([header, *rows]) + b"END OF FILE")
    ratings = read_ratings(path)
    assert (len(ratings), ratings.participants, ratings.factors) == (18, 6, ["case"])


def test_a_blank_check_fails_only_those_who_were_shown_it():
    frame = wide(condition=["a", "b"], q1=FIVE, q2=OTHER, check=["blue", "", "red", "", "", ""])
    assert read_ratings(frame, attention={"check": "blue"}).participants == 12 + 4


def test_covariates_stay_numbers_through_a_filter_and_leave_the_model_alone():
    frame = study(people=20).assign(age=lambda f: 20.5 + f["participant"])
    ratings = read_ratings(frame, covariates=["age"])
    assert (ratings.covariates, ratings.factors) == (["age"], ["item"])
    assert list(ratings.where(item="a").frame["age"]) == list(frame.query("item == 'a'")["age"])
    plain = read_ratings(frame.drop(columns="age"))
    assert (
        fit_ordinal(ratings, ["item"]).log_likelihood == fit_ordinal(plain, ["item"]).log_likelihood
    )
    with pytest.raises(InputError, match=r"“age” must hold plain numbers.*“old”"):
        read_ratings(frame.assign(age="old"), covariates=["age"])


def test_bands_levels_and_names():
    frame = wide(q1=FIVE, q2=OTHER, q3=FIVE, age=[29, 30, 49, 50, None, -9])
    ratings = read_ratings(
        frame,
        items=["q1", "q2", "q3"],
        missing=[-9],
        bands={"age": [50, 30]},
        levels={"scenario": {"q3": "last", "q1": "rest", "q2": "rest"}},
        names={"scenario": "place"},
    )
    assert ratings.frame["place"].value_counts(sort=False).to_dict() == {"last": 24, "rest": 48}
    assert ratings.levels("place") == ["last", "rest"]
    assert who_took_part(ratings)[["answer", "people"]].values.tolist() == [
        ["under 30", 4],
        ["30 to under 50", 8],
        ["50 or more", 4],
        ["No answer", 8],
    ]


def test_each_measure_keeps_its_scale_and_is_a_covariate_of_the_other():
    frame = wide(
        fair_bail=LABELS, trust_loans=range(11), fair_loans=LABELS[::-1], trust_bail=[0, 10, None]
    )
    ratings = read_ratings(frame, bands={"trust": [5]})
    trust = ratings.where(scenario="loans").measuring("trust")
    assert (ratings.scale, len(trust.scale), len(trust)) == (LABELS, 11, PEOPLE)
    assert list(trust.frame["fairness"]) == [
        LABELS.index(label) + 1 for label in frame["fair_loans"]
    ]
    bail = ratings.where(scenario="bail").frame
    np.testing.assert_array_equal(bail["trust"], frame["trust_bail"].astype(float))
    assert list(bail["trust band"][:2]) == ["trust under 5", "trust 5 or more"]
    with pytest.raises(InputError, match="no measure “joy”"):
        ratings.measuring("joy")


@pytest.mark.parametrize(
    ("names", "levels"),
    [
        (
            ["fair_human_bail", "fair_human_loans", "fair_robot_bail", "fair_robot_loans"],
            [["human", "robot"], ["bail", "loans"]],
        ),
        (
            [
                f"How fair is {who} deciding on {what}?"
                for who in ("a judge", "an AI model")
                for what in ("bail", "car loans")
            ],
            [["a judge", "an AI model"], ["bail", "car loans"]],
        ),
        (["How fair is rule A?", "How fair is rule B?"], [["rule A", "rule B"]]),
        (
            ["How fair is bail?", "How fair is a loan?", "How fair is a job offer?"],
            [["bail", "a loan", "a job offer"]],
        ),
        (["fair_1", "fair_2"], [["fair_1", "fair_2"]]),
    ],
)
def test_levels_are_named_from_the_questions(names, levels):
    ratings = proposed(wide(**dict.fromkeys(names, LABELS))).ratings
    assert [ratings.levels(factor) for factor in ratings.factors] == levels


def test_saved_settings_of_version_2():
    saved = ROOT / "tests" / "stored" / "import-settings-2.json"
    ratings = read_ratings(ROOT / "tests/cases/importing/qualtrics-loop-merge.csv", settings=saved)
    assert (ratings.measures, ratings.levels("topic")) == (
        ["fairness", "clarity"],
        ["Hiring", "Money"],
    )
    assert len(ratings.measuring("clarity").scale) == 7


CELLS = st.sampled_from(
    ["", "1", "2", "5", "-1", "99", "Agree", "Disagree", "true", "false", "NA", "x y"]
)
NAMES = st.sampled_from(
    "id rating fair_1 fair_2 trust_1 trust_2 age condition why Answer.a.1 Answer.a.2 score".split()
)


@settings(max_examples=200)
@given(st.lists(NAMES, min_size=1, max_size=5, unique=True), st.data())
def test_any_table_gives_ratings_or_an_input_error(names, data):
    rows = data.draw(
        st.lists(st.lists(CELLS, min_size=len(names), max_size=len(names)), min_size=1, max_size=8)
    )
    for read in (read_ratings, lambda frame: proposed(frame).ratings):
        with suppress(InputError):
            ratings = read(pd.DataFrame(rows, columns=names))
            assert ratings.frame["rating"].between(1, len(ratings.scale)).all()
