"""What the Python and R scripts print, against the tables on the screen.

RSCRIPT names another R than the one on the path.

R's clmm takes seconds for each fit with several random terms, and longer with every parameter. A
script fits the model again for each term that it tests. So keep the cells and scale points few.
"""

import io
import os
import shutil
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest

import fairdash
from benchmarks.studies import crossed, vignettes, yes_no_pairs
from fairdash.analyses.linear import LinearModel
from fairdash.analyses.model import SUPPORTED, Model
from fairdash.analyses.model.details import TABLES
from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.charts.chart import Listing
from fairdash.report.bundle import data_bundle
from fairdash.studies import ranking_sample
from fairdash.studies.two_papers.rankings.analyses.grades import Grades
from tests.made_up import BALANCED, CASES, FROM_R, REFERENCE, study
from tests.system.server import missing

# The limits in docs/model.md. What is worked out from an estimate and its SE inherits both.
AS_IN_R = {
    "estimate": {"abs": 0.005},
    "se": {"rel": 0.005},
    "chisq": {"abs": 0.02},
    "p": {"abs": 0.002},
    "p_holm": {"abs": 0.002},
}
AS_IN_R |= {name: {"abs": 0.015, "rel": 0.005} for name in ("z", "low", "high")}
AS_IN_R |= {f"odds_ratio{end}": {"rel": 0.015} for end in ("", "_low", "_high")}
AS_IN_R |= {"df": {"rel": 0.01}, "df_residual": {"rel": 0.01}, "f": {"abs": 0.02, "rel": 0.01}}
RICHER = AS_IN_R | {"estimate": {"abs": 0.01}, "se": {"rel": 0.01}, "chisq": {"abs": 0.05}}
RICHER |= {"sd": {"abs": 0.01}, "correlation": {"abs": 0.01}}
AS_IN_R |= {"sd": {"abs": 0.005}}
SHARES = {name: {"abs": 0.002} for name in ("estimate", "low", "high")}
SHARES |= {"p_equivalent": {"abs": 0.005}}
# lmerTest finds its degrees of freedom by numerical derivatives.
ESTIMATED = "estimate se t f low high d sd correlation df df_residual p p_holm p_equivalent".split()
LINEAR = {name: {"rel": 0.002, "abs": 0.0005} for name in ESTIMATED}
SIX_DIGITS = {"rel": 1e-5, "abs": 1e-9}
# R starts with a small heap and compiles each function that it calls. Both slow a short script.
R_SETTINGS = {"LC_ALL": "C.UTF-8", "R_NSIZE": "6M", "R_VSIZE": "256M", "R_ENABLE_JIT": "0"}


def file(path):
    return lambda: fairdash.read_ratings(path.with_name(f"{path.name}.csv"))


def awkward():
    """Names and levels that would break careless code, on a scale from 0."""
    frame = pd.read_csv(FROM_R / "ranks.csv").rename(columns={"topic": '=the "topic"'})
    frame = frame.replace({"bail": "=bail\\é", "loans": "NA", "gain": "# coding: x"})
    return fairdash.read_ratings(frame.assign(rating=frame["rating"] - 1))


def apart():
    frame = study(points=2)
    frame["rating"] = np.random.default_rng(1).integers(1, 3, len(frame)) + 3 * (
        frame["item"] > "b"
    )
    return fairdash.read_ratings(frame)


def patchy():
    """Pairs that are paired, unpaired, identical and too small."""
    frame = study(people=30, effects=(0, 0, 1, 2, 1))
    frame.loc[frame["item"] == "b", "rating"] = frame.loc[frame["item"] == "a", "rating"].to_numpy()
    rated = {"a": range(16), "b": range(16), "c": range(4, 20), "d": range(14, 30), "e": [0]}
    return fairdash.read_ratings(frame[[p in rated[i] for p, i in frame.to_numpy()[:, :2]]])


