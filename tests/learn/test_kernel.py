import random
from itertools import combinations
from math import prod, sqrt

import numpy as np
import pytest

from kgx.learn.kernel.gram import WEIGHTS, Space
from kgx.learn.kernel.subsequence import DECAY, LONGEST
from kgx.learn.kernel.views import View


def common(s, t, n, decay):
    """Over every pair of subsequences of n words, with their lengths to the ends."""

    def shared(x, y):
        return sum(w for w, a, b in zip(WEIGHTS, x, y, strict=True) if a == b != "")

    return sum(
        prod(shared(s[a], t[b]) for a, b in zip(i, j, strict=True))
        * (decay ** (len(s) - i[0] + len(t) - j[0]) if n else 1)
        for i in combinations(range(len(s)), n)
        for j in combinations(range(len(t)), n)
    )


def brute_force(one, other):
    """Before and between, between, between and after."""
    between = [common(one.words[1], other.words[1], n, 1) for n in range(LONGEST + 1)]

    def beside(side):
        outside = [common(one.words[side], other.words[side], n, DECAY) for n in range(LONGEST)]
        return sum(outside[n] * sum(between[: LONGEST - n + 1]) for n in range(1, LONGEST))

    return beside(0), sum(between), beside(2)


def random_view(chance):
    def words():
        cells = "abc", ["N", "V", ""], ["n", ""], ["", "", "e"]
        return [tuple(map(chance.choice, cells)) for _ in range(chance.randint(0, 6))]

    return View(chance.choice(["ab", "ab", "ba"]), (words(), words(), words()))


@pytest.mark.parametrize("seed", range(5))
def test_the_kernel_is_its_definition(seed):
    chance = random.Random(seed)
    views = [random_view(chance) for _ in range(7)]
    gram, own = Space(views).gram(jobs=2), [brute_force(view, view) for view in views]
    for s, one in enumerate(views):
        for t, other in enumerate(views):
            parts = zip(brute_force(one, other), own[s], own[t], strict=True)
            expected = sum(k / sqrt(a * b) for k, a, b in parts if k) / 3
            assert gram[s, t] == pytest.approx(expected * (one.frame == other.frame), abs=1e-5)
    assert np.linalg.eigvalsh(gram).min() > -1e-5


def test_new_candidates_get_the_kernel_of_training():
    chance = random.Random(0)
    bags = ([{chance.choice("pqrstu"): chance.random() for _ in range(3)}] for _ in range(12))
    views = [View("", random_view(chance).words, bag) for bag in bags]
    assert Space(views[:3]).gram(views[3:]) == pytest.approx(Space(views).gram()[3:, :3], abs=1e-5)
