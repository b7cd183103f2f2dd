"""Linking: with zig, or else with the system's compiler, or else with advice."""

import shutil

import pytest

from . import miniature
from .checkouts import copy_sources, printed, python, refusal

SAMPLE = "@entry\ndef root(x: float) -> float:\n    return math.sqrt(x)\nENTRIES = [root]\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("link")
    miniature.write(folder, SAMPLE)
    return folder


def zig_that(folder, program):
    """The settings that put this program in zig's place."""
    (folder / "ziglang.py").write_text(program)
    return {"PYTHONPATH": folder}


def test_zig_needs_no_other_program(folder):
    assert miniature.build(folder, "root(9)", PATH="", CC="")[1] == 3


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler to fall back on")
@pytest.mark.parametrize("zig", ["raise SystemExit('no zig')", ""], ids=["fails", "does nothing"])
def test_the_systems_compiler_links_if_zig_cannot(folder, tmp_path, zig):
    assert miniature.build(folder, "root(9)", **zig_that(tmp_path, zig))[1] == 3


def test_with_neither_the_error_gives_both_causes_and_a_way_out(folder, tmp_path):
    settings = zig_that(tmp_path, "raise SystemExit('no zig')")
    said = refusal(miniature.attempt(folder, PATH=tmp_path, CC="", **settings))
    assert "zig failed: no zig" in said
    assert "the system's C compiler failed" in said
    assert "install a C compiler" in said


def test_the_systems_compiler_is_not_tried_for_another_platform(folder, tmp_path):
    settings = zig_that(tmp_path, "raise SystemExit('no zig')")
    said = refusal(miniature.attempt(folder, "0", "--target", "pyodide", **settings))
    assert "where zig runs" in said and "the system's C compiler failed" not in said


def test_the_bounds_checked_module_links_for_windows(tmp_path):
    """It isn't optimised, so it has large frames, and Windows has a function to probe those."""
    program = """
from ecsphys.compiler import build, targets
print(build.build_module(targets.TARGETS["windows-x86_64"], checked=True)[:2])
"""
    assert printed(python(copy_sources(tmp_path), "-c", program)) == "b'MZ'"
