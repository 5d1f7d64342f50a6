import pytest
import streamlit as st
from streamlit.runtime.secrets import Secrets
from streamlit.testing.v1.util import patch_config_options

from tests.made_up import BALANCED, ROOT
from tests.pages.steps import figures, open_page, text


def test_a_hosts_own_title_and_data(monkeypatch):
    monkeypatch.setenv("FAIRDASH_TITLE", "Our lab")
    monkeypatch.setenv("FAIRDASH_FILE", str(BALANCED))
    shown = text(open_page("Preferences"))
    assert "Our lab" in shown
    assert "Observed: the study “Our lab”" in shown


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


@pytest.fixture
def secrets_file(tmp_path, monkeypatch):
    def write(content):
        (path := tmp_path / "secrets.toml").write_text(content)
        monkeypatch.setattr(st, "secrets", Secrets())
        monkeypatch.setattr(Secrets, "_maybe_install_file_watchers", lambda _: None)
        return patch_config_options({"secrets.files": [str(path)]})

    return write


def test_false_in_the_secrets_switches_uploads_off(secrets_file):
    with secrets_file("FAIRDASH_UPLOADS = false"):
        app = open_page("Data")
    assert not app.file_uploader and not app.error


def test_one_bad_line_in_the_secrets_closes_what_they_guard_and_gives_none_away(secrets_file):
    with secrets_file('FAIRDASH_PRESENTER_PASSWORD = "sesame"\nFAIRDASH_TITLE = Our lab\n'):
        for name, settings in (
            ("Workshop", {}),
            ("Data", {}),
            ("Study", {"data": "example", "view": "share"}),
        ):
            app = open_page(name, **settings)
            assert "secrets.toml cannot be read (at line 2)" in text(app) and "sesame" not in text(
                app
            )
            assert not app.file_uploader
            assert not [b for b in app.button if b.label.startswith(("Create", "Keep"))]
        assert figures(open_page("Findings"))
