"""Says several effects at once, such as all those that were not clear."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.analyses.effects.describing import NOT_PROOF
from fairdash.analyses.effects.effect import Effect
from fairdash.charts.chart import Chart, hover
from fairdash.charts.estimates import MOST_BARS, estimate_bars
from fairdash.origin import Origin
from fairdash.wording.claims import fits, with_shorter_names
from fairdash.wording.numbers import capitalised, counted, listed


def pooled(effects: Sequence[Effect], measures: Sequence[str] = ()) -> Effect:
    """One effect that stands for all. `measures` names each one's measure, if that needs saying."""
    names = [effect.name for effect in effects]
    clear = [effect for effect in effects if effect.is_clear]
    if not clear:
        claim = _nothing_clear(effects, has_one_measure=not measures)
        sureness, how_sure = "Not clear", f"Not clear. {NOT_PROOF}"
        if untested := [effect for effect in effects if effect.sureness == "Not tested"]:
            how_sure += f" {len(untested):,} of these could not be tested."
    else:
        claim = _also_clear(effects, has_one_measure=not measures)
        counts = Counter(effect.sureness for effect in effects)
        if len(counts) == 1:
            sureness = f"{effects[0].sureness} of each"
        else:
            parts = [f"{words.lower()} for {count:,} of them" for words, count in counts.items()]
            sureness = capitalised(listed(parts))
        how_sure = f"{sureness}. Details has each result in full."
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
        chart=_chart(effects, measures, claim),
    )


def _nothing_clear(effects: Sequence[Effect], has_one_measure: bool) -> str:
    counted_only = f"No clear effect showed in {counted(len(effects), 'comparison')}"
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


def _also_clear(effects: Sequence[Effect], has_one_measure: bool) -> str:
    clear = sum(effect.is_clear for effect in effects)
    if clear < len(effects):
        return f"Of {len(effects):,} more comparisons, {clear:,} showed a clear effect"
    by_name = (
        f"{capitalised(listed([effect.name for effect in effects]))} also made a clear difference"
    )
    are_plain = all(len(effect.term) == 1 for effect in effects) and has_one_measure
    if are_plain and fits(by_name):
        return by_name
    return f"A clear effect also showed in {clear:,} more comparisons"


def _chart(effects: Sequence[Effect], measures: Sequence[str], claim: str) -> Chart:
    names = [f"{each.name}: {each.direction}" if each.direction else each.name for each in effects]
    table = pd.DataFrame(
        {
            "compared": list(map(capitalised, names)),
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
    )
    if measures:
        table.insert(0, "measure", list(measures))
        marks["panel"] = table["measure"]
    marks = marks.sort_values("estimate", ascending=False, kind="stable")
    subtitle = []
    if any(effect.is_clear for effect in effects):
        subtitle.append("The widest clear gap that each one made.")
    if not all(effect.is_clear for effect in effects):
        subtitle.append(
            "No effect was found for a grey bar. It shows how large a real one could be, and still "
            "have been missed."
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
