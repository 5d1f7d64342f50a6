"""A table as a page shows it, written for pasting into Word, a spreadsheet or LaTeX."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape

from fairdash.escaping import for_latex, for_spreadsheet

_NUMBER = re.compile(r"(< )?[+\-−]?\$?[\d,.]+%?|–|")
_RULE = "1pt solid black"
_ROWS_ON_A_PAGE = 40  # In LaTeX, a longer table has to break across pages.
_LONGEST_UNWRAPPED = 40  # In LaTeX, a column with a longer cell wraps its text.
_LAST_LATIN = 0x17F  # pdfLaTeX knows nearly all the accented letters up to this one.


@dataclass(frozen=True)
class ShownTable:
    """Headings and cells as plain text, already rounded, and a line that gives their source."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    source: str

    def as_html(self) -> str:
        """A table with three rules, for Word. Its styles are inline, as only those are pasted."""

        def row_html(tag: str, cells: Sequence[str], style: str) -> str:
            parts = [
                f'<{tag} style="padding:2pt 6pt;text-align:{"right" if is_number else "left"}'
                f'{style}">{escape(_safe(cell))}</{tag}>'
                for cell, is_number in zip(cells, self._are_numbers, strict=True)
            ]
            return f"<tr>{''.join(parts)}</tr>"

        # A spreadsheet that is pasted into takes this HTML too, so formulas are disarmed here.
        under = f";border-bottom:{_RULE}"
        head = row_html("th", self.headings, f";border-top:{_RULE}{under}")
        body = "".join(
            row_html("td", row, under if number == len(self.rows) else "")
            for number, row in enumerate(self.rows, 1)
        )
        return (
            '<meta charset="utf-8"><table style="border-collapse:collapse">'
            f"<thead>{head}</thead><tbody>{body}</tbody></table>"
            f"<p>{escape(_safe(self.source))}</p>"
        )

    def as_text(self) -> str:
        """Tab-separated text, for a program that takes no HTML."""
        text = io.StringIO()
        rows = [self.headings, *self.rows, [], [self.source]]
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(map(_safe, r) for r in rows)
        return text.getvalue()

    def as_latex(self) -> str:
        """A booktabs table, under a comment that says which packages it needs."""
        is_long = len(self.rows) > _ROWS_ON_A_PAGE
        head = [r"\toprule", self._latex_row(self.headings), r"\midrule"]
        body = [*map(self._latex_row, self.rows), r"\bottomrule"]
        source = rf"{{\footnotesize {for_latex(self.source)}\par}}"
        columns = self._latex_columns()
        if is_long:
            lines = [rf"\begin{{longtable}}{{{columns}}}", *head, r"\endhead", *body]
            lines += [r"\end{longtable}", source]
        else:
            lines = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{columns}}}", *head]
            lines += [*body, r"\end{tabular}", r"\par\smallskip", source, r"\end{table}"]
        latex = "\n".join(lines)
        needs = rf"% Needs \usepackage{{{'booktabs,longtable' if is_long else 'booktabs'}}}."
        if ord(max(latex)) > _LAST_LATIN:
            needs += " Some characters need XeLaTeX or LuaLaTeX, and a font that has them."
        elif not latex.isascii():
            needs += r" Some accented letters need \usepackage[T1]{fontenc}."
        return f"{needs}\n{latex}\n"

    @cached_property
    def _columns(self) -> list[list[str]]:
        return [[row[index] for row in self.rows] for index in range(len(self.headings))]

    @cached_property
    def _are_numbers(self) -> list[bool]:
        return [all(map(_NUMBER.fullmatch, column)) for column in self._columns]

    def _latex_columns(self) -> str:
        wraps = [any(len(cell) > _LONGEST_UNWRAPPED for cell in cells) for cells in self._columns]
        wrapped = rf"p{{{0.5 / max(sum(wraps), 1):.2f}\linewidth}}"
        kinds = ["r" if is_number else "l" for is_number in self._are_numbers]
        return "".join(wrapped if wrap else kind for kind, wrap in zip(kinds, wraps, strict=True))

    def _latex_row(self, cells: Sequence[str]) -> str:
        texts = [
            for_latex(re.sub("^-", "−", cell) if is_number else cell)
            for cell, is_number in zip(cells, self._are_numbers, strict=True)
        ]
        return " & ".join(texts) + r" \\"


def _safe(cell: str) -> str:
    """The cell on one line, and not a formula."""
    return for_spreadsheet(" ".join(cell.replace("\0", "").split()))
