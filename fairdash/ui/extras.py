"""Interactive parts that a bundled study adds to its first page and to its talk.

A study needs none. Its findings, summary and scenarios are shown like those of any other.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fairdash.studies import two_papers
from fairdash.ui.session import open_study
from fairdash.ui.two_papers import background, talk

# A stop's title, and a function that draws each of its slides.
Stop = tuple[str, Sequence[Callable[[], None]]]


@dataclass(frozen=True)
class Extras:
    background: Callable[[], None] | None = None  # It is drawn after the findings.
    closing_link: Callable[[], None] | None = None  # It is drawn beside the report's button.
    # Given a stop for each finding, this gives every stop of the talk but the summary.
    stops: Callable[[list[Stop]], list[Stop]] | None = None
    last_words: str = ""  # They end the talk.


_EXTRAS = {
    two_papers.STUDY.key: Extras(
        background.about_the_ranking_study, background.link_to_the_check, talk.around, talk.CLOSING
    )
}


def for_the_open_study() -> Extras:
    return _EXTRAS.get(open_study.active_key(), Extras())
