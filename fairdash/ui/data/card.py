"""What an upload comes to, what is in doubt, and the button that accepts it."""

import streamlit as st

from fairdash.errors import quoted
from fairdash.escaping import for_markdown
from fairdash.ratings.codes import UnclearScale
from fairdash.ratings.doubts import NoRatings
from fairdash.ratings.settings import ImportSettings
from fairdash.ratings.structure import varying_factors
from fairdash.ratings.tidying import Imported
from fairdash.ui.data import accepting, upload
from fairdash.ui.data.draft import Draft, bound, changed
from fairdash.ui.data.rows import people_switches
from fairdash.ui.data.scale import middle_switch
from fairdash.ui.shell import shelf, show
from fairdash.wording.numbers import counted, listed, sample_size

_ENCODINGS = (
    "utf-8 utf-16 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 mac_roman cp932 gb18030 "
    "cp949 big5"
).split()


def verdict_view(draft: Draft, held: upload.Upload) -> None:
    doubts = [draft.table.names[at] for at in draft.roles.doubts]
    is_accepted = any(one.source == (draft.files, draft.saved) for one in shelf.own().values())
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
    choice, row = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with row:
        if draft.imported:
            ratings = draft.imported.ratings
            size = sample_size(len(ratings), ratings.participants)
            st.subheader(size, anchor=False, width="content")
            accepting.accept_view(draft, bool(doubts), choice)
        start_again(held)
    if draft.imported:
        st.caption(for_markdown(_design(draft.imported)))
    if (source := held.used[0].settings_of) and not is_accepted:
        st.info(for_markdown(f"Read with the settings of {source}, including its scale."))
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
            sheet_menu(list(draft.table.sheets), draft.table.sheet)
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


def sheet_menu(names: list[str], chosen: str | None) -> None:
    def change(sheet: str) -> ImportSettings:
        return changed(sheet=sheet)

    at = names.index(chosen) if chosen else None
    st.selectbox("Sheet", names, at, width=280, **bound("sheet", chosen, change))


def start_again(held: upload.Upload) -> None:
    if held.edits != upload.NO_EDITS:
        source = held.used[0].settings_of
        st.button(
            for_markdown(f"Drop the settings of {source}") if source else "Undo all changes",
            type="tertiary",
            icon=":material/undo:",
            on_click=upload.edit,
            args=(upload.NO_EDITS, ""),
        )
