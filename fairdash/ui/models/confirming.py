"""Uploading predictions, and confirming their columns and the words for them."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from fairdash.auditing import example
from fairdash.auditing.columns import (
    MOST_MODELS,
    Columns,
    answers_in,
    has_two_answers,
    plain_yes,
    proposed_columns,
)
from fairdash.auditing.reading import CROSSED_BY, needs_no_threshold, sweeps_of
from fairdash.auditing.result import Sweeps
from fairdash.errors import InputError
from fairdash.escaping import for_label, for_markdown
from fairdash.importing.files.loading import WITH_SCORES, parse_table
from fairdash.server import uploads
from fairdash.ui.models import held
from fairdash.ui.session import address
from fairdash.ui.widgets import controls, show, story_words
from fairdash.wording.numbers import counted
from fairdash.wording.stories import LONGEST_WORDS, Story


def ask_for_a_file() -> None:
    upload = st.file_uploader(
        "A table with a row for each person: their group, what truly happened, and a score or a "
        f"decision from each of up to {MOST_MODELS} models. You confirm the columns next."
    )
    st.caption("The rows stay in this tab's memory. Only counts by group are ever saved or shared.")
    if upload:
        try:
            table = parse_table(upload.name, upload.getvalue(), WITH_SCORES)
            held.keep_file(held.File(table, 3 * upload.size))
        except InputError as error:
            show.problem(error)
        else:
            uploads.release(upload)
            st.rerun()
    show.download(example.lending_example, held.EXAMPLE_ORIGIN, "predictions", "An example file")


def confirm(file: held.File) -> None:
    """Draw the form. Its button counts the rows, after which no control reads them again."""
    table = file.table
    st.subheader(for_markdown(f"{table.name}: {counted(len(table), 'row')}"), anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Check the columns.**")
        columns = _columns(file)
    with right:
        st.markdown("**Say what they mean, in your own words.**")

        def box(label: str, name: str, example: str) -> str:
            kept = _kept(file, name, "value", "")
            return str(
                st.text_input(
                    label, placeholder=example, max_chars=LONGEST_WORDS, width=240, **kept
                )
            )

        words = story_words.phrases(box)
        helps = _choice(
            file,
            st.radio,
            story_words.HELPS_LABEL,
            "helps",
            list(story_words.HELPS),
            None,
            format_func=story_words.HELPS.get,
            horizontal=True,
        )
    if not controls.last_step("Show who each model helps and harms"):
        return
    try:
        if unsaid := [name for name, value in columns.yes.items() if not value]:
            raise InputError(f"Choose which value of “{unsaid[0]}” is the yes.")
        if helps is None:
            raise InputError("Say whether a yes from the model helps the person or harms them.")
        sweeps = sweeps_of(table, columns)
        fields: dict[str, Any] = {**words, **_splits(sweeps)}
        story = Story(name="", text="", yes_helps=helps, **fields)
        story.require_valid()
    except InputError as error:
        show.problem(error)
        return
    file.confirmed = held.Confirmed(sweeps, story)
    for key in ("thresholds", "model", "notion", "groups"):
        address.change(key)
    st.rerun()


def _columns(file: held.File) -> Columns:
    table = file.table
    if "proposal" not in file.answers:
        file.answers["proposal"] = proposed_columns(table)
    proposal: Columns = file.answers["proposal"]
    pairs = [name for place, name in enumerate(table.names) if has_two_answers(table, place)]
    outcome = _choice(file, st.selectbox, "What truly happened", "outcome", pairs, proposal.outcome)
    yes = {}
    if outcome:
        yes[outcome] = _yes_of(file, outcome)
    groups = st.multiselect(
        "The group. Choose two columns to cross them",
        table.names,
        max_selections=2,
        **_kept(file, "groups", "default", list(proposal.groups)),
    )
    models = st.multiselect(
        "The models' scores or decisions. A higher score means a yes",
        table.names,
        max_selections=MOST_MODELS,
        **_kept(file, "models", "default", list(proposal.models)),
    )
    for name in models:
        position = table.names.index(name)
        is_decision = needs_no_threshold(table, position)
        if is_decision and name != outcome and not plain_yes(answers_in(table, position)):
            yes[name] = _yes_of(file, name)
    return Columns(outcome, groups, models, yes)


def _yes_of(file: held.File, column: str) -> str:
    answers = answers_in(file.table, file.table.names.index(column))
    plain = next((each for each in answers if each.casefold() == plain_yes(answers)), None)
    label = for_label(f"In “{column}”, the yes is")
    options = {"format_func": for_markdown, "horizontal": True}
    return str(_choice(file, st.radio, label, f"yes of {column}", answers, plain, **options) or "")


def _choice(
    file: held.File,
    widget: Callable[..., Any],
    label: str,
    name: str,
    options: Sequence[object],
    default: object,
    **more: object,
) -> Any:
    arguments = _kept(file, name, "index", default)
    chosen = arguments["index"]
    arguments["index"] = options.index(chosen) if chosen in options else None
    return widget(label, options, **arguments, **more)


def _kept(file: held.File, name: str, argument: str, default: object) -> dict[str, Any]:
    """The arguments with which a control starts from its last value, even after a reload."""
    key = f"predictions {id(file.table)} {name}"

    def remember() -> None:
        file.answers[name] = st.session_state[key]

    return {argument: file.answers.get(name, default), "key": key, "on_change": remember}


def _splits(sweeps: Sweeps) -> dict[str, tuple[str, str]]:
    """Propose the quiz's groups: the two largest of each column. The presenter can change them."""
    sizes = next(iter(sweeps.models.values())).counts[0].sum(axis=(1, 2))
    largest_first = [sweeps.groups[place].split(CROSSED_BY) for place in (-sizes).argsort()]
    splits = {}
    for name, levels in zip(
        ("first_split", "second_split"), zip(*largest_first, strict=False), strict=False
    ):
        names = list(dict.fromkeys(level[:LONGEST_WORDS] for level in levels))
        if len(names) > 1:
            splits[name] = (names[0], names[1])
    return splits
