"""The pages about the 2024 study: its findings, its printed cells and the playground."""

import re
from urllib.parse import parse_qs

import pytest

from fairdash import ranking, studies
from fairdash.studies.two_papers.published import printed_shares
from fairdash.studies.two_papers.rankings.estimates import scenario_in
from tests.made_up import BALANCED
from tests.pages.steps import figures, open_page, origins, press, run, small_tables, text, upload


def readouts(app):
    return [metric.value for metric in (*app.metric[:3], app.metric[-1])]


def test_the_first_page_is_published_numbers():
    app = open_page("Findings")
    assert origins(app) == ["Published"] * 6
    assert "Simulated" not in text(app.main)


def test_the_comparison_of_predictors_is_in_the_playground():
    assert origins(open_page("Playground", tab="predictors")) == ["Computed"]


def test_every_link_on_the_first_page_opens_its_view():
    links = open_page("Findings").main.get("page_link")
    assert len(links) >= 6
    for link in links:
        app = open_page(link.proto.page, **parse_qs(link.proto.query_string))
        assert figures(app)
        assert not app.error
        assert "does not apply" not in text(app)


def test_printed_cells_stand_out_and_can_stand_alone():
    labels = figures(open_page("Preferences"))[0].data[1]
    assert (labels.textfont.weight.count(700), "".join(labels.text).count("≈")) == (60, 108)
    app = open_page("Preferences", printed="true")
    assert sum(value is not None for row in figures(app)[0].data[0].z for value in row) == 60
    assert origins(app) == ["Published"]


def test_the_badge_over_a_view_is_that_of_the_numbers_that_it_shows():
    def badges(app):
        return set(re.findall(r"-badge\[[^]]*?(Published|Simulated)", text(app.main)))

    assert badges(open_page("Preferences", printed="true")) == {"Published"}
    assert "Simulated" in badges(open_page("Preferences"))


@pytest.mark.parametrize("settings", [{"cut": "5"}, {"measure": "mean"}, {"panels": "(none)"}])
def test_no_cell_is_called_printed_in_a_view_that_the_paper_lacks(settings):
    assert 700 not in figures(open_page("Preferences", **settings))[0].data[1].textfont.weight


def test_the_check_says_whether_it_is_a_replication():
    shown = text(open_page("Comparisons", view="check"))
    assert "by construction" in shown
    assert "Contrasts: 76 of 76 agree" in shown
    own = studies.ranking_sample().where(condition=7).frame.to_csv(index=False).encode()
    app = open_page("Comparisons", upload(own), view="check")
    assert "this is a replication" in text(app)
    misprints = open_page("Comparisons", app, view="check", detail="misprints").dataframe[0].value
    assert "Condition 7" in str(misprints["place"].tolist())


@pytest.mark.parametrize("view", ["check", "grades"])
def test_another_design_is_told_what_is_needed(view):
    app = open_page("Comparisons", upload(BALANCED.read_bytes()), view=view)
    assert "have no “condition”" in text(app)


def test_grades_view_has_both_forms():
    shown = text(open_page("Comparisons", view="grades"))
    assert all(
        part in shown for part in ("Counting rankings", "Counting people", "V = 53, p = 0.01")
    )


@pytest.mark.parametrize("tab", ["map", "why", "shortlist", "fairer", "students", "edit"])
def test_playground_tabs(tab):
    app = open_page("Playground", scenario="NDKL Fair 1", tab=tab)
    assert readouts(app) == ["0.08", f"{ranking.ndkl('ABAAABBB'):.2f}", "0.63", "3 of 28"]
    assert not app.error


def test_what_people_thought_is_printed_or_absent():
    study = {"split": "6 v 2", "grades": "dissimilar", "advantage": "black"}
    assert "92.5% of 40 people" in text(open_page("Playground", scenario="NDKL Fair 2", **study))
    by_hand = open_page("Playground", scenario="Both Unfair", order="1-2-3-4-5-6-7-8", **study)
    assert "92.5% of 40 people" in text(by_hand)
    assert "prints no share" in text(open_page("Playground", scenario="Both Fair", **study))
    assert "did not show" in text(open_page("Playground", order="2-1-3-4-5-6-7-8", **study))


def test_make_it_fairer_then_undo_and_reset():
    def press(app, label):
        next(button for button in app.button if button.label == label).click()
        return readouts(run(app))[2:]

    app = open_page("Playground", tab="fairer", metric="arp", bound="0.25")
    assert press(app, "Load this ranking") == ["0.25", "6 of 28"]
    assert press(app, "Reset") == ["1.00", "0 of 28"]
    assert press(app, "Undo") == ["0.25", "6 of 28"]
    assert press(app, "Undo") == ["1.00", "0 of 28"]


@pytest.mark.parametrize("tab", ["map", "why", "fairer"])
@pytest.mark.parametrize("groups", ["xxx", "xyz", "xyy"])
def test_edited_students(groups, tab):
    app = open_page("Playground", name=list("abc"), score=list("132"), group=list(groups), tab=tab)
    assert readouts(app)[3] == "2 of 3"
    assert bool(figures(app)) == (groups != "xxx")


