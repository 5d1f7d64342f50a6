"""For one comparison: a methods paragraph, and Python and R code that repeat it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version

from fairdash.escaping import for_spreadsheet
from fairdash.ratings.design import varying_factors
from fairdash.ratings.table import Ratings
from fairdash.stats.ordinal import OrdinalFit
from fairdash.stats.pairwise import LevelComparison
from fairdash.studies.grades import GradeComparison
from fairdash.studies.published import FAIR_FROM
from fairdash.tables.text import natural_key
from fairdash.wording.numbers import listed
from fairdash.wording.preferences import sample_size

DATA_FILE = "ratings.csv"


@dataclass(frozen=True)
class Recipe:
    """The code reads the analysed ratings from DATA_FILE."""

    methods: str
    python: str
    r: str


def version_of(package: str) -> str:
    try:
        return f"{package} {version(package)}"
    except PackageNotFoundError:  # a checkout that is run without installing it
        return package


def model_recipe(fit: OrdinalFit) -> Recipe:
    # R refuses a factor with one level, and it adds nothing to the model.
    factors = [factor for factor in fit.factors if factor in varying_factors(fit.ratings)]
    mixed = len(fit.ratings) > fit.ratings.participants
    methods = (
        f"{_opening(fit.ratings)}{',' * bool(fit.ratings.kept)} with a cumulative link "
        f"{'mixed ' * mixed}model (logit link"
        f"{', Laplace approximation' * mixed}), with fixed effects of {listed(factors)}"
        f"{' and all their interactions' * (len(factors) > 1)}"
        f"{', and a random intercept for each participant' * mixed}. Terms were assessed with "
        "Type II likelihood-ratio tests. Estimated marginal means were compared in pairs, with "
        f"Tukey's adjustment over {len(fit.cells())} cells and α = {fit.alpha:g}. The analysis "
        f"used {version_of('fairdash')}."
    )
    python = f"""{_python_reading(fit.ratings, factors)}
fit = fairdash.fit_ordinal(ratings, {factors!r}, alpha={fit.alpha!r})
terms, cells, contrasts = fit.deviance(), fit.cells(), fit.contrasts()
print(terms, cells, contrasts, sep="\\n\\n")
"""
    names = [f"f{at + 1}" for at in range(len(factors))]
    columns = "\n".join(
        f"d${name} <- factor(raw[[{_r_text([factor])}]], c({_r_text(fit.ratings.levels(factor))}))"
        for name, factor in zip(names, factors, strict=True)
    )
    r = f"""library(ordinal)
library(emmeans)
{_R_READING}
d <- data.frame(participant = factor(raw$participant), rating = ordered(as.integer(raw$rating)))
{columns}
model <- function(labels) {{
  formula <- reformulate(c("1", labels{', "(1 | participant)"' * mixed}), "rating")
  do.call("{"clmm" if mixed else "clm"}", list(formula, data = d))
}}
labels <- attr(terms(~ {" * ".join(names)}), "term.labels")
terms <- do.call(rbind, lapply(labels, function(term) {{
  inside <- function(other) all(strsplit(term, ":")[[1]] %in% strsplit(other, ":")[[1]])
  small <- model(Filter(Negate(inside), labels))
  large <- model(c(Filter(Negate(inside), labels), term))
  chisq <- 2 * (large$logLik - small$logLik)
  data.frame(term, chisq, p = pchisq(chisq, large$edf - small$edf, lower.tail = FALSE))
}}))
cells <- emmeans(model(labels), c({_r_text(names)}))
contrasts <- summary(pairs(cells, adjust = "tukey"))
print(list(terms, cells, contrasts))
"""
    return Recipe(methods, python, r)


def wilcoxon_recipe(result: LevelComparison, ratings: Ratings) -> Recipe:
    levels = result.levels["level"].tolist()
    ratings = ratings.where(**{result.factor: levels})
    used = " ".join(result.pairs["method"])
    tests = [
        name for word, name in (("signed", "signed-rank"), ("sum", "rank-sum")) if word in used
    ]
    methods = (
        f"{_opening(ratings)}. Each participant's ratings were averaged within each "
        f"level of {result.factor}, and levels were compared with two-sided Wilcoxon "
        f"{listed(tests)} tests ({_WILCOXON_METHOD})"
        f"{', adjusted by the method of Holm' * (len(levels) > 2)}, at α = {result.alpha:g}. "
        f"Effect sizes are rank-biserial correlations. The analysis used {version_of('fairdash')}."
    )
    pair = f", {levels!r}" if len(levels) == 2 else ""
    python = f"""{_python_reading(ratings, [result.factor])}
