import pytest
from cachetools import TTLCache

from fairdash.analyses import registry
from fairdash.analyses.analysis import Analysis, Result
from fairdash.analyses.form import Form
from fairdash.launcher import FILE_VARIABLE
from fairdash.studies import ranking_sample
from fairdash.ui.session import recovery
from fairdash.ui.widgets.menu import PAGES
from tests.made_up import BALANCED, FROM_R, study
from tests.pages.steps import (
    add_file,
    charts,
    figures,
    open_page,
    origins,
    press,
    run,
    small_tables,
    text,
    upload,
)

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
def test_an_upload_follows_its_author_through_every_view(file):
    app = upload((FROM_R / f"{file}.csv").read_bytes())
    for name, settings in VIEWS:
        app = open_page(name, app, **settings)
        assert figures(app)
        assert "Observed: study.csv" in text(app)
        assert "Simulated" not in text(app)
        assert "rated fair" not in text(app)


@pytest.mark.parametrize(
    ("frame", "preferences", "model", "wilcoxon"),
    [
        (study(people=1), "only 1 person in a cell", "only one participant", "cannot be tested"),
        (study().assign(rating=2), "throughout", "one value only", "cannot be tested"),
        (study().drop(columns="item"), *["no factor with two or more levels"] * 3),
        (study()[:1], *["no factor with two or more levels"] * 3),
    ],
    ids=["one person", "one value", "no factor", "one row"],
)
def test_hard_data_gets_a_chart_or_the_right_reason(frame, preferences, model, wilcoxon):
    app = upload(frame.to_csv(index=False).encode())
    for name, settings in VIEWS:
        app = open_page(name, app, **settings)
        expected = preferences if name == "Preferences" else model
        if "item" in frame and len(frame) > 1:
            by_view = {"wilcoxon": wilcoxon, "difference": "A difference needs two factors"}
            expected = by_view.get(settings.get("view"), expected)
        assert expected in text(app), (name, settings)
        assert all(expected in error.value for error in app.error)


def test_a_bad_upload_leaves_the_data_in_place():
    app = add_file(b"", "empty.csv", upload(BALANCED.read_bytes()))
    assert "empty" in app.error[0].value
    assert "Observed: study.csv" in text(open_page("Preferences", app))


def test_an_upload_is_not_seen_by_another_visitor():
    upload(BALANCED.read_bytes())
    other = open_page("Preferences", data="upload")
    assert "does not travel with a link" in text(other)
    assert "study.csv" not in text(other)
    assert not figures(other)  # the sample's could be taken for it


def test_the_file_on_the_command_line_is_active(monkeypatch):
    monkeypatch.setenv(FILE_VARIABLE, str(BALANCED))
    assert "Observed: the study “Balanced”" in text(open_page("Comparisons"))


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
    app = open_page("Comparisons", level="(each in turn)", tables="terms")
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
    assert "Filter" in [menu.proto.popover.label for menu in app.get("popover")]


def test_a_cells_link_does_not_depend_on_the_layout():
    layout = {"columns": "advantage", "rows": "scenario", "panels": "condition"}
    app = open_page("Preferences", cell="black|7|NDKL Fair 2", **layout)
    assert "92.5%" in text(app)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        (name, kind)
        for name in registry.PAGES
        for kind in registry.kinds_on(name, ranking_sample())
        if kind.applies(ranking_sample())
    ],
)
def test_an_analysis_is_the_same_from_its_link_and_from_json(name, kind):
    form = Form(ranking_sample())
    form.filters = {"split": ["2 v 6"]} if kind.takes_filters else {}
    analysis = kind.ask(form)
    chart = kind.model_validate_json(analysis.model_dump_json()).run(form.ratings).chart
    app = open_page(name, **analysis.link())
    assert "does not apply" not in text(app)
    assert {key: charts(app)[0][key] for key in chart.about} == chart.about


def test_a_new_kind_needs_only_its_line(monkeypatch):
    class Count(Analysis):
        page = "Comparisons"
        view, label = "count", "Count"
        factor: str

        @classmethod
        def ask(cls, form):
            return cls(where=form.filters, factor=form.one("Of", "factor", form.ratings.factors))

        def answer(self, ratings):
            return Result(f"{len(ratings.levels(self.factor))} of {self.factor}", ratings)

    monkeypatch.setattr(registry, "GENERAL_KINDS", [*registry.GENERAL_KINDS, Count])
    app = open_page("Comparisons", view="count", **{"only.split": "6 v 2"})
    assert "4 of condition" in text(app)
    assert "A report of this view" in [button.label for button in app.get("download_button")]


@pytest.mark.parametrize(
    ("settings", "groups"),
    [
        ({"rows": "split", "panels": "(none)", "only.groups": "black/white"}, None),
        ({"panels": "(none)"}, None),
        (
            {"rows": "split", "only.grades": "similar", "only.advantage": "white"},
            {"black", "white"},
        ),
    ],
)
def test_a_cell_shows_a_ranking_only_if_all_its_people_judged_that_one(settings, groups):
    app = open_page("Preferences", **settings)
    assert [set(table["Group"]) for table in small_tables(app)] == ([groups] if groups else [])
    assert ("This cell pools" in text(app)) == (not groups)


def test_a_factor_with_too_many_levels_is_mentioned_where_it_would_be_offered():
    frame = study(people=160).assign(vignette=lambda f: [f"v{at % 201}" for at in f.index])
    app = upload(frame.to_csv(index=False).encode())
    for name in registry.PAGES:
        assert "“vignette” has 201 levels" in text(open_page(name, app))


def test_what_is_held_for_a_sleeping_tab_is_bounded(monkeypatch):
    content = BALANCED.read_bytes()
    real, now = recovery._held_by_token, [0]
    held = TTLCache(5 * len(content), real.ttl, timer=lambda: now[0], getsizeof=real.getsizeof)
    monkeypatch.setattr(recovery, "_held_by_token", held)
    tabs = [upload(content) for _ in range(3)]
    assert list(held) == [tab.session_state["token"] for tab in tabs[1:]]
    assert "Simulated: sample" in text(press(open_page("Data", tabs[2]), "Remove"))
    assert ["upload" in values for values in held.values()] == [True, False]
    now[0] = recovery.HOURS_HELD * 3600 + 1
    assert not held


def test_a_filter_that_leaves_no_pair_says_so():
    app = open_page(
        "Preferences", view="difference", across="advantage", **{"only.advantage": "black"}
    )
    assert "The filter leaves one level of “advantage”" in text(app)
