"""Small files that are easy to misanalyse. The expected values are R's."""

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.analyses.model import Model
from fairdash.analyses.shares.difference import Difference
from fairdash.analyses.wilcoxon import Wilcoxon
from tests.made_up import CASES, FROM_R, study


def case(name):
    return fairdash.read_ratings(CASES / f"{name}.csv")


def table(result, key):
    return result.details[key].content.table


@pytest.mark.parametrize(
    ("name", "factor", "v", "p"),
    [
        ("averaged-ties", "version", 7.5, "0.0447"),
        ("zero-to-ten", "decider", 126, "0.0488"),
        ("ties-in-r-4.6", "scenario", 3.5, "0.040"),
    ],
)
def test_v_and_p(name, factor, v, p):
    pair = fairdash.compare_levels(case(name), factor).pairs.iloc[0]
    assert (pair["statistic"], f"{pair['p']:.{len(p) - 2}f}") == (v, p)


def test_five_pairs_that_all_agree_are_too_few():
    result = Wilcoxon(factor="decider").run(case("too-few-for-wilcoxon"))
    assert result.headline == (
        "No clear verdict: all 5 people agree in rating “person” above “program”, but 5 pairs "
        "cannot give a p under 0.0625"
    )
    assert result.conclude(()).claim == result.headline


def wilcoxon_headline(a, b, paired=True, **more):
    groups = {"a": a, "b": b, **more}
    rows = [
        (f"{at}{'' if paired else level}", level, rating)
        for level, own in groups.items()
        for at, rating in enumerate(own)
    ]
    frame = pd.DataFrame(rows, columns=["participant", "side", "rating"])
    ratings = fairdash.read_ratings(frame, scale=range(1, 10), design=["side"])
    return Wilcoxon(factor="side").run(ratings).headline


@pytest.mark.parametrize(
    ("a", "b", "paired", "said"),
    [
        ([2, 3, 4, 5, 1, 1, 1], [1] * 7, True, "4 unequal pairs cannot give a p under 0.125"),
        ([6, 7, 8, 9, 4], [5] * 5, True, "against “b”: 5 pairs cannot give a p under 0.0625"),
        ([2] * 5, [1] * 5, True, "though in an exact test 5 pairs cannot give a p under 0.0625"),
        ([7, 8, 9], [1, 2, 3], False, "groups of 3 and 3 cannot give a p under 0.1"),
    ],
)
def test_other_tests_that_are_too_small(a, b, paired, said):
    assert said in wilcoxon_headline(a, b, paired)


def test_six_pairs_are_enough_unless_they_are_one_test_of_three():
    high, low = [2, 3, 4, 5, 6, 7], [1] * 6
    assert wilcoxon_headline(high, low) == "“a” is rated above “b”"
    said = wilcoxon_headline(high, low, c=[9] * 6)
    assert said.endswith("so few people cannot give an adjusted p under 0.0938")


def test_equal_pairs_are_counted():
    result = Wilcoxon(factor="scenario").run(case("zero-differences"))
    assert "33 of the 40 pairs were equal, and 7 were ranked" in result.sentences[0]
    assert "(33 of 40) were not ranked" in result.methods


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [
        ("after", "before", ["below", "V = 0,", "size −1.00"]),
        ("before", "after", ["above", "V = 28,", "size 1.00"]),
    ],
)
def test_the_sentence_v_and_the_effect_face_one_way(a, b, said):
    result = Wilcoxon(factor="time", pairs="one", a=a, b=b).run(case("sentence-sign"))
    assert result.headline == f"“{a}” is rated {said[0]} “{b}”"
    assert all(part in result.sentences[0] for part in [result.headline, *said])


def test_a_nested_factor_is_named_and_only_its_real_cells_count():
    result = Model(factors=["domain", "scenario"], model="plain").run(case("nested"))
    assert result.warnings[0].startswith("“scenario” is nested in “domain”: ")
    assert "over 4 cells" in result.small_print
    assert "depend on “scenario”, within one level of “domain”" in result.sentences[1]
    contrasts = table(result, "contrasts")
    clear = contrasts[contrasts["p"] < 0.05].iloc[0]
    assert (len(contrasts), f"{clear['p']:.3f}") == (6, "0.022")
    assert "“justice · bail” is rated below “work · pay”" in clear["result"]


