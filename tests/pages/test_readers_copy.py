"""What a study holds, what its readers get, and the names of its factors, on the pages."""

import pytest

from fairdash import Study, read_ratings
from fairdash.launcher import FILE_VARIABLE
from fairdash.ui.session import hosted_study
from tests.made_up import ROOT, survey
from tests.pages.steps import add_file, charts, draft, open_page, press, run, text, upload
from tests.pages.test_data_page import control

CASES = ROOT / "tests" / "cases" / "privacy"


@pytest.fixture(autouse=True)
def own_database(monkeypatch, tmp_path):
    monkeypatch.setenv("FAIRDASH_DATABASE_URL", f"sqlite:///{tmp_path}/rooms.db")


@pytest.fixture
def author():
    return draft(upload(survey().to_csv(index=False).encode(), "hiring.csv"))


def factors_on_offer(app):
    return control(open_page("Comparisons", app, view="wilcoxon"), "selectbox", "Compare").options


def test_a_column_is_held_only_while_it_is_ticked():
    table = survey().assign(shift=["day"] * 150 + ["night"] * 30)
    app = add_file(table.to_csv(index=False).encode())
    menu = control(app, "multiselect", "What else the study keeps")
    assert [table.columns[at] for at in menu.value] == ["education", "gender"]
    run(menu.set_value([table.columns.get_loc("gender"), table.columns.get_loc("shift")]))
    assert "education" in control(app, "multiselect", "What else the study keeps").options
    assert factors_on_offer(press(app, "se these ratings")) == [
        "item",
        "condition",
        "gender",
        "shift",
    ]


def test_an_author_releases_a_breakdown_and_sees_it_as_a_reader(author):
    app = open_page("Study", author, view="share")
    run(control(app, "multiselect", "break the ratings down by").select("education"))
    assert "“Doctorate”" in text(app) and "are shown together" in text(app)
    app = press(app, "See it as a reader")
    assert factors_on_offer(app) == ["item", "condition", "education"]
    bars = open_page("Preferences", app, view="distribution", bars="education")
    assert "Doctorate" not in charts(bars)[0]["figure"] and "as a reader would" in text(bars)
    assert "Doctorate" in charts(press(bars, "Back to my own view"))[0]["figure"]


def test_a_study_is_renamed_without_its_export_and_old_links_follow(author):
    app = open_page("Study", author, view="names")
    run(control(app, "text_input", "Its name").set_value("case"))
    run(control(app, "text_input", "Level 1").set_value("Bail"))
    assert "is taken" in text(run(control(app, "text_input", "Level 2").set_value("Bail")))
    findings = text(open_page("Findings", app))
    assert (
        "Case mattered" in findings
        and "“Bail”" in findings
        and "cannot be worked out" not in findings
    )
    old = open_page("Preferences", app, view="distribution", bars="condition", **{"only.item": "a"})
    assert "Showing only case: Bail" in text(old) and "does not apply" not in text(old)


@pytest.mark.parametrize("downloads", ["", "on"])
def test_visitors_to_a_hosts_file_download_it_only_if_the_host_says_so(downloads, monkeypatch):
    monkeypatch.setenv(FILE_VARIABLE, str(CASES / "staff.csv"))
    monkeypatch.setenv("FAIRDASH_DOWNLOADS", downloads)
    hosted_study._read.clear()
    app = open_page("Data")
    labels = [button.label for button in app.get("download_button")]
    assert ("The tidy table" in labels) == bool(downloads)
    assert not any("Ada Archer" in table.value.to_csv() for table in app.dataframe)
    assert "gender" not in factors_on_offer(app)


def test_a_new_version_of_a_hosts_file_is_read_without_a_restart(monkeypatch, tmp_path):
    file = tmp_path / "study.fairdash"
    monkeypatch.setenv(FILE_VARIABLE, str(file))
    ratings = read_ratings(survey())
    Study(ratings, title="The first version").save(file)
    app = open_page("Findings")
    assert "The first version" in text(app)
    Study(ratings, title="The second version").save(file)
    assert "The second version" in text(run(app))


def test_a_talk_leaves_out_what_readers_do_not_get(author):
    assert ":small[1/6]" in text(open_page("Present", author))
    press(open_page("Preferences", author, view="distribution", bars="education"), "Add to")
    assert "Readers and reports do not get" in text(open_page("Findings", author))
    assert ":small[1/6]" in text(open_page("Present", author))
