"""Joins a later wave of ratings to the earlier ones, or says why it cannot."""

from collections import Counter

import numpy as np
import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.importing.design.design_proposal import with_design
from fairdash.importing.roles.participant_ids import NUMBERED_NOTES
from fairdash.origin import Origin
from fairdash.ratings.structure import WAVE, is_about_people
from fairdash.ratings.table import Ratings
from fairdash.tables.table import distinct


def joined(old: Ratings, new: Ratings, same_people: bool) -> tuple[Ratings, dict[str, str]]:
    """With each id of the new wave as it is now spelt."""
    if set(old.measures) != set(new.measures):
        raise InputError(
            f"The study's ratings are of {quoted(old.measures) or 'one measure'}, and the new ones "
            f"of {quoted(new.measures) or 'one measure'}. Read both alike, or replace the ratings."
        )
    pairs = {name: (old.measuring(name), new.measuring(name)) for name in old.measures}
    pairs = pairs or {"": (old, new)}
    for earlier, later in pairs.values():
        _require_alike(earlier, later)
    _require_unseen(*pairs[old.measure])
    waves = old.levels(WAVE) if WAVE in old.factors else ["1"]
    label = distinct([*waves, str(len(waves) + 1)])[-1]
    known, people = ({p for pair in pairs.values() for p in _ids(pair[side])} for side in (0, 1))
    if same_people and (
        any(n in NUMBERED_NOTES for n in old.notes + new.notes) or not known & people
    ):
        raise InputError(
            "The waves have no ids of their own in common, so their people cannot be matched. "
            "A study keeps your own ids only if you ticked that on the Data page, and never a "
            "survey platform's."
        )
    ids = {p: p if same_people or p not in known else f"{p} (wave {label})" for p in people}
    note = f"Wave {label} is from {new.origin.name}, and its people were " + (
        "matched with the earlier ones by id." if same_people else "taken for new ones."
    )
    measures: dict[str, Ratings] = {}
    for name, (earlier, later) in pairs.items():
        first = earlier.frame if WAVE in earlier.factors else earlier.frame.assign(wave="1")
        second = later.frame.assign(participant=later.frame["participant"].map(ids))
        second = second if WAVE in later.factors else second.assign(wave=label)
        for trait in _person_columns(earlier) - set(second.columns) if same_people else ():
            said = first.groupby("participant")[trait].last()
            second[trait] = second["participant"].astype(str).map(said)
        base = earlier.origin.name.partition(", rated for ")[0].partition(" and later waves")[0]
        measures[name] = Ratings(
            _stacked(first, second, {*earlier.covariates, *later.covariates}),
            earlier.scale,
            [*earlier.notes, note, *(f"Wave {label}: {said}" for said in later.notes)],
            Origin(
                earlier.origin.kind, f"{base} and later waves" + f", rated for {name}" * bool(name)
            ),
            # One who has changed jobs between waves would otherwise make "job" no trait.
            traits=_person_columns(earlier) | _person_columns(later),
            measure=name,
            siblings=measures if name else {},
            former_names=earlier.former_names,
            keeps_ids=earlier.keeps_ids and later.keeps_ids,
            released=earlier.released,
        )
    design = old.design if old.design.is_stated else new.design
    if not design.is_stated:
        return with_design(measures[old.measure]), ids
    return with_design(measures[old.measure], design.varied, design.sampled), ids


def _person_columns(ratings: Ratings) -> frozenset[str]:
    in_design = {*ratings.design.varied, *ratings.design.sampled, *ratings.measures, WAVE, "file"}
    others = [name for name in [*ratings.factors, *ratings.covariates] if name not in in_design]
    return ratings.traits | {name for name in others if is_about_people(ratings, name)}


def _ids(ratings: Ratings) -> list[str]:
    return list(ratings.frame["participant"].cat.categories)


def _require_alike(old: Ratings, new: Ratings) -> None:
    if old.origin.kind != new.origin.kind:
        raise InputError("Simulated and observed ratings cannot be joined. Replace them instead.")
    if [label.casefold() for label in old.scale] != [label.casefold() for label in new.scale]:
        raise InputError(
            f"The study's scale is {quoted(old.scale, 11)}, and the new ratings' is "
            f"{quoted(new.scale, 11)}. Make them the same under Scale, or replace the ratings."
        )
    lacking = [
        f for f in old.factors if f not in (*new.factors, *_person_columns(old), WAVE, "file")
    ]
    if lacking := lacking + [name for name in old.covariates if name in new.factors]:
        raise InputError(
            f"The new ratings lack {quoted(lacking)}, or give it another role. Read both alike, "
            "or replace the ratings."
        )
    if unlike := [name for name in new.covariates if name in old.factors]:
        raise InputError(f"{quoted(unlike)} is a factor in the study, and a covariate here.")


def _require_unseen(old: Ratings, new: Ratings) -> None:
    """Platforms export everyone so far, and joining that would count the first people twice."""
    columns = ["rating", *(f for f in old.factors if f in new.factors and f not in (WAVE, "file"))]

    def answers(ratings: Ratings) -> list[int]:
        rows = pd.util.hash_pandas_object(ratings.frame[columns].astype(str), index=False)
        return rows.groupby(ratings.codes("participant"), sort=False).sum().tolist()

    later = answers(new)
    waves = [old.where(wave=level) for level in old.levels(WAVE)] if WAVE in old.factors else [old]
    for earlier in map(answers, waves):
        twins = (Counter(earlier) & Counter(later)).total()
        # Where few patterns of answers are possible, only their order gives a repeat away.
        distinctive = len(set(earlier)) > 0.9 * len(earlier) and len(old) >= 4 * old.participants
        in_order = len(set(earlier)) > 1 and later[: len(earlier)] == earlier
        if in_order or (distinctive and twins > 0.5 * min(len(earlier), len(later))):
            raise InputError(
                f"At least {twins:,} people in the new ratings answer exactly as people already "
                "in the study do, so joining would count them twice. Replace the ratings instead."
            )


def _stacked(first: pd.DataFrame, second: pd.DataFrame, numbers: set[str]) -> pd.DataFrame:
    both = pd.concat([first, second], ignore_index=True)
    names = [name for name in both if name not in numbers]
    for name in (name for name in names if name != "rating"):
        parts = [
            part[name].astype("category").cat.categories for part in (first, second) if name in part
        ]
        order = pd.Index(pd.unique(np.concatenate(parts)), dtype="str")
        both[name] = pd.Categorical(both[name].astype(object), order)
    return both[[*names, *(name for name in both if name in numbers)]]
