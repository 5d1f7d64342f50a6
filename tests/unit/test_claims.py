"""On random studies of every kind, a finding's claim says only what a count by hand shows."""

import re
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from fairdash.analyses.wilcoxon import Wilcoxon
from fairdash.findings.drafting import outline
from fairdash.findings.evidence import evidence_sharing_fits
from fairdash.findings.finding import Finding
from fairdash.ratings.table import CHOICE_SCALE, Ratings
from fairdash.wording.claims import shortened
from tests.every_kind import measure_of_rows
from tests.unit.test_headlines import is_printed_as

# Each level is known by one word, which has to outlast any shortening of its name.
WORDS = {
    "topic": ["bail", "loans", "rent"],
    "judge": ["human", "robot"],
    "arm": ["told", "unaware"],
    "option": ["merit", "parity", "lottery"],
}
NAMINGS = [
    "{}",
    "{} as it was described to people in the second part of this rather long survey",
    "How fair is it for a court to use a program that knows of {} when it decides a case",
    "the {} case",
]
NUMBER = r"−?\d[\d,]*(?:\.\d+)?"
STUDIES_OF_A_KIND = 8


@dataclass
class Drawn:
    ratings: Ratings
    where: dict[str, list[str]]
    rows: pd.DataFrame  # The rows that the filter keeps, with each level as its one word.


def draw(kind, seed):
    rng = np.random.default_rng(seed)
    factors = ["option", "arm"] if kind == "options" else ["topic", "judge", "arm"]
    within = [WORDS[factor] for factor in factors[:-1]]
    rows = pd.DataFrame(
        product(range(rng.choice([40, 90])), *within), columns=["participant", *factors[:-1]]
    )
    rows["arm"] = np.take(WORDS["arm"], rows["participant"] % 2)
    latent = rng.logistic(size=len(rows)) + rng.normal(size=len(rows))[rows["participant"]]
    for term in (*([factor] for factor in factors), factors[:2]):
        cell = rows.groupby(term).ngroup().to_numpy()
        latent += rng.choice([0, 1, 2]) * rng.normal(size=cell.max() + 1)[cell]
    values, scale, fields = answers(kind, rows, latent, rng)
    rows["rating"] = values
    if kind in ("ordinal", "continuous"):
        rows = rows.sample(frac=rng.choice([0.8, 1]), random_state=rng).sort_index()

    naming = NAMINGS[seed % len(NAMINGS)]
    named = rows.assign(**{factor: rows[factor].map(naming.format) for factor in factors})
    named["participant"] = named["participant"].astype(str)
    ratings = measure_of_rows(
        named.drop(columns="rating"), rows["rating"], scale, factors, **fields
    )
    kept = {}
    if seed % 3 == 0:
        kept = {"arm": ["told"]} if kind == "options" else {"topic": ["bail", "rent"]}
    for factor, words in kept.items():
        rows = rows[rows[factor].isin(words)]
    where = {factor: list(map(naming.format, words)) for factor, words in kept.items()}
    return Drawn(replace(ratings, traits=frozenset(), released=factors), where, rows)


