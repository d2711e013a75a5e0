"""Making dice, pools and decks."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import SupportsIndex, Unpack

from . import _core
from ._distribution import Distribution, Operand, as_distribution, tabulate
from ._errors import InputError, LimitError
from ._numbers import HIGHEST, in_proportion, whole
from ._request import Limits


def d(
    faces: SupportsIndex | Iterable[SupportsIndex] | Mapping[int, float | Fraction], *, exact: bool = False
) -> Distribution:
    """A die: `d(6)`, `d([1, 1, 2, 3])`, `d(range(-1, 2))`, or with weights `d({0: 0.9, 10: 0.1})`."""
    if type(faces) is int or not isinstance(faces, Iterable):
        return Distribution(_core.d(whole(faces)), bool(exact))
    if isinstance(faces, range) and faces.step == 1:
        die = _core.fair(whole(faces.start), whole(faces.stop - 1))
    elif isinstance(faces, Mapping):
        die = _loaded(faces, exact)
    else:
        die = _core.faces([whole(face) for face in faces], [])
    return Distribution(die, bool(exact))


def _loaded(weights: Mapping[int, float | Fraction], exact: bool) -> _core.Die:
    copies = in_proportion(list(weights.values()))
    total = sum(copies)
    if total <= HIGHEST:
        return _core.faces([whole(face) for face in weights], copies)
    if exact:
        raise LimitError("over a common denominator, these weights add up to more than 2**63 - 1", "round them")
    shares = sorted((whole(face), count / total) for face, count in zip(weights, copies) if count)
    return _core.weighted([face for face, _ in shares], [share for _, share in shares])


def deck(cards: Iterable[SupportsIndex] | Mapping[int, int], copies: int = 1, *, exact: bool = False) -> Distribution:
    """Cards to `deal`: `deck(range(1, 14), copies=4)`, or with the number of each `deck({1: 17, 0: 43})`."""
    if whole(copies) < 1:
        raise InputError(f"a deck cannot have {copies} copies of each card")
    if copies == 1 and not isinstance(cards, Mapping):
        return d(cards if isinstance(cards, range) else list(cards), exact=exact)
    pairs = list(cards.items()) if isinstance(cards, Mapping) else [(card, 1) for card in cards]
    die = _core.faces([whole(card) for card, _ in pairs], [whole(count * copies) for _, count in pairs])
    return Distribution(die, bool(exact))


def pool(*dice: Operand) -> Distribution:
    """One pool of all the dice of these pools and single dice: `pool(d(8), 2 @ d(6))`."""
    members = [as_distribution(die) for die in dice]
    return Distribution(_core.pool_of([die._whole_die() for die in members]), any(die.is_exact for die in members))


def _fold(operation: Callable[[_core.Die, _core.Die], _core.Die], operands: Iterable[Operand]) -> Distribution:
    dice = [as_distribution(operand) for operand in operands]
    return Distribution(
        functools.reduce(operation, [die._whole_die() for die in dice]), any(die.is_exact for die in dice)
    )


def highest(first: Operand, second: Operand, *others: Operand) -> Distribution:
    """The highest of several totals: `highest(d(4) - 2, 0)`."""
    return _fold(_core.maximum, (first, second, *others))


def lowest(first: Operand, second: Operand, *others: Operand) -> Distribution:
    """The lowest of several totals."""
    return _fold(_core.minimum, (first, second, *others))


def apply(function: Callable[..., object], *dice: Operand, **limits: Unpack[Limits]) -> Distribution:
    """As `Distribution.map`, but once for each combination of the totals of several dice."""
    return tabulate(function, [as_distribution(die) for die in dice], limits)
