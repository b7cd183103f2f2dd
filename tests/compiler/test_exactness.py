"""The compiler keeps out what platforms disagree on."""

import pytest

from . import miniature
from .checkouts import refusal

LIMIT = 1 << 61


def one_entry(folder, expression, kind):
    source = f"@entry\ndef f(x: float) -> {kind}:\n    return {expression}\nENTRIES = [f]\n"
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
