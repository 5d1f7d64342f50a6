"""Joins a later wave of ratings to the earlier ones, or says why it cannot."""

from collections import Counter

import pandas as pd

from fairdash.errors import InputError, quoted
from fairdash.findings.categories import stacked
from fairdash.findings.joining_options import with_options_of
from fairdash.importing.design.design_proposal import with_design
from fairdash.importing.roles.participant_ids import NUMBERED_NOTES
from fairdash.origin import Origin
from fairdash.ratings.composite import Composite
from fairdash.ratings.design import Design
from fairdash.ratings.structure import WAVE, is_about_people
from fairdash.ratings.table import Ratings
from fairdash.tables.table import distinct


def joined(old: Ratings, new: Ratings, same_people: bool) -> tuple[Ratings, dict[str, str]]:
    """Join the `new` wave to the `old` ratings, with a factor `wave` that tells them apart.

    With `same_people`, an id in both means one person. Otherwise an id that is already in use is
    changed. The second value returned maps each id in the new wave to its id in the result.
    """
    pairs = _paired_measures(old, new)
    for earlier, later in pairs.values():
        _require_alike(earlier, later)
    _require_unseen(*pairs[old.measure])
    waves = old.levels(WAVE) if WAVE in old.factors else ["1"]
    label = distinct([*waves, str(len(waves) + 1)])[-1]
    ids = _ids_after_joining(old, new, label, same_people)
    how = "matched with the earlier ones by id" if same_people else "taken for new ones"
    note = f"Wave {label} is from {new.origin.name}, and its people were {how}."

    measures: dict[str, Ratings] = {}
    for name, (first, second) in pairs.items():
        earlier, later = with_options_of(first, second), with_options_of(second, first)
        design = earlier.design if old.design.is_stated else later.design
        frame = _joined_frame(earlier, later, label, ids, same_people)
        measures[name] = Ratings(
            frame,
            earlier.scale,
            [*earlier.notes, note, *(f"Wave {label}: {text}" for text in later.notes)],
            _joined_origin(earlier.origin, name),
            # Without this, "job" would stop being a trait as soon as somebody changed jobs.
            traits=_person_columns(earlier) | _person_columns(later),
            measure=name,
            siblings=measures if name else {},
            design=Design(design.varied, design.sampled, design.is_stated),
            former_names=earlier.former_names,
            keeps_ids=earlier.keeps_ids and later.keeps_ids,
            released=earlier.released,
            kind=earlier.kind,
            ends=earlier.ends,
            options=earlier.options,
            meaning=earlier.meaning,
            composite=_joined_composite(earlier.composite, later.composite),
        )
    both = measures[old.measure]
    return both if both.design.is_stated else with_design(both), ids


def _joined_composite(earlier: Composite | None, later: Composite | None) -> Composite | None:
    if not earlier or not later:
        return None
    answers = pd.concat([earlier.answers, later.answers], ignore_index=True)
    return Composite(answers, earlier.reversed)


def _paired_measures(old: Ratings, new: Ratings) -> dict[str, tuple[Ratings, Ratings]]:
    """The old and the new ratings of each measure. A lone measure has the name ""."""
    if set(old.measures) != set(new.measures):
        raise InputError(
            f"The study's ratings are of {quoted(old.measures) or 'one measure'}, and the new ones "
            f"of {quoted(new.measures) or 'one measure'}. Read both alike, or replace the ratings."
        )
    if not old.measures:
        return {"": (old, new)}
    return {name: (old.measuring(name), new.measuring(name)) for name in old.measures}


def _ids_after_joining(old: Ratings, new: Ratings, label: str, same_people: bool) -> dict[str, str]:
    old_ids, new_ids = _ids(old), _ids(new)
    if not same_people:
        return {id_: f"{id_} (wave {label})" if id_ in old_ids else id_ for id_ in new_ids}
    ids_were_made_up = any(note in NUMBERED_NOTES for note in old.notes + new.notes)
    if ids_were_made_up or old_ids.isdisjoint(new_ids):
        raise InputError(
            "The waves have no ids of their own in common, so their people cannot be matched. "
            "A study keeps your own ids only if you ticked that on the Data page, and never a "
            "survey platform's."
        )
    return {id_: id_ for id_ in new_ids}


def _joined_frame(
    earlier: Ratings, later: Ratings, label: str, ids: dict[str, str], same_people: bool
) -> pd.DataFrame:
    first = earlier.frame if WAVE in earlier.factors else earlier.frame.assign(wave="1")
    second = later.frame.assign(participant=later.frame["participant"].map(ids))
    if WAVE not in later.factors:
        second = second.assign(wave=label)
    if same_people:
        # Carry forward any answer about a person that the later wave did not ask for again.
        for trait in _person_columns(earlier) - set(second.columns):
            last_answers = first.groupby("participant")[trait].last()
            second[trait] = second["participant"].astype(str).map(last_answers)
    columns = list(dict.fromkeys([*first.columns, *second.columns]))
    covariates = [name for name in columns if name in (*earlier.covariates, *later.covariates)]
    others = [name for name in columns if name not in covariates]
    frame = stacked([first, second], [name for name in others if name != "rating"])
    return frame[[*others, *covariates]]


