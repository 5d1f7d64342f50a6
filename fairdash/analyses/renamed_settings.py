"""Updates the settings of a link or a finding after factors or levels have been renamed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fairdash.errors import InputError
from fairdash.ratings.former_names import FormerNames
from fairdash.ratings.table import Ratings
from fairdash.stats.models.random_terms import parse_terms

Settings = Mapping[str, Sequence[str]]
# The link keys whose values are the names of factors.
_FACTOR_KEYS = "columns rows panels across bars by factor factors of within".split()
# The link keys whose values are levels. Each maps to the keys that can name that level's factor.
_LEVEL_KEYS = {
    "a": ["across", "factor"],
    "b": ["across", "factor"],
    "level": ["by"],
    "control": ["of"],
}


def followed(settings: Settings, names: FormerNames, ratings: Ratings) -> dict[str, list[str]]:
    """A copy of the settings, with each former name replaced by the name that `ratings` use."""
    updated = {key: list(values) for key, values in settings.items()}
    # Factors come first, because the later steps look levels up under their factors' new names.
    for key in updated.keys() & _FACTOR_KEYS:
        updated[key] = [names.factors.get(value, value) for value in updated[key]]
    _rename_levels(updated, names, ratings)
    _rename_filters(updated, names, ratings)
    if "covariates" in updated:
        updated["covariates"] = [_covariate(text, names, ratings) for text in updated["covariates"]]
    if "random" in updated:
        updated["random"] = [_terms(text, names) for text in updated["random"]]
    if "cell" in updated:
        laid_out = _values_of(updated, ["columns", "rows", "panels"])
        factors = list(dict.fromkeys([*laid_out, *ratings.factors]))
        updated["cell"] = [_cell(text, factors, names, ratings) for text in updated["cell"]]
    if "which" in updated:
        updated["which"] = [_choice(text, names, ratings) for text in updated["which"]]
    return updated


def _values_of(settings: Settings, keys: Sequence[str]) -> list[str]:
    return [value for key in keys for value in settings.get(key, ())]


def _rename_levels(settings: dict[str, list[str]], names: FormerNames, ratings: Ratings) -> None:
    for key in settings.keys() & _LEVEL_KEYS.keys():
        factors = _values_of(settings, _LEVEL_KEYS[key]) or ratings.factors
        settings[key] = [_level(value, factors, names, ratings) for value in settings[key]]


def _rename_filters(settings: dict[str, list[str]], names: FormerNames, ratings: Ratings) -> None:
    for key in [key for key in settings if key.startswith("only.")]:
        old_name = key.removeprefix("only.")
        factor = names.factors.get(old_name, old_name)
        levels = settings.pop(key)
        settings[f"only.{factor}"] = [_level(level, [factor], names, ratings) for level in levels]


def _level(value: str, factors: Sequence[str], names: FormerNames, ratings: Ratings) -> str:
    """The current name of a level of one of these factors. A name that is in use is left alone."""
    factors = [factor for factor in factors if factor in ratings.factors]
    if any(value in ratings.levels(factor) for factor in factors):
        return value
    for factor in factors:
        if new_name := names.levels.get(factor, {}).get(value):
            return new_name
    return value


def _covariate(text: str, names: FormerNames, ratings: Ratings) -> str:
    """Update a covariate, or its slope by a factor, such as "share_given:decider".

    A column's own name may hold a colon, so every colon is tried until both sides are columns.
    """
    columns = [*ratings.factors, *ratings.covariates]
    if text in names.factors or text in columns:
        return names.factors.get(text, text)
    for colon in (index for index, character in enumerate(text) if character == ":"):
        sides = [names.factors.get(side, side) for side in (text[:colon], text[colon + 1 :])]
        if all(side in columns for side in sides):
            return ":".join(sides)
    return text


def _cell(key: str, factors: Sequence[str], names: FormerNames, ratings: Ratings) -> str:
    """The current key of a cell, which lists its levels in the order of their factors' names."""
    levels: dict[str, str] = {}
    for part in key.split("|"):
        unmatched = [name for name in factors if name in ratings.factors and name not in levels]
        for factor in unmatched:
            level = _level(part, [factor], names, ratings)
            if level in ratings.levels(factor):
                levels[factor] = level
                break
        else:
            return key
    return "|".join(levels[factor] for factor in sorted(levels))


def _choice(text: str, names: FormerNames, ratings: Ratings) -> str:
    """Update a detail's choice: a covariate, or a pair like "decider: person against program"."""
    factor, colon, pair = text.partition(": ")
    if not colon:
        return names.factors.get(text, text)
    factor = names.factors.get(factor, factor)
    levels = (_level(level, [factor], names, ratings) for level in pair.split(" against "))
    return f"{factor}: {' against '.join(levels)}"


def _terms(text: str, names: FormerNames) -> str:
    """Update the column names in random-effect terms, such as "1 + decider | participant"."""

    def renamed(columns: Sequence[str]) -> tuple[str, ...]:
        return tuple(names.factors.get(name, name) for name in columns)

    try:
        terms = parse_terms([text])
    except InputError:  # The analysis will say what is wrong with it.
        return text
    if not any(name in names.factors for term in terms for name in term.columns):
        return text
    return "; ".join(
        str(replace(term, group=renamed(term.group), slopes=tuple(map(renamed, term.slopes))))
        for term in terms
    )
