"""The elementary functions, against 2,000-bit arithmetic."""

import math
import random

import mpmath
import pytest

from ecsphys import Vec2, native

EDGES = [0.0, -0.0, 5e-324, 1e-300, 1.0, -1.0, 1.7976931348623157e308, math.inf, -math.inf]


@pytest.fixture(autouse=True)
def high_precision():
    with mpmath.workprec(2000):
        yield


def ulps(found, exact):
    return float(abs(found - exact) / math.ulp(float(exact)))


def spread(count, least, most):
    """Floats of either sign, with exponents from `least` to `most`."""
    rng = random.Random(most)
    return [math.ldexp(rng.uniform(-1, 1), rng.randint(least, most)) for _ in range(count)]


def near_quarter_turns():
    rng = random.Random(1)
    counts = [*range(1, 200), *(rng.getrandbits(rng.randint(8, 70)) for _ in range(600))]
    # The float that is nearest of all to a multiple of a quarter turn.
    return [*(float(count * mpmath.pi / 2) for count in counts), 6381956970095103 * 2.0**797]


@pytest.mark.parametrize(
    "angles",
    [
        lambda: spread(1500, -3, 4),
        lambda: spread(300, -1070, -4),
        lambda: spread(1000, 15, 45),
        lambda: [*spread(600, 46, 1024), 1.7976931348623157e308, 2.0**20, 2.0**24, 2.0**48],
        near_quarter_turns,
    ],
    ids=["ordinary", "tiny", "large", "huge", "near quarter turns"],
)
def test_cosine_and_sine_are_within_one_ulp(angles):
    for angle in angles():
        cosine, sine = native.cos_sin(angle)
        assert max(ulps(cosine, mpmath.cos(angle)), ulps(sine, mpmath.sin(angle))) < 1, angle


def test_exp_is_within_one_ulp():
    rng = random.Random(2)
    for x in [*spread(1500, -60, 6), *(rng.uniform(-745, 709.7) for _ in range(1500))]:
        assert ulps(native.exp(x), mpmath.exp(x)) < 1, x
    assert [native.exp(x) for x in (0, -800, -1e300, 800)] == [1, 0, 0, math.inf]


def test_atan2_is_within_two_ulps():
    pairs = [*zip(spread(3000, -2, 2), spread(3000, -2, 3), strict=True)]
    pairs += zip(spread(500, -400, 400), spread(500, -400, 401), strict=True)
    for y, x in pairs:
        assert ulps(native.atan2(y, x), mpmath.atan2(y, x)) < 2, (y, x)


@pytest.mark.parametrize("y", EDGES)
def test_atan2_keeps_the_standards_zeros_and_infinities(y):
    assert [repr(native.atan2(y, x)) for x in EDGES] == [repr(math.atan2(y, x)) for x in EDGES]


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
def test_an_angle_that_is_not_finite_gives_nan(bad):
    assert all(map(math.isnan, native.cos_sin(bad)))


@pytest.mark.parametrize("scale", [1e-320, 1e-200, 1, 1e200, 3e307])
def test_a_length_neither_overflows_nor_vanishes(scale):
    assert Vec2(3 * scale, 4 * scale).length == pytest.approx(5 * scale, rel=1e-15, abs=0)
