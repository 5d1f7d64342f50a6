"""A room's ratings of all its cases, compared with the baseline or the rankings' metrics."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from textwrap import shorten

import numpy as np
import pandas as pd

from fairdash.analyses.analysis import with_caveat
from fairdash.analyses.measures import measure_of
from fairdash.analyses.shares.quantity import Quantity
from fairdash.charts.chart import GRID, Chart, Spec, figure
from fairdash.charts.palette import BLUE, GREEN
from fairdash.charts.rows import stack
from fairdash.origin import Origin
from fairdash.ranking.candidates import linear_awards, read_out
from fairdash.ranking.metric_table import metrics_at
from fairdash.ratings.table import Ratings
from fairdash.rooms.charts.dots import dots, dots_axis, span_of
from fairdash.rooms.questionnaire import EACH_CASE, Baseline, BaselineRow, Levels, Questionnaire
from fairdash.stats.summaries import default_cut, summarise
from fairdash.tables.table import distinct
from fairdash.wording.labels import brief, cell_names
from fairdash.wording.numbers import counted, listed, listed_in_quotes, percent
from fairdash.wording.prose import as_plain
from fairdash.wording.sizes import rows_an_answer

ROWS_PER_SCREEN = 8


def quantity_of(ratings: Ratings) -> Quantity:
    """What a room's charts show: the share of high ratings, the mean, or each option's share."""
    return Quantity(ratings, measure_of(ratings).statistics[0], default_cut(ratings))


def question_note(quantity: Quantity, questionnaire: Questionnaire) -> list[str]:
    """A sentence that quotes the question, or none if the quantity's name already implies it."""
    if quantity.what == "share rated fair":
        return []
    question = shorten(as_plain(questionnaire.question), 120, placeholder="…")
    return [f"Asked “{question}”"]


def ratings_to_compare(ratings: Ratings, questionnaire: Questionnaire, by: str) -> Ratings | None:
    """The ratings to group by the factor `by`, or None if that leaves none.

    A scenario that reads the same in every condition says nothing about conditions. It is left out
    when they are compared, and is otherwise pooled under the condition "everybody".
    """
    if not questionnaire.shared_cases:
        return ratings
    frame = ratings.frame
    cases = pd.MultiIndex.from_frame(frame[list(questionnaire.factors)])
    is_shared = cases.isin(questionnaire.shared_cases)
    if by in questionnaire.between and is_shared.any():
        if is_shared.all():
            return None
        return ratings.without(is_shared, "scenarios that every condition read alike")
    for factor in questionnaire.between:
        name = distinct([*ratings.levels(factor), "everybody"])[-1]
        pooled = frame[factor].cat.add_categories(name).mask(is_shared, name)
        frame = frame.assign(**{factor: pooled.cat.remove_unused_categories()})
    return replace(ratings, frame=frame)


def estimates(ratings: Ratings, questionnaire: Questionnaire, by: str) -> pd.DataFrame:
    """A row for each case or level that the room has rated, with the study's where it has one.

    A choice has such a row for each option.
    """
    quantity = quantity_of(ratings)
    factors = _row_factors(questionnaire, by)
    table = summarise(ratings, factors, quantity.statistic, quantity.cut)
    baseline = questionnaire.baseline
    if not baseline:
        return table
    by_levels = baseline.rows_by(by) | _partly_rated_levels(ratings, questionnaire, baseline, by)
    rows = [by_levels.get(levels) for levels in table[factors].itertuples(index=False, name=None)]
    for field, column in _study_columns(quantity).items():
        values = [getattr(row, field) if row else None for row in rows]
        table[column] = np.array(values, dtype=float)
    return table.assign(study_origin=str(baseline.origin))


def estimates_chart(
    ratings: Ratings,
    questionnaire: Questionnaire,
    by: str,
    table: pd.DataFrame,
    is_part: bool = False,
) -> Chart:
    """Draw the table of `estimates`, or, with `is_part`, the rows of it that fit one screen."""
    quantity = quantity_of(ratings)
    baseline = questionnaire.baseline
    named = table.assign(name=cell_names(table, _row_factors(questionnaire, by)))

    opening = f"Of these {len(table)} rows," if is_part else "In this room,"
    if baseline and table[_study_columns(quantity)["estimate"]].notna().any():
        difference = _largest_difference(quantity, named)
        title = f"{opening} the {difference}" if is_part else f"The {difference}"
    elif ratings.options:
        names = cell_names(table, _case_factors(questionnaire, by))
        choices = table.assign(name=names, option=table[ratings.options])
        leader = most_chosen(choices, len(questionnaire.cases) > 1, {})
        title = f"{'On this screen,' if is_part else opening} {leader}"
    else:
        title = f"{opening} the {range_of_estimates(quantity, named)}"

    key = "Dots are means, and lines" if quantity.statistic == "mean" else "Lines"
    sentences = [*question_note(quantity, questionnaire), f"{key} are 95% intervals."]
    if left_out := ratings.origin.scope.get("set_aside"):
        sentences.append(f"Without {left_out}.")
    if baseline:
        sentences += [_overlap_sentence(table), baseline.caveat]
    subtitle = " ".join(sentence for sentence in sentences if sentence)
    origin = with_baseline(quantity.origin, baseline)
    return Chart(title, subtitle, _dot_plot(quantity, named, baseline), table, origin)


