from itertools import combinations

import pytest

from fairdash.importing.scales.codes import UnclearScale
from fairdash.importing.scales.inference import find_scale

SCALES = [
    "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat "
    "agree|Agree|Strongly agree",
    "Completely unfair|Very unfair|Slightly unfair|Slightly fair|Very fair|Completely fair",
    "Not at all fair|Not very fair|Somewhat fair|Very fair",
    "Not useful at all|Slightly useful|Moderately useful|Very useful|Extremely useful",
    "Very uncomfortable|Uncomfortable|Neutral|Comfortable|Very comfortable",
    "Extremely unlikely|Unlikely|Undecided|Likely|Extremely likely",
    "Strongly oppose|Somewhat oppose|Somewhat support|Strongly support",
    "Never|Rarely|Sometimes|Often|Always",
    "Never|Sometimes|About half the time|Most of the time|Always",
    "None at all|A little|A moderate amount|A lot|A great deal",
    "Not at all|Slightly|Moderately|Very|Extremely",
    "Poor|Fair|Good|Very good|Excellent",
    "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Totalmente "
    "de acuerdo",
    "Nada justo|Poco justo|Algo justo|Bastante justo|Muy justo",
    "Muy injusto|Injusto|Ni justo ni injusto|Justo|Muy justo",
    "Nunca|Casi nunca|A veces|Casi siempre|Siempre",
    "Nada|Poco|Bastante|Mucho",
    "Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll und "
    "ganz zu",
    "Trifft gar nicht zu|Trifft nicht zu|Weder noch|Trifft zu|Trifft völlig zu",
    "Sehr ungerecht|Eher ungerecht|Eher gerecht|Sehr gerecht",
    "Nie|Selten|Manchmal|Oft|Immer",
    "Not at all fair|2|3|4|Very fair",
    "No|Yes",
    "Very low|Low|Medium|High|Very high",
    "Never|Almost never|Sometimes|Fairly often|Very often",
    "Definitely not|Probably not|Might or might not|Probably yes|Definitely yes",
    "Much worse|Somewhat worse|About the same|Somewhat better|Much better",
    "Far below average|Below average|Average|Above average|Far above average",
    "Strongly oppose|Oppose|Neither|Favor|Strongly favor",
    "Muy mal|Mal|Regular|Bien|Muy bien",
    "mangelhaft|ausreichend|befriedigend|gut|sehr gut",
    "Strongly disagree|2|3|Neutral|5|6|Strongly agree",
]


@pytest.mark.parametrize("labels", SCALES, ids=lambda labels: labels[:30])
def test_usual_wordings_in_order(labels):
    labels = labels.split("|")
    found = find_scale([*labels, "Don't know", "No sé", "Weiß nicht", "N/A"])
    assert found.labels == labels
    assert found.points == {label: at + 1 for at, label in enumerate(labels)}


@pytest.mark.parametrize("labels", SCALES, ids=lambda labels: labels[:30])
def test_any_part_of_a_scale_is_in_order_and_few_are_asked_about(labels):
    labels = labels.split("|")
    parts = [part for size in range(2, len(labels) + 1) for part in combinations(labels, size)]
    asked = []
    for part in parts:
        try:
            points = find_scale(part).points
        except UnclearScale:
            asked.append(part)
        else:
            places = [points[label] for label in part]
            assert places == sorted(set(places))
    # Words among bare numbers can be placed only when no point is missing.
    assert len(asked) <= (len(parts) - 1 if "2" in labels else len(parts) / 6)


def test_a_misspelling_and_letter_case_join_their_level_with_a_note():
    found = find_scale(
        ["Strongly agree", "Stongly agree", "AGREE", "Agree", "Disagre", "Strongly disagree"]
    )
    assert sorted(found.points.values()) == [1, 2, 3, 3, 4, 4]
    assert found.labels[3] == "Strongly agree"
    assert "“Stongly agree” was taken for a misspelling" in " ".join(found.notes)


@pytest.mark.parametrize(
    ("answers", "added"),
    [
        (["Disagree", "Neutral", "Agree", "Strongly agree"], "Strongly disagree"),
        (["Muy en desacuerdo", "En desacuerdo", "De acuerdo"], "Muy de acuerdo"),
        (["Rarely", "Sometimes", "Often", "Always"], "Never"),
        (["Not at all fair", "Moderately fair", "Very fair", "Extremely fair"], "Slightly fair"),
    ],
)
def test_unused_levels_are_kept(answers, added):
    assert set(find_scale(answers).labels) == {*answers, added}


@pytest.mark.parametrize(
    "answers",
    [
        "Apple|Banana|Cherry",
        "Agree|Fair|Unfair",
        "Important|Fairly important|Very important",
        "Not at all important|Slightly important|Neutral|Very important",
        "Very liberal|Liberal|Conservative",
        "Agree|Disagree|It depends",
        "1|2|3|other",
        "11|12|15",
        "1 - Very unfair|2 - Unfair|3 - Fair|4 - Very fair|5 - No experience",
        "1 - Very fair|1 - Very unfair|2|3 - Very fair|3 - Very unfair",
    ],
)
def test_never_the_alphabet(answers):
    with pytest.raises(UnclearScale):
        find_scale(answers.split("|"))


def test_reversed_codes_follow_their_words():
    found = find_scale(["1 - Strongly agree", "2 - Agree", "3 - Disagree", "9 - Don't know"])
    assert found.labels == ["3 - Disagree", "2 - Agree", "1 - Strongly agree"]
    assert find_scale(["1 = Very fair", "2", "3 = Very unfair"]).points["2"] == 2
    assert find_scale(["1 = Very fair", "2", "3 = Very unfair"]).points["1 = Very fair"] == 3


def test_limesurvey_codes():
    assert find_scale(["A1", "A3", "A2"]).points == {"A1": 1, "A2": 2, "A3": 3}


def test_not_sure_in_the_middle_is_on_the_scale_and_a_code_among_words_is_not():
    assert find_scale(["1 - Disagree", "2 - Not sure", "3 - Agree"]).points["2 - Not sure"] == 2
    assert set(find_scale(["Agree", "Disagree", "-99"]).points) == {"Agree", "Disagree"}
    assert find_scale(["1 - Very high", "2 - So-so", "3 - Very low"]).points["1 - Very high"] == 3
