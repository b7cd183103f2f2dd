"""Sine, cosine, exp and atan2 that give the same bits on every platform.

The C library's differ in the last place, and a pile makes that another game within seconds. These
use only the operations that IEEE 754 fixes. Sine, cosine and exp are within 1 unit in the last
place for every float, and atan2 within 2.
"""

import math

from .constants import (
    ATAN_EIGHTHS,
    ATAN_SERIES,
    COSINE_SERIES,
    DIGIT,
    DIGIT_BITS,
    EXP_RANGE,
    EXP_SERIES,
    FIRST_OCTANT,
    HALF_PI,
    HALF_PI_PARTS,
    LN2_PARTS,
    LOG2_E,
    SINE_SERIES,
    SMALL_ANGLE,
    SPLITTER,
    TWO_OVER_PI,
    TWO_OVER_PI_DIGITS,
)
from .decorators import inline, kernel
from .lanes import Lanes, VecLanes, bits_of, floored, four, perpendiculars, spread, where
from .memory import Vec, polynomial


@inline
def _exact_sum(a: float, b: float) -> tuple[float, float]:
    """a + b, and what rounding took from it."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@inline
def _halves(a: float) -> tuple[float, float]:
    """Two floats of 26 bits that add up to a."""
    high = a * SPLITTER - (a * SPLITTER - a)
    return high, a - high


@inline
def _exact_product(a: float, b: float) -> tuple[float, float]:
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return a * b, a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low


@inline
def _reduce_small(angle: float) -> tuple[int, float, float]:
    """The nearest number of quarter turns, and the rest as the sum of two floats (Cody-Waite)."""
    quarters = math.floor(angle * TWO_OVER_PI + 0.5)
    rest, first = _exact_sum(angle - quarters * HALF_PI_PARTS[0], -quarters * HALF_PI_PARTS[1])
    rest, second = _exact_sum(rest, -quarters * HALF_PI_PARTS[2])
    rest, tail = _exact_sum(rest, first + second - quarters * HALF_PI_PARTS[3])
    return quarters, rest, tail


@kernel
def _product_digit(leading: float, place: int) -> int:
    """One column of the long multiplication of `leading`, which has four digits, by 2/π."""
    column = 0
    for number in range(4):
        digit = int(leading)
        leading = (leading - digit) * DIGIT
        if place > number:
            column += digit * TWO_OVER_PI_DIGITS[place - number - 1]
    return column


@kernel
def _reduce_large(angle: float) -> tuple[int, float, float]:
    """The same for any positive angle (Payne-Hanek).

    It multiplies by 2/π in digits of 24 bits, but only from the units to seven places after the
    point: all that is to the left is whole turns. No float is within 2⁻⁶² of a quarter turn.
    """
    shift = 0
    while angle >= DIGIT:
        angle, shift = angle / DIGIT, shift + 1
    carry, fraction, tail = 0, 0.0, 0.0
    for place in range(7, 0, -1):
        carry += _product_digit(angle, shift + place)
        # Digits run from -half to half, so the whole part is rounded to the nearest.
        above = (carry + (1 << DIGIT_BITS - 1)) >> DIGIT_BITS
        fraction, lost = _exact_sum(fraction, carry - (above << DIGIT_BITS))
        carry, fraction, tail = above, fraction / DIGIT, (tail + lost) / DIGIT
    rest, lost = _exact_product(fraction, HALF_PI[0])
    rest, tail = _exact_sum(rest, lost + fraction * HALF_PI[1] + tail * HALF_PI[0])
    return carry + _product_digit(angle, shift), rest, tail


@kernel
def heading(angle: float) -> Vec:
    """The cosine and sine. They are NaN unless the angle is finite."""
    size = abs(angle)
    if size == 0.0:
        return Vec(1.0, angle)
    if not size < math.inf:
        return Vec(math.nan, math.nan)
    if size < FIRST_OCTANT:
        quarters, rest, tail = 0, size, 0.0
    else:
        quarters, rest, tail = _reduce_small(size) if size < SMALL_ANGLE else _reduce_large(size)
    square = rest * rest
    rough = 1.0 - 0.5 * square
    sine = rest + (tail * rough + rest * square * polynomial(SINE_SERIES, square))
    higher = square * square * polynomial(COSINE_SERIES, square) - rest * tail
    cosine = rough + (1.0 - rough - 0.5 * square + higher)
    # Signs by multiplying, since no processor can predict a tumbling body's quadrant.
    odd, sign = quarters & 1 != 0, 1.0 - (quarters & 2)
    turn = Vec(-sine, cosine) if odd else Vec(cosine, sine)
    return Vec(turn.x, turn.y * math.copysign(1.0, angle)) * sign


@inline
def _exact_sums(a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@inline
def _small_headings(rest: Lanes, tail: Lanes) -> VecLanes:
    square = rest * rest
    rough = 1.0 - 0.5 * square
    sine = rest + (tail * rough + rest * square * polynomial(SINE_SERIES, square))
    higher = square * square * polynomial(COSINE_SERIES, square) - rest * tail
    return VecLanes(rough + (1.0 - rough - 0.5 * square + higher), sine)


@inline
def headings(angles: Lanes) -> VecLanes:
    """`heading` of four, to the bit."""
    size, zero = abs(angles), spread(0.0)
    if not bits_of(~(size < FIRST_OCTANT)):
        turn = _small_headings(size, zero)
    elif bits_of(~(size < SMALL_ANGLE)):
        return four(heading(angles[0]), heading(angles[1]), heading(angles[2]), heading(angles[3]))
    else:
        quarters = floored(size * TWO_OVER_PI + 0.5)
        back = 0.0 - quarters
        rest, first = _exact_sums(size - quarters * HALF_PI_PARTS[0], back * HALF_PI_PARTS[1])
        rest, second = _exact_sums(rest, back * HALF_PI_PARTS[2])
        rest, tail = _exact_sums(rest, first + second - quarters * HALF_PI_PARTS[3])
        turn, halves = _small_headings(rest, tail), floored(quarters * 0.5)
        turn = where(quarters > 2.0 * halves, perpendiculars(turn), turn)
        turn = where(halves > 2.0 * floored(halves * 0.5), -turn, turn)
    return VecLanes(turn.x, where(size == 0.0, angles, where(angles < 0.0, -turn.y, turn.y)))


@inline
def _power_of_two(exponent: int) -> float:
    power, factor, left = 1.0, 2.0 if exponent > 0 else 0.5, abs(exponent)
    while left:
        power *= factor if left & 1 else 1.0
        factor, left = factor * factor, left >> 1
    return power


@kernel
def exp(x: float) -> float:
    """e^x = 2^n e^r, with r = x - n ln 2 within ±0.35."""
    if x == 0.0:
        return 1.0
    x = min(max(x, EXP_RANGE[0]), EXP_RANGE[1])
    doublings = math.floor(x * LOG2_E + 0.5)
    rest, tail = _exact_sum(x - doublings * LN2_PARTS[0], -doublings * LN2_PARTS[1])
    value = 1.0 + (rest + (tail + rest * rest * polynomial(EXP_SERIES, rest)))
    return value * _power_of_two(doublings >> 1) * _power_of_two(doublings - (doublings >> 1))


@inline
def decay(rate: float, time: float) -> float:
    """exp(-rate × time), with no call for the usual rate of 0."""
    return 1.0 if rate == 0.0 else exp(-rate * time)


@kernel
def atan2(y: float, x: float) -> float:
    """The angle of (x, y). In the first octant, atan t = atan c + atan((t - c) / (1 + t c))."""
    if x != x or y != y:
        return math.nan
    small, large = min(abs(x), abs(y)), max(abs(x), abs(y))
    ratio = 0.0 if small == 0.0 else 1.0 if small == large else small / large
    eighths = int(8.0 * ratio)
    rest = (ratio - eighths / 8.0) / (1.0 + ratio * (eighths / 8.0))
    square = rest * rest
    angle = ATAN_EIGHTHS[eighths] + (rest + rest * square * polynomial(ATAN_SERIES, square))
    backwards = math.copysign(1.0, x) < 0.0
    if abs(y) > abs(x):
        angle = HALF_PI[0] + (HALF_PI[1] + (angle if backwards else -angle))
    elif backwards:
        angle = 2.0 * HALF_PI[0] + (2.0 * HALF_PI[1] - angle)
    return math.copysign(angle, y)
