"""What the scripts of the views of choices print, against the tables on the screen."""

import pytest

from fairdash.analyses.choices import ChoiceModel
from fairdash.charts.chart import Listing
from tests.system.test_scripts import check, printed
from tests.unit.test_choices_against_r import THREE, options, profiles

ANALYSES = {
    "conjoint": (profiles, "rare_level", ChoiceModel(factors=THREE)),
    "subgroups": (profiles, "blanks", ChoiceModel(factors=THREE, by="group", alpha=0.1)),
    "options": (
        options,
        "several_between",
        ChoiceModel(factors=["option", "condition"], where={"option": ["A", "B"]}),
    ),
}


@pytest.mark.parametrize("name", ANALYSES)
def test_both_scripts_print_the_screens_tables(name, tmp_path, monkeypatch, capsys):
    read, study, analysis = ANALYSES[name]
    result = analysis.run(ratings := read(study))
    tables = [detail for detail in result.details.values() if isinstance(detail.content, Listing)]
    assert len(tables) >= 3
    for output in printed(result, ratings, tmp_path, monkeypatch, capsys).values():
        for detail in tables:
            check(output, detail.label, detail.content.table, {})
