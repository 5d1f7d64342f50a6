"""Tables that are copied for Word, a spreadsheet or LaTeX."""

import csv
import io
import random
import re
from xml.etree import ElementTree

import pytest

from fairdash.escaping import for_latex
from fairdash.tables.markup import ShownTable

TABLE = ShownTable(
    ["Model", "χ²", "p"],
    [["R&D <b>", "-1.250", "< 0.001"], ["=1+1", "12.000", "–"]],
    "Observed: my_file.csv",
)


def html_cells(table):
    root = ElementTree.fromstring(re.search("<table.*</table>", table.as_html())[0])
    return [[cell.text or "" for cell in row] for row in root.iter("tr")]


def text_cells(table):
    return list(csv.reader(io.StringIO(table.as_text()), "excel-tab"))


def test_word_and_spreadsheets_get_the_same_cells_and_the_source():
    cells = [["Model", "χ²", "p"], ["R&D <b>", "-1.250", "< 0.001"], ["'=1+1", "12.000", "–"]]
    assert html_cells(TABLE) == cells
    assert text_cells(TABLE) == [*cells, [], ["Observed: my_file.csv"]]
    assert TABLE.as_html().endswith("<p>Observed: my_file.csv</p>")


def test_latex_is_a_booktabs_table():
    assert TABLE.as_latex().splitlines() == [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"\centering",
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"Model & $\chi$$^2$ & p \\",
        r"\midrule",
        r"R\&D \textless{}b\textgreater{} & $-$1.250 & \textless{} 0.001 \\",
        r"=1+1 & 12.000 & {--} \\",
        r"\bottomrule",
        r"\end{tabular}",
        r"\par\smallskip",
        r"{\footnotesize Observed: my\_file.csv\par}",
        r"\end{table}",
    ]


def test_a_long_table_breaks_across_pages_and_wraps_its_text():
    latex = ShownTable(["Comment"], [["公平 " * 20]] * 41, "").as_latex()
    assert r"\begin{longtable}{p{0.50\linewidth}}" in latex
    assert "longtable" in latex.splitlines()[0] and "XeLaTeX" in latex.splitlines()[0]


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[2] 5% of $3", r"{[}2{]} 5\% of \$3"),
        ("“α” × −1", r"{``}$\alpha${''} $\times$ $-$1"),
        ("a--b\n\nλ", r"a-{}-b $\lambda$"),
    ],
)
def test_text_stays_text_in_latex(text, latex):
    assert for_latex(text) == latex


def test_no_text_breaks_out_of_its_cell():
    generator = random.Random(0)
    for _ in range(300):
        row = ["".join(generator.choices("=+-@\"'\t\n\r <>&\\%{}$a1", k=5)) for _ in range(3)]
        table = ShownTable(row, [row], "")
        cells = text_cells(table)[:2]
        assert cells == html_cells(table) and [len(line) for line in cells] == [3, 3]
        assert not any(re.match(r"[=@]|[+-](?!\d+$)", cell) for cell in cells[1])
        line = re.sub(r"\\[&%{}$]", "", table.as_latex().splitlines()[7])
        assert line.count("&") == 2 and "%" not in line and line.count("{") == line.count("}")
