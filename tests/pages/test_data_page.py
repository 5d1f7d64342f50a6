"""From a file to accepted ratings, on the Data page."""

import json

import pytest

from tests.exports import CASES, PLATFORMS, as_csv, as_workbook, qualtrics
from tests.made_up import ROOT
from tests.pages.steps import add_file, figures, open_page, press, run, small_tables, text, upload

QUALTRICS = PLATFORMS["qualtrics"][0]
SAVED = (ROOT / "tests" / "stored" / "import-settings-1.json").read_bytes()


def control(app, kind, label):
    return next(
        w for w in app.get(kind) if label in w.label.replace("\\", "").replace("\u2060", "")
    )


def case(name, app=None):
    return add_file((CASES / name).read_bytes(), name, app)


def part(app, name):
    return run(app.segmented_control[0].set_value(name))


def ratings(app):
    return app.session_state["reading"].imported.ratings


def columns(app):
    return app.dataframe[0].value.set_index("Column")


def can_accept(app):
    return any("se these ratings" in button.label for button in app.button)


def active(app):
    return text(open_page("Preferences", app))


def set_role(app, positions, role):
    [menu for menu in app.multiselect if menu.label == "Columns"][-1].set_value(positions)
    control(app, "selectbox", "Role").set_value(role)
    return press(run(app), "Set the role")


@pytest.mark.parametrize("platform", PLATFORMS)
def test_an_export_takes_one_click_to_its_heatmap(platform):
    app = add_file(PLATFORMS[platform][0])
    assert not app.error and not app.warning
    assert "Simulated: sample" in text(app)
    app = press(app, "Use these ratings")
    assert (app.title[0].value, len(figures(app)[0].data[1].text)) == ("What people preferred", 2)


def test_nothing_personal_is_shown():
    app = add_file(QUALTRICS)
    shown = text(app) + "".join(table.value.to_csv() for table in app.dataframe)
    assert "Reason 2" in shown
    assert not any(secret in shown for secret in ("R_", "192.0.2", "example.com"))


def test_two_blocks_and_an_empty_file_that_undoes_nothing():
    app = case("two-blocks.csv")
    assert columns(app).loc["Q5", "Role"] == "check"
    assert ratings(app).levels("condition") == ["manager", "computer program"]
    assert ratings(app).levels("scenario") == ["Loans", "Hiring", "Bail"]
    app = run(control(part(app, "Leave out"), "checkbox", "“Somewhat unfair” to Q5").check())
    assert "186 ratings from 62 participants" in text(app)
    assert control(app, "checkbox", "Previews").label.endswith("(4)") and "14 failed" in text(app)
    assert "Unfinished responses were not excluded" not in text(app)  # the check took all six
    tables = {tuple(table.value.columns[:2]): table.value for table in app.dataframe}
    assert dict(tables["what", "rows"].values) == {
        "Read": 83,
        "Header rows": 3,
        "Previews, tests and spam": 4,
        "Failed an attention check": 14,
        "Kept": 62,
    }
    assert tables["about", "answer"]["people"].sum() == 62
    app = add_file(b"", "empty.csv", press(app, "Use these ratings"))
    assert "empty.csv was not added. The file is empty" in text(app)
    assert "186 ratings from 62 participants" in text(app) and not can_accept(app)


@pytest.mark.parametrize(
    "name", ["no-ratings.csv", "codebook-first.xlsx", "forms-counts-beside-ratings.csv"]
)
def test_nothing_replaces_a_study_until_it_is_accepted(name):
    app = case(name, upload(QUALTRICS, "mine.csv"))
    assert can_accept(app) == (name != "no-ratings.csv")
    assert "Observed: mine.csv" in active(app)
    app = press(open_page("Data", app), f"Remove {name[:2]}")
    assert "10 ratings from 5 participants" in text(app) and not can_accept(app)


def test_removing_a_file_removes_its_ratings():
    app = press(open_page("Data", upload(QUALTRICS)), "Remove")
    assert app.session_state["upload"].files == () and "upload" not in app.session_state["held"]
    assert "Simulated: sample" in active(app)


