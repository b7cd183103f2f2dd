"""An edit recompiles the kernels that depend on it, and their new results show."""

import shutil
import zipfile

import pytest

from . import miniature
from .checkouts import edit

pytestmark = pytest.mark.slow

SAMPLE = """
import knobs

STEP = 10
WIND = Vec(1.0, 2.0)


@struct
class Crate(Struct):
    width: int
    height: int


class Span(NamedTuple):
    low: int
    high: int


class Box(NamedTuple):
    across: Span
    depth: int


@kernel
def halved(value: int) -> float:
    return value / 2


@inline
def stepped(value: int) -> int:
    return value + STEP


@kernel
def boxed() -> Box:
    return Box(Span(1, 2), 3)


@entry
def half(value: float) -> float:
    return halved(value)


@entry
def step(value: int) -> int:
    return stepped(value)


@entry
def turned(value: int) -> int:
    return value + knobs.TURNS


@entry
def blown(value: float) -> float:
    return value + WIND.y


@entry
def height(crate: Crate) -> int:
    return crate.height


@entry
def lowest(value: int) -> int:
    return value + boxed().across.low
"""
KERNELS = {"halved", "stepped", "boxed", "half", "step", "turned", "blown", "height", "lowest"}
CALLS = """{
    "half": half(3.5), "step": step(0), "turned": turned(0), "blown": blown(0), "lowest": lowest(0),
    "height": height(at(crate := sample.Crate(width=4, height=5))),
}"""
RESULTS = {"half": 1.5, "step": 10, "turned": 7, "blown": 2, "lowest": 1, "height": 5}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    miniature.write(folder, SAMPLE)
    (folder / "knobs.py").write_text("TURNS = 7\n")
    assert miniature.build(folder, CALLS) == (KERNELS, RESULTS)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


@pytest.mark.parametrize(
    ("file", "old", "new", "compiled", "changed"),
    [
        pytest.param("sample", "STEP = 10", "# Moved.\n\nSTEP = 10", set(), {}, id="comment"),
        pytest.param("sample", "value / 2", "value / 4", {"halved"}, {"half": 0.75}, id="body"),
        pytest.param("sample", "STEP = 10", "STEP = 11", {"stepped"}, {"step": 11}, id="constant"),
        pytest.param("sample", "1.0, 2.0", "1.0, 3.0", {"blown"}, {"blown": 3}, id="vector"),
        pytest.param("knobs", "7", "8", {"turned"}, {"turned": 8}, id="constant in a module"),
        pytest.param(
            "sample",
            "halved(value: int)",
            "halved(value: float)",
            {"halved", "half"},
            {"half": 1.75},
            id="callee's signature",
        ),
        pytest.param(
            "sample",
            "low: int\n    high: int",
            "high: int\n    low: int",
            {"boxed", "lowest"},
            {"lowest": 2},
            id="tuple in a tuple",
        ),
        pytest.param("sample", "width: int", "pad: int\n    width: int", KERNELS, {}, id="struct"),
    ],
)
def test_an_edit_recompiles_what_depends_on_it(folder, file, old, new, compiled, changed):
    edit(folder / f"{file}.py", old, new)
    assert miniature.build(folder, CALLS) == (compiled, RESULTS | changed)
    with zipfile.ZipFile(folder / "cache/plain.zip") as cache:
        assert len(cache.namelist()) == len(KERNELS)


def test_damaged_bitcode_is_compiled_again(folder):
    path = folder / "cache/plain.zip"
    path.write_bytes(path.read_bytes()[:-20])
    assert miniature.build(folder, CALLS) == (KERNELS, RESULTS)


def test_a_cache_that_cannot_be_written_costs_only_time(folder):
    shutil.rmtree(folder / "cache")
    (folder / "cache").write_text("not a folder")
    assert miniature.build(folder, CALLS) == (KERNELS, RESULTS)
