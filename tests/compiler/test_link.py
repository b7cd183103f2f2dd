"""Linking with zig."""

import pytest

from . import miniature
from .checkouts import copy_sources, printed, python, refusal

SAMPLE = "@entry\ndef root(x: float) -> float:\n    return math.sqrt(x)\n"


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


def test_if_zig_fails_the_error_gives_the_cause_and_a_way_out(folder, tmp_path):
    said = refusal(miniature.attempt(folder, **zig_that(tmp_path, "raise SystemExit('no zig')")))
    assert "no zig" in said and "where zig runs" in said


@pytest.mark.slow
def test_the_bounds_checked_module_links_for_windows(tmp_path):
    """It may have large frames, and Windows has a function to probe those."""
    program = """
from ecsphys.compiler import build, targets
print(build.build_module(targets.TARGETS["windows-x86_64"], checked=True)[:2])
"""
    assert printed(python(copy_sources(tmp_path), "-c", program)) == "b'MZ'"
