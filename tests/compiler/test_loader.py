"""A checkout runs a module that was built from its sources as they are, or none."""

import shutil

import pytest

from ecsphys.native.sources import FILE_NAME

from .checkouts import (
    BUILDING,
    STEP,
    WITHOUT_TOOLS,
    copy_sources,
    edit,
    finish,
    printed,
    python,
    refusal,
    start,
)

pytestmark = pytest.mark.slow

MODULE = f"ecsphys/{FILE_NAME}"
FUNCTIONS = "ecsphys/kernels/entries/functions.py"


@pytest.fixture(scope="module")
def first_starts(tmp_path_factory):
    """A checkout, and the two programs that found it without a module at the same moment."""
    folder = copy_sources(tmp_path_factory.mktemp("checkout"))
    return folder, [finish(each) for each in [start(folder, "-c", STEP) for _ in range(2)]]


@pytest.fixture
def checkout(first_starts, tmp_path):
    return shutil.copytree(first_starts[0], tmp_path / "checkout")


def test_two_programs_can_build_at_once(first_starts):
    folder, programs = first_starts
    assert [printed(each) for each in programs] == ["fell", "fell"]
    assert any(BUILDING in each.stderr for each in programs)
    left = {path.name for path in folder.glob("ecsphys/_native*")}
    assert left == {FILE_NAME}


def test_a_current_module_needs_no_tools_even_when_moved(checkout):
    done = python(checkout, "-c", WITHOUT_TOOLS + STEP)
    assert (printed(done), done.stderr) == ("fell", "")


def test_an_edit_is_built_even_on_a_loading_thread(checkout):
    edit(checkout / FUNCTIONS, "return _exp(x)", "return _exp(x) + 41.0")
    program = """
import sys, threading, ecsphys
loading = threading.Thread(target=ecsphys.Physics, daemon=True)
loading.start()
loading.join()
print("loaded", file=sys.stderr)
print(ecsphys.native.exp(0.0))
"""
    done = python(checkout, "-c", program)
    assert printed(done) == "42.0"
    assert done.stderr.splitlines() == [BUILDING, "loaded"]


def test_an_edit_that_does_not_compile_is_not_passed_over(checkout):
    edit(checkout / FUNCTIONS, "return _exp(x)", "return x.nothing")
    said = refusal(python(checkout, "-c", STEP))
    assert "functions.exp doesn't compile" in said and "python -m ecsphys.compiler" in said


def test_an_edit_during_a_build_does_not_get_the_old_stamp(checkout):
    program = f"""
import ecsphys
with open({FUNCTIONS!r}, "a") as source:
    source.write("# edited")
from ecsphys.compiler.build import build_in_place
build_in_place()
"""
    assert "edited during the build" in refusal(python(checkout, "-c", program))


def append(path):
    path.write_bytes(path.read_bytes() + b"\n")


@pytest.mark.parametrize(
    ("file", "harm"),
    [
        (FUNCTIONS, append),
        ("ecsphys/kernels/state/step.py", append),
        ("ecsphys/compiler/module.c", append),
        (MODULE, lambda path: path.unlink()),
    ],
    ids=["kernel", "struct", "compiler", "missing"],
)
def test_without_the_tools_an_unfit_module_names_the_command(checkout, file, harm):
    harm(checkout / file)
    said = refusal(python(checkout, "-c", WITHOUT_TOOLS + STEP))
    assert "`pip install .`" in said and str(checkout) in said


def test_a_module_for_another_platform_names_the_way_out(checkout):
    (checkout / MODULE).write_bytes(b"not ours" + (checkout / MODULE).read_bytes()[8:])
    assert f"Delete {checkout / MODULE}" in refusal(python(checkout, "-c", STEP))


def test_a_module_that_cannot_be_written_names_the_way_out(checkout):
    # Permissions don't stop root, but a folder in its place does.
    (checkout / MODULE).unlink()
    (checkout / MODULE).mkdir()
    before = set(checkout.glob("ecsphys/*"))
    said = refusal(python(checkout, "-c", STEP))
    assert "can't write" in said and "`pip install .`" in said
    assert set(checkout.glob("ecsphys/*")) == before


def test_the_bounds_checked_module_is_a_second_one_and_raises(checkout):
    program = f"""{STEP}
from ecsphys.kernels.state.world import World
import ctypes
world = World()
try:
    ecsphys.native.list_cells_of(ctypes.addressof(world), 5)
except IndexError:
    print("caught")
"""
    plain = (checkout / MODULE).read_bytes()
    said = refusal(python(checkout, "-c", WITHOUT_TOOLS + STEP, ECSPHYS_BOUNDSCHECK=1))
    assert "ECSPHYS_BOUNDSCHECK is set" in said and ".[build]" in said
    done = python(checkout, "-c", program, ECSPHYS_BOUNDSCHECK=1)
    assert printed(done).split() == ["fell", "caught"]
    assert (checkout / MODULE).read_bytes() == plain


@pytest.mark.parametrize(
    "program", [STEP, "from ecsphys.compiler.__main__ import main; sys.exit(main())"]
)
def test_a_free_threaded_python_is_refused(checkout, program):
    pretend = "import sys; sys.version = sys.version.replace(' ', ' free-threading build ', 1)\n"
    assert "use the ordinary build" in refusal(python(checkout, "-c", pretend + program))
