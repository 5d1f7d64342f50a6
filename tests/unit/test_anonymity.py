"""Readers and reports never see fewer than five people picked out by a column about them."""

import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairdash import InputError, Study, read_ratings
from fairdash.analyses.participants import Participants
from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.cli import main
from fairdash.ratings.anonymity import guarded, person_columns, pooled, shown_levels, shown_range
from fairdash.ratings.joining import joined
from fairdash.report.page import study_report
from fairdash.stats.share_misses import bands
from fairdash.studies.analyses.model import PaperModel
from fairdash.studies.sample import ranking_sample
from tests.made_up import survey

RATINGS = read_ratings(survey())


@given(
    st.integers(0, 99),
    st.permutations(["item", "condition", "education", "gender"]),
    st.integers(1, 3),
)
def test_a_readers_heatmap_is_the_authors_less_exactly_its_small_cells(seed, order, count):
    rng, table = np.random.default_rng(seed), survey(seed, people=40)
    for name, levels in {"education": "xyz", "gender": "uv"}.items():
        table[name] = rng.choice(list(levels), 40, p=rng.dirichlet([2] * len(levels)))[
            table.index // 3
        ]
    shown, filtered = order[:count], order[-1]
    level = table[filtered].iloc[0]
    part = table[table[filtered] == level]
    cells = part.groupby(shown).agg(people=("participant", "nunique"), mean=("rating", "mean"))
    is_personal = {"education", "gender"} & {*shown, *[filtered] * (len(part) < len(table))}
    wanted = cells[cells["people"] >= 5] if is_personal else cells
    layout = dict(zip(("columns", "rows", "panels"), shown, strict=False))
    heatmap = Heatmap(measure="mean", where={filtered: [level]}, **layout)
    ratings = guarded(read_ratings(table, factors=order))
    if wanted.empty:
        with pytest.raises(InputError, match="fewer than five"):
            heatmap.run(ratings)
        return
    found = heatmap.run(ratings)
    assert found.chart.table.set_index(shown)["estimate"].to_dict() == pytest.approx(
        wanted["mean"].to_dict()
    )
    assert bool(found.warnings) == (len(wanted) < len(cells))


def test_an_analysis_that_picks_nobody_out_gives_the_authors_result():
    model = PaperModel(factors=["item", "condition"], model="design")
    assert model.run(guarded(RATINGS)).data()["contrasts"] == model.run(RATINGS).data()["contrasts"]


@pytest.mark.parametrize(
    "analysis",
    [
        Participants(),
        Wilcoxon(factor="education"),
        PaperModel(factors=["education"]),
        PaperModel(factors=["item"], by="education"),
    ],
    ids=repr,
)
def test_no_view_names_a_rare_level(analysis):
    def everything(result):
        shown = [result.chart, *(detail.content for detail in result.details.values())]
        tables = [one.table.to_csv() + str(getattr(one, "figure", "")) for one in shown if one]
        return str([tables, vars(result), list(map(everything, result.parts.values()))])

    assert "Doctorate" in everything(analysis.run(RATINGS))
    found = everything(analysis.run(guarded(RATINGS)))
    assert "Doctorate" not in found and "No degree" not in found and "Master" in found


@pytest.mark.parametrize(
    "flags",
    [[], ["--by=education"], ["--factors=education,item"], ["--where=gender=woman", "--by=item"]],
)
def test_the_report_of_a_file_leaves_them_out(flags, tmp_path):
    survey().to_csv(tmp_path / "r.csv", index=False)
    assert main(["report", str(tmp_path / "r.csv"), *flags, f"--output={tmp_path}/r.html"]) == 0
    page = (tmp_path / "r.html").read_text().partition("</main>")[0]
    assert "Doctorate" not in page and "No degree" not in page and "id17" not in page
    assert "<title>R</title>" in page


def test_a_report_of_one_person_is_refused(tmp_path, capsys):
    survey().to_csv(tmp_path / "r.csv", index=False)
    flags = ["--where=education=Doctorate", f"--output={tmp_path}/r.html"]
    assert main(["report", str(tmp_path / "r.csv"), *flags]) == 2
    assert "fewer than five" in capsys.readouterr().err


def test_a_column_that_parts_people_unevenly_counts_as_about_them_unless_it_was_assigned():
    table = survey().rename(columns={"education": "Q7"})
    assert person_columns(read_ratings(table, factors=["item", "condition", "Q7"])) == {"Q7"}
    assert person_columns(ranking_sample()) == set()
    assert "condition" not in person_columns(read_ratings(survey(people=6)))


@pytest.mark.parametrize("name", ["Medical condition", "Treatment received", "group"])
def test_a_heading_that_only_sounds_like_a_condition_is_guarded(name):
    ratings = read_ratings(survey().rename(columns={"education": name}), factors=["item", name])
    assert "Doctorate" not in shown_levels(guarded(ratings), name)


def test_so_is_a_question_that_few_answered():
    table = survey()
    table["rep"] = table["participant"].map({"id0": "Yes", "id2": "Yes", "id1": "No"})
    table["ticked"] = table["participant"].map({"id0": "Yes"})
    ratings = read_ratings(table, factors=["item", "condition", "rep", "ticked"])
    assert person_columns(ratings) == {"rep", "ticked"}


def test_a_second_wave_of_the_same_people_keeps_the_guard_and_their_traits():
    first, second = (survey(seed).rename(columns={"education": "team"}) for seed in (0, 1))
    second.loc[second["participant"] == "id9", "team"] = "Board"
    both = joined(
        read_ratings(first, factors=["item", "team", "gender"]),
        read_ratings(second, factors=["item", "team"]),
        same_people=True,
    )[0]
    assert shown_levels(guarded(both), "team") == ["Bachelor", "Master"]
    assert both.frame["gender"].tolist() == first["gender"].tolist() * 2


def test_guarded_ratings_are_freed_with_their_study():
    watched = weakref.ref(guarded(guarded(read_ratings(survey()))))
    gc.collect()
    assert watched() is None


def test_a_covariate_gives_nobody_away():
    table = survey().assign(
        age=lambda t: np.maximum(t.index // 3, 50), phd=lambda t: 1.0 * (t.index < 3)
    )
    ratings = guarded(read_ratings(table, covariates=["age", "phd"]))
    with pytest.raises(InputError, match="“phd” sets fewer than five"):
        PaperModel(factors=["item"], covariates=["phd"]).run(ratings)
    assert shown_range(ratings, "age") == (50, 55)
    plain = bands(ratings.numbers("age"))
    assert table.groupby(plain)["participant"].nunique().min() < 5
    wider = pooled(ratings, "age", plain, slice(None))
    assert table.groupby(wider)["participant"].nunique().min() >= 5 and wider.max() > 0


def test_the_real_hiring_surveys_one_doctorate(public_data):
    ratings = read_ratings(
        public_data / "surveys" / "qualtrics-hiring-fairness.tsv", factors=["education"]
    )
    people = ratings.frame.groupby("education")["participant"].nunique()
    rare = people.index[people < 5]
    page = study_report(Study(ratings))
    assert people.min() == 1 and people.idxmax() in page
    assert not [level for level in rare if level in page]