def test_edits_outlast_a_page_change_another_role_and_a_corrected_file():
    app = add_file(QUALTRICS)
    run(control(app, "text_input", "Call it").set_value("topic"))
    run(control(app, "text_input", "Name for Bail").set_value("Court"))
    app = run(control(part(app, "Leave out"), "checkbox", "Unfinished").check())
    app = set_role(open_page("Data", open_page("Preferences", app)), [9], "unused")
    app = add_file(as_csv([row[::-1] for row in qualtrics()]), "again.csv", press(app, "Remove"))
    assert (len(ratings(app)), ratings(app).levels("topic")) == (8, ["Court", "Loans"])
    assert columns(app).loc["why", "Role"] == "unused"


def test_files_of_one_survey_join_until_they_are_accepted():
    app = case("wave-2.csv", case("wave-1.csv"))
    assert ratings(app).levels("file") == ["wave-1", "wave-2"]
    assert len(ratings(press(app, "Remove wave\\-1"))) == 60
    app = case("wave-2.csv", press(case("wave-1.csv"), "Use these ratings"))
    assert (len(ratings(app)), len(ratings(app).scale)) == (60, 7)
    assert "Read with the settings of wave-1.csv" in text(app)
    assert len(ratings(run(control(app, "checkbox", "Read wave-1").check()))) == 180


def test_a_second_wave_keeps_the_first_ones_scale():
    saved = case("wave-1.csv").session_state["reading"].saved
    app = press(case("wave-2.csv", add_file(saved.encode(), "settings.json")), "Use these ratings")
    assert list(figures(app)[0].data[1].text) == ["45%", "25%", "30%"]
    assert "5 or higher" in text(app)


def test_doubts_come_first_and_a_role_settles_them():
    rows = [[at, at % 5 + 1, (at + 2) % 5 + 1, 3] for at in range(12)]
    app = add_file(as_csv([["id", "q1", "q2", "q3"], *rows]))
    assert "We are not sure of 1 column: “q3”." in text(app)
    assert (columns(app).index[0], *columns(app)["Sure"][:2]) == ("q3", "⚠ no", "yes")
    assert "24 ratings" in text(app)
    app = set_role(app, [3], "rating")
    assert not app.warning and "36 ratings" in text(app)


def test_an_unknown_order_is_asked_for():
    app = add_file(b"id,rating\n1,warm\n2,cold\n3,hot\n")
    assert "cannot be told" in app.warning[0].value and not can_accept(app)
    control(app, "multiselect", "Scale").set_value(["cold", "warm", "hot"])
    press(app, "Set the scale")
    assert list(ratings(app).frame["rating"]) == [2, 1, 3]


def test_settings_of_version_1_and_a_column_that_they_miss():
    app = add_file(SAVED, "s.json", add_file(b"[]", "bad.json", add_file(QUALTRICS)))
    assert "6 ratings from 3 participants" in text(app)
    assert ["topic", "2"] in small_tables(app)[0][["Factor", "Levels"]].values.tolist()
    app = add_file(
        QUALTRICS.replace(b"Q1_2", b"Q9").replace(b"why", b"note").replace(b"Why?", b"Note"),
        app=add_file(SAVED, "s.json"),
    )
    assert "The settings name “Q1_2”, “why”" in text(app)
    app = press(run(control(app, "selectbox", "In place of “Q1_2”").set_value("Q9")), "Do without")
    assert (len(ratings(app)), ratings(app).levels("topic")) == (6, ["bail", "loans"])
    assert json.loads(app.session_state["reading"].saved)["measures"]["rating"]["items"] == [
        "Q1_1",
        "Q9",
    ]


def test_merging_ordering_and_setting_levels():
    app = case("forms-numbered-questions.csv")
    assert ratings(app).factors == ["scenario"]
    run(control(app, "text_input", "Name for admissions").set_value("hiring"))
    run(control(app, "multiselect", "Put them").set_value(["bail", "hiring"]))
    assert ratings(app).levels("scenario") == ["bail", "hiring", "loans"]
    control(app, "multiselect", "Columns").set_value([1, 3])
    control(app, "selectbox", "Level").set_value("loans")
    assert len(ratings(press(run(app), "Set the level")).where(scenario="loans")) == 100


def test_banding_a_number():
    app = case("forms-counts-beside-ratings.csv")
    run(control(app, "text_input", "Start a new band").set_value("1"))
    assert ratings(app).levels("children") == ["under 1", "1 or more"]
    assert "Give numbers" in text(
        run(control(app, "text_input", "Start a new band").set_value("1,2"))
    )


def test_banding_another_measure_makes_it_a_factor():
    app = run(control(case("qualtrics-loop-merge.csv"), "selectbox", "Number").set_value("clarity"))
    run(control(app, "text_input", "Start a new band").set_value("5"))
    assert ratings(app).levels("clarity band") == ["clarity under 5", "clarity 5 or more"]


