"""Proposes the few words that an author is asked for before her findings are drafted.

A proposal only fills a box. No claim uses it until the author has accepted it.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from fairdash.analyses.effects.phrases import factor_name
from fairdash.analyses.measures import measure_of
from fairdash.errors import InputError, quoted
from fairdash.findings.finding import Finding
from fairdash.findings.measures import all_levels, measure_named
from fairdash.findings.renaming import with_factor_renamed, with_level_renamed
from fairdash.findings.study import Study
from fairdash.ratings import vocabulary
from fairdash.ratings.scale_labels import code_and_label
from fairdash.ratings.table import LONGEST_MEANING, Ratings
from fairdash.stats.summaries import default_cut
from fairdash.wording.numbers import listed

_QUALITIES = (
    "unfair|fair|unacceptable|acceptable|appropriate|trustworthy|biased|accurate|useful|helpful|"
    "ethical|legitimate|reasonable|reliable|transparent|important|just|safe|risky|beneficial"
)
_QUALITY = re.compile(rf"\b({_QUALITIES})\b", re.IGNORECASE)
_VERBS = {
    "agree": "agreed",
    "trust": "trusted it",
    "support": "supported it",
    "approve": "approved",
}
_NOT_AT_ALL = re.compile(r"\b(not at all|never|none)\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(not|no|never|least|less)\b|n['’]t\b", re.IGNORECASE)
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?<!\bMc)(?<!\b[a-z])(?=[A-Z][a-z])")


def measures_in(study: Study) -> list[Ratings]:
    """The measures that the findings are about, but for named options, which need no words."""
    if not study.ratings:
        return []
    names = [study.ratings.measure, *(finding.measure for finding in _unpooled(study))]
    known = [name for name in dict.fromkeys(names) if name in study.ratings.each_measure()]
    measures = [measure_named(study.ratings, name) for name in known]
    return [measure for measure in measures if not measure.options]


def factors_in(study: Study) -> list[str]:
    """The factors that the study's findings name."""
    return list(dict.fromkeys(name for finding in _unpooled(study) for name in finding.term))


def _unpooled(study: Study) -> list[Finding]:
    return [member for finding in study.findings for member in finding.pooled or [finding]]


def proposed_meaning(ratings: Ratings, question: str) -> str:
    """Everyday words for a measure, from its scale's labels or else the question, or ""."""
    if ratings.meaning or ratings.kind == "choice":
        return ratings.meaning
    if ratings.kind == "continuous":
        name = factor_name(readable(ratings.measure))
        if name.startswith("“") or name == "rating" or len(name) > LONGEST_MEANING // 2:
            return ""
        return f"{name} score" if ratings.composite else name
    return _meaning_of_a_high_rating(ratings, question)


def _meaning_of_a_high_rating(ratings: Ratings, question: str) -> str:
    labels = [code_and_label(label)[1] for label in ratings.scale]
    subject = vocabulary.subject_of([label for label in labels if label]) if any(labels) else ""
    if subject in _VERBS:
        return _VERBS[subject]
    at_the_cut = labels[default_cut(ratings) - 1].lower()
    if _QUALITY.search(at_the_cut) and _NOT_AT_ALL.search(labels[0]) and len(at_the_cut) < 30:
        return f"found it at least {at_the_cut}"  # The middle of such a scale is not neutral.
    # With several measures, the study's question may be about another one.
    asked = "" if len(ratings.siblings) > 1 else question.partition("?")[0]
    text = labels[-1] or f"{readable(ratings.measure)} {asked}"
    qualities = {word.lower() for word in _QUALITY.findall(text)}
    is_plain = len(qualities) == 1 and not _NEGATION.search(text)
    return f"found it {qualities.pop()}" if is_plain else ""


def top_of_the_scale(ratings: Ratings) -> str:
    """Which answers the words for an ordinal measure describe, such as "5 to 7, out of 7"."""
    counted = ratings.scale[default_cut(ratings) - 1 :]
    if all(code_and_label(label)[1] for label in counted):
        return listed([f"“{label}”" for label in counted], "or")
    cut = default_cut(ratings) + ratings.offset
    return f"{cut} or more ({measure_of(ratings).possible_answers})"


def readable(name: str) -> str:
    """A code with its words apart, so "high_stakes" and "JobPlans" gain a space."""
    if " " in name:
        return name
    words = _CAMEL_CASE.sub(" ", name).replace("_", " ").split()
    if len(words) < 2:
        return name
    first, *rest = words
    return " ".join([first, *(word if word.isupper() else word.lower() for word in rest)])


def with_names(
    study: Study, factors: Mapping[str, str], levels: Mapping[str, Mapping[str, str]]
) -> Study:
    """Rename factors and their levels at once. Both mappings are keyed by the present names."""
    for factor, names in levels.items():
        assert study.ratings
        present = all_levels(study.ratings, factor)
        final = [names.get(level, level).strip() or level for level in present]
        if twice := [name for name in dict.fromkeys(final) if final.count(name) > 1]:
            raise InputError(f"Two levels of “{factor}” are named {quoted(twice)}. Change one.")
        waiting = {old: new for old, new in zip(present, final, strict=True) if old != new}
        while waiting:  # A level can take a name only once another has given it up.
            old = next((old for old, new in waiting.items() if new not in waiting), None)
            if old is None:
                raise InputError(f"Levels of “{factor}” swap their names. Give them new ones.")
            study = with_level_renamed(study, factor, old, waiting.pop(old))
    for old, new in factors.items():
        study = with_factor_renamed(study, old, new.strip() or old)
    return study


def with_meanings(study: Study, meanings: Mapping[str, str]) -> Study:
    """The study with these everyday words for its measures."""
    assert study.ratings
    return replace(study, ratings=study.ratings.with_meanings(meanings))
