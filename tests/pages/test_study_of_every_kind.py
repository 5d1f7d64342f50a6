"""The pages of a saved study that has every kind of measure."""

from urllib.parse import parse_qs

from fairdash.findings.evidence import evidence_for
from tests.made_up import ROOT
from tests.pages.steps import add_file, charts, open_page, run, text, working_copy

STORED = ROOT / "tests" / "stored" / "study-2-measures.fairdash"


def test_from_its_findings_to_its_names_design_and_readers():
    app = open_page("Findings", add_file(STORED.read_bytes(), STORED.name))
    links = [
        link.proto for link in app.main.get("page_link") if "rated=" in link.proto.query_string
    ]
    titles = [chart["title"] for chart in charts(app)]
    assert len(links) == len(titles) == 10
    study = working_copy(app).current.study
    for position in (6, 8):  # The slider's finding, and the choice's.
        link = links[position]
        app = open_page(link.page, app, **parse_qs(link.query_string))
        evidence = evidence_for(study.findings[position], study.ratings)
        assert titles[position] == evidence.conclusion.claim
        assert charts(app)[0]["title"] == evidence.detailed_exhibits[""].title

    app = open_page("Study", app, view="names")
    assert "option" in next(box for box in app.selectbox if box.label == "Factor").options
    app = open_page("Study", app, view="design")
    assert {"model", "audit"} <= set(app.multiselect[0].value)
    assert "option" not in app.multiselect[0].options

    app = open_page("Study", app, view="share")
    assert "Quist" in text(app)
    next(box for box in app.checkbox if "see options" in box.label).check()
    assert "Quist" not in text(run(app))
    assert working_copy(app).current.study.ratings.released == ["option"]
