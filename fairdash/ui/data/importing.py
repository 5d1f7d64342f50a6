"""An upload, from its proposal to the moment that the reader accepts it."""

from difflib import SequenceMatcher

import streamlit as st

from fairdash.catalogue import attempt, overview
from fairdash.errors import InputError, quoted
from fairdash.escaping import for_markdown
from fairdash.ratings import drafting
from fairdash.ratings.codes import UnclearScale
from fairdash.ratings.design import varying_factors
from fairdash.ratings.doubts import NoRatings
from fairdash.ratings.reading import as_one
from fairdash.ratings.settings import ImportSettings
from fairdash.ratings.tidying import Imported
from fairdash.tables.sheets import UnclearSheet
from fairdash.tables.table import Table
from fairdash.ui.data import review, upload
from fairdash.ui.data.columns import columns_view
from fairdash.ui.data.comments import comments_view
from fairdash.ui.data.draft import Draft, bound, changed
from fairdash.ui.data.factors import factors_view
from fairdash.ui.data.rows import people_switches, rows_view
from fairdash.ui.data.scale import middle_switch, scale_view
from fairdash.ui.shell import datasets, frame, show
from fairdash.wording.numbers import counted, listed, sample_size

_ENCODINGS = (
    "utf-8 utf-16 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 mac_roman cp932 gb18030 "
    "cp949 big5"
).split()


def import_view() -> None:
    held = upload.current()
    try:
        with st.spinner("Reading…"):
            draft = _draft(held)
    except UnclearSheet as question:
        st.warning(for_markdown(question.cause), title="Which sheet?")
        _sheet(list(question.names), None)
        return
    except InputError as error:
        show.problem(error)
        _start_again(held)
        return
    if not draft:
        return
    with st.container(gap="xsmall"):
        _verdict(draft, held)
    columns_view(draft)
    left, right = st.columns(2, gap="large")
    with left:
        first = "Scale" if isinstance(draft.problem, UnclearScale) else "Factors"
        parts = {"Factors": factors_view, "Scale": scale_view, "Leave out": rows_view}
        part = st.segmented_control(
            "What to change",
            list(parts),
            default=first,
            required=True,
            key=f"part {draft.files}",
            label_visibility="collapsed",
        )
        parts[part](draft)
    if draft.imported:
        with right:
            _preview(draft, draft.imported)
        review.details(draft.imported.ratings, draft.imported, draft.saved)
        if draft.roles.of("comment"):
            comments_view(draft.imported, (draft.files, draft.saved))


def _draft(held: upload.Upload) -> Draft | None:
    """None while the settings name a column that is not there."""
    files = tuple(file.id for file in held.used)
    draft: Draft | None = st.session_state.get("reading")
    if not draft or (draft.files, draft.edits.to_json()) != (files, held.edits.to_json()):
        table = as_one([file.table for file in held.used])
        if absent := drafting.absent_columns(table, held.edits):
            _correct(table, absent, held)
            return None
        draft = st.session_state["reading"] = Draft.of(files, table, held.edits)
    return draft


def _correct(table: Table, absent: list[str | int], held: upload.Upload) -> None:
    st.warning(
        for_markdown(f"The settings name {quoted(absent)}, which this file does not have."),
        title="Which column is meant?",
    )
    for column in absent[:10]:
        with st.container(horizontal=True, vertical_alignment="bottom"):

            def swap(new: str | None, old: str | int = column) -> ImportSettings:
                return drafting.with_column(upload.current().edits, old, new)

            label = for_markdown(f"In place of {quoted([column])}")
            st.selectbox(
                label,
                _likeliest(table, column, held),
                None,
                width=360,
                **bound(f"absent {column}", None, swap),
            )
            st.button(
                "Do without it",
                key=f"without {column}",
                on_click=upload.edit,
                args=(swap(None),),
            )
    _start_again(held)


def _likeliest(table: Table, column: str | int, held: upload.Upload) -> list[str]:
    """First the columns that the settings do not name, and those named most like this one."""
    named = held.edits.to_json()
    return sorted(
        table.names,
        key=lambda name: (
            f'"{name}"' in named,
            -SequenceMatcher(None, name[:80], str(column)[:80]).ratio(),
        ),
    )


