"""The algebra, against counting every roll."""

import itertools
import operator
import pickle
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy
import oddsmith
import pytest
from oddsmith import REROLL, Distribution, InputError, d, deck, dist, pool

SIX = range(1, 7)


def assert_counts(die: Distribution, results: Iterable[object]) -> None:
    counts = Counter(results)
    expected = {outcome: Fraction(count, counts.total()) for outcome, count in counts.items()}
    assert dict(die.exact()) == expected
    assert dict(die) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("name", "add sub mul floordiv mod lt le gt ge eq ne".split())
def test_operators_are_those_of_python(name: str) -> None:
    operation = getattr(operator, name)
    for left, right in itertools.product(([-7, -1, 0, 3, 3, 8], [2, 5], [-6]), ([-3, -2, 2, 3], [1, 4], [2], [-4])):
        results = [int(operation(a, b)) for a in left for b in right]
        assert_counts(operation(d(left), d(right)), results)
        if len(right) == 1:
            assert_counts(operation(d(left), right[0]), results)
        if len(left) == 1:
            assert_counts(operation(left[0], d(right)), results)


def test_other_operators() -> None:
    assert_counts(2 ** d(6), (2**a for a in SIX))
    assert_counts(abs(-d(6) + 2), (abs(2 - a) for a in SIX))
    assert_counts((d(6) > 4) | (d(6) > 5), (a > 4 or b > 5 for a in SIX for b in SIX))
    assert_counts(oddsmith.highest(d(6) - 3, 0), (max(a - 3, 0) for a in SIX))
    assert_counts(oddsmith.lowest(2 @ d(6), 7), (min(a + b, 7) for a in SIX for b in SIX))
    assert numpy.int64(2) @ d(numpy.int32(6)) + numpy.int64(1) == dist("2d6+1")
    assert d(4) @ d(6) == dist("(d4)d6")
    assert sum([d(6)] * 3) == 3 @ d(6)


@pytest.mark.parametrize(
    ("dice", "rolls"),
    [
        (4 @ d(6), list(itertools.product(SIX, repeat=4))),
        (pool(d(4), 0 @ d(8), 2 @ d(6), 3), list(itertools.product(range(1, 5), SIX, SIX, [3]))),
        (3 @ (2 @ d(2)), list(itertools.product([2, 3, 3, 4], repeat=3))),
        (deck(range(1, 5), copies=2).deal(3), list(itertools.combinations([1, 2, 3, 4] * 2, 3))),
        (deck({1: 2, 5: 3}).deal(1), [(1,), (1,), (5,), (5,), (5,)]),
        (0 @ d(6), [()]),
    ],
)
def test_pools(dice: Distribution, rolls: list[tuple[int, ...]]) -> None:
    ordered = [sorted(roll) for roll in rolls]
    assert_counts(dice, map(sum, ordered))
    assert_counts(dice.highest(2), (sum(roll[-2:]) for roll in ordered))
    assert_counts(dice.lowest(2), (sum(roll[:2]) for roll in ordered))
    assert_counts(dice.highest(1, skip=1), (sum(roll[-2:-1]) for roll in ordered))
    assert_counts(dice.count({0, 1, 3}), (sum(die in (0, 1, 3) for die in roll) for roll in ordered))
    assert_counts(dice.count(at_least=4), (sum(die >= 4 for die in roll) for roll in ordered))
    assert_counts(dice.map_rolls(lambda roll: hash(roll) % 7), (hash(tuple(roll)) % 7 for roll in ordered))


