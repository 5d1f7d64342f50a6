"""An upload's form beside its preview. The ratings become active as soon as they read cleanly."""

from dataclasses import replace

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ratings.codes import UnclearScale
from fairdash.ratings.settings import ImportSettings
from fairdash.ratings.tidying import Imported, tidy
from fairdash.tables.table import Table
from fairdash.ui.data import review
from fairdash.ui.data.comments import comments_view
from fairdash.ui.data.files import Upload
from fairdash.ui.data.form import ImportForm
from fairdash.ui.shell import datasets, recovery, show


def import_view(upload: Upload) -> None:
    form = ImportForm(upload)
    left, right = st.columns(2, gap="large")
    try:
        with left:
            table, settings = form.source()
            steps = {
                "1\\. The ratings": form.ratings,
                "2\\. The scale": form.scale,
                "3\\. The factors": form.factors,
                "4\\. Leave out": form.exclusions,
            }
            for heading, step in steps.items():
                st.subheader(heading, anchor=False)
                settings = step(table, settings)
        imported = _imported(upload, table, settings)
    except UnclearScale as question:
        right.warning(
            f"{for_markdown(question.cause)} Under **2. The scale**, pick the answers from low to "
            "high, and put the rest under **Off the scale**.",
            title="Which order is right?",
        )
    except InputError as error:
        with right:
            show.problem(error)
    else:
        with right:
            review.summary(imported.ratings)
            review.account(imported, settings)
        if imported.roles.comments:
            comments_view(table, imported)


def _imported(upload: Upload, table: Table, settings: ImportSettings) -> Imported:
    asked = (upload.id, settings.to_json())
    if st.session_state.get("imported", [None])[0] != asked:
        imported = tidy(table, settings)
        st.session_state["imported"] = asked, imported
        datasets.use(datasets.UPLOAD, imported.ratings)
        # A later session has none of the form's controls, so their values become its defaults.
        recovery.hold("imported", (asked, imported))
        recovery.hold("upload", replace(upload, saved=settings), upload.size)
    result: Imported = st.session_state["imported"][1]
    return result
