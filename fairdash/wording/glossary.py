"""Each technical term, explained once. Help tips draw from here."""

GLOSSARY = {
    "Condition": "One version of the study, shown to its own group of participants.",
    "Factor": "Anything that the ratings can be split by, such as the scenario or the condition.",
    "Cell": "One combination of levels, such as one scenario with one advantaged group.",
    "Interval": (
        "The range in which the true value plausibly lies. Ranges made this way hold it about "
        "95 times in 100."
    ),
    "p": (
        "How often chance alone would give a difference this large. Below 0.05 is the usual sign "
        "of a real one."
    ),
    "Letters": (
        "Cells with no letter in common differ clearly. A shared letter means that no clear "
        "difference was found, which does not prove that they are the same."
    ),
    "Ordinal model": (
        "A cumulative link mixed model. It treats ratings as ordered steps, not as measurements, "
        "and allows for people, and any sampled items, differing from each other."
    ),
    "Linear model": (
        "A linear mixed model. It compares means in the answers' own units, and allows for people, "
        "and any sampled items, differing from each other."
    ),
    "Standardised effect size": (
        "A difference divided by the standard deviation of single answers. By convention, 0.2 is "
        "small, 0.5 is medium and 0.8 is large."
    ),
    "Random effects": (
        "What the model lets differ from person to person, or from item to item. Leaving out one "
        "that the design calls for makes results look surer than they are."
    ),
    "Covariate": (
        "A number, such as age, whose effect the model takes into account. The factors are then "
        "compared at the same values of it. Choose it together with a factor to ask whether its "
        "effect differs between that factor's levels."
    ),
    "Family": (
        "The comparisons that are judged together. Where factors do not interact, each is compared "
        "by itself; where they do, one is compared within each level of the others."
    ),
    "Equivalence": (
        "No clear difference does not mean the same. Name a gap that would not matter, and the "
        "model tests whether the true one is smaller. 0 tests nothing."
    ),
    "Odds ratio": "How many times greater the odds of a higher rating are. 1 means no difference.",
    "Wilcoxon test": (
        "Asks whether one set of ratings tends to be higher than another, using only their order."
    ),
    "Effect size": (
        "The rank-biserial correlation: 0 means no tendency, and 1 or −1 means that every "
        "comparison points the same way. It is positive when the first level is rated higher."
    ),
}
LETTER_CAVEATS = (
    "A shared letter does not prove that two cells are the same, only that no clear difference "
    "was found. Letters belong to one analysis: they do not compare across conditions."
)