def with_a_control():
    """It has no vignette, and that column's name is hard to spell."""
    frame = pd.read_csv(CASES / "sampled-vignettes.csv")
    control = frame[frame["vignette"] == "A1"].assign(version="none", vignette="")
    frame = pd.concat([frame, control]).rename(columns={"vignette": "a `b` vignette"})
    return fairdash.read_ratings(frame, factors=["version", "a `b` vignette"])


def with_numbers():
    """A covariate with blanks and an awkward name, and one that was read as a factor."""
    frame = pd.read_csv(FROM_R / "covariate_slope.csv").query("participant < 'p21'")
    frame = frame.assign(age=frame["age"].mask(frame["participant"] == "p03") + 0.5)
    frame = frame.rename(columns={"age": "=age (years)"})
    return fairdash.read_ratings(frame, factors=["decider", "stake"], covariates=["=age (years)"])


def yes_or_no_of_vignettes():
    return fairdash.read_ratings(yes_no_pairs(1, 80, sd=2, items=8, item_sd=1.5, effect=1))


def three_scenarios():
    """Two factors whose interaction is not supported, with three variances that are above zero."""
    frame = pd.read_csv(BALANCED).query("participant <= 'p016'")
    scenarios = ["Both Unfair", "Both Fair", "Fairness for Free"]
    return fairdash.read_ratings(frame[frame["scenario"].isin(scenarios)])


def two_topics_and_a_control():
    frame = pd.read_csv(FROM_R / "nested_topics.csv")[:140].query("topic != 'hiring'")
    return fairdash.read_ratings(frame.assign(rating=frame["rating"].clip(2, 4) - 1))


def items_under_two_factors():
    """One rating in seven is missing, so the Type II tests are not those of a balanced study."""
    frame = vignettes(4, 16, 4, item_sd=1.2, response_sd=1.5, effect=1)
    frame["rating"] = pd.qcut(frame["rating"], 3, labels=False) + 1
    frame["site"] = np.take(["north", "south"], frame["participant"] % 2)
    return fairdash.read_ratings(frame[frame.index % 7 > 0], design=["decider", "site"])


def slider():
    """It has gaps, and a number that changes from answer to answer."""
    frame = pd.read_csv(REFERENCE / "measures" / "slider.csv").query("participant < 'P25'")
    frame = frame.assign(**{"=cost (£)": frame.index * 7 % 11})[frame.index % 9 > 0]
    return fairdash.read_ratings(
        frame,
        kind="continuous",
        design=["decider", "stakes"],
        sampled=["vignette"],
        covariates=["=cost (£)"],
    )