def test_explosions_and_rerolls() -> None:
    assert d(6, exact=True).explode().mean == Fraction(21, 5)
    assert d(6).explode().max is None
    assert (5 @ d(10)).explode().highest(3).mean == pytest.approx(dist("5d10!!kh3").mean)
    assert (dist("d6!") + 1).mean == pytest.approx(5.2)
    assert (d(6).explode() // 2).exact().mean == dist("floor(d6!/2)", exact=True).mean
    assert d(6).explode().map(lambda total: total > 6)[1] == pytest.approx(1 / 6)
    assert_counts(d(6).explode({5, 6}, depth=1), (a + b * (a >= 5) for a in SIX for b in SIX))
    assert_counts(d(6).reroll(at_most=2, once=True), (b if a <= 2 else a for a in SIX for b in SIX))
    assert_counts((2 @ d(6)).reroll(1), (a + b for a in SIX[1:] for b in SIX[1:]))
    assert_counts((2 @ d(6)).sum().reroll(7), (a + b for a in SIX for b in SIX if a + b != 7))


def test_weights() -> None:
    assert dict(d({0: 0.9, 10: 0.1, 5: 0}, exact=True)) == {0: Fraction(9, 10), 10: Fraction(1, 10)}
    assert d({1: Fraction(1, 3), 2: numpy.float64(0.5), 3: numpy.int8(1)}).counts == [2, 3, 6]
    assert d({0: 1, 1: 1e-40})[1] == pytest.approx(1e-40, rel=1e-12, abs=0)


def test_functions() -> None:
    assert d(3).map(lambda face: REROLL if face == 3 else d(2) + 2 * (face - 1)) == d(4)
    assert_counts(oddsmith.apply(lambda a, b: a * 10 + b, d(2), d(6)), (a * 10 + b for a in (1, 2) for b in SIX))
    assert [die.min for die in [d(6).map(lambda face: face + k) for k in range(3)]] == [1, 2, 3]  # noqa: B023
    assert dist("d6/2").map(lambda half: 2 * half) == d(6)
    assert len(d(6).map(lambda _: REROLL)) == 0

    attack = d(20).map(lambda roll: "hit" if roll > 5 else "miss")
    assert_counts(attack, ["miss", "hit", "hit", "hit"])
    assert (attack == "hit")[1] == attack.map(len)[3] == 0.75
    with pytest.raises(ZeroDivisionError):
        d(6).map(lambda face: 1 // (face - 4))
    for wrong in (None, 0.5):
        with pytest.raises(TypeError, match="whole number"):
            d(6).map(lambda _: wrong)  # noqa: B023


def test_a_keep_never_sums_its_pool() -> None:
    assert (10**12 @ d(1000)).highest(1).median == 1000


def test_long_chains() -> None:
    chain = d(6)
    for _ in range(100_000):
        chain = 7 - chain
    assert pickle.loads(pickle.dumps(chain)).mean == 3.5

    total = d(1)
    for step in range(1, 200):
        total += d(6)
        assert total.mean == pytest.approx(1 + 3.5 * step)
    assert total == 199 @ d(6) + 1
    assert total.exact()[200] == Fraction(1, 6**199)


def test_threads_share_a_die() -> None:
    shared = 100 @ d(6)
    with ThreadPoolExecutor(4) as threads:
        means = list(threads.map(lambda bonus: (shared + bonus).mean - shared.mean, range(200)))
    assert means == pytest.approx(list(range(200)))


def test_truth() -> None:
    assert d(6) == d(6) and d(6) != d(8) and not d(6) == 6 and d([1, 1, 2]) != d(2)
    assert len({d(6), dist("d6"), d(8)}) == 2
    with pytest.raises(TypeError):
        bool(d(6) > 3)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: d(0), "0 sides"),
        (lambda: d([]), "at least one face"),
        (lambda: d({1: -1}), "weight"),
        (lambda: d(2**63), "64-bit"),
        (lambda: -1 @ d(6), "number of dice"),
        (lambda: d(6) // (d(3) - 1), "divisor"),
        (lambda: d(6) ** 100, "64"),
        (lambda: d(1).explode(), "never end"),
        (lambda: dist("4d6").highest(3), "no dice to keep"),
        (lambda: deck([1, 2]).deal(3), "deck of 2"),
        (lambda: deck([1, 2, 3]).deal(2).explode(), "cards"),
        (lambda: dist("d6/2") + 1, "whole numbers"),
        (lambda: oddsmith.run("output d6")[0] + d(6, exact=True), "floating point"),
    ],
)
def test_faults(make: Callable[[], Distribution], cause: str) -> None:
    with pytest.raises(InputError, match=cause):
        make().solve()