def _dot_plot(quantity: Quantity, table: pd.DataFrame, baseline: Baseline | None) -> Spec:
    rows = stack(pd.DataFrame({"name": table["name"].tolist()}), "name", None, {})
    columns = _study_columns(quantity)
    span = span_of(quantity, table[columns["estimate"]].tolist() if baseline else [])
    offset = 0.2 if baseline else 0.0  # The room's dots are above a row's line, the study's below.
    places = [y - offset for y in rows.positions]
    traces = dots(quantity, "This room", table[list(columns)], places, {"color": BLUE}, span)
    if baseline:
        places = [y + offset for y in rows.positions]
        marker = {"color": GREEN, "symbol": "diamond"}
        study = table[list(columns.values())]
        traces += dots(quantity, baseline.label, study, places, marker, span)
    # Every other row is shaded, or the options of every other case.
    size = rows_an_answer(quantity.ratings)
    bands = [_band(y, size) for y in rows.positions[:: 2 * size]]
    return figure(
        traces,
        height=(95 if baseline else 65) + min(56, 290 // rows.lines) * rows.lines,
        showlegend=bool(baseline),
        xaxis=dots_axis(quantity, span),
        yaxis=rows.axis,
        shapes=bands if baseline or size > 1 else [],
    )


def _largest_difference(quantity: Quantity, table: pd.DataFrame) -> str:
    """A title, without its opening "The", on where the room and the study differ most."""
    study = _study_columns(quantity)["estimate"]
    is_share = quantity.statistic == "share"
    gaps = (table["estimate"] - table[study]).abs().round(10)
    if is_share:  # Gaps tie if they do in the whole percentages that the chart prints.
        gaps = (table["estimate"].round(2) - table[study].round(2)).abs().round(2)
    row, *tied = table[gaps == gaps.max()].to_dict("records")
    ours, theirs = quantity.short(row["estimate"]), quantity.short(row[study])
    if ours == theirs:
        return f"room's {quantity.what} is the same as the study's"
    name = brief(table["name"].tolist())[row["name"]]
    found = f"a mean of {ours}"
    if is_share:
        found = f"{ours} chose it" if quantity.ratings.options else f"{ours} {quantity.rated}"
    title = f"room and the study differ most on “{name}”: {found}, against {theirs}"
    if tied:
        title += f"; {counted(len(tied), 'other row')} as much"
    return with_caveat(title, row["participants"], "that row")


def range_of_estimates(quantity: Quantity, table: pd.DataFrame) -> str:
    """A title, without its opening "The", on the highest share or mean and the lowest.

    The table has the columns name, estimate and participants.
    """
    short_names = brief(table["name"].tolist())
    printed = table["estimate"].map(quantity.short)
    highest = quantity.short(max(table["estimate"]))
    lowest = quantity.short(min(table["estimate"]))

    def with_names(number: str) -> str:
        first, *others = table["name"][printed == number]
        phrase = f"{number} for “{short_names[first]}”"
        return f"{phrase} and {counted(len(others), 'other')}" if others else phrase

    if highest != lowest:
        predicate = f"runs from {with_names(highest)} down to {with_names(lowest)}"
    elif len(table) == 1:
        predicate = f"is {with_names(highest)}"
    else:
        predicate = f"is {highest} throughout"
    fewest = int(table["participants"][printed.isin([highest, lowest])].min())
    return with_caveat(f"{quantity.what} {predicate}", fewest, "one group")


def most_chosen(table: pd.DataFrame, names_cases: bool, at_first: Mapping[str, float]) -> str:
    """A title, without its opening, on the option that most people chose.

    The table has the columns name, option, estimate and participants. `at_first` has each option's
    share in an earlier round, which the title gives if the table has only one case.
    """
    short = brief(table["option"].tolist())
    cases = brief(table["name"].tolist())
    top = table[table["estimate"] == table.groupby("name")["estimate"].transform("max")]
    winners = top.drop_duplicates("name", keep=False)  # A case with a tie has no winner.
    first = top.iloc[0]
    share = percent(first["estimate"])
    options = listed_in_quotes(short[option] for option in dict.fromkeys(top["option"]))
    if len(cases) == 1:
        title = f"{share} chose {options}" if len(winners) else f"{options} tie, at {share} each"
        if names_cases:
            title += f" for “{cases[first['name']]}”"
        if len(winners) and at_first:
            title += f"; at first {percent(at_first[first['option']])} did"
    elif len(winners) == len(cases) and winners["option"].nunique() == 1:
        title = f"{options} was chosen most often throughout"
    elif winners.empty:
        title = "the leading options tie throughout"
    else:
        leads = [
            f"“{short[str(option)]}” leads for {_one_or_count(names, cases)}"
            for option, names in winners.groupby("option", observed=True)["name"]
        ]
        title = listed(leads)
    return with_caveat(title, int(table["participants"].min()), "one group")


def _one_or_count(names: "pd.Series[str]", cases: Mapping[str, str]) -> str:
    return f"“{cases[names.iloc[0]]}”" if len(names) == 1 else f"{len(names)} of the {len(cases)}"


def with_baseline(origin: Origin, baseline: Baseline | None) -> Origin:
    """The origin of a chart that shows the baseline too, if there is one."""
    name = f"{origin.name}, beside {baseline.origin}" if baseline else origin.name
    return Origin(origin.kind, name, origin.scope)


def metrics(questionnaire: Questionnaire, table: pd.DataFrame) -> pd.DataFrame:
    """The fairness metrics of each ranking in `table`. A metric that does not apply is NaN."""
    cases = {case.levels: case for case in questionnaire.cases}
    rows = []
    for levels in table[list(questionnaire.factors)].itertuples(index=False, name=None):
        ranking = cases[levels].ranking
        assert ranking
        readout = read_out(ranking, linear_awards(len(ranking)))
        has_several_groups = len(readout.awards) > 1
        values = readout.values if has_several_groups else {}
        rows.append([*(values.get(key, np.nan) for key in metrics_at()), readout.distance])
    return pd.DataFrame(rows, table.index, [*metrics_at(), "pairs_out_of_score_order"])


def _partly_rated_levels(
    ratings: Ratings, questionnaire: Questionnaire, baseline: Baseline, by: str
) -> dict[Levels, BaselineRow]:
    """The study's estimate for each level of which the room has rated only some of the cases.

    It is worked out over those cases alone, so that like is compared with like.
    """
    if by == EACH_CASE:
        return {}
    factors = _row_factors(questionnaire, EACH_CASE)
    rated = set(ratings.frame[factors].itertuples(index=False, name=None))
    kept = [factors.index(factor) for factor in _row_factors(questionnaire, by)]
    cases_by_level = defaultdict(list)
    for case in baseline.rows_by(EACH_CASE).values():
        cases_by_level[tuple(case.levels[position] for position in kept)].append(case)
    rows = {}
    for levels, cases in cases_by_level.items():
        counted_cases = [case for case in cases if case.levels in rated]
        if len(counted_cases) < len(cases):
            n = sum(case.n for case in counted_cases)
            total = sum(case.estimate * case.n for case in counted_cases)
            rows[levels] = BaselineRow(by, levels, total / n if n else np.nan, n)
    return rows


def _case_factors(questionnaire: Questionnaire, by: str) -> list[str]:
    return list(questionnaire.factors) if by == EACH_CASE else [by]


def _row_factors(questionnaire: Questionnaire, by: str) -> list[str]:
    options = [questionnaire.option_factor] if questionnaire.option_factor else []
    return [*_case_factors(questionnaire, by), *options]


def _study_columns(quantity: Quantity) -> dict[str, str]:
    """For each of the room's columns of numbers, the one that has the study's."""
    others = {name: f"study_{name}" for name in ("low", "high", "n")}
    return {"estimate": f"study_{quantity.statistic}", **others}


def _overlap_sentence(table: pd.DataFrame) -> str:
    """How many of the room's intervals overlap the study's, or "" if no row has both."""
    both = table.dropna(subset=["low", "study_low"])
    if both.empty:
        return ""
    apart = ((both["low"] > both["study_high"]) | (both["high"] < both["study_low"])).sum()
    if not apart:
        return "The room's and the study's all overlap, so a gap may be chance."
    return f"The room's and the study's overlap in {len(both) - apart} of {len(both)}."


def _band(y: int, rows: int) -> Spec:
    """Shading for some rows from `y` on, which shows which dots belong together."""
    place = {
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": y - 0.5,
        "y1": y + rows - 0.5,
        "layer": "below",
    }
    return {"type": "rect", "fillcolor": GRID, "opacity": 0.5, "line": {"width": 0}, **place}
