"""Brings the settings of a link, or of a finding, up to date with factors' and levels' names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fairdash.errors import InputError
from fairdash.ratings.former_names import FormerNames
from fairdash.ratings.table import Ratings
from fairdash.stats.models.random_terms import parse_terms

Settings = Mapping[str, Sequence[str]]
_OF_FACTORS = "columns rows panels across bars by factor factors covariates of within".split()
# Each key that holds a level, with the keys that may say which factor it is of.
_OF_LEVELS = {
    "a": ["across", "factor"],
    "b": ["across", "factor"],
    "level": ["by"],
    "control": ["of"],
}


def followed(settings: Settings, names: FormerNames, ratings: Ratings) -> dict[str, list[str]]:
    """`ratings` have the new names."""
    found = {key: list(values) for key, values in settings.items()}
    for key in found.keys() & _OF_FACTORS:
        found[key] = [names.factors.get(value, value) for value in found[key]]
    for key in found.keys() & _OF_LEVELS.keys():
        owners = [factor for other in _OF_LEVELS[key] for factor in found.get(other, ())]
        found[key] = [
            _level(value, owners or ratings.factors, names, ratings) for value in found[key]
        ]
    for key in [key for key in found if key.startswith("only.")]:
        factor = names.factors.get(key.removeprefix("only."), key.removeprefix("only."))
        found[f"only.{factor}"] = [
            _level(value, [factor], names, ratings) for value in found.pop(key)
        ]
    if "random" in found:
        found["random"] = [_terms(text, names) for text in found["random"]]
    if "cell" in found:
        laid_out = [f for key in ("columns", "rows", "panels") for f in found.get(key, ())]
        factors = list(dict.fromkeys([*laid_out, *ratings.factors]))
        found["cell"] = [_cell(text, factors, names, ratings) for text in found["cell"]]
    if "which" in found:
        found["which"] = [_choice(text, names, ratings) for text in found["which"]]
    return found


def _level(value: str, factors: Sequence[str], names: FormerNames, ratings: Ratings) -> str:
    factors = [factor for factor in factors if factor in ratings.factors]
    if any(value in ratings.levels(factor) for factor in factors):
        return value
    renamed = (names.levels.get(factor, {}).get(value) for factor in factors)
    return next(filter(None, renamed), value)


def _cell(key: str, factors: Sequence[str], names: FormerNames, ratings: Ratings) -> str:
    """A cell's key lists its levels in the order of their factors' names."""
    levels: dict[str, str] = {}
    for part in key.split("|"):
        for factor in (f for f in factors if f in ratings.factors and f not in levels):
            if (level := _level(part, [factor], names, ratings)) in ratings.levels(factor):
                levels[factor] = level
                break
        else:
            return key
    return "|".join(levels[factor] for factor in sorted(levels))


def _choice(text: str, names: FormerNames, ratings: Ratings) -> str:
    """A covariate, or a pair such as "decider: person against program"."""
    factor, colon, pair = text.partition(": ")
    if not colon:
        return names.factors.get(text, text)
    factor = names.factors.get(factor, factor)
    levels = (_level(level, [factor], names, ratings) for level in pair.split(" against "))
    return f"{factor}: {' against '.join(levels)}"


def _terms(text: str, names: FormerNames) -> str:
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
