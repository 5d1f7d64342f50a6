"""Decides a column's role from its own heading and answers, where those are enough."""

from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np
from numpy.typing import NDArray

from fairdash.importing import platforms
from fairdash.importing.files.headers import is_unnamed
from fairdash.importing.platforms import Platform
from fairdash.importing.roles import headings, privacy
from fairdash.importing.roles.column_profiles import ColumnProfile
from fairdash.importing.roles.role import ROLES, RoleDecision
from fairdash.ratings import vocabulary
from fairdash.ratings.scale_labels import code_and_label
from fairdash.ratings.structure import differs_within_group
from fairdash.tables.export import LABEL_COLUMN, OWN_COLUMNS
from fairdash.tables.table import Table
from fairdash.tables.text import is_plain_number

MOST_GROUPS = 30
SCALES = ("words", "codes", "slider", "yes or no")
_MOST_WORDS_IN_A_LABEL = 4  # A longer heading is a sentence.


@dataclass(frozen=True, eq=False)
class ColumnEvidence:
    """A table with its column of ids, and the tests that give a single column a role."""

    table: Table
    columns: list[ColumnProfile]
    participant: int | None
    ids_within: int | None = None  # A column in each of whose levels the ids start again.

    @cached_property
    def platforms(self) -> list[platforms.Platform]:
        return platforms.platforms_of(self.table)

    @cached_property
    def ids_repeat(self) -> bool:
        """Whether most rows belong to people who have several rows."""
        if self.participant is None:
            return False
        if self.table.files is None and self.ids_within is None:
            return (
                self.columns[self.participant].single_answers
                < self.columns[self.participant].filled / 2
            )
        return bool((np.bincount(self._people) == 1).sum() < len(self.table) / 2)

    @cached_property
    def _people(self) -> NDArray[np.intp]:
        """Number each row's person.

        An id is another person in another file or `ids_within` level.
        """
        ids, files = self.table.columns[self.participant or 0], self.table.files
        codes = ids.codes.astype(np.intp)
        if self.ids_within is not None:
            group = self.table.columns[self.ids_within]
            codes = np.unique(codes * len(group.categories) + group.codes, return_inverse=True)[1]
        return codes if files is None else codes * len(files.categories) + files.codes

    def is_fixed_for_each_person(self, position: int, share: float = 0.8) -> bool:
        """Whether at least this share of the rows has the same value as its person's last row."""
        if not self.ids_repeat:
            return True
        if position not in self._shares_fixed:
            differs = differs_within_group(self.table.columns[position].codes, self._people)
            self._shares_fixed[position] = np.count_nonzero(~differs) / len(differs)
        return self._shares_fixed[position] >= share

    @cached_property
    def _shares_fixed(self) -> dict[int, float]:
        return {}

    @cached_property
    def _most_rows_a_person(self) -> int:
        return int(np.bincount(self._people).max())

    def clear_role(self, column: ColumnProfile, is_long: bool) -> RoleDecision | None:
        """Give the role that is clear from the column alone, or None if it could be a rating."""
        return (
            self._added_by_software(column, is_long)
            or self._identifying(column)
            or self._comment_or_other_id(column)
            or self._check_or_tick_box(column)
            or self._about_the_person(column)
            or self._set_by_the_study(column)
        )

    def fallback_role(self, column: ColumnProfile, is_long: bool) -> RoleDecision:
        """Give a role to a column that is not a rating and has no clear role of its own."""
        answers = [answer for answer in column.counts if not vocabulary.is_no_answer(answer)]
        is_numeric = column.distinct > 11 and all(map(is_plain_number, answers))
        if is_numeric and not (is_long and self._are_numbers_labels(column)):
            return RoleDecision("covariate", "It holds numbers that are on no rating scale.")
        if self._is_free_text(column):
            return RoleDecision(
                "unused", "Few people share any one of its values, so it makes no groups."
            )
        if is_long and not (self.platforms and column.question):
            return RoleDecision("factor", "It says what each rating was of, or who gave it.")
        return self._factor_or_unused(column)

    def _factor_or_unused(self, column: ColumnProfile) -> RoleDecision:
        """Take a column for a factor only if it sorts all the rows as a design would."""
        if column.distinct == 1:
            return RoleDecision("unused", "Everyone who answered it gave the same answer.")
        if column.distinct <= MOST_GROUPS and column.filled == len(self.table):
            if not self.is_fixed_for_each_person(column.position):
                return RoleDecision("factor", "It tells one person's rows apart.")
            sizes = column.counts.values()
            is_even = min(sizes) >= max(3, max(sizes) / 2)
            if is_even and column.kind == "labels" and not column.question and not column.is_worded:
                return RoleDecision(
                    "factor", "It splits people into even groups, as a condition does."
                )
        return RoleDecision("unused", "Its answers are on no rating scale.")

    def _is_free_text(self, column: ColumnProfile) -> bool:
        """Whether most of a column's values belong to one person each, as names and remarks do."""
        if column.kind not in ("labels", "text", "dates"):
            return False
        if self.participant is None:
            return column.single_answers > max(4, column.filled / 2)
        if (
            column.distinct == len(column.counts)
            and min(column.counts.values()) > self._most_rows_a_person
        ):
            return False  # Every value is in more rows than any one person has.
        values = self.table.columns[column.position].codes
        is_from_another_person = differs_within_group(self._people, values)
        shared_values = np.count_nonzero(np.bincount(values[is_from_another_person]))
        is_often_blank = column.filled < len(self.table) / 2
        if is_often_blank:
            shared_values -= 1  # The blank is shared, but it is not a value.
        has_many = column.distinct >= 5 and self.columns[self.participant].distinct >= 5
        return bool((has_many or is_often_blank) and shared_values < column.distinct / 2)

    def _are_numbers_labels(self, column: ColumnProfile) -> bool:
        """Whether whole numbers label things, such as items or doses, and are not amounts.

        They do if each occurs about as often as the others, or if the column is named as an id.
        """
        times = list(column.counts.values())
        people = 0 if self.participant is None else self.columns[self.participant].distinct
        is_shared = 2 * column.distinct <= people or not self.is_fixed_for_each_person(
            column.position
        )
        is_even = times[-1] > 1 and times[0] <= 2 * times[-1]
        is_whole = all(map(str.isdecimal, column.counts))
        return is_whole and is_shared and (is_even or column.words[0].endswith(" id"))

    @cached_property
    def has_trials(self) -> bool:
        """Whether each person has several rows, with something to tell them apart."""
        return self.ids_repeat and any(
            column.kind == "labels" and not self.is_fixed_for_each_person(column.position)
            for column in self.columns
        )

    def _added_by_software(self, column: ColumnProfile, is_long: bool) -> RoleDecision | None:
        """Recognise a column that is empty, or that software added and nobody was asked."""
        table, position = self.table, column.position
        if column.name in table.gathered and table.gathered[column.name] != position:
            question = table.names[table.position(position, "")]
            return RoleDecision("unused", f"It is one answer of “{question}”.")
        if column.kind == "empty":
            return RoleDecision("unused", "It is empty.")
        if column.name in (*OWN_COLUMNS, LABEL_COLUMN) or is_unnamed(table, position):
            return RoleDecision("bookkeeping", "It has no name, or fairdash wrote it.")
        # A "status" of low or high that changes between one person's rows was set by the study.
        is_varied = 1 < column.distinct <= 12 and not self.is_fixed_for_each_person(position)
        is_tidy = (is_long or is_varied) and not self.platforms
        general = [] if is_tidy else [platforms.any_survey()]
        # A "Language" with the same answers as other questions is something that was rated.
        if not self._shares_a_worded_scale(column):
            for platform in self.platforms + general:
                if decision := self._role_on_platform(platform, column):
                    return decision
        if general and column.kind == "dates" and not self.ids_repeat:
            return RoleDecision("bookkeeping", "It holds dates.")
        return None

    def _role_on_platform(self, platform: Platform, column: ColumnProfile) -> RoleDecision | None:
        def is_listed_as(kind: str) -> bool:
            return kind in platform.columns and platform.columns[kind].match(
                self.table, column.position
            )

        for role in ROLES:
            if role not in ("participant", "rating") and is_listed_as(role):
                return RoleDecision(role, f"{platform.name} adds this column.")
        return RoleDecision("unused", "It is a tick box.") if is_listed_as("tick boxes") else None

    def _identifying(self, column: ColumnProfile) -> RoleDecision | None:
        """Recognise a column that could identify a participant."""
        if column.mostly_matches(privacy.CONTACT):
            return RoleDecision("personal", "It holds emails or IP addresses.")
        if column.kind in ("words", "codes", "yes or no"):  # "May it use your location?"
            return None
        if privacy.is_platform_id(column) and not _is_on_a_scale(column):
            return RoleDecision("personal", "It holds a platform's ids.")
        # A "name" or "location" that changes between one person's answers is a factor.
        is_personal = privacy.is_personal(column) and self.is_fixed_for_each_person(column.position)
        if is_personal and not _is_on_a_scale(column):
            return RoleDecision("personal", "Its heading asks for a name, a contact or a place.")
        return None

    def _comment_or_other_id(self, column: ColumnProfile) -> RoleDecision | None:
        """Recognise comments, coders' themes, and ids of something other than the participant."""
        if _is_comment(column):
            return RoleDecision("comment", "It holds people's own words.")
        is_coder = (
            column.has_cue("coder") and sum(other.has_cue("coder") for other in self.columns) > 1
        )
        if is_coder and any(map(_is_comment, self.columns)):
            return RoleDecision("coder", "It is named as one of several coders, beside comments.")
        if column.words[0] == "id" and column.kind != "labels":
            return RoleDecision("unused", "It is named as an id, but it does not say who answered.")
        return None

    def _check_or_tick_box(self, column: ColumnProfile) -> RoleDecision | None:
        """Recognise checks and tick boxes. A heading counts only if the answers fit it."""
        varies_like_ratings = (
            column.kind in SCALES and column.distinct > 2 and column.commonest_share < 0.6
        )
        if (column.has_cue("check") and not varies_like_ratings) or asked_answer(column):
            return RoleDecision("check", "Its heading tests whether people read the survey.")
        if column.has_cue("consent") and column.distinct <= 2 and column.commonest_share >= 0.8:
            return RoleDecision("check", "It asks for consent.")
        is_named_as_box = column.has_cue("ticks") and not varies_like_ratings
        holds_only_ticks = (
            list(column.counts) == ["1"]
            and 3 <= column.filled < len(self.table)
            and not _is_on_a_scale(column)
        )
        if (is_named_as_box or holds_only_ticks) and not self.ids_repeat:
            return RoleDecision("unused", "It holds tick boxes.")
        return None

    def _about_the_person(self, column: ColumnProfile) -> RoleDecision | None:
        """Recognise a question about the participant, such as their age or gender."""
        is_rated = (
            _is_on_a_scale(column)
            or self._shares_a_worded_scale(column)
            or column.has_cue("rating")
        )
        by_heading = _is_named_as_trait(column) and not is_rated
        if not by_heading and not headings.are_answers_of("person", list(column.counts)):
            is_count = headings.has_cue("count", _asked_words(column)) and column.kind == "codes"
            if is_count and not self.ids_repeat:
                return RoleDecision("unused", "It asks for a count.")
            return None
        if not self.is_fixed_for_each_person(column.position):
            return None  # It describes someone else, such as the person in a vignette.
        is_seldom_filled = column.filled < len(self.table) / 10 and not self.ids_repeat
        if is_seldom_filled or self._is_free_text(column):
            return RoleDecision("unused", "It is about the person, but its answers make no groups.")
        return RoleDecision(
            "about the person", "Its heading or its answers describe who took part."
        )

    def _shares_a_worded_scale(self, column: ColumnProfile) -> bool:
        """Whether the column shares its worded scale with one that is not about the person."""
        return column.kind == "words" and any(
            other.subject == column.subject and not headings.trait_in(" ".join(other.words))
            for other in self.columns
            if other is not column
        )

    def _set_by_the_study(self, column: ColumnProfile) -> RoleDecision | None:
        """Recognise a factor by a short name such as "condition" or "scenario"."""
        name = column.words[0]
        if len(name) >= 30 or column.is_worded or (column.kind == "words" and column.distinct > 3):
            return None
        if headings.has_cue("condition", name) and 1 < column.distinct <= MOST_GROUPS:
            alike = [
                other
                for other in self.columns
                if other.has_cue("condition") and other.kind in SCALES
            ]
            if len(alike) < 2 or column.distinct < 4:  # "cond_a" and "cond_b" hold ratings
                return RoleDecision("factor", "It is named as a condition.")
        if headings.has_cue("design", name) and column.distinct > 1 and not _is_on_a_scale(column):
            return RoleDecision("factor", "It is named as part of the study's design.")
        return None


