"""The kernel cache, on machines where things go wrong.

Permissions don't stop root, so a folder that can't be written is here a path under a plain file.
"""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import llvmlite
import numba
import numpy as np
import pytest

import ecsphys
from ecsphys.compiler import cache

PACKAGE = Path(ecsphys.__file__).parent
STORED = [("a kernel", b"its machine code" * 100)]

GAME = """
import esper, ecsphys
from ecsphys import Body, Config, Shape, Transform
from ecsphys.compiler.jit import COMPILE_SECONDS

ecsphys.install(Config(gravity=(0, -900)))
place = Transform(0, 100)
esper.create_entity(Transform(0, -10), Shape.box(400, 20))
esper.create_entity(place, Shape.circle(8, bounce=0), Body())
for _ in range(180):
    esper.process(1 / 60)
print("compiled" if COMPILE_SECONDS else "loaded", round(place.y))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The cache's folder, by ECSPHYS_CACHE_DIR. It doesn't exist yet."""
    path = tmp_path / "game" / "cache"
    monkeypatch.setenv("ECSPHYS_CACHE_DIR", str(path))
    return path


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A folder with a user's `home`, an `install` and a working directory, and no settings."""
    for name in ("home", "install", "working"):
        (tmp_path / name).mkdir()
    for name in ("ECSPHYS_CACHE_DIR", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setattr(cache, "_KERNELS", tmp_path / "install")
    monkeypatch.chdir(tmp_path / "working")
    return tmp_path


@pytest.fixture
def kernels(tmp_path):
    """The kernels' folder in a copy of the package."""
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(PACKAGE, tmp_path / "ecsphys", ignore=ignore) / "kernels"


def make_unwritable(folder):
    folder.rmdir()
    folder.touch()


def holders(machine):
    """Which of the machine's folders have a cache file."""
    return [path.relative_to(machine).parts[0] for path in machine.rglob("kernels-*")]


def start(code, folder):
    """A new process that imports the ecsphys in `folder`."""
    return subprocess.Popen(
        [sys.executable, "-c", code], cwd=folder, stdout=subprocess.PIPE, text=True
    )


def output(process):
    printed, _ = process.communicate()
    assert process.returncode == 0
    return printed.strip()


def test_two_first_starts_at_once_mend_a_corrupt_cache(folder):
    cache.write(STORED)
    file = folder / cache.file_name()
    file.write_bytes(file.read_bytes()[:-100])
    with start(GAME, PACKAGE.parent) as first, start(GAME, PACKAGE.parent) as second:
        assert [output(first), output(second)] == ["compiled 8", "compiled 8"]
    assert list(folder.iterdir()) == [file]
    assert output(start(GAME, PACKAGE.parent)) == "loaded 8"


# Where it is kept


def test_a_read_only_install_keeps_it_at_home(machine):
    make_unwritable(machine / "install")
    cache.write(STORED)
    assert holders(machine) == ["home"]
    assert cache.read() == STORED


def test_a_home_that_is_not_there_yet_is_made(machine):
    (machine / "home").rmdir()
    cache.write(STORED)
    assert holders(machine) == ["home"]


def test_an_unwritable_home_keeps_it_in_the_install(machine):
    make_unwritable(machine / "home")
    cache.write(STORED)
    assert holders(machine) == ["install"]
    assert cache.read() == STORED


def test_a_user_with_no_home_keeps_it_in_the_install(machine, monkeypatch):
    monkeypatch.setattr(os.path, "expanduser", lambda path: path)
    cache.write(STORED)
    assert holders(machine) == ["install"]


def test_a_bundle_keeps_nothing_in_its_own_folder(machine, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    make_unwritable(machine / "home")
    with pytest.warns(RuntimeWarning):
        cache.write(STORED)
    assert holders(machine) == []


def test_with_nowhere_to_keep_it_a_warning_says_what_to_do(machine):
    make_unwritable(machine / "home")
    make_unwritable(machine / "install")
    with pytest.warns(RuntimeWarning, match="home.*install.*ECSPHYS_CACHE_DIR"):
        cache.write(STORED)
    assert cache.read() is None


def test_a_chosen_folder_is_the_only_one(machine, monkeypatch):
    cache.write("from before")
    monkeypatch.setenv("ECSPHYS_CACHE_DIR", "~/chosen")
    assert cache.read() is None
    cache.write(STORED)
    assert (machine / "home" / "chosen" / cache.file_name()).exists()


def test_whoever_may_read_the_users_other_files_may_read_it(folder):
    cache.write(STORED)
    (folder / "other").touch()
    assert (folder / cache.file_name()).stat().st_mode == (folder / "other").stat().st_mode


# Damage


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda content: b"", id="empty"),
        pytest.param(lambda content: content[:20], id="cut in the checksum"),
        pytest.param(lambda content: content[:32], id="cut after the checksum"),
        pytest.param(lambda content: content[:-1], id="last byte cut"),
        pytest.param(lambda content: content + b"\0", id="a byte more"),
        pytest.param(lambda content: bytes(len(content)), id="zeroed"),
        pytest.param(lambda content: content.replace(b"code", b"coda", 1), id="a byte changed"),
    ],
)
def test_a_damaged_file_is_ignored_and_replaced(folder, damage):
    cache.write(STORED)
    file = folder / cache.file_name()
    file.write_bytes(damage(file.read_bytes()))
    assert cache.read() is None
    cache.write(STORED)
    assert cache.read() == STORED


