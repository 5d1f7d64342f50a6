"""What some ratings hold: how they were read, who took part, and the account of their rows."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from fairdash.analyses.shares.distribution import answers_in_a_cell
from fairdash.errors import InputError
from fairdash.importing.building.tidying import Imported, tidy_table
from fairdash.locations import EXAMPLE_EXPORT
from fairdash.ratings.structure import usable_factors, varies
from fairdash.ratings.table import Ratings
from fairdash.report.page import ratings_report
from fairdash.server import jobs
from fairdash.stats.participants import who_took_part
from fairdash.stats.summaries import default_cut
from fairdash.ui.session import open_study, results
from fairdash.ui.widgets import downloads, menu, show
from fairdash.wording.numbers import percent
from fairdash.wording.sizes import answer_noun

_TEMPLATE = pd.DataFrame(
    {
        "participant": ["P1", "P1", "P2", "P2"],
        "condition": ["control", "control", "treatment", "treatment"],
        "scenario": ["first", "second"] * 2,
        "rating": ["", "", "", ""],
    }
)


def summary(ratings: Ratings) -> None:
    """Describe the open study's ratings, when no file has been uploaded."""
    with st.container(horizontal=True, vertical_alignment="center"):
        menu.link("Preferences", "**See the heatmap**")
        menu.link("Comparisons", "Compare")
    all_answers(ratings)
    details(ratings)


def all_answers(ratings: Ratings) -> None:
    """Draw how the answers are spread. Over all its rows, a choice shows nothing."""
    if ratings.kind != "choice":
        title = f"All the {answer_noun(ratings)}s, low to high"
        show.chart(answers_in_a_cell(ratings, default_cut(ratings), title), "all-ratings")


def details(ratings: Ratings, imported: Imported | None = None, settings: str = "") -> None:
    """Show how the ratings were read, who took part, and the downloads.

    `imported` and `settings` are given only for an upload.
    """
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("How it was read", anchor=False)
        if factors := ratings.factors[:20]:
            design = {
                "Factor": factors,
                "Levels": [f"{len(ratings.levels(factor)):,}" for factor in factors],
                "Varies": [f"{varies(ratings, factor)} participants" for factor in factors],
            }
            show.small_table(design, "The factors", ratings.origin)
        in_the_table = imported.column_notes if imported else []
        show.sentences(note for note in ratings.notes if note not in in_the_table)
    with right:
        who = who_took_part(ratings)
        if not who.empty:
            st.subheader("Who took part", anchor=False)
            show.table(
                who.assign(share=who["share"].map(lambda share: percent(share, 1))),
                ratings.origin,
                "who-took-part",
            )
        if imported:
            rows = {"Read": sum(imported.account.values()), **imported.account}
            st.subheader("Every row accounted for", anchor=False)
            table = pd.DataFrame({"what": list(rows), "rows": list(rows.values())})
            show.table(table, ratings.origin, "rows")
    if ratings.is_for_readers and not open_study.opened().can_download:
        return
    first = tidy_table(ratings, 50).astype(str)
    st.dataframe(first, hide_index=True, height=215, alt="The first ratings")
    with st.container(horizontal=True):
        if settings:
            help = "Upload it with your next export, or pass it as --settings."
            show.file_button("The import settings", lambda: settings, "import-settings.json", help)
        show.download(
            lambda: tidy_table(ratings),
            ratings.origin,
            "ratings",
            "The tidy table",
            "readers_download",
        )
        downloads.data_button(ratings)
        with suppress(InputError):  # With nothing to compare, there is no report.
            usable_factors(ratings)
            downloads.report_button(lambda: _report(ratings), "A report of every analysis")


def _report(ratings: Ratings) -> str:
    return jobs.start(lambda: ratings_report(ratings), is_heavy=results.is_heavy(ratings)).result()


def template() -> None:
    """Offer a blank template and an example export to download."""
    show.file_button("A template", lambda: _TEMPLATE.to_csv(index=False), "template.csv")
    help = "Simulated. It is what the example study was made from."
    show.file_button("An example export", EXAMPLE_EXPORT.read_bytes, "example-export.csv", help)
