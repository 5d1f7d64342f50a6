"""Why a design calls for its terms, in sentences."""

from collections.abc import Sequence

import numpy as np

from fairdash.ratings.nouns import plural
from fairdash.ratings.structure import combinations_of, combined_codes
from fairdash.stats.models.design_terms import Sampling, Unit
from fairdash.stats.models.random_terms import PARTICIPANT


def facts(sampling: Sampling) -> list[str]:
    """What was repeated, and what was sampled: all that an intercept for each person overlooks."""
    return [fact for unit in sampling.units if (fact := _fact(sampling, unit))]


def reason(sampling: Sampling) -> str:
    ratings, sentences = sampling.ratings, []
    for unit in sampling.units:
        movers = [f"“{name}”" for name in (*_main_effects(unit), *unit.covariates)]
        moves = f"in how {_listed(movers)} move{'s' * (not movers[1:])} them"
        lets = "them differ" + f", also {moves}" * bool(movers)
        if fact := _fact(sampling, unit):
            lets = f"people differ {moves}" if unit.name == PARTICIPANT else lets
            sentences.append(f"{fact[0].upper()}{fact[1:]}, so the model lets {lets}.")
    if not sentences:
        sentences.append(
            "Each person gave several ratings, so the model lets some rate higher than others."
            if len(ratings) > ratings.participants
            else "Each person gave one rating, so each counts by itself."
        )
    return " ".join(sentences)


def _fact(sampling: Sampling, unit: Unit) -> str:
    ratings = sampling.ratings
    if unit.name != PARTICIPANT:
        count = len(ratings.levels(unit.name))
        return f"the {count:,} {plural(unit.name)} are a sample of possible ones"
    item = sampling.units[1].name if sampling.units[1:] else None
    parts: list[str] = []
    for factor in _main_effects(unit):
        counts = np.bincount(combined_codes(ratings, [PARTICIPANT, factor]))
        usual = round(float(np.median(counts)))
        how_many = (
            f"{'about ' * bool(np.ptp(counts))}{usual}" if usual > 1 else f"up to {counts.max()}"
        )
        verb, what = "gave", "ratings"
        if item and combinations_of(ratings, [PARTICIPANT, factor, item]) == len(ratings):
            verb, what = "rated", plural(item)
        verb = "" if parts and parts[0].startswith(verb) else f"{verb} "
        parts.append(f"{verb}{how_many} {what} under each “{factor}”")
    parts += [f"met several values of “{name}”" for name in unit.covariates]
    return f"each person {_listed(parts)}" * bool(parts)


def _main_effects(unit: Unit) -> list[str]:
    return list(dict.fromkeys(name for effect in unit.effects for name in effect))


def _listed(parts: Sequence[str]) -> str:
    return " and ".join([", ".join(parts[:-1]), parts[-1]] if parts[1:] else parts)
