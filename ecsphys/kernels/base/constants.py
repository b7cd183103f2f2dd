"""The constants of the elementary functions, worked out in exact arithmetic."""

import math
from fractions import Fraction

_BITS = 1400  # enough of 2/π to reduce the largest float


def _odd_series(top: int, bottom: int, sign: int) -> Fraction:
    """x + sign × x³/3 + x⁵/5 + ..., for x = top / bottom: atan with sign -1, and atanh with 1."""
    total, power, odd = 0, (top << _BITS) // bottom, 1
    while power:
        total += sign ** (odd // 2) * (power // odd)
        power, odd = power * top * top // (bottom * bottom), odd + 2
    return Fraction(total, 1 << _BITS)


def _parts(value: Fraction, *widths: int) -> tuple[float, ...]:
    """Floats that add up to a value: one with each number of bits, and one for what is left."""
    parts = []
    for width in widths:
        unit = Fraction(2) ** (math.frexp(value)[1] - width)
        parts.append(float(value // unit * unit))
        value -= Fraction(parts[-1])
    return (*parts, float(value))


_PI = 16 * _odd_series(1, 5, -1) - 4 * _odd_series(1, 239, -1)  # Machin's formula
_LN2 = 2 * _odd_series(1, 3, 1)

TWO_OVER_PI, LOG2_E = float(2 / _PI), float(1 / _LN2)
HALF_PI = _parts(_PI / 2, 53)
HALF_PI_PARTS = _parts(_PI / 2, 33, 33, 33)
"""A whole number under SMALL_ANGLE times any of the first three is exact."""
SMALL_ANGLE = float(1 << 20)
FIRST_OCTANT = 0.785
"""An angle under this, just short of π/4, needs no reduction."""
LN2_PARTS = _parts(_LN2, 40)

DIGIT_BITS = 24
DIGIT = float(1 << DIGIT_BITS)
TWO_OVER_PI_DIGITS = tuple(
    int(2 / _PI * (1 << DIGIT_BITS * place)) % (1 << DIGIT_BITS) for place in range(1, 52)
)
SPLITTER = float((1 << 27) + 1)

EXP_RANGE = -746.0, 710.0
"""Beyond these, exp is 0 or overflows."""

# Taylor series, highest power first, in x² where the function is odd or even.
SINE_SERIES = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(8, 0, -1))
COSINE_SERIES = tuple((-1) ** n / math.factorial(2 * n) for n in range(9, 1, -1))
EXP_SERIES = tuple(1 / math.factorial(n) for n in range(14, 1, -1))
ATAN_SERIES = tuple((-1) ** n / (2 * n + 1) for n in range(9, 0, -1))

ATAN_EIGHTHS = (*(float(_odd_series(n, 8, -1)) for n in range(8)), float(_PI / 4))
EIGHTH_OCTAVE = math.sqrt(math.sqrt(math.sqrt(2.0)))