def _verdict(draft: Draft, held: upload.Upload) -> None:
    """What the file comes to, what is in doubt, and the button that accepts it."""
    doubts = [draft.table.names[at] for at in draft.roles.doubts]
    is_accepted = (
        held.accepted == (draft.files, draft.saved) and datasets.UPLOAD in datasets.available()
    )
    if isinstance(draft.problem, UnclearScale):
        st.warning(
            f"{for_markdown(draft.problem.cause)} Under **Scale**, below the table, pick the "
            "answers from low to high, and put the rest under **Off the scale**. If a column has "
            "a scale of its own, recode it there, or give it another measure or role in the table.",
            title="Which order is right?",
        )
    elif isinstance(draft.problem, NoRatings):
        st.warning("No column seems to hold ratings. If some do, give them the role “rating”.")
    elif draft.problem:
        show.problem(draft.problem)
    with st.container(horizontal=True, vertical_alignment="center"):
        if draft.imported:
            ratings = draft.imported.ratings
            size = sample_size(len(ratings), ratings.participants)
            st.subheader(size, anchor=False, width="content")
            if is_accepted and datasets.active_key() == datasets.UPLOAD:
                st.badge("In use", icon=":material/check:", color="green")
                frame.link("Preferences", "**See the heatmap**")
            elif st.button(
                "Confirm the roles and use these ratings" if doubts else "Use these ratings",
                type="primary",
            ):
                datasets.use(datasets.UPLOAD, ratings)
                upload.accept(draft.saved)
                frame.go_to("Preferences" if varying_factors(ratings) else "Data")
            elif held.accepted[0]:
                st.caption(
                    "The other pages still show the ratings that you last accepted.",
                    width="content",
                )
        _start_again(held)
    if draft.imported:
        st.caption(for_markdown(_design(draft.imported)))
    if doubts and not is_accepted:
        st.warning(
            for_markdown(f"Not sure of {counted(len(doubts), 'column')}: {quoted(doubts, 3)}.")
            + f" Check {'it' if len(doubts) == 1 else 'them'} at the top of the table."
        )
    if draft.roles.people_unclear and draft.roles.participant is None:
        st.warning(
            "No column holds ids, so each row counts as a person. If one does, give it the role "
            "“participant”."
        )
    for note in draft.imported.cautions if draft.imported else ():
        st.warning(for_markdown(note))
    if draft.settings.rows:
        kept = (f"“{column}” is {quoted(values)}" for column, values in draft.settings.rows.items())
        st.caption(for_markdown(f"Only the rows where {listed(list(kept))} are read."))
    middle_switch(draft)
    people_switches(draft)
    with st.container(horizontal=True):
        if len(draft.table.sheets) > 1:
            _sheet(list(draft.table.sheets), draft.table.sheet)
        if (encoding := draft.edits.encoding) or any("UTF-8" in note for note in draft.table.notes):
            options = list(dict.fromkeys([*_ENCODINGS, *filter(None, [encoding])]))
            st.selectbox(
                "If letters look wrong, set the encoding",
                options,
                options.index(encoding) if encoding else None,
                placeholder="Detected",
                width=280,
                **bound("encoding", encoding, lambda new: changed(encoding=new)),
            )


def _design(imported: Imported) -> str:
    ratings, roles = imported.ratings, imported.roles
    columns = [
        roles.columns[at].name for at in roles.measures.get(ratings.measure) or roles.answers
    ]
    is_short = sum(map(len, ratings.scale)) <= 12
    points = (
        ", ".join(ratings.scale) if is_short else f"“{ratings.scale[0]}” to “{ratings.scale[-1]}”"
    )
    scale = f"From {quoted(columns, 1)}, on {len(ratings.scale)} points ({points})"
    design = [f for f in varying_factors(ratings) if f not in ratings.traits][:4]
    factors = [f"{factor} ({len(ratings.levels(factor)):,})" for factor in design]
    said = f"{scale}, by {listed(factors)}." if factors else f"{scale}."
    if ratings.measures:
        others = ", ".join(name for name in ratings.measures if name != ratings.measure)
        said += f" They are of {ratings.measure}. Also rated: {others}."
    return said


def _sheet(names: list[str], chosen: str | None) -> None:
    def change(sheet: str) -> ImportSettings:
        return changed(sheet=sheet)

    at = names.index(chosen) if chosen else None
    st.selectbox("Sheet", names, at, width=280, **bound("sheet", chosen, change))


def _start_again(held: upload.Upload) -> None:
    if held.edits != upload.NO_EDITS:
        source = held.used[0].settings_of
        st.button(
            for_markdown(f"Drop the settings of {source}") if source else "Undo all changes",
            type="tertiary",
            icon=":material/undo:",
            on_click=upload.edit,
            args=(upload.NO_EDITS, ""),
        )


def _preview(draft: Draft, imported: Imported) -> None:
    ratings = imported.ratings
    try:
        result = datasets.remembered(
            ("preview", draft.files, draft.saved),
            lambda: attempt(overview(ratings, None)[0], ratings),
        )
    except InputError:
        st.info("There is nothing to compare yet. Give a column the role “factor”.")
        return
    show.warnings(result.warnings)
    if result.chart:
        show.chart(result.chart, "preview")
