"""The role that one column's own evidence gives it, before it is compared with the others."""

from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np
from numpy.typing import NDArray

from fairdash.importing import platforms
from fairdash.importing.files.headers import is_unnamed
from fairdash.importing.roles import headings, privacy
from fairdash.importing.roles.column_profiles import Column
from fairdash.importing.roles.role import ROLES, Verdict
from fairdash.ratings import vocabulary
from fairdash.ratings.scale_labels import code_and_label
from fairdash.tables.export import LABEL_COLUMN, OWN_COLUMNS
from fairdash.tables.table import Table
from fairdash.tables.text import is_plain_number

MOST_GROUPS = 30
SCALES = ("words", "codes", "slider", "yes or no")
_SHORT = 4  # words in a heading that is a label, and no sentence


@dataclass(frozen=True, eq=False)
class Evidence:
    table: Table
    columns: list[Column]
    participant: int | None
    ids_within: int | None = None  # A column in each of whose levels the ids start again.

    @cached_property
    def platforms(self) -> list[platforms.Platform]:
        return platforms.platforms_of(self.table)

    @cached_property
    def ids_repeat(self) -> bool:
        if self.participant is None:
            return False
        if self.table.files is None and self.ids_within is None:
            return self.columns[self.participant].once < self.columns[self.participant].filled / 2
        return bool((np.bincount(self._people) == 1).sum() < len(self.table) / 2)

    @cached_property
    def _people(self) -> NDArray[np.intp]:
        """Each file may count its people from 1."""
        ids, files = self.table.columns[self.participant or 0], self.table.files
        codes = ids.codes.astype(np.intp)
        if self.ids_within is not None:
            group = self.table.columns[self.ids_within]
            codes = np.unique(codes * len(group.categories) + group.codes, return_inverse=True)[1]
        return codes if files is None else codes * len(files.categories) + files.codes

    def is_fixed_for_each_person(self, at: int, share: float = 0.8) -> bool:
        if not self.ids_repeat:
            return True
        if at not in self._shares_fixed:
            people, values = self._people, self.table.columns[at].codes
            last = np.zeros(people.max() + 1, dtype=values.dtype)
            last[people] = values
            self._shares_fixed[at] = np.count_nonzero(last[people] == values) / len(values)
        return self._shares_fixed[at] >= share

    @cached_property
    def _shares_fixed(self) -> dict[int, float]:
        return {}

    @cached_property
    def _most_rows_a_person(self) -> int:
        return int(np.bincount(self._people).max())

    def plain_role(self, column: Column, is_long: bool) -> Verdict | None:
        """None for a column that may yet be a rating."""
        return (
            self._platforms_own(column, is_long)
            or self._identifying(column)
            or self._not_an_answer(column)
            or self._about_the_person(column)
            or self._set_by_the_study(column)
        )

    def other_role(self, column: Column, is_long: bool) -> Verdict:
        """For a column that is no rating, and has no plainer role."""
        given = [answer for answer in column.counts if not vocabulary.is_no_answer(answer)]
        is_numeric = column.distinct > 11 and all(map(is_plain_number, given))
        if is_numeric and not (is_long and self._numbers_things(column)):
            return Verdict("covariate", "It holds numbers that are on no rating scale.")
        if self._is_free_text(column):
            return Verdict(
                "unused", "Few people share any one of its values, so it makes no groups."
            )
        if is_long and not (self.platforms and column.question):
            return Verdict("factor", "It says what each rating was of, or who gave it.")
        if column.distinct == 1:
            return Verdict("unused", "Everyone who answered it gave the same answer.")
        groups_all = column.distinct <= MOST_GROUPS and column.filled == len(self.table)
        if groups_all and not self.is_fixed_for_each_person(column.at):
            return Verdict("factor", "It tells one person's rows apart.")
        sizes = list(column.counts.values())
        even = groups_all and sizes[-1] >= max(3, sizes[0] / 2)
        if even and column.kind == "labels" and not column.question and not column.is_worded:
            return Verdict("factor", "It splits people into even groups, as a condition does.")
        return Verdict("unused", "Its answers are on no rating scale.")

    def _is_free_text(self, column: Column) -> bool:
        """Words of which most are one person's alone, such as names or remarks."""
        if column.kind not in ("labels", "text", "dates"):
            return False
        if self.participant is None:
            return column.once > max(4, column.filled / 2)
        if (
            column.distinct == len(column.counts)
            and min(column.counts.values()) > self._most_rows_a_person
        ):
            return False  # Every value is in more rows than any one person has.
        values = self.table.columns[column.at].codes
        one_person = np.zeros(values.max() + 1, dtype=np.intp)
        one_person[values] = self._people
        shared = np.count_nonzero(np.bincount(values[one_person[values] != self._people]))
        is_often_blank = column.filled < len(self.table) / 2
        has_many = column.distinct >= 5 and self.columns[self.participant].distinct >= 5
        return bool((has_many or is_often_blank) and shared - is_often_blank < column.distinct / 2)

    def _numbers_things(self, column: Column) -> bool:
        """Ids, or whole numbers that each come about as often, such as items or doses."""
        times = list(column.counts.values())
        people = 0 if self.participant is None else self.columns[self.participant].distinct
        is_shared = 2 * column.distinct <= people or not self.is_fixed_for_each_person(column.at)
        is_even = times[-1] > 1 and times[0] <= 2 * times[-1]
        is_whole = all(map(str.isdecimal, column.counts))
        return is_whole and is_shared and (is_even or column.words[0].endswith(" id"))

    @cached_property
    def has_trials(self) -> bool:
        """Whether each person has several rows, with something to tell them apart."""
        return self.ids_repeat and any(
            column.kind == "labels" and not self.is_fixed_for_each_person(column.at)
            for column in self.columns
        )

    def _platforms_own(self, column: Column, is_long: bool) -> Verdict | None:
        table, at = self.table, column.at
        if column.name in table.gathered and table.gathered[column.name] != at:
            return Verdict(
                "unused", f"It is one answer of “{table.names[table.position(at, '')]}”."
            )
        if column.kind == "empty":
            return Verdict("unused", "It is empty.")
        if column.name in (*OWN_COLUMNS, LABEL_COLUMN) or is_unnamed(table, at):
            return Verdict("bookkeeping", "It has no name, or fairdash wrote it.")
        # A "status" of low or high that changes between one person's rows was set by the study.
        is_varied = 1 < column.distinct <= 12 and not self.is_fixed_for_each_person(at)
        is_tidy = (is_long or is_varied) and not self.platforms
        general = [] if is_tidy else [platforms.any_survey()]
        is_asked = self._shares_its_words(column)  # "Language", as a thing to be rated
        for platform in [] if is_asked else self.platforms + general:
            for role in ROLES[2:]:
                if role in platform.columns and platform.columns[role].match(table, at):
                    return Verdict(role, f"{platform.name} adds this column.")
            if "tick boxes" in platform.columns and platform.columns["tick boxes"].match(table, at):
                return Verdict("unused", "It is a tick box.")
        if general and column.kind == "dates" and not self.ids_repeat:
            return Verdict("bookkeeping", "It holds dates.")
        return None

    def _identifying(self, column: Column) -> Verdict | None:
        if column.mostly(privacy.CONTACT):
            return Verdict("personal", "It holds emails or IP addresses.")
        if column.kind in ("words", "codes", "yes or no"):  # "May it use your location?"
            return None
        if privacy.is_platform_id(column) and not _is_on_a_scale(column):
            return Verdict("personal", "It holds a platform's ids.")
        # A "name" or "location" that changes between one person's answers is a factor.
        is_personal = privacy.is_personal(column) and self.is_fixed_for_each_person(column.at)
        if is_personal and not _is_on_a_scale(column):
            return Verdict("personal", "Its heading asks for a name, a contact or a place.")
        return None

    def _not_an_answer(self, column: Column) -> Verdict | None:
        """A heading's word is believed only where the answers look the part."""
        if _is_comment(column):
            return Verdict("comment", "It holds people's own words.")
        is_coder = column.says("coder") and sum(other.says("coder") for other in self.columns) > 1
        if is_coder and any(map(_is_comment, self.columns)):
            return Verdict("coder", "It is named as one of several coders, beside comments.")
        if column.words[0] == "id" and column.kind != "labels":
            return Verdict("unused", "It is named as an id, but it does not say who answered.")
        is_spread = column.kind in SCALES and column.distinct > 2 and column.agreement < 0.6
        if (column.says("check") and not is_spread) or asked_answer(column):
            return Verdict("check", "Its heading tests whether people read the survey.")
        if column.says("consent") and column.distinct <= 2 and column.agreement >= 0.8:
            return Verdict("check", "It asks for consent.")
        is_ticked = [*column.counts] == ["1"] and 3 <= column.filled < len(self.table)
        is_box = (column.says("ticks") and not is_spread) or (
            is_ticked and not _is_on_a_scale(column)
        )
        return Verdict("unused", "It holds tick boxes.") if is_box and not self.ids_repeat else None

    def _about_the_person(self, column: Column) -> Verdict | None:
        name, question = column.words
        text = question or name
        asked, item = headings.question_and_item(column.heading)
        if item and column.kind in SCALES and column.distinct > 2:
            text = headings.words(asked)  # "Gender" as a row of a grid is something to be rated
        is_label = len(text.split()) <= _SHORT
        is_put = headings.says("you", text) and (
            column.kind != "codes" or text.count(" ") < 7 or "?" in asked
        )
        named = bool(headings.trait_in(text)) and (is_label or is_put)
        named |= len(name.split()) <= 2 and bool(question and headings.trait_in(name))
        named |= column.kind == "yes or no" and column.distinct == 2 and column.says("ticked_trait")
        is_rated = _is_on_a_scale(column) or self._shares_its_words(column) or column.says("rating")
        if not (named and not is_rated) and not headings.are_answers_of("person", [*column.counts]):
            is_count = (
                headings.says("count", text) and column.kind == "codes" and not self.ids_repeat
            )
            return Verdict("unused", "It asks for a count.") if is_count else None
        if not self.is_fixed_for_each_person(column.at):  # the gender of someone in a vignette
            return None
        is_seldom_filled = column.filled < len(self.table) / 10 and not self.ids_repeat
        if is_seldom_filled or self._is_free_text(column):
            return Verdict("unused", "It is about the person, but its answers make no groups.")
        return Verdict("about the person", "Its heading or its answers describe who took part.")

    def _shares_its_words(self, column: Column) -> bool:
        return column.kind == "words" and any(
            other.subject == column.subject and not headings.trait_in(" ".join(other.words))
            for other in self.columns
            if other is not column
        )

    def _set_by_the_study(self, column: Column) -> Verdict | None:
        name = column.words[0]
        if len(name) >= 30 or column.is_worded or (column.kind == "words" and column.distinct > 3):
            return None
        if headings.says("condition", name) and 1 < column.distinct <= MOST_GROUPS:
            alike = [
                other for other in self.columns if other.says("condition") and other.kind in SCALES
            ]
            if len(alike) < 2 or column.distinct < 4:  # "cond_a" and "cond_b" hold ratings
                return Verdict("factor", "It is named as a condition.")
        if headings.says("design", name) and column.distinct > 1 and not _is_on_a_scale(column):
            return Verdict("factor", "It is named as part of the study's design.")
        return None


