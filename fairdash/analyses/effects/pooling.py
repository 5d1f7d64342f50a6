"""Says several effects at once, such as all those that were not clear."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.analyses.effects.describing import NOT_PROOF
from fairdash.analyses.effects.effect import Effect
from fairdash.charts.chart import Chart, hover
from fairdash.charts.estimates import MOST_BARS, estimate_bars
from fairdash.origin import Origin
from fairdash.tables.table import distinct
from fairdash.wording.claims import fits, with_shorter_names
from fairdash.wording.numbers import capitalised, counted, listed


def pooled(effects: Sequence[Effect], measures: Sequence[str] = ()) -> Effect:
    """One effect that stands for all. `measures` names each one's measure, if that needs saying."""
    names = [effect.name for effect in effects]
    if measures:
        names = [f"{measure}: {name}" for measure, name in zip(measures, names, strict=True)]
    clear = [effect for effect in effects if effect.is_clear]
    if not clear:
        claim = _nothing_clear(effects, has_one_measure=not measures)
        sureness, how_sure = "Not clear", f"Not clear. {NOT_PROOF}"
        if untested := [effect for effect in effects if effect.sureness == "Not tested"]:
            how_sure += f" {len(untested):,} of these could not be tested."
    else:
        claim = _also_clear(effects, names)
        sureness = "Clear" if len(clear) == len(effects) else "Partly clear"
        how_sure = (
            f"{sureness}. Chance alone would seldom give the clear gaps. Details has each one."
        )
    return Effect(
        term=(),
        name=listed(names),
        claim=claim,
        sureness=sureness,
        how_sure=how_sure,
        is_clear=bool(clear),
        size=np.nan,
        size_in_words="",
        size_in_brief="",
        chart=_chart(effects, names, claim),
    )


def _nothing_clear(effects: Sequence[Effect], has_one_measure: bool) -> str:
    counted_only = f"{counted(len(effects), 'comparison')} showed no clear effect"
    # Gaps in different units, or of unknown size, have no largest.
    if not has_one_measure or not all(effect.size >= 0 for effect in effects):
        return f"{counted_only}, though real effects of the sizes in the chart are still possible"
    widest = max(effects, key=lambda effect: effect.size)
    ending = f", though up to {widest.size_in_words} is still possible"
    subjects = [effect.name for effect in effects if len(effect.term) == 1]
    if len(subjects) < len(effects):
        subjects.append("the factors combined")
    either = listed(subjects, "or")
    by_name = with_shorter_names(f"There was no clear effect of {either}{ending}")
    return by_name if fits(by_name) else counted_only + ending


def _also_clear(effects: Sequence[Effect], names: Sequence[str]) -> str:
    clear = sum(effect.is_clear for effect in effects)
    if clear < len(effects):
        return f"Of {len(effects):,} more comparisons, {clear:,} showed a clear effect"
    by_name = f"{capitalised(listed(names))} also made a clear difference"
    are_plain = all(len(effect.term) == 1 for effect in effects) and ":" not in by_name
    if are_plain and fits(by_name):
        return by_name
    return f"{clear:,} more comparisons showed a clear effect"


def _chart(effects: Sequence[Effect], names: Sequence[str], claim: str) -> Chart:
    table = pd.DataFrame(
        {
            "compared": distinct(map(capitalised, names)),
            "verdict": [effect.sureness for effect in effects],
            "gap": list(map(_label, effects)),
            "finding": [effect.claim for effect in effects],
        }
    )
    marks = pd.DataFrame(
        {
            "row": table["compared"],
            "estimate": np.nan_to_num([effect.size for effect in effects]),
            "low": np.nan,
            "high": np.nan,
            "label": table["gap"],
            "tip": list(map(hover, table["compared"], table["finding"])),
            "is_named": [effect.is_clear for effect in effects],
        }
    ).sort_values("estimate", ascending=False, kind="stable")
    subtitle = []
    if any(effect.is_clear for effect in effects):
        subtitle.append("The widest clear gap that each one made.")
    if not all(effect.is_clear for effect in effects):
        subtitle.append(
            "A grey bar is the largest gap that could have gone unseen. It is no result."
        )
    if len(marks) > MOST_BARS:
        subtitle.append(f"The table has {len(marks) - MOST_BARS:,} more.")
    source = effects[0].chart.origin
    origin = Origin(source.kind, source.name.partition(", rated for ")[0])
    drawn = estimate_bars(marks.iloc[:MOST_BARS], 0, 0.5)
    return Chart(claim, " ".join(subtitle), drawn, table, origin)


def _label(effect: Effect) -> str:
    if not effect.size_in_brief:
        return "size unknown"
    return effect.size_in_brief if effect.is_clear else f"up to {effect.size_in_brief}"