def answers(kind, rows, latent, rng):
    """The answers that the latent values lead to, their scale, and their other fields."""
    if kind == "ordinal":
        meaning = rng.choice(["", "found it fair", "thought that it should be allowed"])
        return np.digitize(latent, [-2, -1, 1, 2]) + 1, list("12345"), {"meaning": str(meaning)}
    if kind == "continuous":
        if rng.random() < 0.5:
            slider = (50 + 8 * latent).clip(0, 100)
            return slider, ["0", "100"], {"kind": kind, "ends": (0, 100)}
        return rng.choice([0.01, 1, 3000]) * latent, [], {"kind": kind}
    if kind == "options":
        among, fields = rows["participant"], {"options": "option"}
    else:  # Each person's six profiles make three random pairs.
        places = np.concatenate([rng.permutation(6) for _ in range(len(rows) // 6)])
        among, fields = rows["participant"] * 3 + places // 2, {}
    is_chosen = latent == pd.Series(latent).groupby(among).transform("max")
    return is_chosen.astype(int), CHOICE_SCALE, {"kind": "choice", **fields}


def words_in(text, factor):
    return re.findall(rf"\b({'|'.join(WORDS[factor])})\b", text)


def numbers_in(claim):
    """A claim's results, without the numbers that only describe its scale."""
    scale = r"rated it 4 or more out of 5|out of (5|100)\b|on a scale of \S+ to \d+"
    return re.findall(rf"({NUMBER})(%?)", re.sub(scale, "", claim))


def by_hand(drawn, claim, levels):
    rows = drawn.rows
    for factor, word in levels.items():
        rows = rows[rows[factor] == word]
    is_a_share_of_ratings = drawn.ratings.kind == "ordinal" and "%" in claim
    return (rows["rating"] >= 4).mean() if is_a_share_of_ratings else rows["rating"].mean()


def in_the_table(table, levels):
    for factor, word in levels.items():
        if factor in table:
            table = table[table[factor].astype(str).str.contains(rf"\b{word}\b")]
    return table["estimate"].item()


def check_numbers(drawn, evidence, cells):
    """Checks each number of a claim against its cell, and returns the cells' values."""
    claim = evidence.conclusion.claim
    assert ("an estimated" in claim) == evidence.effect.is_modelled
    values = []
    for (printed, per_cent), levels in zip(numbers_in(claim), cells, strict=True):
        values.append(in_the_table(evidence.exhibits[""].table, levels))
        assert is_printed_as(values[-1] * (100 if per_cent else 1), printed), claim
        if not evidence.effect.is_modelled:
            assert values[-1] == pytest.approx(by_hand(drawn, claim, levels)), claim
    assert values[0] > values[1], claim
    return values


def clear_pairs(result, factor):
    """The pairs that the analysis's own table of contrasts calls clear, higher level first."""
    table = result.details["contrasts"].content.table
    if "factor" in table:
        table = table[table["factor"] == factor]
    table = table.rename(columns={f"{factor}_a": "a", f"{factor}_b": "b"})
    table = table[table["p_holm" if "p_holm" in table else "p"] < 0.05]
    pairs = [words_in(f"{a} {b}", factor) for a, b in zip(table["a"], table["b"], strict=True)]
    signs = table.get("estimate", table.get("effect"))
    if signs is None or signs.isna().any():  # A test of counts has no direction.
        return pairs + [pair[::-1] for pair in pairs]
    return [pair if sign > 0 else pair[::-1] for pair, sign in zip(pairs, signs, strict=True)]


def check(drawn, finding, term, get_evidence):
    """Checks one finding, and returns the form that its claim took."""
    evidence = get_evidence(finding, drawn.ratings)
    claim = evidence.conclusion.claim
    assert len(claim.split()) <= 25, claim
    assert not re.search(r"highest|lowest|\bp [<=>]|\bletters?\b|\d% [a-g]+,|χ|Holm", claim), claim
    if not evidence.effect:
        assert "cannot be worked out" not in claim, evidence.conclusion.how_sure
        return "none"
    if not evidence.effect.is_clear:
        assert re.search("no clear|not clearly|was clearly ahead|could not be tested", claim), claim
        if evidence.effect.size_in_words:
            assert f"p to {evidence.effect.size_in_words}" in claim + evidence.conclusion.how_sure
        return "unclear"
    if "against" not in claim:
        assert not numbers_in(claim), claim
        return "in words"
    high, low = words_in(claim, term[0])
    if len(term) == 2:
        places = words_in(claim, term[1])
        cells = [{term[0]: one, term[1]: place} for place in places for one in (high, low)]
        a, b, c, d = check_numbers(drawn, evidence, cells)
        assert a - b >= abs(c - d) - 1e-12
        return "two gaps"
    option = {}
    if drawn.ratings.options and term != ("option",):
        (option["option"],) = words_in(claim, "option")
    check_numbers(drawn, evidence, [{term[0]: word, **option} for word in (high, low)])
    assert [high, low] in clear_pairs(finding.evidence.run(drawn.ratings), term[0]), claim
    return "gap"


@pytest.mark.parametrize("kind", ["ordinal", "continuous", "options", "conjoint"])
def test_every_claim_is_short_and_agrees_with_its_table_and_a_count(kind):
    forms = []
    for seed in range(STUDIES_OF_A_KIND):
        drawn = draw(kind, seed)
        findings = [(finding, finding.term) for finding in outline(drawn.ratings) if finding.term]
        if kind in ("ordinal", "continuous"):
            findings.append((Finding(Wilcoxon(factor="topic")), ("topic",)))
        get_evidence = evidence_sharing_fits()
        for finding, term in findings:
            analysis = finding.evidence.model_copy(update={"where": drawn.where})
            forms.append(check(drawn, replace(finding, evidence=analysis), term, get_evidence))
    assert forms.count("gap") >= STUDIES_OF_A_KIND / 2 and "unclear" in forms
    assert ("two gaps" in forms) == (kind in ("ordinal", "continuous"))


def test_a_shortened_claim_keeps_every_level_of_the_cells_that_it_names():
    top, bottom = (NAMINGS[1].format(word) for word in ("bail", "rent"))
    cells = f"95% for “women over forty · {top}” down to 5% for “women over forty · {bottom}”"
    claim = shortened(f"The share rated fair runs from {cells}")
    assert len(claim.replace(" · ", " ").split()) <= 25
    assert re.findall(r"“women over forty · (\w+)", claim) == ["bail", "rent"]
