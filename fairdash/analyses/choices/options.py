"""The result for one choice among named options: their shares, overall and by condition."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from fairdash.analyses.analysis import Conclusion, Detail, Result, with_caveat
from fairdash.analyses.effects.describing import effect_of
from fairdash.analyses.effects.effect import Effect
from fairdash.analyses.effects.values import TermTest, counted_sources
from fairdash.analyses.main_effects import sentences
from fairdash.analyses.scripts import Scripts, methods, scripts
from fairdash.analyses.shares.quantity import Quantity
from fairdash.charts.chart import Chart, Listing, hover
from fairdash.charts.levels import level_dots
from fairdash.origin import Origin
from fairdash.stats.choices.count_tests import FISHER_DRAWS
from fairdash.stats.choices.option_shares import OptionShares
from fairdash.wording.glossary import GLOSSARY
from fairdash.wording.labels import brief
from fairdash.wording.numbers import counted, listed, listed_in_quotes, percent, share_of_a_whole
from fairdash.wording.sizes import sample_size

_AXIS = "Share of choices"
# For each table's key in links: its label, its attribute of `OptionShares`, and its note.
_TABLES = {
    "cells": ("Shares", "shares", f"Each option's share, from 0 to 1. {GLOSSARY['Letters']}"),
    "gaps": ("Shares by condition", "shares_by_condition", "Each option's share at each level."),
    "terms": (
        "Term tests",
        "terms",
        "The first row tests an even split among the options. Any other row tests that the split "
        "is the same at each level. Holm's p allows for the number of rows.",
    ),
    "contrasts": (
        "Contrasts",
        "pairs",
        "The same tests, for two options or two levels at a time. The adjusted p is Holm's among "
        "one term's pairs, and is never below that of the term.",
    ),
}
_TESTS_IN_METHODS = {
    "Exact binomial": "an exact binomial test",
    "Chi-square": "Pearson's chi-square test",
    "Fisher": "Fisher's exact test",
    "Fisher, simulated": f"Fisher's test, from {FISHER_DRAWS:,} simulated tables",
    "Rao-Scott F": "Rao and Scott's F test, clustered by participant",
}


def options_result(fit: OptionShares) -> Result:
    headline = _headline(fit)
    tables = {key: table for key, table in _TABLES.items() if len(getattr(fit, table[1]))}
    return Result(
        headline=headline,
        ratings=fit.ratings,
        draw=partial(_chart, fit, headline),
        warnings=[*fit.ratings.set_aside, *sentences.these_items_only(fit.ratings)],
        sentences=_test_sentences(fit),
        small_print="A shared letter does not prove that two options are chosen equally often.",
        details={
            key: Detail(label, partial(Listing, note, getattr(fit, name), _origin(fit)))
            for key, (label, name, note) in tables.items()
        },
        methods=_methods(fit),
        scripts=_scripts(fit, {label: name for label, name, _ in tables.values()}),
        data=partial(_json_data, fit),
        reason=" ".join(_how_tested(fit)),
        conclude=partial(_conclusion, fit),
        effects=partial(_effects, fit),
    )


def _origin(fit: OptionShares) -> Origin:
    return fit.ratings.origin.about(measure=_AXIS, alpha=fit.alpha)


def _is_clear(fit: OptionShares, factor: str) -> bool:
    return bool(sentences.tests_by_term(fit.terms)[factor]["p_holm"] < fit.alpha)


def _headline(fit: OptionShares) -> str:
    """A condition that changed the choice is the news. Otherwise the split is."""
    clear = [condition for condition in fit.conditions if _is_clear(fit, condition)]
    if not clear:
        return _split_claim(fit)
    tests = sentences.tests_by_term(fit.terms)
    return _condition_claim(fit, min(clear, key=lambda condition: tests[condition]["p"]))


def _split_claim(fit: OptionShares) -> str:
    """An option is said to lead only if it is clearly ahead of every other."""
    names = brief(fit.options)
    ranked = fit.shares.sort_values("estimate", ascending=False, kind="stable")
    order = ranked["option"].tolist()
    share = dict(zip(order, ranked["estimate"].map(share_of_a_whole), strict=True))
    top = order[0]
    behind = [low for high, low in _clearly_above(fit) if high == top]
    start = f"“{names[top]}” got {share[top]} of the choices"
    if len(order) == 1:
        claim = start
    elif behind:
        rival = order[1] if len(behind) == len(order) - 1 else max(behind, key=order.index)
        claim = f"{start}, against {share[rival]} for “{names[rival]}”"
        if len(order) > 2 and rival == order[1]:
            claim += ", which came next"
    else:
        claim = (
            f"No option was clearly ahead: {start}, and “{names[order[1]]}” got {share[order[1]]}"
        )
    return with_caveat(claim, fit.ratings.participants, "all")


def _clearly_above(fit: OptionShares) -> list[tuple[str, str]]:
    """The pairs of options that differ clearly, with the one that was chosen more often first."""
    share = dict(zip(fit.options, fit.shares["estimate"], strict=True))
    pairs = sentences.clear_pairs(fit.pairs, fit.alpha)
    pairs = pairs[pairs["factor"] == fit.ratings.options]
    return [
        (a, b) if share[a] > share[b] else (b, a)
        for a, b in zip(pairs["a"], pairs["b"], strict=True)
    ]


def _condition_claim(fit: OptionShares, condition: str) -> str:
    """The verdict. If it is clear, it gives the option whose share changes most."""
    verdict = _verdict(fit, condition)
    if not _is_clear(fit, condition):
        return verdict
    option, rows = _most_changed(fit, condition)
    low, high = rows.iloc[0], rows.iloc[-1]
    names = brief(fit.ratings.levels(condition))
    most, least = (share_of_a_whole(row["estimate"]) for row in (high, low))
    claim = (
        f"{verdict}: “{brief(fit.options)[option]}” got {most} with “{names[high['level']]}”, "
        f"against {least} with “{names[low['level']]}”"
    )
    return with_caveat(claim, min(low["participants"], high["participants"]), "a group")


def _most_changed(fit: OptionShares, condition: str) -> tuple[str, pd.DataFrame]:
    """The option whose share changes most with a condition, and its shares from low to high."""
    shares = fit.shares_by_condition[fit.shares_by_condition["factor"] == condition]
    by_option = shares.groupby("option", sort=False)["estimate"]
    option = str((by_option.max() - by_option.min()).round(9).idxmax())
    return option, shares[shares["option"] == option].sort_values("estimate", kind="stable")


def _effects(fit: OptionShares, term: Sequence[str]) -> list[Effect]:
    options = fit.ratings.options
    wanted = [factor for factor in term if factor != options] or list(term)
    effects = []
    for factor, test in sentences.tests_by_term(fit.terms).items():
        if (wanted and wanted != [factor]) or len(fit.ratings.levels(factor)) < 2:
            continue
        ratings, above = fit.ratings, _clearly_above(fit)
        if factor != options:
            option, rows = _most_changed(fit, factor)
            ratings = ratings.where(**{options: option})
            order = rows["level"].tolist()
            pairs = sentences.clear_pairs(fit.pairs[fit.pairs["factor"] == factor], fit.alpha)
            above = [
                (a, b) if order.index(a) > order.index(b) else (b, a)
                for a, b in zip(pairs["a"], pairs["b"], strict=True)
            ]
        sources = partial(counted_sources, Quantity(ratings, "share", 1), [factor])
        # A condition's pairs are tested on all the options at once, and not on the one in view.
        effects.append(
            effect_of(TermTest(sources, test["p_holm"], fit.alpha, above, factor == options))
        )
    return effects


def _verdict(fit: OptionShares, factor: str) -> str:
    is_tested = not pd.isna(sentences.tests_by_term(fit.terms)[factor]["p"])
    if factor != fit.ratings.options:
        if not is_tested:
            return f"The choice could not be compared by “{factor}”"
        depended = "depended" if _is_clear(fit, factor) else "did not clearly depend"
        return f"The choice {depended} on “{factor}”"
    if not is_tested:
        return "An even split could not be tested"
    among = f" among {listed_in_quotes(fit.options)}" if fit.has_other_choices else ""
    return f"The split{among} was {'clearly' if _is_clear(fit, factor) else 'not clearly'} uneven"


def _test_sentences(fit: OptionShares) -> list[str]:
    tests = sentences.tests_by_term(fit.terms)
    return [sentences.with_p(_verdict(fit, factor), test) for factor, test in tests.items()]


def _how_tested(fit: OptionShares) -> list[str]:
    lines = []
    if len(fit.ratings) > len(fit.options) * fit.ratings.participants:
        lines.append(sentences.CLUSTERED)
    if fit.has_other_choices:
        lines.append(
            "Some choices went to options that are not shown. The shares are of all the choices, "
            "and an even split is tested only among the options that are shown."
        )
    return lines


def _chart(fit: OptionShares, title: str) -> Chart:
    overall = fit.shares.assign(panel="All choices", row=fit.shares["option"])
    parts = [overall]
    if fit.conditions:
        shares = fit.shares_by_condition
        panels = shares["option"] + ", by " + shares["factor"]
        parts.append(shares.assign(panel=panels, row=shares["level"], letters=""))
    marks = pd.concat(parts, ignore_index=True)
    marks["label"] = (marks["estimate"].map(share_of_a_whole) + " " + marks["letters"]).str.rstrip()
    marks["tip"] = [
        hover(
            f"{row['panel']}: {row['row']}",
            f"{row['chosen']:,} of {counted(row['n'], 'choice')}",
            f"95% interval {percent(row['low'])} to {percent(row['high'])}",
        )
        for row in marks.to_dict("records")
    ]
    subtitle = ["Shares of the choices, with 95% intervals."]
    even = None
    if len(fit.options) > 1 and not fit.has_other_choices:
        even = 1 / len(fit.options)
        subtitle.append(f"The line is an even split, {percent(even)}.")
    if fit.shares["letters"].any():
        subtitle.append("Options with no letter in common differ clearly.")
    subtitle += [f"{sample_size(fit.ratings)}.", *sentences.these_items_only(fit.ratings)]
    columns = ["option", "factor", "level", *fit.shares.columns[1:]]
    table = marks[[name for name in columns if name in marks]]
    drawn = level_dots(marks, _AXIS, even, ".0%")
    return Chart(title, " ".join(subtitle), drawn, table, _origin(fit))


def _conclusion(fit: OptionShares, term: Sequence[str]) -> Conclusion:
    """A term that names one condition, with or without the options, is about that condition."""
    options = fit.ratings.options
    tests = sentences.tests_by_term(fit.terms)
    factors = [factor for factor in term if factor != options] or list(term)
    if len(factors) == 1 and factors[0] in tests:
        claim = _split_claim(fit) if factors == [options] else _condition_claim(fit, factors[0])
        how_sure = sentences.how_sure(tests[factors[0]], fit.terms, fit.alpha)
    else:
        factors = list(tests)
        claim = _headline(fit)
        how_sure = " ".join(_test_sentences(fit))
    limits = [
        "A share says which of these options people preferred, and not how good they found it.",
        *sentences.not_assigned(fit.ratings, factors),
        *sentences.these_items_only(fit.ratings),
    ]
    return Conclusion(
        claim=claim,
        how_sure=" ".join([how_sure, *_how_tested(fit)]),
        limits=" ".join(limits),
        verdict=". ".join(_verdict(fit, factor) for factor in factors),
        above=frozenset(_clearly_above(fit) if options in factors else ()),
    )


def _methods(fit: OptionShares) -> str:
    tested = []
    for factor, test in sentences.tests_by_term(fit.terms).items():
        what = "an even split" if factor == fit.ratings.options else f"the effect of {factor}"
        if test["test"]:
            tested.append(f"{what} with {_TESTS_IN_METHODS[test['test']]}")
    lines = ["Each option's share has Wilson's 95% interval, for the effective number of choices."]
    if tested:
        lines += [
            f"We tested {listed(tested)} (α = {fit.alpha:g}).",
            "Holm's adjustment allowed for the number of these tests." if len(tested) > 1 else "",
            "Where a test was significant, its options or levels were tested in pairs, with Holm's "
            "adjustment.",
        ]
    return methods(fit.ratings, *lines, *_how_tested(fit))


def _scripts(fit: OptionShares, tables: dict[str, str]) -> Scripts:
    rows = "".join(f"    {label!r}: fit.{name},\n" for label, name in tables.items())
    python = (
        "\nfrom fairdash.stats.choices.option_shares import OptionShares\n\n"
        f"fit = OptionShares(ratings, {fit.conditions!r}, alpha={fit.alpha!r})\n"
        f"tables = {{\n{rows}}}"
    )
    return scripts(
        fit.ratings,
        [fit.ratings.options, *fit.conditions],
        python,
        ["letters.R", "main_effects/pairs.R", "choices/options.R"],
        alpha=fit.alpha,
        draws=FISHER_DRAWS,
    )


def _json_data(fit: OptionShares) -> dict[str, Any]:
    return {
        "factors": [fit.ratings.options, *fit.conditions],
        "choices": len(fit.ratings) // len(fit.options),
        "participants": fit.ratings.participants,
        "alpha": fit.alpha,
        "shares": fit.shares.to_dict("records"),
        "shares_by_condition": fit.shares_by_condition.to_dict("records"),
        "terms": fit.terms.to_dict("records"),
        "contrasts": fit.pairs.to_dict("records"),
    }