FACTORS = {
    "averaged-ties": ["version"],
    "zero-to-ten": ["decider"],
    "ties-in-r-4.6": ["scenario"],
    "zero-differences": ["scenario"],
    "sentence-sign": ["time"],
    "nested": ["domain", "scenario"],
    "sampled-vignettes": ["version", "vignette"],
    "one-blank-row": ["record", "children"],
    "empty-and-ceiling": ["group", "topic"],
}
NO_MODEL = ["zero-differences", "sentence-sign"]
ONE_LEVEL = {"advantage": ["black"], "scenario": ["NDKL Fair 1", "Both Fair", "ARP Fair 2"]}
AWKWARD_TOPICS = {'=the "topic"': ["=bail\\é", "NA"]}
ANALYSES = {
    **{
        f"{name}, model": (file(CASES / name), Model(factors=f))
        for name, f in FACTORS.items()
        if name not in NO_MODEL
    },
    **{
        f"{name}, {factor}": (file(CASES / name), Wilcoxon(factor=factor))
        for name, factors in FACTORS.items()
        for factor in factors
    },
    "one rating each": (file(FROM_R / "one_rating_each"), Model(factors=["topic", "framing"])),
    "three factors": (
        awkward,
        Model(
            factors=['=the "topic"', "framing", "site"],
            where=AWKWARD_TOPICS,
            alpha=0.1,
            model="plain",
        ),
    ),
    "an awkward name in a random term": (
        awkward,
        Model(factors=['=the "topic"'], where=AWKWARD_TOPICS, model="design"),
    ),
    "people far apart": (
        lambda: fairdash.read_ratings(study(5, 14, sd=5)),
        Model(factors=["item"]),
    ),
    "no overlap": (apart, Model(factors=["item"])),
    "one level": (
        ranking_sample,
        Model(factors=["scenario", "advantage"], by="condition", level="7", where=ONE_LEVEL),
    ),
    "each factor by itself": (
        three_scenarios,
        Model(factors=["scenario", "advantage"], of=SUPPORTED, alpha=0.001, bound=20, cut=5),
    ),
    "within, with a ceiling": (
        file(CASES / "empty-and-ceiling"),
        Model(factors=["group", "topic"], of="topic", within="group"),
    ),
    "nested, averaged": (
        file(CASES / "nested"),
        Model(factors=["domain", "scenario"], of="domain"),
    ),
    "against a control": (
        two_topics_and_a_control,
        Model(
            factors=["topic", "site"], model="design", of="topic", within="site", control="loans"
        ),
    ),
    "the design's terms": (
        with_a_control,
        Model(factors=["version"], model="design"),
    ),
    "a slope": (
        lambda: fairdash.read_ratings(pd.read_csv(REFERENCE / "mixed" / "slopes.csv")[:200]),
        Model(factors=["decider"], model="design"),
    ),
    "covariates": (
        with_numbers,
        Model(factors=["decider"], covariates=["stake", "=age (years)"], model="design"),
    ),
    "yes or no, by quadrature": (file(CASES / "yes-no-pairs"), Model(factors=["decider"])),
    "quadrature beside items": (yes_or_no_of_vignettes, Model(factors=["decider"])),
    "four vignettes, crossed": (
        lambda: fairdash.read_ratings(crossed(2, levels=3, item_sd=1, item_response_sd=0.8)),
        Model(factors=["condition"], bound=20),
    ),
    "items under two factors": (items_under_two_factors, Model(factors=["decider", "site"])),
    "a covariate alone": (with_numbers, Model(factors=["decider"], covariates=["=age (years)"])),
    "a slope for each level": (
        with_numbers,
        Model(factors=["decider"], covariates=["=age (years):decider"], model="plain"),
    ),
    "a slider": (
        slider,
        LinearModel(
            factors=["decider", "stakes"],
            covariates=["=cost (£):decider"],
            of="decider",
            within="stakes",
            bound=10,
        ),
    ),
    "awkward names": (awkward, Wilcoxon(factor='=the "topic"', where={"framing": ["# coding: x"]})),
    "one pair, turned": (awkward, Wilcoxon(factor="team", pairs="one", a="red", b="blue")),
    "unsorted levels": (ranking_sample, Wilcoxon(factor="scenario", where={"split": ["6 v 2"]})),
    "patchy": (patchy, Wilcoxon(factor="item")),
    "grades": (ranking_sample, Grades(setting="2 v 6, yellow/purple")),
}


def printed(result, everything, folder, monkeypatch, capsys):
    """The scripts' output by language. They are given all the ratings, as from a report."""
    r = shutil.which(os.environ.get("RSCRIPT", "Rscript")) or missing("R is not installed")
    zipfile.ZipFile(io.BytesIO(data_bundle(everything, result))).extractall(folder)
    assert result.methods in (folder / "README.txt").read_text()
    monkeypatch.chdir(folder)
    exec(compile((folder / "analysis.py").read_bytes(), "analysis.py", "exec"), {})
    environment = {**os.environ, **R_SETTINGS}
    ran = subprocess.run([r, "analysis.R"], env=environment, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, ""), ran.stderr
    return {"Python": capsys.readouterr().out, "R": ran.stdout}


