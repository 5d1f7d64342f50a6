"""The reader's uploaded files, held in their own session so that they outlast a page change."""

import secrets
from dataclasses import dataclass, field, replace

import streamlit as st

from fairdash.errors import InputError
from fairdash.ratings.reading import hints
from fairdash.ratings.settings import ImportSettings
from fairdash.tables.limits import MAX_MEGABYTES, require_file_size
from fairdash.tables.loading import parse_table
from fairdash.tables.table import Table, joined
from fairdash.ui.shell import datasets, recovery, uploads


@dataclass
class Upload:
    contents: list[tuple[str, bytes]]
    saved: ImportSettings  # from a settings file, or else empty
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    _tables: dict[tuple[object, object], Table] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """Roughly, in bytes, with its parsed table."""
        return 2 * sum(len(content) for _, content in self.contents)

    def table(self, sheet: str | int | None, encoding: str | None) -> Table:
        if (sheet, encoding) not in self._tables:
            how = hints(replace(self.saved, sheet=sheet, encoding=encoding))
            tables = []
            for name, content in self.contents:
                try:
                    with st.spinner("Reading…"):
                        tables.append(parse_table(name, content, how))
                except InputError as error:
                    raise InputError(f"{name}: {error}") from error
            self._tables = {(sheet, encoding): joined(tables)}
        return self._tables[sheet, encoding]


def current_upload() -> Upload | None:
    if not uploads.allowed():
        return None
    files = st.file_uploader(
        "Your survey's export as it is, or one for each condition: CSV, Excel, SPSS, Stata or "
        f"Parquet, up to {MAX_MEGABYTES} MB. Add saved import settings to skip the clicks.",
        accept_multiple_files=True,
        key=f"files:{st.session_state.get('forgotten', 0)}",
    )
    ids = [file.file_id for file in files]
    if files and st.session_state.get("upload_files") != ids:
        require_file_size(sum(file.size for file in files))
        read = [(file.name, file.getvalue()) for file in files]
        saved = [content for name, content in read if name.casefold().endswith(".json")]
        settings = ImportSettings.from_json(saved[-1]) if saved else ImportSettings()
        contents = [file for file in read if not file[0].casefold().endswith(".json")]
        if not contents and "upload" not in st.session_state:
            raise InputError("These are import settings. Add the export that they are for.")
        st.session_state["upload"] = Upload(
            contents or st.session_state["upload"].contents, settings
        )
        st.session_state["upload_files"] = ids
        recovery.hold("upload", st.session_state["upload"], st.session_state["upload"].size)
    upload: Upload | None = st.session_state.get("upload")
    return upload


def forget_upload() -> None:
    for name in ("upload", "imported"):
        st.session_state.pop(name, None)
        recovery.hold(name, None)
    datasets.forget(datasets.UPLOAD)
    st.session_state["forgotten"] = st.session_state.get("forgotten", 0) + 1  # empties the control
