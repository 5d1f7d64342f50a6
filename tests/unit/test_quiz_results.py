from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairdash import InputError
from fairdash.classification import Elicitation
from fairdash.classification.results import quiz_table, read_results
from fairdash.importing.files.loading import load_table, parse_table
from fairdash.origin import Origin
from fairdash.studies.two_papers.published import notion_table
from fairdash.tables.export import to_csv
from tests.made_up import ROOT

RELEASED = 'ID,Explanation at t=20,Probability Tuple\nx,why,"(0.1, 1e-05, 0.0, 0.89999)"\nx,,"{}"\n'


def read(*contents):
    return read_results(parse_table("results.csv", content) for content in contents)


def download(seed, answers="AB", kind="Observed"):
    table = quiz_table(Elicitation(seed, answers), "crime", ["=one", "two"][: len(answers)])
    return to_csv(table, Origin(kind, "test"))


@pytest.mark.parametrize(
    ("file", "scenario", "counts"),
    [("crime", "crime", [80, 0, 2, 4, 14]), ("medical", "cancer", [73, 3, 0, 0, 24])],
)
def test_the_released_files_give_the_published_results(public_data, file, scenario, counts):
    [results] = read_results([load_table(public_data / "notions" / f"{file}_logresults_t20.csv")])
    assert list(results.matches(0.8)["participants"]) == counts
    for name, ours in (("matches", counts), ("beliefs", list(results.histogram()["participants"]))):
        table = notion_table(name)
        assert list(table[table["scenario"] == scenario].iloc[:, -1]) == ours


def test_the_released_random_runs_are_simulated(public_data):
    [results] = read_results([load_table(public_data / "notions" / "randomAnswer_1000runs.csv")])
    assert results.origin.kind == "Simulated"
    assert list(results.matches(0.8)["participants"][:4] / 10) == list(
        notion_table("random_answers")["percent"]
    )


def test_the_published_histograms_add_up_to_table_3():
    beliefs = notion_table("beliefs")
    above = beliefs[beliefs["low"] >= 0.8].groupby(["scenario", "notion"])["participants"].sum()
    assert set(beliefs.groupby(["scenario", "notion"])["participants"].sum()) == {100}
    assert (
        above.to_dict().items()
        <= notion_table("matches").set_index(["scenario", "notion"])["percent"].to_dict().items()
    )


def test_the_tuples_order_and_the_threshold():
    [results] = read(RELEASED.format("(0.7, 0.1, 0.1, 0.1)").encode())
    assert list(results.notions(0.8)) == ["DP", "none"]
    assert list(results.notions(0.6)) == ["DP", "EP"]


@pytest.mark.parametrize(
    "text", ["print(1)", "(1, 0, 0)", "(nan, 0, 0, 1)", "(2, -1, 0, 0)", "(.5, .5, .5, .5)"]
)
def test_a_bad_tuple_names_its_row(text):
    with pytest.raises(InputError, match="row 3"):
        read(RELEASED.format(text).encode())


def test_downloads_are_pooled_each_person_once_and_apart_from_simulations():
    real, simulated = read(
        download(1), download(2, "B"), download(1), download(3, kind="Simulated")
    )
    assert (len(real.people), len(simulated.people)) == (2, 1)
    assert sorted(real.people["explanation"]) == ["=one", "=one | two"]
    assert Elicitation(1, "AB").posterior["DP"] in list(real.people["DP"])


def test_other_files_and_newer_formats_are_refused():
    with pytest.raises(InputError, match="neither"):
        read(b"participant,rating\n1,2\n")
    with pytest.raises(InputError, match="Upgrade"):
        read(download(1).replace(b"\n1,", b"\n3,"))


@given(st.binary(max_size=12), st.integers(0, 400))
def test_a_damaged_download_gives_results_or_an_input_error(junk, at):
    content = download(1)
    with suppress(InputError):
        for results in read(content[:at] + junk + content[at + len(junk) :]):
            assert results.matches(0.8)["share"].sum() == pytest.approx(1)


def test_a_download_of_the_first_version_still_opens():
    [results] = read((ROOT / "tests" / "stored" / "quiz-1.csv").read_bytes())
    assert results.people.iloc[0].to_dict() == pytest.approx(
        {**Elicitation(1, "AB").posterior, "explanation": "=one | two", "told": "none"}
    )
