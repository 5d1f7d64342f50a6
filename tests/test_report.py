"""What a reader takes away: the report, the data bundle, and the code that repeats an analysis."""

import io
import shutil
import subprocess
import zipfile

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import fairdash
from fairdash.cli import main
from fairdash.report.bundle import data_bundle
from fairdash.report.contents import ratings_report
from fairdash.report.reproduce import grades_recipe, model_recipe, wilcoxon_recipe
from fairdash.studies.grades import compare_grades
from fairdash.studies.sample import SAMPLE_FILE, ranking_sample
from tests.made_up import FROM_R
from tests.server import missing


def awkward(name):
    """Names and levels that would break careless code."""
    frame = pd.read_csv(FROM_R / f"{name}.csv").rename(columns={"topic": 'the "topic"'})
    frame = frame.replace({"bail": "=bail\\é", "loans": "NA"})
    return fairdash.read_ratings(frame.assign(rating=frame["rating"] - 1))


def run_both(ratings, recipe, folder, tables):
    if not shutil.which("Rscript"):
        missing("R is not installed")
    zipfile.ZipFile(io.BytesIO(data_bundle(ratings, recipe))).extractall(folder)
    assert recipe.methods in (folder / "README.txt").read_text()
    saving = "".join(f'; write.csv({name}, "{name}.csv")' for name in tables)
    command = ["env", "LC_ALL=C.UTF-8", "Rscript", "-e", f'source("analysis.R"){saving}']
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    python = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec((folder / "analysis.py").read_text(), python)
    return python, {name: pd.read_csv(folder / f"{name}.csv") for name in tables}


@pytest.mark.parametrize("name", ["three_factors", "one_rating_each"])
def test_the_models_python_and_r_agree_with_the_page(tmp_path, name):
    ratings = awkward(name)
    fit = fairdash.fit_ordinal(ratings, ['the "topic"', "framing"])
    python, r = run_both(ratings, model_recipe(fit), tmp_path, ["terms", "contrasts"])
    pd.testing.assert_frame_equal(python["contrasts"], fit.contrasts())
    assert_allclose(r["terms"]["chisq"], python["terms"]["chisq"], atol=0.02)
    assert_allclose(r["contrasts"]["estimate"], python["contrasts"]["estimate"], atol=0.005)
    assert_allclose(r["contrasts"]["p.value"], python["contrasts"]["p"], atol=0.002)


def test_a_filtered_models_paragraph_and_code_leave_out_a_factor_with_one_level(tmp_path):
    ratings = ranking_sample().where(condition=7, advantage="black")
    fit = fairdash.fit_ordinal(ratings, ["scenario", "advantage"])
    recipe = model_recipe(fit)
    assert "limited to condition “7” and advantage “black”, with" in recipe.methods
    assert "fixed effects of scenario, and" in recipe.methods
    python, r = run_both(ratings, recipe, tmp_path, ["contrasts"])
    assert "pairs may come in another order" in recipe.python
    assert_allclose(sorted(python["contrasts"]["p"]), sorted(fit.contrasts()["p"]), atol=1e-6)
    assert_allclose(r["contrasts"]["p.value"], fit.contrasts()["p"], atol=0.002)


@pytest.mark.parametrize(
    ("factor", "pair"), [('the "topic"', None), ("team", None), ("team", ["red", "blue"])]
)
def test_wilcoxons_python_and_r_agree_with_the_page(tmp_path, factor, pair):
    ratings = awkward("ranks")
    result = fairdash.compare_levels(ratings, factor, pair)
    python, r = run_both(ratings, wilcoxon_recipe(result, ratings), tmp_path, ["tests"])
    pd.testing.assert_frame_equal(python["tests"], result.pairs)
    columns = ["statistic", "p", "p_holm"]
    assert_allclose(r["tests"][columns], python["tests"][columns], rtol=1e-6)


@pytest.mark.parametrize("setting", [0, -1])
def test_the_grade_tests_python_and_r_agree_with_the_page(tmp_path, setting):
    result = compare_grades(ranking_sample())[setting]
    python, r = run_both(result.ratings, grades_recipe(result), tmp_path, ["tests"])
    shown = [result.by_cells, result.by_people]
    assert [python["by_rankings"], python["by_people"]] == shown
    assert_allclose(r["tests"][["statistic", "p"]], [(t.statistic, t.p) for t in shown], rtol=1e-6)


def test_the_command_writes_either_report(tmp_path):
    output = tmp_path / "report.html"
    assert main(["report", "--output", str(output)]) == 0
    assert 'class="origin Simulated"' not in output.read_text()
    assert main(["report", str(SAMPLE_FILE), "--output", str(output)]) == 0
    page = output.read_text()
    assert page.count("<h2>Group letters: condition") == 12
    assert 'class="origin Observed"' not in page
    assert "simulated, not real answers" in page


def test_the_report_never_overwrites_the_ratings(write, capsys):
    path = write("participant,item,rating\n1,a,1\n1,b,2\n")
    assert main(["report", str(path), "--output", str(path)]) == 2
    assert path.read_text().startswith("participant")
    assert main(["report", "--output", str(path / "nowhere")]) == 2
    assert "Cannot write" in capsys.readouterr().err


def test_a_report_on_part_of_the_ratings_says_which_part_and_how_strict():
    page = ratings_report(ranking_sample().where(condition=7), ["scenario"], alpha=0.01)
    assert "Only these were kept: condition “7”" in page
    assert "at the 0.01 level" in page
    assert "at the 0.05 level" not in page
