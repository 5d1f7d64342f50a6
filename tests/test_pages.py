import pytest

from fairdash.launcher import FILE_VARIABLE
from fairdash.ui.shell.frame import PAGES
from tests.made_up import BALANCED, FROM_R, study
from tests.pages import figures, open_page, origins, run, small_tables, text, upload

VIEWS = [
    ("Preferences", {}),
    ("Preferences", {"measure": "median"}),
    ("Preferences", {"view": "difference", "measure": "mean"}),
    ("Preferences", {"view": "distribution"}),
    ("Comparisons", {}),
    ("Comparisons", {"detail": "contrasts"}),
    ("Comparisons", {"detail": "coefficients"}),
    ("Comparisons", {"view": "wilcoxon"}),
    ("Comparisons", {"view": "wilcoxon", "pairs": "one"}),
]


@pytest.mark.parametrize("name", [name for name in PAGES if name != "Present"])
def test_every_page_opens_and_names_the_active_data(name):
    app = open_page(name)
    assert not app.error
    assert "Simulated: sample" in text(app)


@pytest.mark.parametrize(("name", "settings"), VIEWS)
def test_every_view_of_the_sample_has_a_chart_labelled_simulated(name, settings):
    app = open_page(name, **settings)
    assert not app.error
    assert set(origins(app)) == {"Simulated"}


@pytest.mark.parametrize("file", ["three_factors", "empty_cell", "one_rating_each", "yes_or_no"])
def test_an_upload_follows_the_reader_through_every_view(file):
    app = upload((FROM_R / f"{file}.csv").read_bytes())
    for name, settings in VIEWS:
        app = open_page(name, app, **settings)
        assert figures(app)
        assert "Observed: study.csv" in text(app)
        assert "Simulated" not in text(app)
        assert "rated fair" not in text(app)


@pytest.mark.parametrize(
    "frame",
    [study(people=1), study().assign(rating=2), study().drop(columns="item"), study()[:1]],
    ids=["one person", "one value", "no factor", "one row"],
)
def test_hard_data_gets_a_chart_or_a_reason(frame):
    app = upload(frame.to_csv(index=False).encode())
    for name, settings in VIEWS:
        app = open_page(name, app, **settings)
        assert figures(app) or app.error or app.warning


def test_a_bad_upload_leaves_the_data_in_place():
    app = upload(b"", "empty.csv", upload(BALANCED.read_bytes()))
    assert "empty" in app.error[0].value
    assert "Observed: study.csv" in text(open_page("Preferences", app))


def test_an_upload_is_not_seen_by_another_visitor():
    upload(BALANCED.read_bytes())
    other = open_page("Preferences", data="upload")
    assert "does not travel with a link" in text(other)
    assert "study.csv" not in text(other)


def test_the_file_on_the_command_line_is_active(monkeypatch):
    monkeypatch.setenv(FILE_VARIABLE, str(BALANCED))
    assert "Observed: balanced.csv" in text(open_page("Comparisons"))


def test_heatmap_cells_are_the_shares_at_the_chosen_cut():
    frame = study()
    app = open_page("Preferences", upload(frame.to_csv(index=False).encode()))
    app.selectbox(key="Preferences:cut").set_value("3")
    expected = (frame["rating"] >= 3).groupby(frame["item"]).mean()
    assert list(figures(run(app))[0].data[0].z[0]) == list(expected)
    assert app.query_params["cut"] in ("3", ["3"])


def test_similar_minus_dissimilar_lays_out_by_something_that_has_both():
    app = open_page("Preferences", view="difference", across="grades")
    assert "higher under “similar” than under “dissimilar”" in text(app)


def test_a_cell_shows_the_ranking_that_was_judged():
    app = open_page("Preferences", cell="white|7|NDKL Fair 1")
    assert "".join(group[0] for group in small_tables(app)[0]["Group"]) == "bwbwwwww"


def test_a_stale_link_falls_back_with_a_notice():
    app = open_page("Preferences", columns="gone")
    assert "“columns” does not apply" in text(app)
    assert figures(app)


def test_each_condition_in_turn():
    app = open_page("Comparisons", level="(each in turn)")
    assert len(app.dataframe[0].value) == 36
    assert "do not compare across conditions" in text(app)


@pytest.mark.parametrize(
    ("name", "settings", "offered"),
    [
        ("Comparisons", {"only.split": "6 v 2"}, "level"),
        ("Plan", {"view": "fitted", "only.split": "6 v 2"}, "level"),
        (
            "Comparisons",
            {"view": "wilcoxon", "factor": "condition", "pairs": "one", "only.split": "6 v 2"},
            "a",
        ),
    ],
)
def test_only_the_levels_that_a_filter_leaves_are_offered(name, settings, offered):
    app = open_page(name, **settings)
    assert not app.error
    options = app.selectbox(key=f"{name}:{offered}").options
    assert [option[0] for option in options if option != "Each in turn"] == list("5678")


def test_a_difference_is_between_levels_that_the_filter_leaves():
    app = open_page("Preferences", view="difference", **{"only.groups": "yellow/purple"})
    assert "purple minus yellow" in text(app)


def test_filters_that_leave_nothing_can_still_be_changed():
    app = open_page("Comparisons", **{"only.split": "6 v 2", "only.condition": "1"})
    assert "No rating matches" in text(app)
    assert "Filter (2)" in [menu.proto.popover.label for menu in app.get("popover")]


def test_a_cells_link_does_not_depend_on_the_layout():
    layout = {"columns": "advantage", "rows": "scenario", "panels": "condition"}
    app = open_page("Preferences", cell="black|7|NDKL Fair 2", **layout)
    assert "92.5%" in text(app)
