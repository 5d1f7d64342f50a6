import json
import socket
import subprocess
import sys

import pytest

import fairdash
from fairdash.cli import main
from fairdash.cli.design_question import DESIGN_NOTE_OPENINGS
from fairdash.studies.two_papers.rankings.sample import SAMPLE_FILE
from tests.made_up import BALANCED, FROM_R


def analyze(capsys, *arguments):
    assert main(["analyze", *map(str, arguments)]) == 0
    return capsys.readouterr().out


def test_json_holds_the_librarys_results(capsys):
    printed = json.loads(analyze(capsys, BALANCED, "--factors", "scenario,advantage", "--json"))
    fit = fairdash.fit_ordinal(fairdash.read_ratings(BALANCED), ["scenario", "advantage"])
    assert printed["contrasts"] == fit.contrasts().to_dict("records")
    assert printed["cells"] == fit.cells().to_dict("records")
    assert [len(test["pairs"]) for test in printed["wilcoxon"]] == [21, 1]


def test_withheld_numbers_are_null(capsys):
    text = analyze(capsys, FROM_R / "empty_cell.csv", "--factors", "topic,framing", "--json")
    assert "NaN" not in text
    assert json.loads(text)["cells"][-1]["estimate"] is None


def test_text_for_each_condition_is_labelled_simulated(capsys):
    text = analyze(
        capsys, SAMPLE_FILE, "--factors=scenario", "--by=condition", "--where=condition=7,9"
    )
    assert text.startswith("Simulated")
    assert [line for line in text.splitlines() if line.startswith("# ")] == [
        "# condition 7",
        "# condition 9",
    ]
    assert text.count("are Tukey-adjusted over 7 cells") == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv"], "Cannot open"),
        (["analyze", str(BALANCED), "--factors", "colour"], "no factor “colour”"),
        (["analyze", str(BALANCED), "--factors", "scenario", "--where", "x"], "FACTOR=LEVEL"),
        (["analyze", str(BALANCED), "--factors", "scenario", "--alpha", "5"], "between 0 and 1"),
    ],
)
def test_bad_input_prints_one_message_and_exits_with_2(capsys, arguments, cause):
    assert main(arguments) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


def test_a_port_in_use(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(taken.getsockname()[1])]) == 2
    assert "Cannot listen" in capsys.readouterr().err


def test_importing_fairdash_leaves_the_heavy_libraries_alone():
    heavy = "{'streamlit', 'pingouin', 'scipy.stats', 'plotly'}"
    code = f"import sys, fairdash.cli.analyze; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_is_there():
    for name in fairdash.__all__:
        assert getattr(fairdash, name).__name__ in (name, f"fairdash.{name}")
    assert not hasattr(fairdash, "nonsense")


def test_the_importer_still_words_the_notes_that_the_design_question_repeats(tmp_path):
    waves = [tmp_path / "first.csv", tmp_path / "second.csv"]
    for shift, wave in enumerate(waves):
        rows = [f"{person},{(person + shift) % 5 + 1},{person % 4 + 1}" for person in range(1, 11)]
        wave.write_text("\n".join(["participant,fair_bail,fair_loans", *rows]))
    restarting = tmp_path / "restarting.csv"
    rows = [f"{person},{arm},{person % 5 + 1}" for arm in ("a", "b") for person in range(1, 11)]
    restarting.write_text("\n".join(["participant,condition,rating", *rows]))
    notes = fairdash.read_ratings(waves).notes + fairdash.read_ratings(restarting).notes
    for opening in DESIGN_NOTE_OPENINGS:
        assert any(note.startswith(opening) for note in notes), notes


def test_flags_state_a_scale_of_several_items(capsys, tmp_path):
    rows = ["id,system,a,b,c"]
    for person in range(24):
        base = 1 + person % 3 + 2 * (person % 2)
        rows.append(f"{person},{'xy'[person % 2]},{base},{base + 1},{8 - base}")
    (tmp_path / "scale.csv").write_text("\n".join(rows))
    flags = "--composite fairness=a,b,c --reverse c --scale 1,2,3,4,5,6,7 --design system --json"
    printed = json.loads(analyze(capsys, tmp_path / "scale.csv", *flags.split()))
    means = {cell["system"]: cell["estimate"] for cell in printed["cells"]}
    assert means == pytest.approx({"x": 2 + 1 / 3, "y": 4 + 1 / 3})


def test_a_flag_makes_whole_numbers_continuous(capsys, tmp_path):
    rows = [f"{person},{'xy'[person % 2]},{1 + person % 3 + person % 2}" for person in range(24)]
    (tmp_path / "few.csv").write_text("\n".join(["id,system,rating", *rows]))
    flags = ["--kind", "continuous", "--design", "system", "--json"]
    printed = json.loads(analyze(capsys, tmp_path / "few.csv", *flags))
    assert [cell["estimate"] for cell in printed["cells"]] == pytest.approx([2, 3])


def test_a_flag_names_the_options_of_a_choice_with_a_row_for_each(capsys, tmp_path):
    rows = [
        f"{person},{model},{int((model == 'A') == (person < 15))}"
        for person in range(20)
        for model in "AB"
    ]
    (tmp_path / "rows.csv").write_text("\n".join(["id,model,chosen", *rows]))
    flags = "--participant id --rating chosen --kind choice --options model"
    assert "75%" in analyze(capsys, tmp_path / "rows.csv", *flags.split())
