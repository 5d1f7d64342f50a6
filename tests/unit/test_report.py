"""What a reader takes away: the report, and each chart's table and picture."""

import html
import io
import json
import re

import pandas as pd
import pytest

from fairdash import read_ratings
from fairdash.analyses.form import Form
from fairdash.analyses.registry import PAGES, kinds_on
from fairdash.analyses.shares.heatmap import Heatmap
from fairdash.analyses.standard import AnalysisOptions
from fairdash.analyses.tally import Tally
from fairdash.cli import main
from fairdash.report.page import ratings_report
from fairdash.studies.two_papers.rankings.analyses.heatmap import PaperHeatmap
from fairdash.studies.two_papers.rankings.sample import SAMPLE_FILE, ranking_sample
from fairdash.tables.export import to_csv
from fairdash.wording.columns import column_heading
from tests.made_up import FROM_R, study


@pytest.fixture(scope="module")
def papers_file(tmp_path_factory):
    """What the command writes when it is given no file."""
    output = tmp_path_factory.mktemp("papers") / "report.html"
    assert main(["report", "--output", str(output)]) == 0
    return output.read_text()


def test_the_command_writes_either_report(papers_file, tmp_path):
    output = tmp_path / "report.html"
    findings, _, views = papers_file.partition('<section data-page="preferences"')
    assert 'class="origin Simulated"' not in findings
    assert 'class="origin Simulated"' in views.partition("</h1>")[0]
    assert main(["report", str(SAMPLE_FILE), "--where=condition=7,9", "--output", str(output)]) == 0
    page = output.read_text()
    assert page.count("<h2>Group letters: condition") == 2
    assert 'class="origin Observed"' not in page
    assert "simulated, not real answers" in page


def test_the_report_never_overwrites_the_ratings(write, capsys):
    path = write("participant,item,rating\n1,a,1\n1,b,2\n")
    assert main(["report", str(path), "--output", str(path)]) == 2
    assert path.read_text().startswith("participant")
    assert main(["report", "--output", str(path / "nowhere")]) == 2
    assert "Cannot write" in capsys.readouterr().err


def test_a_report_on_part_of_the_ratings_says_which_part_and_how_strict():
    page = ratings_report(
        ranking_sample().where(condition=7), AnalysisOptions(["scenario"], alpha=0.01)
    )
    assert "Only these were kept: condition “7”" in page
    assert "at the 0.01 level" in page
    assert "at the 0.05 level" not in page


def test_the_command_and_the_report_say_the_same(tmp_path, capsys):
    flags = [str(FROM_R / "three_factors.csv"), "--factors=topic,framing", "--by=site"]
    flags += ["--where=topic=bail,loans", "--alpha=0.1"]
    assert main(["analyze", *flags, "--json"]) == 0
    analyses = json.loads(capsys.readouterr().out)["analyses"]
    assert main(["analyze", *flags]) == main(["report", *flags, f"--output={tmp_path}/r"]) == 0
    text, page = capsys.readouterr().out, html.unescape((tmp_path / "r").read_text())
    told = [result for analysis in analyses for result in (analysis, *analysis["wilcoxon"])]
    assert len({result["methods"] for result in told}) == 6 == page.count("α = 0.1.")
    for result in told:
        assert "“bail” or “loans” and site “" in result["methods"]
        assert all(
            result[part] in shown for part in ("headline", "methods") for shown in (text, page)
        )


