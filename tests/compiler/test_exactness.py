"""The compiler keeps out what platforms disagree on, and its loops do what Python's do."""

import itertools

import pytest

from . import miniature
from .checkouts import refusal

pytestmark = pytest.mark.slow

LIMIT = 1 << 61


def one_entry(folder, expression, kind):
    source = f"@entry\ndef f(x: float) -> {kind}:\n    return {expression}\n"
    miniature.write(folder, source)


@pytest.mark.parametrize(("expression", "named"), [("math.sin(x)", "sin"), ("x**x", "pow")])
def test_a_call_of_the_platforms_mathematics_is_refused(tmp_path, expression, named):
    one_entry(tmp_path, expression, "float")
    said = refusal(miniature.attempt(tmp_path)).splitlines()[-1]
    assert named in said and "elementary.py" in said


def test_the_remainder_of_floats_is_refused(tmp_path):
    one_entry(tmp_path, "x % 3.0", "float")
    assert "BuildError" in refusal(miniature.attempt(tmp_path))


def test_a_kernel_that_does_not_compile_is_named(tmp_path):
    one_entry(tmp_path, "x.nothing", "float")
    assert "the kernel sample.f doesn't compile" in refusal(miniature.attempt(tmp_path))


@pytest.mark.parametrize("options", [[], ["--checked"]], ids=["plain", "checked"])
def test_every_conversion_to_an_integer_is_clamped(tmp_path, options):
    one_entry(tmp_path, "int(x), math.floor(x), math.ceil(x)", "tuple[int, int, int]")
    calls = "[f(x) for x in (-2.5, 2.0**60, 1e19, math.inf, -1e19, -math.inf, math.nan)]"
    _, results = miniature.build(tmp_path, calls, *options)
    assert results[:2] == [[-2, -3, -2], [1 << 60] * 3]
    assert results[2:] == [[LIMIT] * 3] * 2 + [[-LIMIT] * 3] * 3


def test_lanes_pass_only_between_inlined_kernels(tmp_path):
    source = """
from ecsphys.kernels.base.lanes import Lanes
@kernel
def first(lanes: Lanes) -> float:
    return lanes[0]
@entry
def f(x: float) -> float:
    return first(Lanes(x, x, x, x))
"""
    miniature.write(tmp_path, source)
    assert "sample.first takes or gives lanes" in refusal(miniature.attempt(tmp_path))


@pytest.mark.parametrize("options", [[], ["--checked"]], ids=["plain", "checked"])
def test_neither_copy_of_a_wide_kernel_fuses_a_product_with_a_sum(tmp_path, options):
    source = """
from ecsphys.kernels.base.decorators import wide
from ecsphys.kernels.base.lanes import Lanes
@wide
def lost(x: float, y: float) -> float:
    return (Lanes(0.0, 1.0, x, 3.0) * x - y)[2]
@entry
def f(x: float, y: float) -> float:
    return lost(x, y)
"""
    miniature.write(tmp_path, source)
    calls = "[(allow_wide(each), f(0.1, 0.1 * 0.1), f(3.0, 2.0))[1:] for each in (True, False)]"
    assert miniature.build(tmp_path, calls, *options)[1] == [[0.0, 7.0]] * 2


@pytest.mark.parametrize("options", [[], ["--checked"]], ids=["plain", "checked"])
def test_a_range_gives_what_pythons_does(tmp_path, options):
    source = """
def fold(start: int, stop: int, step: int) -> tuple[int, int]:
    folded, number = 1, 99
    for number in range(start, stop, step):
        folded = folded * 7 + number
    return folded, number
entry(fold)
"""
    miniature.write(tmp_path, source)
    cases = list(itertools.product((-4, 0, 3), (-5, 0, 3, 4), (-3, -1, 1, 2)))
    _, results = miniature.build(tmp_path, f"[fold(*case) for case in {cases}]", *options)
    plain = {}
    exec(source, {"entry": lambda function: function}, plain)
    assert results == [list(plain["fold"](*case)) for case in cases]