def test_an_uploaded_ranking_at_the_limit():
    rows = "".join(f"c{at},{-at},g{at % 20}\n" for at in range(100_000))
    app = open_page("Playground", source="file")
    app.file_uploader[0].set_value(("big.csv", f"name,score,group\n{rows}".encode(), "text/csv"))
    assert readouts(run(app)) == ["–", "0.001", "0.00", "0"]
    assert "big.csv: 100,000 candidates in 20 groups" in text(app)
    assert "big.csv" not in text(press(app, "Remove the file"))
    assert not app.metric
    app.file_uploader[0].set_value(("bad.csv", b"name,score\na,1\nb,2\n", "text/csv"))
    assert "“group”" in run(app).error[0].value


def test_the_estimate_is_marked_as_ours_and_stays_within_what_was_studied():
    shown = text(open_page("Playground", scenario="NDKL Fair 1"))
    assert "About 35% would call this fair** :gray-badge[Our estimate]" in shown
    assert "rests on 11 rankings" in shown
    outside = (
        {"order": "5-6-7-8-1-2-3-4"},
        {"name": list("ab"), "score": list("12"), "group": list("xy")},
    )
    for settings in outside:
        shown = text(open_page("Playground", **settings))
        assert "No estimate" in shown
        assert "would call this fair" not in shown


@pytest.mark.parametrize("metric", ["ndkl_scaled", "arp", "four_fifths"])
def test_a_fair_ranking_is_not_offered_a_less_fair_one(metric):
    app = open_page("Playground", scenario="Both Fair", tab="fairer", metric=metric)
    assert "already meets the bound" in text(app)
    assert "Load this ranking" not in [button.label for button in app.button]
    (yours,) = figures(app)[0].layout.annotations
    assert (yours.x, yours.y) == (8, metric == "four_fifths")


def test_the_curve_says_what_each_step_costs_in_acceptance():
    app = open_page("Playground", tab="fairer", metric="arp")
    curve = figures(app)[0].data[0]
    assert list(curve.text) == [f"{studies.expected_share(x).share:.0%}" for x in curve.x]
    assert "already meets" in text(press(app, "Load this ranking"))


def test_columns_can_be_chosen_and_a_long_ranking_is_made_fairer():
    rows = "".join(
        f"c{at},{500 - at},{500 - at},{'fm'[at % 2]},g{at // 125}\n" for at in range(500)
    )
    app = open_page("Playground", source="file", tab="shortlist")
    content = f"Who,Ranking,Marks,Gender,Region\n{rows}".encode()
    app.file_uploader[0].set_value(("list.csv", content, "text/csv"))
    assert "top 50 passes the four-fifths rule, at 1.00" in text(run(app))
    assert "Ordered by “Ranking”, lowest first" in text(app)
    app = open_page("Playground", app, source="file", tab="shortlist", score_in="3", group_in="5")
    assert "Most of the lower scores are placed higher" in text(app)
    assert "top 50 fails the four-fifths rule, at 0.00" in text(app)
    app = open_page(
        "Playground",
        app,
        source="file",
        tab="fairer",
        metric="arp",
        score_in="3",
        group_in="5",
        rank_in="none",
    )
    assert "not the nearest" in text(app)
    yours, proposed = small_tables(app)[1].set_index("Measure").loc["ARP"].astype(float)
    assert (yours, proposed) == (1, pytest.approx(0.47, abs=0.03))


def finding_link(number):
    """The link before them all is to the Data page."""
    link = open_page("Findings").main.get("page_link")[number].proto
    return open_page(link.page, **parse_qs(link.query_string))


def starred(app):
    labels = figures(app)[0].data[1]
    return [tip for label, tip in zip(labels.text, labels.hovertext, strict=True) if "★" in label]


def test_the_first_findings_link_marks_score_order():
    app, shares = finding_link(1), printed_shares()
    in_order = [
        f"{row.advantage} · condition {row.condition} · {row.scenario}"
        for row in shares.itertuples()
        if not ranking.kendall_distance(
            scenario_in(row.condition, row.scenario, row.advantage).ranking.scores
        )
    ]
    assert sorted(tip[3:].partition("<")[0] for tip in starred(app)) == sorted(in_order)
    assert "Rankings in score order were rated fair by 63% to 93%" in text(app)


def test_the_seconds_shows_match_ups():
    app = finding_link(2)
    assert (
        "won 8 of the 10 printed match-ups in this version of the study, and 61 of the 76"
        in text(app)
    )
    assert origins(app) == ["Published"]


def test_the_thirds_marks_all_four_cells():
    shares = [tip.partition("Published: ")[2].split()[0] for tip in starred(finding_link(3))]
    assert shares == ["92.5%", "5.0%", "70.0%", "17.5%"]
