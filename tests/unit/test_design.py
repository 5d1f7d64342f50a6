"""The design that is proposed, how an author states one, and what the commands do without one."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairdash import InputError, Study, read_ratings, read_study
from fairdash.analyses.standard import overview
from fairdash.cli import main
from fairdash.wording.design import design_sentence
from tests.made_up import ROOT

CASES = ROOT / "tests" / "cases" / "design"
LATIN = pd.read_csv(CASES / "latin-square.csv")


def factorial(seed=0, people=24):
    rng = np.random.default_rng(seed)
    cells = pd.MultiIndex.from_product(
        [range(people), ["person", "program"], ["minor", "major"]],
        names=["participant", "decider", "stakes"],
    )
    frame = cells.to_frame(index=False).iloc[rng.permutation(len(cells))]
    frame = frame.sort_values("participant", kind="stable")
    return frame.assign(rating=rng.integers(1, 8, len(frame)))


def extra_column(kind, frame, rng):
    each = frame["participant"].to_numpy()
    return {
        "trial": lambda: frame.groupby("participant").cumcount() + 1,
        "t": lambda: frame.groupby("participant").cumcount() + 1,
        "order": lambda: np.take(["AB", "BA"], each % 2),
        "list": lambda: np.take(list("ABCD"), each % 4),
        "weight": lambda: np.take([0.5, 1, 2], each % 3),
        "blame": lambda: rng.integers(1, 8, len(frame)),
        "would_appeal": lambda: rng.choice(["Yes", "No"], len(frame)),
        "ai_familiarity": lambda: np.take(rng.integers(1, 8, each.max() + 1), each),
    }[kind]()


@settings(max_examples=40)
@given(
    st.sets(
        st.sampled_from("trial t order list weight blame would_appeal ai_familiarity".split()),
        max_size=4,
    ),
    st.integers(0, 1000),
)
def test_positions_lists_weights_and_other_answers_are_never_proposed(kinds, seed):
    frame, rng = factorial(seed), np.random.default_rng(seed)
    frame = frame.assign(**{kind: extra_column(kind, frame, rng) for kind in sorted(kinds)})
    design = read_ratings(frame).design
    assert (sorted(design.varied), design.sampled) == (["decider", "stakes"], [])


@pytest.mark.parametrize("names", [{}, {"list": "group", "trial": "step", "vignette": "text"}])
def test_a_latin_square_is_known_by_its_shape(names):
    ratings = read_ratings(LATIN.rename(columns=names))
    items = names.get("vignette", "vignette")
    assert (ratings.design.varied, ratings.design.sampled) == (["condition"], [items])
    assert design_sentence(ratings) == f"90 people each rated 12 {items}s, under 3 conditions"
    assert not ratings.design.is_stated


def test_a_stated_design_is_kept_through_filters_measures_and_saving(tmp_path):
    frame = factorial().assign(trust=lambda f: f["rating"].to_numpy()[::-1])
    ratings = read_ratings(frame, design=["stakes"], sampled=[])
    Study(ratings).save(tmp_path / "study.fairdash")
    saved = read_study(tmp_path / "study.fairdash").ratings
    for one in (ratings, ratings.where(decider="person"), saved, saved.measuring("trust")):
        assert (one.design.varied, one.design.sampled, one.design.is_stated) == (
            ["stakes"],
            [],
            True,
        )


def test_a_study_saved_without_a_design_gets_a_proposal():
    design = read_study(ROOT / "tests" / "stored" / "study-1.fairdash").ratings.design
    assert (design.varied, design.is_stated) == (["item", "condition"], False)


def test_the_second_version_of_a_study_opens_with_its_design():
    ratings = read_study(ROOT / "tests" / "stored" / "study-2.fairdash").ratings
    design = ratings.design
    assert (design.varied, design.sampled, design.is_stated) == (["condition"], ["vignette"], True)
    assert (len(ratings), ratings.participants, ratings.released) == (480, 60, ["age"])
    assert ratings.former_names.levels == {"condition": {"control": "no explanation"}}


def test_a_design_makes_factors_of_what_it_names():
    frame = factorial().assign(trust=lambda f: f["rating"].to_numpy()[::-1])
    assert read_ratings(frame).measures == ["rating", "trust"]
    assert read_ratings(frame, design=["trust"]).design.varied == ["trust"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"design": ["nobody"]}, "no factor “nobody”"),
        ({"design": ["stakes"], "sampled": ["stakes"]}, "both varied and sampled"),
        ({"design": ["rating"]}, "seems to hold the ratings"),
        ({"design": ["participant"]}, "is the participant"),
    ],
)
def test_a_design_that_cannot_be_is_refused(options, said):
    with pytest.raises(InputError, match=said):
        read_ratings(factorial(), **options)


def test_a_view_names_what_it_leaves_out():
    ratings = read_ratings(factorial())
    heatmap, bars = (view.run(ratings).chart.subtitle for view in overview(ratings, None))
    assert "also varied" not in heatmap
    assert "The study also varied “stakes”" in bars
    only_minor = overview(ratings, None)[1].run(ratings.where(stakes="minor"))
    assert "also varied" not in only_minor.chart.subtitle


def test_a_command_goes_ahead_where_there_is_no_choice(write, capsys):
    file = str(write(factorial().assign(trial=[1, 2, 3, 4] * 24).to_csv(index=False)))
    assert main(["analyze", file, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["factors"] == ["decider", "stakes"]


@pytest.mark.parametrize("command", ["analyze", "report"])
def test_a_command_asks_with_flags_that_settle_it(command, write, capsys, tmp_path):
    frame = pd.read_csv(CASES / "four-vignettes.csv")
    file = str(
        write(frame.rename(columns={"condition": "the condition, a or b"}).to_csv(index=False))
    )
    output = ["--output", str(tmp_path / "report.html")] if command == "report" else []
    assert main([command, file, *output]) == 2
    flags = next(line for line in capsys.readouterr().err.splitlines() if "  --design" in line)
    assert main([command, file, *output, *shlex.split(flags)]) == 0


def test_factors_state_what_was_varied_and_the_items_are_still_a_sample(capsys):
    assert (
        main(["analyze", str(CASES / "four-vignettes.csv"), "--factors", "condition", "--json"])
        == 0
    )
    found = json.loads(capsys.readouterr().out)
    assert found["design"] == {"varied": ["condition"], "sampled": ["vignette"], "is_stated": True}
    assert "1 + condition | vignette" in found["random"]


def test_a_file_with_only_another_answer_has_no_default_factor(write, capsys):
    frame = factorial().assign(blame=lambda f: f["rating"].to_numpy()[::-1])
    assert (
        main(["analyze", str(write(frame.drop(columns=["decider", "stakes"]).to_csv(index=False)))])
        == 2
    )
    assert "Name one with --design" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "levels"),
    [("trial", ["jury", "bench"]), ("weight", ["thin", "obese"]), ("status", ["low", "high"])],
)
def test_a_factor_is_not_dropped_for_its_name(name, levels):
    frame = factorial().rename(columns={"stakes": name, "rating": "fairness"})
    frame[name] = np.where(frame[name] == "minor", *levels)
    assert sorted(read_ratings(frame).design.varied) == sorted(["decider", name])


def test_ids_that_may_start_again_are_asked_about(write, capsys):
    frame = pd.concat([factorial(1).assign(site="Leeds"), factorial(2).assign(site="York")])
    assert main(["analyze", str(write(frame.to_csv(index=False)))]) == 2
    assert "--ids-within site" in capsys.readouterr().err
    frame["age"] = 20 + frame["participant"] + 7 * (frame["site"] == "York")
    with pytest.raises(InputError, match="different “age” in each “site”"):
        read_ratings(frame)
    ratings = read_ratings(frame, ids_within="site")
    assert (ratings.participants, ratings.traits) == (48, {"age"})


@pytest.mark.parametrize("more", [{}, {"event": ["click", "submit"] * 96}])
def test_answers_that_are_written_twice_count_once(more):
    once = factorial().reset_index(drop=True)
    twice = once.loc[once.index.repeat(2)].assign(**more)
    ratings = read_ratings(twice)
    assert ratings.frame["rating"].tolist() == once["rating"].tolist()
    assert "written twice 96" in " ".join(ratings.notes)
    assert len(read_ratings(twice, exclude=[])) == 192