def check(output, name, table, limits):
    block = next(block for block in output.split("\n\n") if block.split("\n")[0].strip() == name)
    header, *lines = block.split("\n")[1:]
    assert header.split() == " ".join(table.columns).split()
    for line, row in zip(lines, table.to_dict("records"), strict=True):
        words = line.split()
        for column, value in row.items():
            if isinstance(value, str):
                assert [words.pop(0) for _ in value.split()] == value.split(), (line, column)
            else:
                number = float(words.pop(0).replace("NA", "nan"))
                assert number == pytest.approx(
                    value, nan_ok=True, **limits.get(column, SIX_DIGITS)
                ), (line, column)
        assert not words


def model_tables(result):
    """A script prints each family by itself, and names its columns after its factors."""
    tables = {d.label: d.content.table for key, d in result.details.items() if key in TABLES}
    if result.chart and "share_observed" in result.chart.table:
        tables["Expected shares"] = result.chart.table.drop(columns="letters", errors="ignore")
    for label, table in tables.items():
        table = table.drop(columns="result", errors="ignore")
        if "compared" not in table:
            yield label, table
            continue
        has_several_families = table["compared"].nunique() > 1
        for factor, own in table.groupby("compared", sort=False):
            names = {"a": f"{factor}_a", "b": f"{factor}_b", "level": factor}
            own = own.drop(columns="compared").rename(columns=names)
            if "within" in own:
                other = next(f for f in result.data()["factors"] if f != factor)
                own.insert(list(own).index("estimate"), other, own["within"])
            suffix = f": {factor}" if has_several_families else ""
            yield label + suffix, own.drop(columns="within", errors="ignore")


def check_model(result, outputs):
    richer = "random effects (" in result.methods or result.data()["covariates"]
    limits = RICHER if richer else AS_IN_R
    if "residual_sd" in result.data():
        limits = LINEAR
    tables = list(model_tables(result))
    for label, table in tables:
        check(outputs["Python"], label, table, {})
        check(outputs["R"], label, table, SHARES if "shares" in label else limits)
    assert len(tables) >= 4


@pytest.mark.parametrize("name", ANALYSES)
def test_both_scripts_print_the_screens_tables(name, tmp_path, monkeypatch, capsys):
    read, analysis = ANALYSES[name]
    result = analysis.run(ratings := read())
    outputs = printed(result, ratings, tmp_path, monkeypatch, capsys)
    if isinstance(analysis, Model):
        check_model(result, outputs)
        return
    tables = {
        d.label: d.content.table for d in result.details.values() if isinstance(d.content, Listing)
    }
    if isinstance(analysis, Grades):
        row = tables["Every setting"].iloc[-1]
        tests = [
            (way, *row[[v, f"p_by_{way}", f"effect_by_{way}"]])
            for way, v in (("rankings", "V"), ("people", "W"))
        ]
        tables = {
            "The shares": result.chart.table,
            "The tests": pd.DataFrame(tests, columns=["counting", "statistic", "p", "effect"]),
        }
    assert len(tables) >= 2
    for output in outputs.values():
        for label, table in tables.items():
            check(output, label, table.drop(columns="result", errors="ignore"), {})
        if overall := result.data().get("overall"):
            method, *numbers = output.partition("Overall")[2].split()[:5]
            assert method == overall.pop("method")
            assert list(map(float, numbers)) == pytest.approx(list(overall.values()), **SIX_DIGITS)


@pytest.mark.parametrize("name", NO_MODEL)
def test_a_model_that_is_withheld_has_no_script(name):
    result = Model(factors=FACTORS[name]).run(file(CASES / name)())
    assert result.headline == "The model cannot compare these cells"
    assert (result.scripts, result.methods) == (None, "")


def test_on_a_real_study(public_data, tmp_path, monkeypatch, capsys):
    ratings = fairdash.read_ratings(public_data / "ratings" / "bail.csv")
    result = Model(factors=["feature"], by="order", level="fairness first").run(ratings)
    check_model(result, printed(result, ratings, tmp_path, monkeypatch, capsys))