@pytest.mark.parametrize(
    "kind",
    [
        kind
        for page in PAGES
        for kind in kinds_on(page, ranking_sample())
        if kind.takes_filters and kind.applies(ranking_sample())
    ],
    ids=lambda k: k.view,
)
def test_every_chart_and_table_carries_its_filter_and_measure(kind):
    form = Form(ranking_sample())
    form.filters = {"split": ["6 v 2"]}
    result = kind.ask(form).run(form.ratings)
    cells = result.picks.result(0).parts.values() if result.picks else []
    for shown in [
        result.chart,
        *(d.content for d in result.details.values()),
        *(c.chart for c in cells),
    ]:
        saved = pd.read_csv(io.BytesIO(to_csv(shown.table, shown.origin))).iloc[0]
        assert "split “6 v 2”" in saved["data_filter"]
        assert saved["data_measure"] in shown.origin.in_full
    assert "Filter: split “6 v 2”" in result.chart.about["source"]
    assert ("Counted from: 4" in result.chart.about["source"]) == ("cut" in kind.model_fields)
    for cell in cells:
        assert f"Cell: {result.picks.result(0).headline}" in cell.chart.about["source"]


def test_a_count_of_choices_carries_its_filter():
    people = pd.DataFrame({"participant": range(30), "site": ["north", "south", "south"] * 10})
    people["pick"] = ["A clerk"] * 21 + ["A program"] * 9
    ratings = read_ratings(people, rating="pick", kind="choice", design=["site"])
    chart = Tally(where={"site": ["north"]}).run(ratings).chart
    saved = pd.read_csv(io.BytesIO(to_csv(chart.table, chart.origin)))
    assert list(saved["chosen"]) == [7, 3]
    assert "site “north”" in saved["data_filter"][0]


def test_two_different_heatmaps_never_save_alike():
    views = [{}, {"cut": 5}, {"measure": "mean"}, *({"where": {"condition": [n]}} for n in "78")]
    charts = [Heatmap(columns="scenario", **view).run(ranking_sample()).chart for view in views]
    for part in ("source", "file"):
        assert len({chart.about[part] for chart in charts}) == len(views)


def test_our_intervals_and_corrections_are_not_labelled_published(papers_file):
    result = PaperHeatmap(printed=True).run(ranking_sample())
    assert result.chart.origin.kind == "Published"
    assert not {"low", "high"} & set(result.chart.table)
    assert result.picks.result(result.picks.first).sentences == [
        "Published: 62.5% (Table 7)",
        "Computed: our 95% interval 47.0% to 75.8%",
    ]
    sections = papers_file.partition("</main>")[0].split("<details")
    ours = [section for section in sections if "reading</th>" in section or "0.00195" in section]
    assert [section.partition("</summary>")[0].count("Computed") for section in ours] == [2]


@pytest.mark.parametrize("name", ["shown", "result", "level", "marked", "p", "cell"])
def test_a_factor_may_be_named_like_a_column_of_ours(name, write, capsys):
    path = str(write(study().rename(columns={"item": name}).to_csv(index=False)))
    assert main(["analyze", path]) == main(["report", path, f"--output={path}.html"]) == 0
    header, first = capsys.readouterr().out.partition("Cell estimates")[2].splitlines()[1:3]
    assert (header.split()[0], first.split()[0]) == (name, "a")


def test_a_chart_too_large_to_draw_does_not_stop_the_report():
    frame = study(people=305).assign(site=lambda f: [f"s{n % 61}" for n in f["participant"]])
    frame["item"] += " is a question long enough to go down the side"
    page = ratings_report(read_ratings(frame), AnalysisOptions(["item", "site"]))
    assert "would make 61 columns" in page
    assert "Holm-adjusted over 6 pairs" in page


def test_no_table_is_headed_by_a_name_from_the_code(papers_file):
    pages = papers_file + ratings_report(ranking_sample().where(condition=7))
    headings = set(re.findall("<th>(.*?)</th>", pages))
    assert {"Chi-square", "Standard error", "Adjusted p (Holm)", "Scenario A"} <= headings
    assert {name for name in headings if "_" in name or name.islower()} == {"p", "z"}


def test_a_factor_named_like_a_statistic_keeps_its_name():
    table = pd.DataFrame({"effect": ["large"], "low": [0.1], "iPhone_a": ["yes"]})
    assert [column_heading(table[name]) for name in table] == [
        "Effect",
        "Interval from",
        "iPhone A",
    ]