def _asked_words(column: ColumnProfile) -> str:
    """Give the words that say what a column asks."""
    question, item = headings.question_and_item(column.heading)
    if item and column.kind in SCALES and column.distinct > 2:
        return headings.words(question)  # "Gender" as a row of a grid is something to be rated.
    return column.words[1] or column.words[0]


def _is_named_as_trait(column: ColumnProfile) -> bool:
    """Whether the heading names a trait as a label ("Age") or asks for it ("What is your age?")."""
    text = _asked_words(column)
    is_label = len(text.split()) <= _MOST_WORDS_IN_A_LABEL
    has_question_mark = "?" in headings.question_and_item(column.heading)[0]
    asks_the_participant = headings.has_cue("you", text) and (
        column.kind != "codes" or text.count(" ") < 7 or has_question_mark
    )
    if headings.trait_in(text) and (is_label or asks_the_participant):
        return True
    name, question = column.words
    if question and len(name.split()) <= 2 and headings.trait_in(name):
        return True
    return column.kind == "yes or no" and column.distinct == 2 and column.has_cue("ticked_trait")


def asked_answer(column: ColumnProfile) -> str | None:
    """Find the answer that a check tells people to give, as in "Please select Agree"."""
    question = headings.words(column.heading)
    instruction = headings.after("instruction", question) + " "
    named = {}
    for answer in column.counts:
        code, label = code_and_label(answer)
        for text in {vocabulary.plain(label), "" if code is None else f"{code:g}"} - {""}:
            if f" {text} " in instruction:
                named[answer] = text
    # "Agree" is a part of "Strongly agree". A question that names several explains its scale.
    candidates = [
        a for a in named if not any(named[a] != t and named[a] in t for t in named.values())
    ]
    if len(candidates) != 1:
        return None
    follows_directly = (
        instruction.removeprefix(" the")
        .removeprefix(" option")
        .startswith(f" {named[candidates[0]]} ")
    )
    most_gave_it = column.counts[candidates[0]] > column.filled / 2
    return candidates[0] if column.has_cue("check") or (follows_directly and most_gave_it) else None


def _is_on_a_scale(column: ColumnProfile) -> bool:
    """Whether the answers could be ratings, and they or the heading name a measure."""
    texts = (column.subject, *column.words)
    return column.kind in SCALES and any(map(headings.measure_in, texts))


def _is_comment(column: ColumnProfile) -> bool:
    """Whether the column is named as a comment, or holds sentences that nearly all differ."""
    if column.kind not in ("labels", "text"):
        return False
    lengths = [len(value.split()) for value in column.counts]
    if column.single_answers < 0.3 * column.filled:
        # Three repeated words are a factor, whatever the column's name.
        is_named = column.words[0].rstrip("s") == "comment"
        return is_named or (column.has_cue("comment") and column.distinct > MOST_GROUPS)
    if column.has_cue("ticks"):
        return False
    return (column.has_cue("comment") and max(lengths) > 1) or (
        len(lengths) >= 8 and median(lengths) >= 6
    )
