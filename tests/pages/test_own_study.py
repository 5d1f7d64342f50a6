"""From an export to a link: findings, keeping, sharing, and what a reader gets."""

import threading
from dataclasses import replace
from urllib.parse import parse_qs

import pytest
from streamlit import config

from fairdash import Study, read_ratings
from fairdash.analyses import model
from fairdash.escaping import for_markdown
from fairdash.findings.evidence import evidence_for
from fairdash.findings.scenarios import Scenario
from fairdash.locations import EXAMPLE_STUDY
from fairdash.server import jobs
from fairdash.ui.session import results
from tests.made_up import survey
from tests.pages.steps import (
    add_file,
    browser_with,
    charts,
    draft,
    open_page,
    origins,
    press,
    run,
    text,
    to_copy,
    upload,
    working_copy,
)


def csv(table):
    return table.to_csv(index=False).encode()


def control(app, kind, label, at=0):
    return [element for element in app.get(kind) if label in element.label][at]


def labels(app, kind="button"):
    return [element.label for element in app.get(kind)]


def claims(app):
    found = [header.value.replace(":red[]", "").replace("\\", "") for header in app.main.header]
    return [claim.partition(". ")[2] for claim in found if claim[0].isdigit()]


def links(app, label):
    found = [link.proto for link in app.main.get("page_link") if label in link.proto.label]
    return [(link.page or "Findings", parse_qs(link.query_string)) for link in found]


def retitled(app, title):
    return run(
        control(open_page("Study", app, view="words"), "text_input", "Title").set_value(title)
    )


def current_revision(app):
    return working_copy(app).current


def share(app):
    return to_copy(press(app, "Share a live link"))["The link for readers"].partition("?data=")[2]


def shared(app):
    app = press(open_page("Study", app, view="share"), "Keep on this server")
    return share(app)


@pytest.fixture(autouse=True)
def own_database(monkeypatch, tmp_path):
    monkeypatch.setenv("FAIRDASH_DATABASE_URL", f"sqlite:///{tmp_path}/rooms.db")
    monkeypatch.setenv("FAIRDASH_PUBLIC_URL", "https://fairdash.invalid")


@pytest.fixture
def newcomer():
    """An author who has not yet given the few words from which her findings are drafted."""
    table = survey().assign(
        comment=lambda t: [f"Because of reason number {n} I think" for n in t.index]
    )
    app = add_file(csv(table), "hiring.csv")
    run(control(app, "multiselect", "What else the study keeps").select(table.shape[1] - 1))
    return press(app, "se these ratings")


@pytest.fixture
def author(newcomer):
    return draft(newcomer)


def test_the_findings_are_drafted_in_the_authors_words(newcomer):
    app = open_page("Findings", newcomer)
    assert not claims(app) and not charts(app)
    for label, words in {
        "Who answered?": "adults in Ohio",
        "Somebody who answered": "found it fair",
        "machine": "a program",
    }.items():
        run(control(app, "text_input", label).set_value(words))
    run(control(app, "text_input", "human").set_value("a program"))
    assert "Two levels of “condition”" in text(press(app, "Draft the findings"))
    run(control(app, "text_input", "human").set_value("a clerk"))
    press(app, "Draft the findings")
    shares = (survey()["rating"] >= 4).groupby(survey()["condition"]).mean()
    assert claims(app)[1] == (
        f"Condition mattered: people found it fair {shares['machine']:.0%} of the time with a "
        f"program, against {shares['human']:.0%} with a clerk"
    )
    assert "60 participants: adults in Ohio." in text(app)
    assert claims(open_page("Findings", browser_with(app), data=app.session_state["open"].active))


def test_a_live_link_is_offered_only_where_others_can_reach_the_server(author, monkeypatch):
    monkeypatch.delenv("FAIRDASH_PUBLIC_URL")
    options = config.get_option
    monkeypatch.setattr(
        "streamlit.get_option",
        lambda name: "127.0.0.1" if name == "server.address" else options(name),
    )
    app = open_page("Study", author, view="share")
    assert labels(app, "download_button")[0] == "Download the file to share"
    assert "Share a live link" not in labels(app) and "Nobody else can reach" in text(app)


def test_a_readers_menu_has_only_the_studys_own_pages(author):
    reader = open_page("Findings", data=shared(author))
    pages = [link.proto.label for link in reader.sidebar.get("page_link")]
    assert pages == ["Findings", "Preferences", "Comparisons", "Present"]
    assert not reader.sidebar.get("menu_button")


def test_the_first_page_and_the_talk_are_of_the_open_study(author):
    drafted = claims(open_page("Findings", author))
    assert (
        author.title[0].value == "Hiring" and "2024" not in text(author) and "Draft" in text(author)
    )
    assert drafted == [finding.claim for finding in Study(read_ratings(survey())).findings]
    assert "Draft" not in text(press(author, "I have checked them"))
    talk = open_page("Present", author, data="upload", stop="4")
    assert talk.title[0].value == for_markdown(drafted[2]) and "4/6" in text(talk)
    assert "These findings rest on 180 ratings" in text(open_page("Present", author, stop="6"))