def asked_answer(column: Column) -> str | None:
    """The answer that a check's question tells people to give: "Please select Agree"."""
    question = headings.words(column.heading)
    told = headings.after("instruction", question) + " "
    named = {}
    for answer in column.counts:
        code, label = code_and_label(answer)
        for text in {vocabulary.plain(label), "" if code is None else f"{code:g}"} - {""}:
            if f" {text} " in told:
                named[answer] = text
    # "Agree" is a part of "Strongly agree". A question that names several explains its scale.
    whole = [a for a in named if not any(named[a] != t and named[a] in t for t in named.values())]
    if len(whole) != 1:
        return None
    at_once = told.removeprefix(" the").removeprefix(" option").startswith(f" {named[whole[0]]} ")
    obeyed = column.counts[whole[0]] > column.filled / 2
    return whole[0] if column.says("check") or (at_once and obeyed) else None


def _is_on_a_scale(column: Column) -> bool:
    """Its answers could be ratings, and they or its heading say what of."""
    texts = (column.subject, *column.words)
    return column.kind in SCALES and any(map(headings.measure_in, texts))


def _is_comment(column: Column) -> bool:
    """Named as one, or sentences that nearly all differ."""
    if column.kind not in ("labels", "text"):
        return False
    lengths = [len(value.split()) for value in column.counts]
    if column.once < 0.3 * column.filled:
        # Three repeated words are a factor, whatever the column's name.
        is_named = column.words[0].rstrip("s") == "comment"
        return is_named or (column.says("comment") and column.distinct > MOST_GROUPS)
    if column.says("ticks"):
        return False
    return (column.says("comment") and max(lengths) > 1) or (
        len(lengths) >= 8 and median(lengths) >= 6
    )
