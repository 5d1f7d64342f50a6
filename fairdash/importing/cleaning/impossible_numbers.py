"""Values in a column of amounts that cannot be amounts, such as an age of -99 or 1987."""

from shlex import quote
from statistics import median

from fairdash.errors import InputError, quoted
from fairdash.importing.roles import headings
from fairdash.importing.roles.assignment import Roles
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.scales.codes import means_no_answer
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.ratings import vocabulary
from fairdash.tables.table import Table
from fairdash.tables.text import as_number, as_text

_YOUNGEST, _OLDEST = 5, 120
_FEWEST_AMOUNTS = 12  # A column with fewer different numbers more likely holds codes.


def non_answers(table: Table, roles: Roles, settings: ImportSettings) -> dict[str, list[str]]:
    """List each column's impossible numbers and refusals, unless the author has recoded it."""
    recoded = [table.position(column, "recoding") for column in settings.recode or {}]
    by_column = {
        roles.columns[position].name: _non_answers_in(roles.columns[position])
        for position in roles.of("covariate") + roles.of("about the person")
        if position not in recoded and position not in table.codebooks
    }
    return {name: values for name, values in by_column.items() if values}


def require_settled(table: Table, blanked: dict[str, list[str]], settings: ImportSettings) -> None:
    """Ask the author about a covariate's impossible numbers, as one can reverse its slope."""
    listed = set(map(as_text, settings.missing or ()))
    for column in filter(table.has, settings.covariates or ()):
        name = table.names[table.position(column, "covariates")]
        impossible = [value for value in blanked.get(name, ()) if as_number(value) is not None]
        if set(impossible) - listed:
            leave_out = quote(f"{name}={','.join(f'{value}:' for value in impossible)}")
            keep = quote(f"{name}={','.join(f'{value}:{value}' for value in impossible)}")
            raise InputError(
                f"“{name}” has {quoted(impossible)}, far from its other numbers. "
                "To treat that as no "
                f"answer, add --recode {leave_out}. To keep it, add --recode {keep}. In Python, "
                "this is recode=."
            )


def _non_answers_in(column: ColumnProfile) -> list[str]:
    numbers = {text: number for text in column.counts if (number := as_number(text)) is not None}
    is_age = headings.trait_in(" ".join(column.words)) == "age"
    if len(numbers) < (3 if is_age else _FEWEST_AMOUNTS):
        return []
    if is_age:
        are_years = median(numbers.values()) >= 15  # Otherwise they may be the codes of bands.
        youngest = _YOUNGEST if are_years else 0
        impossible = [text for text, number in numbers.items() if not youngest <= number <= _OLDEST]
    else:
        impossible = _outlying_codes(numbers, column.distinct)
    if 2 * len(impossible) >= len(numbers):  # Everyone gave their year of birth, say.
        impossible = []
    words = [text for text in column.counts if text not in numbers]
    refusals = words if all(map(vocabulary.is_no_answer, words)) else []
    return [*sorted(impossible, key=numbers.__getitem__), *refusals]


def _outlying_codes(numbers: dict[str, float], distinct: int) -> list[str]:
    """Find codes for no answer, such as -99, that lie beyond all the column's other numbers."""
    lowest, second, *_, second_highest, highest = sorted(numbers.values())
    outliers = []
    if lowest < 0 < second or (lowest < -9 and means_no_answer(-lowest) and second == 0):
        outliers.append(lowest)
    # Of a column with very many numbers, only the commonest are at hand.
    if highest > 1.2 * second_highest > 0 and distinct <= len(numbers) + 1:
        outliers.append(highest)
    codes = [number for number in outliers if number % 1 == 0 and means_no_answer(number)]
    return [text for text, number in numbers.items() if number in codes]