def test_each_finding_links_to_exactly_its_view(author):
    for settings in (
        {"factors": "education", "detail": "contrasts"},
        {"view": "wilcoxon", "only.gender": "man"},
    ):
        press(open_page("Comparisons", author, **settings), "Add to findings")
    press(open_page("Preferences", author, view="difference", measure="mean"), "Add to findings")
    press(open_page("Comparisons", author, detail="fit"), "Add this to findings")
    first = open_page("Findings", author)
    found = links(first, "Explore this view")
    assert len(charts(first)) == len(found) == 8
    # A finding about a test has a simple chart, and its view's own is under "Details".
    study = current_revision(first).study
    drawn = []
    for finding, chart in zip(study.findings, charts(first), strict=True):
        in_detail = evidence_for(finding, study.ratings).detailed_exhibits
        drawn.append(in_detail[""].figure_json if in_detail else chart["figure"])
    for figure, (page, settings) in zip(drawn, found, strict=True):
        view = open_page(page, author, **settings)
        assert figure in [chart["figure"] for chart in charts(view)]
        assert "does not apply" not in text(view)


def test_a_view_is_added_once_and_says_if_readers_do_not_get_it(author):
    assert links(open_page("Preferences", author, view="participants"), "drafted findings")
    link = shared(author)
    app = press(open_page("Preferences", author, view="distribution", bars="education"), "Add to")
    assert links(app, "readers do not get it yet") and "Publish changes" in labels(app)
    assert "Readers and reports do not get this finding" in text(open_page("Findings", app))
    press(app, "Publish changes")
    assert (len(claims(app)), len(claims(open_page("Findings", data=link)))) == (5, 4)


def test_a_scenario_that_no_rating_is_of_is_pointed_out_and_kept_from_readers():
    app = press(open_page("Study"), "Start with scenarios")
    for name in ("a", "Schooling"):
        control(open_page("Study", app, view="scenarios"), "text_input", "new scenario").set_value(
            name
        )
        run(control(press(app, "Add it"), "text_area", name).set_value(f"Text of {name}."))
    first = draft(upload(csv(survey()), app=app))
    assert "Text of a." in text(first) and "Text of Schooling" not in text(first)
    assert "No rating is of “Schooling”" in text(open_page("Study", app, view="scenarios"))


@pytest.mark.parametrize(
    ("headings", "question", "texts"),
    [
        (
            ["How fair is it to use this? - " + what for what in ("Age", "Job", "Sex")],
            "How fair is it to use this?",
            0,
        ),
        (
            [
                f"A {who} turns down a loan with no reason given. Is that fair?"
                for who in ("clerk", "robot", "bank")
            ],
            "",
            3,
        ),
    ],
)
def test_an_exports_headings_give_the_question_or_the_scenarios(headings, question, texts):
    wide = survey().pivot(index="participant", columns="item", values="rating")
    study = current_revision(upload(csv(wide.set_axis(headings, axis=1).reset_index()))).study
    assert (study.question, len(study.texts)) == (question, texts)


def test_the_samples_views_go_into_notes_and_never_among_the_papers_findings():
    app = press(open_page("Preferences"), "Add to findings")
    assert len(claims(open_page("Findings", app))) == 5
    assert set(origins(app)) == {"Published"}
    notes = open_page("Findings", app, data="notes")
    assert len(claims(notes)) == 1 and "no evidence about real people" in text(notes)


def test_rewriting_moving_and_removing(author):
    before = claims(open_page("Findings", author))
    press(author, "Rewrite")
    run(control(author, "text_area", "The claim").set_value("Ours"))
    assert claims(press(author, "Done")) == ["Ours", *before[1:]]
    run(control(author, "menu_button", "Move").click("Move down"))
    assert claims(author)[:2] == [before[1], "Ours"]
    run(control(author, "button", "Remove", 1).click())
    assert claims(author) == before[1:]
    assert claims(press(author, "Undo"))[1] == "Ours"
    run(control(author, "button", "Rewrite", 1).click())
    assert claims(press(author, "Back to the computed"))[1] == before[0]


def test_a_cell_shows_its_scenario(author):
    run(
        control(open_page("Study", author, view="scenarios"), "text_area", "b").set_value(
            "A *bank* says no."
        )
    )
    assert "A bank says no." in text(open_page("Preferences", author, cell="human|b"))
    assert "A bank" not in text(open_page("Preferences", author, cell="human|a"))


def test_the_papers_own_views_are_offered_only_on_their_design(author):
    assert len(open_page("Comparisons").get("button_group")[0].options) == 4
    assert len(open_page("Comparisons", author).get("button_group")[0].options) == 2


def test_a_new_file_never_drops_the_authors_work(author):
    add_file(csv(survey(1).iloc[:, :3]), "second.csv", retitled(author, "Mine"))
    assert control(author, "button", "se these ratings").disabled
    press(run(control(author, "radio", "What are these").set_value("new")), "se these ratings")
    assert set(author.session_state["new keys studies"].values()) == {"Mine", "Second"}