tests = fairdash.compare_levels(ratings, {result.factor!r}{pair}, alpha={result.alpha!r}).pairs
print(tests)
"""
    r = f"""{_R_READING}
level <- factor(raw[[{_r_text([result.factor])}]], c({_r_text(levels)}))
means <- tapply(as.integer(raw$rating), list(raw$participant, level), mean)
tests <- do.call(rbind, combn(levels(level), 2, simplify = FALSE, function(pair) {{
  x <- means[, pair[1]]
  y <- means[, pair[2]]
  both <- !is.na(x) & !is.na(y)
  paired <- sum(both) >= max(min(sum(!is.na(x[!both])), sum(!is.na(y[!both]))), 1)
  x <- na.omit(x[both == paired])
  y <- na.omit(y[both == paired])
  test <- list(statistic = NA, p.value = NA)
  if (min(length(x), length(y)) > 1) test <- suppressWarnings(wilcox.test(x, y, paired = paired))
  data.frame(a = pair[1], b = pair[2], statistic = unname(test$statistic), p = test$p.value)
}}))
tests$p_holm <- p.adjust(tests$p, "holm")
print(tests)
"""
    return Recipe(methods, python, r)


def grades_recipe(result: GradeComparison) -> Recipe:
    methods = (
        f"{_opening(result.ratings)}. These rankings depart from score order. "
        "Similar and dissimilar grades were "
        "compared in two ways: by a Wilcoxon signed-rank test on the shares of ratings of "
        f"{FAIR_FROM} or more, paired by scenario and advantaged group ({len(result.cells)} "
        "pairs), and by a Wilcoxon rank-sum test on each participant's mean rating. Both were "
        f"two-sided ({_WILCOXON_METHOD}). The analysis used {version_of('fairdash')}."
    )
    python = f"""{_python_reading(result.ratings, ["scenario", "advantage", "grades"])}
frame = ratings.frame.assign(percent=100 * (ratings.frame["rating"] >= {FAIR_FROM}))
cells = frame.groupby(["scenario", "advantage", "grades"])["percent"].mean().unstack().dropna()
people = frame.groupby(["grades", "participant"])["rating"].mean()
by_rankings = fairdash.signed_rank(cells["similar"], cells["dissimilar"])
by_people = fairdash.rank_sum(people["similar"], people["dissimilar"])
print(by_rankings, by_people, sep="\\n")
"""
    r = f"""{_R_READING}
rating <- as.integer(raw$rating)
average <- function(x) sum(x) / length(x)
ranking <- paste(raw$scenario, raw$advantage)
cells <- tapply(100 * (rating >= {FAIR_FROM}), list(ranking, raw$grades), average)
people <- tapply(rating, list(raw$participant, raw$grades), average)
test <- function(x, ...) suppressWarnings(wilcox.test(x[, "similar"], x[, "dissimilar"], ...))
both <- list(by_rankings = test(cells, paired = TRUE), by_people = test(people))
tests <- data.frame(statistic = sapply(both, `[[`, "statistic"), p = sapply(both, `[[`, "p.value"))
print(tests)
"""
    return Recipe(methods, python, r)


_WILCOXON_METHOD = (
    "exact below 50 values without ties or zeros, and otherwise with a continuity correction"
)
_R_READING = f"""raw <- read.csv("{DATA_FILE}", colClasses = "character", check.names = FALSE,
                na.strings = "", fileEncoding = "UTF-8-BOM")"""


def _opening(ratings: Ratings) -> str:
    simulated = " (simulated, not real answers)" * (ratings.origin.kind == "Simulated")
    size = sample_size(len(ratings), ratings.participants)
    subset = f", limited to {listed(ratings.kept)}" * bool(ratings.kept)
    return f"We analysed {size}{simulated} on a {len(ratings.scale)}-point scale{subset}"


def _python_reading(ratings: Ratings, factors: list[str]) -> str:
    scale = f"range({1 + ratings.offset}, {1 + ratings.offset + len(ratings.scale)})"
    arguments = f'"{DATA_FILE}", scale={scale}, factors={factors!r}'
    resorted = any(
        ratings.levels(factor) != sorted(ratings.levels(factor), key=natural_key)
        for factor in factors
    )
    note = "# This sorts the levels, so pairs may come in another order or the other way round.\n"
    return f"import fairdash\n\n{note * resorted}ratings = fairdash.read_ratings({arguments})"


def _r_text(values: Iterable[str]) -> str:
    """JSON's string literals are R's too. R sees the text as the download spells it."""
    return ", ".join(json.dumps(for_spreadsheet(value), ensure_ascii=False) for value in values)