def _joined_origin(origin: Origin, measure: str) -> Origin:
    source = origin.name.partition(", rated for ")[0].partition(" and later waves")[0]
    name = f"{source} and later waves"
    if measure:
        name += f", rated for {measure}"
    return Origin(origin.kind, name)


def _person_columns(ratings: Ratings) -> frozenset[str]:
    """The columns that describe the participant, such as age, and are not in the design."""
    in_design = {*ratings.design.varied, *ratings.design.sampled, *ratings.measures, WAVE, "file"}
    others = [name for name in [*ratings.factors, *ratings.covariates] if name not in in_design]
    return ratings.traits | {name for name in others if is_about_people(ratings, name)}


def _ids(ratings: Ratings) -> set[str]:
    """The ids of everyone who rated any measure."""
    measures = ratings.each_measure().values()
    return {id_ for measure in measures for id_ in measure.frame["participant"].cat.categories}


def _require_alike(old: Ratings, new: Ratings) -> None:
    """Refuse ratings whose kind of origin, scale or columns do not match the study's."""
    if old.origin.kind != new.origin.kind:
        raise InputError("Simulated and observed ratings cannot be joined. Replace them instead.")
    _require_same_answers(old, new)
    not_required = (*_person_columns(old), WAVE, "file")
    lacking = [name for name in old.factors if name not in (*new.factors, *not_required)]
    lacking += [name for name in old.covariates if name in new.factors]
    if lacking:
        raise InputError(
            f"The new ratings lack {quoted(lacking)}, or give it another role. Read both alike, "
            "or replace the ratings."
        )
    if unlike := [name for name in new.covariates if name in old.factors]:
        raise InputError(f"{quoted(unlike)} is a factor in the study, and a covariate here.")


def _require_same_answers(old: Ratings, new: Ratings) -> None:
    """Refuse another kind of answer, another scale, or a score that is made in another way."""
    of_measure = f" for {quoted([old.measure])}" if old.measure else ""
    if _kind_in_words(old) != _kind_in_words(new):
        raise InputError(
            f"The study has {_kind_in_words(old)}{of_measure}, and the new wave has "
            f"{_kind_in_words(new)}. Read both alike, or replace the ratings."
        )
    if old.kind == "continuous":
        is_same_scale = old.ends == new.ends
    else:
        is_same_scale = list(map(str.casefold, old.scale)) == list(map(str.casefold, new.scale))
    if not is_same_scale:
        raise InputError(
            f"The study's scale{of_measure} is {quoted(old.scale, 11) or 'without ends'}, and the "
            f"new ratings' is {quoted(new.scale, 11) or 'without ends'}. Make them the same under "
            "Scale, or replace the ratings."
        )
    if old.composite and new.composite:
        unlike = set(old.composite.items) ^ set(new.composite.items)
        unlike |= old.composite.reversed ^ new.composite.reversed
        if unlike:
            raise InputError(
                f"The waves' scores{of_measure} differ in whether they include or reverse "
                f"{quoted(sorted(unlike))}. Read both alike, or replace the ratings."
            )


def _kind_in_words(ratings: Ratings) -> str:
    if ratings.kind == "choice":
        return "choices among named options" if ratings.options else "choices between profiles"
    return "scores of several items" if ratings.composite else f"{ratings.kind} answers"


def _require_unseen(old: Ratings, new: Ratings) -> None:
    """Refuse a wave that repeats the people of an earlier one.

    Survey platforms export everyone so far, and joining such a file would count the first people
    twice. Ids may have been replaced, so people are recognised by a hash of their answers.
    """
    columns = ["rating", *(f for f in old.factors if f in new.factors and f not in (WAVE, "file"))]

    def answer_hashes(ratings: Ratings) -> list[int]:
        rows = pd.util.hash_pandas_object(ratings.frame[columns].astype(str), index=False)
        if ratings.options:  # The waves may differ in the options that were not chosen.
            rows = rows.where(ratings.values == 1, 0)
        return rows.groupby(ratings.codes("participant"), sort=False).sum().tolist()

    later = answer_hashes(new)
    waves = [old.where(wave=level) for level in old.levels(WAVE)] if WAVE in old.factors else [old]
    for earlier in map(answer_hashes, waves):
        repeats = (Counter(earlier) & Counter(later)).total()
        # If few patterns of answers are possible, equal ones are normal, and only order counts.
        distinctive = len(set(earlier)) > 0.9 * len(earlier) and len(old) >= 4 * old.participants
        in_order = len(set(earlier)) > 1 and later[: len(earlier)] == earlier
        if in_order or (distinctive and repeats > 0.5 * min(len(earlier), len(later))):
            raise InputError(
                f"At least {repeats:,} people in the new ratings answer exactly as people already "
                "in the study do, so joining would count them twice. Replace the ratings instead."
            )
