"""Why a design calls for its terms, in sentences."""

from collections.abc import Sequence

import numpy as np

from fairdash.ratings.nouns import plural
from fairdash.ratings.structure import combinations_of, combined_codes
from fairdash.stats.arrays import Indices
from fairdash.stats.models.design_terms import Sampling, Unit
from fairdash.stats.models.random_terms import PARTICIPANT


def facts(sampling: Sampling) -> list[str]:
    """Say what was repeated and what was sampled, which a plain intercept per person overlooks."""
    return [fact for unit in sampling.units if (fact := _fact(sampling, unit))]


def reason(sampling: Sampling) -> str:
    """Explain the design's model, in a sentence for the people and one for each kind of item."""
    sentences = []
    for unit in sampling.units:
        if fact := _fact(sampling, unit):
            sentences.append(f"{fact[0].upper()}{fact[1:]}, so the model lets {_allowance(unit)}.")
    if sentences:
        return " ".join(sentences)
    if len(sampling.ratings) > sampling.ratings.participants:
        return "Each person gave several ratings, so the model lets some rate higher than others."
    return "Each person gave one rating, so each counts by itself."


def _allowance(unit: Unit) -> str:
    """Finish the sentence "The model lets…" for one unit."""
    columns = [f"“{name}”" for name in (*_main_effects(unit), *unit.covariates)]
    if not columns:
        return "them differ"
    verb = "moves" if len(columns) == 1 else "move"
    how = f"in how {_listed(columns)} {verb} them"
    return f"people differ {how}" if unit.name == PARTICIPANT else f"them differ, also {how}"


def _fact(sampling: Sampling, unit: Unit) -> str:
    """Say why the unit needs terms. It is "" for people who need only an intercept."""
    ratings = sampling.ratings
    if unit.name != PARTICIPANT:
        count = len(ratings.levels(unit.name))
        return f"the {count:,} {plural(unit.name)} are a sample of possible ones"
    item = sampling.units[1].name if len(sampling.units) > 1 else None
    parts: list[str] = []
    for factor in _main_effects(unit):
        verb, what = "gave", "ratings"
        if item and combinations_of(ratings, [PARTICIPANT, factor, item]) == len(ratings):
            verb, what = "rated", plural(item)
        counts = np.bincount(combined_codes(ratings, [PARTICIPANT, factor]))
        part = f"{_typical_count(counts)} {what} under each “{factor}”"
        repeats_the_verb = parts and parts[0].startswith(verb)
        parts.append(part if repeats_the_verb else f"{verb} {part}")
    parts += [f"met several values of “{name}”" for name in unit.covariates]
    return f"each person {_listed(parts)}" if parts else ""


def _typical_count(counts: Indices) -> str:
    median = round(float(np.median(counts)))
    if median <= 1:
        return f"up to {counts.max()}"
    return f"about {median}" if np.ptp(counts) else str(median)


def _main_effects(unit: Unit) -> list[str]:
    return list(dict.fromkeys(name for effect in unit.effects for name in effect))


def _listed(parts: Sequence[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    return f"{', '.join(parts[:-1])} and {parts[-1]}"
