from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fairdash.stats.letters import compact_letters


def is_faithful(letters, p):
    pairs = combinations(range(len(p)), 2)
    return all(letters) and all(
        bool(set(letters[a]) & set(letters[b])) == (p[a, b] >= 0.05) for a, b in pairs
    )


def random_p(rng, size, alike):
    upper = np.triu(np.where(rng.random((size, size)) < alike, 0.05, 0.01), 1)
    return upper + upper.T


@given(st.integers(0, 10_000), st.integers(1, 12), st.floats(0, 1))
def test_letters_are_faithful_and_none_can_go(seed, size, alike):
    rng = np.random.default_rng(seed)
    p = random_p(rng, size, alike)
    letters = compact_letters(rng.normal(size=size), p, 0.05)
    assert is_faithful(letters, p)
    for letter in set("".join(letters)):
        assert not is_faithful([own.replace(letter, "") for own in letters], p)


def test_more_groups_than_the_alphabet():
    p = np.zeros((120, 120))
    letters = compact_letters(np.arange(120.0), p, 0.05)
    assert letters[:2] == ["a", "b"]
    assert is_faithful(letters, p)


def test_an_item_with_untested_pairs_has_no_letter():
    p = np.array([[1, 0.5, np.nan], [0.5, 1, np.nan], [np.nan, np.nan, 1]])
    assert compact_letters(np.arange(3.0), p, 0.05) == ["a", "a", ""]
