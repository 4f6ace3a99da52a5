"""The one rule by which two numbers, truth values or texts count as equal, alone or inside a collection or a table."""

import math
import struct
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from grader.compare.collections import kind_of
from grader.compare.text import difference, tolerance_of

ROUNDING = 1e-9
"""Two correct sums in another order differ in their last digits, so that much is forgiven at any strictness."""
ROUNDING_OF_32_BITS = 1e-6
MOST_OFF_A_WHOLE_NUMBER = 1e-6
"""However large a whole number is, `n / 2` does not pass for `n // 2`."""
RESIDUE = 1e-12


@dataclass(frozen=True)
class Tolerance:
    """A tolerance says how alike two values must be."""

    strictness: str = "exact"
    truth_is_number: bool = False
    """`1` is `True`, as the program's language has it."""
    scale: float = 1
    """How large the expected numbers usually are, up to 1. Beside that, a far smaller one is as good as 0."""
    absolute: float = 0
    relative: float = ROUNDING


STRICT = Tolerance()
"""It forgives rounding and nothing else."""


def same_scalar(expected: Any, actual: Any, tolerance: Tolerance) -> bool:
    kinds = {kind_of(expected), kind_of(actual)}
    if len(kinds) > 1:
        return tolerance.truth_is_number and kinds == {"truth", "number"} and bool(expected == actual)
    if expected == actual:
        return True
    if kinds == {"text"}:
        return tolerance.strictness != "exact" and not difference(expected, actual, tolerance.strictness)
    if kinds != {"number"}:
        return False
    if isinstance(expected, complex) or isinstance(actual, complex):
        return _close(expected.real, actual.real, tolerance) and _close(expected.imag, actual.imag, tolerance)
    return _close(expected, actual, tolerance)


def _close(expected: Any, actual: Any, tolerance: Tolerance) -> bool:
    if not (_is_finite(expected) and _is_finite(actual)):
        return bool(expected == actual or (expected != expected and actual != actual))
    stated = float(tolerance_of(tolerance.strictness) or 0)
    allowed = max(stated, tolerance.absolute + _rounding_error(expected, actual, tolerance))
    if isinstance(expected, float) and isinstance(actual, float):
        gap = abs(expected - actual)
        if abs(gap - allowed) > 4 * math.ulp(max(abs(expected), abs(actual), allowed)):
            return gap < allowed  # Fractions are slow, and only a borderline case needs them.
    return abs(_as_printed(expected) - _as_printed(actual)) <= _as_printed(allowed)


def _rounding_error(expected: Any, actual: Any, tolerance: Tolerance) -> float:
    """How far apart floating-point arithmetic may have put the two."""
    if not isinstance(expected, float) and not (isinstance(expected, int) and isinstance(actual, float)):
        return 0
    if abs(expected) < RESIDUE * tolerance.scale:
        return ROUNDING * tolerance.scale
    relative, size = for_precision_of((expected, actual), tolerance).relative, min(abs(expected), 1e308)
    return relative * size if isinstance(expected, float) else min(relative * size, MOST_OFF_A_WHOLE_NUMBER)


def for_precision_of(values: Iterable[object], tolerance: Tolerance) -> Tolerance:
    """The tolerance, widened if one of the values was worked out in 32 bits."""
    is_coarse = tolerance.relative < ROUNDING_OF_32_BITS and any(map(_had_32_bits, values))
    return replace(tolerance, relative=ROUNDING_OF_32_BITS) if is_coarse else tolerance


def _had_32_bits(number: object) -> bool:
    """Such a float, once widened, has a long tail of digits: 0.1 becomes 0.10000000149011612."""
    if not isinstance(number, float) or not 1e-12 < abs(number) < 3e38 or number.is_integer():
        return False
    return bool(struct.unpack("f", struct.pack("f", number))[0] == number != float(f"{number:.9g}"))


def _is_finite(number: Any) -> bool:
    if isinstance(number, Decimal):
        return number.is_finite() and abs(number.adjusted()) < 100_000
    return not isinstance(number, float) or math.isfinite(number)


def _as_printed(number: Any) -> Fraction:
    return Fraction(Decimal(repr(float(number))) if isinstance(number, float) else number)