def test_a_new_wave_flags_what_changed(author):
    press(open_page("Study", author, view="share"), "Add a new wave")
    table = survey(1, effect=-1.5).assign(
        comment=lambda t: [f"Some other long reason {n}" for n in t.index]
    )
    add_file(csv(table), "second.csv", author)
    press(
        run(control(author, "radio", "What are these").set_value("new people")), "se these ratings"
    )
    first = open_page("Findings", author)
    assert claims(first)[-1] == "The ratings come from 120 participants"
    assert "Before: “machine” is rated above “human”. Now: There is no clear sign" in text(first)
    assert len(current_revision(first).study.comments) == 360


def test_a_saved_study_opens_on_the_data_page_and_a_damaged_one_changes_nothing():
    content = EXAMPLE_STUDY.read_bytes()
    app = add_file(content[:900], "s.fairdash")
    assert "s.fairdash was not added. The study is damaged" in text(app)
    assert "A work sample seems fairest" in text(
        open_page("Findings", add_file(content, "s.fairdash"))
    )


def test_a_reader_explores_but_changes_and_takes_nothing(author):
    link = shared(retitled(author, "For funders"))
    reader = open_page("Findings", data=link)
    assert reader.title[0].value == "For funders" and len(claims(reader)) == 4
    assert not reader.button and "What they said" not in text(reader)
    for page, settings in links(reader, "Explore this view"):
        assert settings["data"] == [link] and charts(open_page(page, **settings))
    for page in ("Preferences", "Comparisons", "Data", "Study"):
        open_page(page, reader)
        assert not {"Add to findings", "Share a live link"} & set(
            labels(reader)
        ) and "Doctorate" not in text(reader)
        assert not [label for label in labels(reader, "download_button") if "table" in label]
        assert not [
            t for t in reader.dataframe if "participant" in t.value or "Doctorate" in str(t.value)
        ]
    one = open_page("Preferences", reader, **{"only.education": "Doctorate"})
    assert "“only.education” does not apply" in text(one) and "n = 30 people" in text(one)


def test_permissions_and_withdrawal_hold_at_once(author):
    link = shared(author)
    for label in ("download their copy", "read the comments"):
        run(control(author, "checkbox", label).check())
    reader = open_page("Findings", data=link)
    assert "What they said" in text(reader)
    assert list(open_page("Data", reader).dataframe[-1].value) == [
        "participant",
        "rating",
        "item",
        "condition",
    ]
    open_page("Preferences", reader)
    press(author, "Withdraw")
    assert not charts(run(reader)) and "withdrawn" in text(reader)
    assert share(author) != link


def test_the_authors_address_opens_nothing_for_others(author):
    shared(author)
    app = open_page("Findings", browser_with(), data=author.session_state["open"].active)
    assert not charts(app) and "does not have its key" in text(app)


def test_a_hosts_study_is_the_site_and_has_the_talk(monkeypatch, tmp_path):
    study = Study(
        read_ratings(survey()), title="Ours", scenarios=[Scenario({"item": "a"}, "A bank")]
    )
    replace(study, is_draft=False).save(tmp_path / "my.fairdash")
    monkeypatch.setenv("FAIRDASH_FILE", str(tmp_path / "my.fairdash"))
    app = open_page("Findings")
    assert app.title[0].value == "Ours" and "480 people" not in text(app) and not app.button
    assert open_page("Present").title[0].value == "Ours"
    assert "3/6" in text(third := open_page("Present", stop="3"))
    assert "People prefer score order" not in text(third)
    assert "People prefer score order" in text(open_page("Present", data="sample", stop="3"))


def test_a_shared_studys_model_is_fitted_once_for_everybody(author, monkeypatch):
    link, fits, fit = shared(author), [], model.fit_ordinal
    monkeypatch.setattr(model, "fit_ordinal", lambda *a, **k: fits.append(1) or fit(*a, **k))
    for page in ("Findings", "Comparisons", "Present") * 2:
        assert not open_page(page, data=link).error
    assert len(fits) == 1


def test_whoever_waits_is_told_and_two_readers_share_one_job(author, monkeypatch):
    link, readers = shared(author), [open_page("Quiz"), open_page("Quiz")]
    monkeypatch.setenv("FAIRDASH_MAX_JOBS", "1")
    monkeypatch.setattr(results, "MANY_RATINGS", 100)
    monkeypatch.setattr(results, "PATIENCE", 0.01)
    released = threading.Event()
    jobs.start(released.wait, is_heavy=True)
    try:
        for reader in readers:
            reader.switch_page("pages/Comparisons.py").query_params.update(data=link)
            reader.run()
        tickets = [reader.session_state["job"].ticket for reader in readers]
        assert tickets[0].key == tickets[1].key
        while "line" not in tickets[0].stage:
            threading.Event().wait(0.05)
        assert "Yours is number 1 in line" in text(readers[0].run())
        control(readers[0], "button", "Stop").click().run()
    finally:
        released.set()
    assert charts(run(readers[1])) and "Stopped" in text(readers[0])
