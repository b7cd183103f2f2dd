"""What the build backend and `--wheels` make, and what pyproject.toml tells them."""

import base64
import csv
import hashlib
import shutil
import tarfile
import tomllib
import zipfile

import pytest
from packaging import tags, utils
from packaging.requirements import Requirement

from ecsphys.native.sources import FILE_NAME

from .checkouts import ROOT, STEP, WITHOUT_TOOLS, copy_sources, edit, printed, python, refusal
from .portable_executable import calls_without_unwind_data

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
INSTALLED_AS = {"ecsphys": "ecsphys", "demos": "ecsphys_demos"}
COMPILED = "broad contacts continuous dynamics entries geometry rigid search sleep".split()  # noqa: SIM905
ONLY_FOR_BUILDING = ("ecsphys/compiler/", *(f"ecsphys/kernels/{name}/" for name in COMPILED))


def installed_names():
    """Where each of the project's Python files goes."""
    return {
        f"{package}/{path.relative_to(ROOT / source).as_posix()}"
        for source, package in INSTALLED_AS.items()
        for path in (ROOT / source).rglob("*.py")
    }


def test_the_two_lists_of_pins_agree():
    needed = set(PROJECT["build-system"]["requires"]) - set(PROJECT["project"]["dependencies"])
    assert needed == set(PROJECT["project"]["optional-dependencies"]["build"])
    assert {pin.split("==")[0] for pin in needed} >= {"llvmlite", "numba", "ziglang"}


def call_backend(folder, hook, out):
    system = PROJECT["build-system"]
    program = f"import {system['build-backend']} as backend; print(backend.{hook}({str(out)!r}))"
    done = python(folder, "-c", program, PYTHONPATH=folder / system["backend-path"][0])
    return out / printed(done).splitlines()[-1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """For this machine, and by way of the sdist."""
    checkout, out = copy_sources(tmp_path_factory.mktemp("source")), tmp_path_factory.mktemp("out")
    (checkout / "ecsphys" / FILE_NAME).write_text("a module that must not be packed")
    with tarfile.open(call_backend(checkout, "build_sdist", out)) as sdist:
        assert [name for name in sdist.getnames() if "_native" in name or "/build/" in name] == []
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)
        sdist.extractall(out / "unpacked")
    (unpacked,) = (out / "unpacked").iterdir()
    if (checkout / "build").is_dir():
        shutil.copytree(checkout / "build", unpacked / "build")
    return call_backend(unpacked, "build_wheel", out)


@pytest.fixture
def site(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    return tmp_path / "site"


def check_wheel(wheel, module):
    """Give its one tag, and the module's bytes."""
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    info = {name.split("/")[1]: files[name].decode() for name in files if ".dist-info/" in name}
    wanted = {name for name in installed_names() if not name.startswith(ONLY_FOR_BUILDING)}
    wanted |= {
        "ecsphys/py.typed",
        "ecsphys/web/canvas.js",
        "ecsphys/web/page.html",
        f"ecsphys/{module}",
    }
    assert {name for name in files if ".dist-info/" not in name} == wanted
    assert wheel.stat().st_size < 1_000_000

    record = list(csv.reader(info["RECORD"].splitlines()))
    assert {name for name, _, _ in record} == files.keys()
    for name, digest, size in record:
        if not name.endswith("/RECORD"):
            real = base64.urlsafe_b64encode(hashlib.sha256(files[name]).digest()).decode()
            assert (digest, int(size)) == (f"sha256={real.rstrip('=')}", len(files[name]))

    needs = [line for line in info["METADATA"].splitlines() if line.startswith("Requires-Dist")]
    always = {Requirement(line.split(":")[1]).name for line in needs if "extra ==" not in line}
    assert always == {"esper", "numpy"}

    (tag,) = utils.parse_wheel_filename(wheel.name)[3]
    assert {f"Tag: {tag}", "Root-Is-Purelib: false"} <= set(info["WHEEL"].splitlines())
    assert (tag.interpreter, tag.abi) == ("cp311", "abi3")
    return tag, files[f"ecsphys/{module}"]


@pytest.mark.slow
def test_a_wheel_for_this_machine_holds_the_library_and_no_compiler(wheel):
    tag, _ = check_wheel(wheel, FILE_NAME)
    assert tag in set(tags.sys_tags())


@pytest.mark.slow
def test_a_wheel_for_windows_holds_its_module_with_unwind_data(tmp_path):
    arguments = ["--wheels", tmp_path / "out", "--target", "windows-x86_64"]
    printed(python(copy_sources(tmp_path), "-m", "ecsphys.compiler", *arguments))
    (wheel,) = (tmp_path / "out").iterdir()
    tag, module = check_wheel(wheel, "_native.pyd")
    assert (tag.platform, module[:2]) == ("win_amd64", b"MZ")
    calls, uncovered = calls_without_unwind_data(module)
    assert calls > 100 and uncovered == []


@pytest.mark.slow
def test_an_installed_wheel_runs_without_the_tools(site):
    program = f"{WITHOUT_TOOLS}{STEP}print(ecsphys._native.__file__)"
    done = python(site, "-c", program)
    assert printed(done).splitlines() == ["fell", str(site / "ecsphys" / FILE_NAME)]


@pytest.mark.slow
def test_an_installed_wheel_explains_what_it_cannot_do(site):
    assert "only a checkout" in refusal(python(site, "-c", STEP, ECSPHYS_BOUNDSCHECK=1))
    (site / "ecsphys" / FILE_NAME).write_bytes(b"")
    assert "Install the wheel" in refusal(python(site, "-c", STEP))


@pytest.mark.slow
def test_a_checkout_uses_the_installed_module_that_it_hides_until_it_is_edited(site, tmp_path):
    checkout = copy_sources(tmp_path / "checkout")
    program = f"{WITHOUT_TOOLS}{STEP}print(ecsphys.__file__)"
    done = python(checkout, "-c", program, PYTHONPATH=site)
    assert printed(done).splitlines() == ["fell", str(checkout / "ecsphys" / "__init__.py")]
    edit(checkout / "ecsphys/kernels/entries/functions.py", "_exp(x)", "_exp(-x)")
    assert "`pip install .`" in refusal(python(checkout, "-c", program, PYTHONPATH=site))
