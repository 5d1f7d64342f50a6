"""Choices about a file as a whole: its sheet, its encoding, and starting again."""

import streamlit as st

from fairdash.errors import quoted
from fairdash.escaping import for_markdown
from fairdash.importing.files.decoding import accented_words
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ui.data import upload
from fairdash.ui.data.draft import Draft, bound_control, changed_settings

_ENCODINGS = {
    "cp1252": "Western European (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
}


def encoding_menu(draft: Draft) -> None:
    """Show a few accented words beside a menu of encodings, if the encoding was a guess."""
    encoding = draft.edits.encoding or draft.table.legacy_encoding
    if not encoding and any("\ufffd" in note for note in draft.table.notes):
        encoding = "utf-8"  # Some bytes could not be read as that.
    if not encoding:
        return
    options = list(dict.fromkeys([*_ENCODINGS, encoding]))
    words = accented_words(draft.table)
    question = f"Are {quoted(words)} spelt right? If not, pick another encoding"
    st.selectbox(
        for_markdown(question) if words else "The encoding",
        options,
        options.index(encoding),
        format_func=lambda name: _ENCODINGS.get(name, name),
        **bound_control("encoding", encoding, lambda new: changed_settings(encoding=new)),
    )


def sheet_menu(names: list[str], chosen: str | None) -> None:
    def change(sheet: str) -> ImportSettings:
        return changed_settings(sheet=sheet)

    index = names.index(chosen) if chosen else None
    st.selectbox("Sheet", names, index, width=280, **bound_control("sheet", chosen, change))


def start_again(uploaded: upload.Upload) -> None:
    """Show a button that drops all the edits, if there are any."""
    if uploaded.edits != upload.NO_EDITS:
        source = uploaded.used[0].settings_of
        st.button(
            for_markdown(f"Drop the settings of {source}") if source else "Undo all changes",
            type="tertiary",
            icon=":material/undo:",
            on_click=upload.edit,
            args=(upload.NO_EDITS, ""),
        )
