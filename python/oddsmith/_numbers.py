"""Python's numbers, checked on their way to the library and built on their way back."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, SupportsIndex

from ._errors import InputError, UsageError

LOWEST = -(2**63)
HIGHEST = 2**63 - 1

#: One outcome, or several: `6`, `{5, 6}`, `range(8, 11)`.
Outcomes = SupportsIndex | Iterable[SupportsIndex]


def whole(number: SupportsIndex) -> int:
    """An outcome, or a number of dice."""
    value = operator.index(number)
    if not LOWEST <= value <= HIGHEST:
        raise InputError("this number is outside the 64-bit range of outcomes")
    return value


def quantity(number: SupportsIndex | float, name: str, least: int = 0) -> int:
    """A count, which may be written as `1e9`."""
    if isinstance(number, float):
        if not number.is_integer():
            raise UsageError(f"{name} must be a whole number, not {number}")
        number = int(number)
    value = operator.index(number)
    if not least <= value < 2**64:
        raise UsageError(f"{name} must be from {least} to 2**64 - 1")
    return value


def ranges_of(outcomes: Outcomes) -> list[tuple[int, int]]:
    if isinstance(outcomes, range) and outcomes.step == 1:
        return [(whole(outcomes.start), whole(outcomes.stop - 1))]
    return [(whole(each), whole(each)) for each in (outcomes if isinstance(outcomes, Iterable) else [outcomes])]


def in_proportion(weights: Sequence[Any]) -> list[int]:
    """Integers in the same proportion. A float stands for the decimal that it prints as."""
    if all(type(weight) is int and weight >= 0 for weight in weights):
        return list(weights)
    exact = []
    for weight in weights:
        if not 0 <= weight < math.inf:
            raise InputError(f"a weight cannot be {weight}")
        exact.append(int(weight) if isinstance(weight, numbers.Integral) else Fraction(str(weight)))
    scale = math.lcm(*(weight.denominator for weight in exact))
    return [int(weight * scale) for weight in exact]


@numbers.Rational.register
class _LowestTerms:
    """`Fraction` copies any Rational as it is, and so skips a gcd that takes quadratic time."""

    __slots__ = ("denominator", "numerator")
    numerator: int
    denominator: int


def reduced(numerator: int, denominator: int) -> Fraction:
    """The Fraction of two numbers that have no common factor."""
    terms: Any = _LowestTerms()
    terms.numerator, terms.denominator = numerator, denominator
    return Fraction(terms)