def test_a_full_disk_leaves_the_old_file_and_no_other(folder, monkeypatch):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left")

    cache.write(STORED)
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.warns(RuntimeWarning, match="No space left"):
        cache.write("newer")
    assert cache.read() == STORED
    assert len(list(folder.iterdir())) == 1


def test_the_files_used_last_are_kept_and_so_are_strangers(folder, monkeypatch):
    folder.mkdir(parents=True)
    stranger = folder / "kernels-notes.txt"
    stranger.touch()
    os.utime(stranger, (0, 0))

    def become(version):
        monkeypatch.setattr(cache, "_FINGERPRINT", bytes([version]))

    for version in range(8):
        become(version)
        cache.write(version)
        os.utime(folder / cache.file_name(), (1e9 + version, 1e9 + version))
    become(0)
    cache.read()
    become(8)
    cache.write(8)

    kept = []
    for version in range(9):
        become(version)
        kept.append(cache.read())
    assert kept == [0, None, 2, 3, 4, 5, 6, 7, 8]
    assert stranger.exists()


# Its name


def test_an_edit_to_any_source_changes_the_fingerprint(kernels):
    sources = list(kernels.rglob("*.py"))
    assert kernels / "base" / "memory.py" in sources
    seen = {cache.fingerprint(kernels)}
    for source in sources:
        source.write_bytes(source.read_bytes() + b"#")
        seen.add(cache.fingerprint(kernels))
    assert len(seen) == len(sources) + 1


def test_an_edit_renames_the_cache_for_later_processes_only(kernels):
    edit_while_running = """
from ecsphys.compiler import cache
with open("ecsphys/kernels/base/tolerances.py", "a") as source:
    source.write("EDITED = True\\n")
print(cache.file_name())
"""
    root = kernels.parent.parent
    assert output(start(edit_while_running, root)) == cache.file_name()
    assert output(start(edit_while_running, root)) != cache.file_name()


@pytest.mark.parametrize(
    ("owner", "attribute", "value"),
    [
        (sys, "version", "another"),
        (numba, "__version__", "another"),
        (llvmlite, "__version__", "another"),
        (np, "__version__", "another"),
        (numba.config, "BOUNDSCHECK", not numba.config.BOUNDSCHECK),
    ],
    ids=["python", "numba", "llvmlite", "numpy", "bounds checks"],
)
def test_another_compiler_changes_the_name(owner, attribute, value, monkeypatch):
    before = cache.file_name()
    monkeypatch.setattr(owner, attribute, value)
    assert cache.file_name() != before


@pytest.mark.parametrize("inside", ["game.zip/ecsphys/kernels", "unpacked/ecsphys/kernels"])
def test_a_bundle_without_sources_is_known_by_its_own_file(inside, tmp_path, monkeypatch):
    bundle = tmp_path / ("game.zip" if "zip" in inside else "game")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "game"))
    bundle.write_bytes(b"first release")
    before = cache.fingerprint(tmp_path / inside)
    assert cache.fingerprint(tmp_path / inside) == before
    bundle.write_bytes(b"the second release")
    assert cache.fingerprint(tmp_path / inside) != before
