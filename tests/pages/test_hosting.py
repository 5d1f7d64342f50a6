import pytest

from tests.made_up import BALANCED, ROOT
from tests.pages.steps import figures, open_page, text


def test_a_hosts_own_title_and_data(monkeypatch):
    monkeypatch.setenv("FAIRDASH_TITLE", "Our lab")
    monkeypatch.setenv("FAIRDASH_FILE", str(BALANCED))
    shown = text(open_page("Preferences"))
    assert "Our lab" in shown
    assert "Observed: balanced.csv" in shown


def test_a_hosts_missing_file_leaves_the_findings_working(monkeypatch):
    monkeypatch.setenv("FAIRDASH_FILE", str(ROOT / "absent.csv"))
    assert figures(open_page("Findings"))
    assert "Cannot open" in text(open_page("Preferences"))


@pytest.mark.parametrize(
    ("name", "settings"),
    [("Data", {}), ("Playground", {"source": "file"}), ("Notions", {"view": "results"})],
)
def test_uploads_can_be_switched_off(monkeypatch, name, settings):
    monkeypatch.setenv("FAIRDASH_UPLOADS", "off")
    app = open_page(name, **settings)
    assert not app.file_uploader
    assert "switched off" in text(app)


@pytest.mark.parametrize(
    "settings", [{"mesure": "mean"}, {"only.nothing": "x"}, {"only.split": "9 v 9"}, {"cut": "99"}]
)
def test_a_mangled_link_falls_back_with_a_notice(settings):
    app = open_page("Preferences", **settings)
    assert "does not apply" in text(app)
    assert len(figures(app)[0].data[1].text) == 168


@pytest.mark.parametrize("stop", range(1, 12))
def test_every_stop_of_the_presentation_is_free_of_simulated_numbers(stop):
    app = open_page("Present", stop=str(stop))
    assert f"{stop}/11" in text(app)
    assert not app.error
    assert "Simulated" not in text(app)