def test_sampled_vignettes():
    result = Model(factors=["version", "vignette"]).run(case("sampled-vignettes"))
    assert "4 of 28 pairs" in result.headline
    assert "over 8 cells" in result.methods


def test_version_alone_with_an_intercept_for_each_vignette():
    random = ["1 | participant", "1 | vignette"]
    fit = fairdash.fit_ordinal(case("sampled-vignettes"), ["version"], random=random)
    assert f"{fit.contrasts()['p'][0]:.3f}" == "0.036"
    assert f"{fit.deviance()['p'][0]:.3f}" == "0.058"
    assert "only 8 vignettes" in fit.warnings[-1]


def test_a_pair_that_its_term_test_does_not_back_is_borderline():
    model = Model(factors=["version"], model="own", random=["1 | participant", "1 | vignette"])
    result = model.run(case("sampled-vignettes"))
    assert result.headline.startswith("The evidence on “version” is borderline")


def test_a_blank_row_is_set_aside_and_counted():
    result = Model(factors=["record", "children"], model="plain").run(case("one-blank-row"))
    p = table(result, "contrasts")["p"]
    assert (len(p), sorted(p[p < 0.05].round(3))) == (6, [0.015, 0.046])
    said = "Set aside for this analysis: 1 rating with a blank “record” or “children”."
    assert [warning for warning in result.warnings if "aside" in warning] == [said]
    assert "64 ratings" in result.methods
    assert said in result.methods


def test_a_blank_in_another_factor_sets_nothing_aside():
    frame = study()
    ratings = fairdash.read_ratings(
        frame.assign(gender=np.where(frame["participant"] < 5, "", "f"))
    )
    result = Wilcoxon(factor="item").run(ratings)
    assert (len(result.ratings), result.warnings) == (80, [])


def test_an_empty_cell_and_one_at_the_ceiling():
    result = Model(factors=["group", "topic"]).run(case("empty-and-ceiling"))
    assert "over 10 cells" in result.small_print
    assert len(table(result, "contrasts")) == 45
    main_effects = [term for term in table(result, "coefficients")["term"] if term.isalpha()]
    assert main_effects == ["groupappeal", "groupexplain", "topicbail", "topicloans", "topictriage"]


def test_the_methods_count_only_the_people_who_were_tested():
    frame = study(people=30, effects=(0, 1))
    ratings = fairdash.read_ratings(frame[(frame["participant"] > 7) | (frame["item"] == "a")])
    result = Wilcoxon(factor="item").run(ratings)
    assert "44 ratings from 22 participants" in result.methods
    assert "leaves out 8 participants" in result.methods
    assert list(result.chart.table["n"]) == [22, 22]


@pytest.mark.parametrize(
    ("name", "mixed"), [("empty_cell", True), ("zero_variance", False), ("one_rating_each", False)]
)
def test_the_methods_claim_intercepts_only_where_there_were_some(name, mixed):
    result = Model(factors=["topic", "framing"], model="plain").run(
        fairdash.read_ratings(FROM_R / f"{name}.csv")
    )
    assert ("random intercept" in result.methods) == ("mixed model" in result.methods) == mixed


def test_nor_where_a_cell_at_the_ceiling_leaves_one_rating_each():
    frame = study(people=40, effects=(0, 1)).assign(arm=lambda f: f["participant"] % 2)
    frame.loc[frame["item"] == "b", "rating"] = 5
    assert (
        "intercept" not in Model(factors=["item", "arm"]).run(fairdash.read_ratings(frame)).methods
    )


def test_a_difference_counts_the_blanks_of_every_factor_that_it_uses():
    frame = study(effects=(0, 1)).assign(side=lambda f: np.take(["l", "r"], f["participant"] % 2))
    frame.loc[:2, "item"], frame.loc[5:6, "side"] = "", ""
    result = Difference(across="item", a="a", b="b", columns="side").run(
        fairdash.read_ratings(frame)
    )
    assert "35 ratings from" in result.methods
    assert "2 ratings with a blank “side”, and 3 ratings with a blank “item”" in result.methods
    assert "MOVER" in result.methods
