"""The two views of the Comparisons page that need the 2024 study's design."""

import pandas as pd
import streamlit as st

from fairdash.charts.paper import grade_pairs, printed_against_recomputed
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ratings.table import Ratings
from fairdash.report.reproduce import grades_recipe
from fairdash.studies.check import RULES, check_against_paper
from fairdash.studies.grades import compare_grades
from fairdash.studies.published import ranking_origin, ranking_table
from fairdash.studies.recognition import as_study
from fairdash.studies.sample import SAMPLE_ORIGIN
from fairdash.ui.shell import controls, datasets, frame, show, takeaway
from fairdash.wording.comparisons import grade_sentences


def grades_view(ratings: Ratings) -> None:
    if (study := _study(ratings, "grades")) is None:
        return
    results = datasets.remembered("grades", lambda: compare_grades(study), "Running the tests…")
    if not results:
        raise InputError("These ratings have no two conditions that differ in grades alone.")
    if ratings.origin == SAMPLE_ORIGIN:
        st.warning(
            "This shows how the test works, on made-up ratings. Most of these shares and all of "
            "these people are simulated, so the results neither confirm nor refute the paper."
        )
    settings = {f"{result.split}, {result.groups}": result for result in results}
    result = settings[controls.select("Setting", "setting", list(settings), width=240)]
    printed = ranking_table("wilcoxon").set_index(["split", "groups"]).to_dict("index")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        show.chart(grade_pairs(result, ratings.origin), "grades")
    with right:
        st.subheader(f"The test, in two forms {show.badge(ratings.origin.kind)}", anchor=False)
        for heading, text in grade_sentences(result, printed[result.split, result.groups]).items():
            st.markdown(f"**{heading}.** {show.prose(text)}")
    takeaway.reproduction(result.ratings, lambda: grades_recipe(result), "grades")
    st.subheader("Every setting", anchor=False)
    rows = [
        {
            "split": result.split,
            "groups": result.groups,
            "paper": printed[result.split, result.groups]["verdict"],
            "V": result.by_cells.statistic,
            "p_by_rankings": result.by_cells.p,
            "effect_by_rankings": result.by_cells.effect,
            "W": result.by_people.statistic,
            "p_by_people": result.by_people.p,
            "effect_by_people": result.by_people.effect,
        }
        for result in results
    ]
    show.table(pd.DataFrame(rows), ratings.origin, "grade-tests")


def check_view(ratings: Ratings) -> None:
    if (study := _study(ratings, "check")) is not None:
        _side_by_side(study)
    st.subheader("Misprints in the paper", anchor=False)
    misprints = ranking_table("misprints")
    show.small_table(
        {name.capitalize(): misprints[name] for name in misprints.columns}, "Misprints"
    )
    show.source_line(misprints, ranking_origin("with our readings"), "misprints")


def _side_by_side(study: Ratings) -> None:
    if study.origin == SAMPLE_ORIGIN:
        st.warning(
            "The sample was tuned to give the printed numbers. Agreement here is by construction "
            "and is no replication. Load real ratings with the same design for one."
        )
    elif study.origin.kind == "Simulated":
        st.warning("These ratings are simulated, so agreement here is no replication.")
    else:
        st.info(
            "These ratings have the study's design, so this is a replication (or, if they are the "
            "study's own, a re-analysis). The limits are strict: with 40 new people, chance alone "
            "moves a contrast by about 0.6. Look first at the pattern and the verdicts."
        )
    table = datasets.remembered(
        "check", lambda: check_against_paper(study), "Refitting every condition…"
    )
    kinds = {kind.lower().replace(" ", "-"): kind for kind in RULES if kind in set(table["kind"])}
    left, right = st.columns([3, 2], gap="medium")
    with right:
        kind = kinds[controls.select("Show", "numbers", kinds, "contrasts", width=None)]
        tally = table.groupby("kind", sort=False)["agrees"].agg(["sum", "size"])
        show.sentences(f"{k}: {a} of {n} agree ({RULES[str(k)]})" for k, a, n in tally.itertuples())
    rows = table[table["kind"] == kind].drop(columns="kind")
    with left:
        show.chart(printed_against_recomputed(rows, kind, study.origin), "check-chart")
    if kind == "Coefficients":
        st.caption(
            "The paper does not name its baseline scenario. Its contrasts show it for conditions "
            "5 and 7; it is inferred for 6 and 8 to 12, and only assumed for 1 to 4."
        )
    show.table(rows, study.origin, "check")
    st.caption(
        "Each condition's methods paragraph and code are under Group letters, and those for V are "
        "under Similar or dissimilar grades."
    )


def _study(ratings: Ratings, view: str) -> Ratings | None:
    try:
        return datasets.remembered("study", lambda: as_study(ratings))
    except InputError as error:
        st.info(for_markdown(error))
        frame.link("Comparisons", "See it with the sample", {"data": "sample", "view": view})
        return None