def test_a_rating_on_another_scale_starts_its_own_measure():
    rows = [
        [at, ["Unfair", "Fair", "Neutral"][at % 3], ["Never", "Often", "Always"][at % 3]]
        for at in range(9)
    ]
    app = add_file(as_csv([["id", "a", "b", "use"], *([*row[:2], *row[1:]] for row in rows)]))
    assert ratings(set_role(app, [3], "rating")).measures == ["fairness", "use"]


def test_a_factor_cannot_take_anothers_name():
    app = run(control(case("two-blocks.csv"), "text_input", "Call it").set_value("condition"))
    assert "Another factor is called" in text(app) and ratings(app).factors[0] == "scenario"


def test_codes_out_of_order_are_named_by_their_place():
    app = part(add_file(b"id,q1,q2\n1,1,6\n2,2,3\n3,4,4\n"), "Scale")
    control(app, "multiselect", "Scale").set_value(["1", "6", "2", "3", "4"])
    assert "Share rated 4 (code 3) or higher" in text(press(app, "Set the scale"))


def test_one_switch_makes_ids_start_again():
    app = case("ids-restart.csv")
    assert "The same 10 people are taken to be in more than one “condition”" in text(app)
    run(control(app, "toggle", "has different people").set_value(True))
    assert "80 ratings from 20 participants" in text(app)


def test_one_switch_makes_not_sure_the_middle_and_back():
    app = case("not-sure-midpoint.csv")
    run(control(app, "toggle", "“Not sure” is off the scale").set_value(True))
    assert (ratings(app).scale[2], len(ratings(app))) == ("Not sure", 12)
    run(control(app, "toggle", "“Not sure” is the middle").set_value(False))
    assert (len(ratings(app).scale), len(ratings(app))) == (4, 8)


def test_recoding_and_reversing_a_column():
    app = run(control(case("offset-codes.csv"), "selectbox", "Column").set_value("fair_b"))
    for code in range(25, 30):
        run(control(app, "text_input", f"Read “{code}”").set_value(str(code - 24)))
    run(control(app, "multiselect", "the other way").set_value(["fair_b"]))
    assert list(ratings(app).frame["rating"][:4]) == [1, 5, 2, 4]


def test_a_sheet_is_asked_for():
    rows = [["id", "rating"], [1, 1], [2, 2], [3, 3]]
    app = add_file(as_workbook(Pilot=rows[:2], Main=rows))
    assert "may each hold ratings" in text(app)
    assert "3 ratings" in text(run(control(app, "selectbox", "Sheet").set_value("Main")))


def test_a_declared_order_reaches_the_charts():
    app = press(case("declared-order.parquet"), "Use these ratings")
    for view in ("heatmap", "distribution"):
        drawn = figures(open_page("Preferences", app, view=view))[0].to_json()
        assert drawn.index("low") < drawn.index("medium") < drawn.index("high")


def test_comments_and_coders():
    app = case("coders-with-na.csv")
    assert ratings(app).factors == ["scenario"]
    assert "30 of 30 comments" in text(app)
    assert "agree on 50% of 30; Cohen's kappa is 0.00" in text(app)
    found = (CASES / "coders-with-na.csv").read_text().count("ignores")
    assert 0 < found < 30 and f"{found} of 30 comments" in text(
        run(control(app, "text_input", "Search").set_value("IGNORES"))
    )


def test_the_measure_follows_the_reader_from_page_to_page():
    app = press(case("qualtrics-loop-merge.csv"), "Use these ratings")
    assert "rated for fairness" in text(app)
    run(control(app, "selectbox", "Rated for").set_value("clarity"))
    assert "rated for clarity" in text(app) and "rated for fairness" not in text(app)
    assert "rated for clarity" in text(open_page("Comparisons", app))
    assert "rated for fairness" in text(open_page("Comparisons", app, rated="fairness"))


def test_a_caution_about_one_measure_names_it():
    rows = [f"P{n},{'ab'[n % 2]},{n % 5 + 1},{[1, 2, 3, 4, 7][n % 5]}" for n in range(40)]
    content = "\n".join(["participant,scenario,fairness,clarity", *rows]).encode()
    [caution] = add_file(content).warning
    assert caution.value.startswith("For “clarity”") and "gap in the codes" in caution.value
