"""Stops a user's text from being interpreted as markup, a formula or a control sequence.

There is one function for each destination: Markdown, an input's label, plotly, a spreadsheet, LaTeX
and a terminal.
"""

import html
import re
import unicodedata

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit looks for links, emoji, icons and arrows after it has removed backslashes. Escaping
# does not stop those, so an invisible separator is put after each of these matches.
_FOUND_AFTER_UNESCAPING = re.compile(r"(:(?=\S)|@|www(?=\.)|[-<>](?=[-=>]))", re.IGNORECASE)
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")
# The characters that LaTeX sets in mathematics, by the names of its commands.
_GREEK = {
    name: unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {letter}")
    for name in (
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
        "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
    ).split()
    for letter in [name.upper().replace("LAMBDA", "LAMDA")]
}
_SYMBOLS = {
    "times": "×",
    "div": "÷",
    "pm": "±",
    "cdot": "·",
    "leq": "≤",
    "geq": "≥",
    "neq": "≠",
    "approx": "≈",
    "infty": "∞",
    "surd": "√",
    "leftarrow": "←",
    "rightarrow": "→",
    "uparrow": "↑",
    "downarrow": "↓",
    "ll": "«",
    "gg": "»",
}
_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # After the end of a row, these would be read as its options.
        **{character: f"{{{character}}}" for character in "[]*"},
        **{character: f"$\\{name}$" for name, character in (_GREEK | _SYMBOLS).items()},
        **{digit: f"$_{number}$" for number, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
        **{digit: f"$^{number}$" for number, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': "{''}",
        "“": "{``}",
        "”": "{''}",
        "„": "{,,}",
        "\N{LEFT SINGLE QUOTATION MARK}": "{`}",
        "’": "{'}",
        "−": "$-$",
        "–": "{--}",
        "—": "{---}",
        "…": r"\ldots{}",
        "•": r"\textbullet{}",
        "€": r"\texteuro{}",
    }
)


def for_markdown(text: object) -> str:
    """Escape text for anything that Streamlit renders as Markdown.

    The separator is an empty element, so copying the text from the page gives the original.
    """
    return _escaped(text, ":red[]")


def for_label(text: object) -> str:
    """Escape text for an input's label.

    A screen reader is given the label's source, and would read an empty element aloud. So the
    separator here is a word joiner, which it skips.
    """
    return _escaped(text, "\u2060")


def _escaped(text: object, separator: str) -> str:
    joined = " ".join(str(text).replace("\0", "").split())
    # NUL stands in for the separator, so that the separator itself is not escaped.
    marked = _FOUND_AFTER_UNESCAPING.sub("\\1\0", joined)
    return _PUNCTUATION.sub(r"\\\g<0>", marked).replace("\0", separator)


def for_plotly(text: object) -> str:
    """Escape text for a chart, where plotly would render HTML tags."""
    return html.escape(str(text), quote=False)


def for_spreadsheet(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def for_latex(text: str) -> str:
    """Escape text for LaTeX, on one line. Symbols and Greek letters become commands."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    printable = "".join(filter(str.isprintable, line))
    return re.sub("-(?=-)", "-\0", printable).translate(_LATEX).replace("\0", "{}")


def for_terminal(text: str) -> str:
    """Replace control characters, except the newline, so that they cannot drive a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)
