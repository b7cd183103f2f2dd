"""Writes a static site that runs a game: one page, Pyodide, and an archive of all the Python."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tokenize
import zipfile
from collections.abc import Iterable, Mapping
from importlib import resources
from pathlib import Path

PYODIDE, PYTHON, PLATFORM = "314", "3.14", "pyemscripten_2026_0_wasm32"
NUMPY = "numpy>=2.6.0rc1"
"""The first that has a wheel for that platform."""

_FETCHED = ("pyodide.asm.wasm", "python_stdlib.zip")
_RUNTIME = (*_FETCHED, "pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json")
_UNUSED = {"tests", "f2py", "include", "bin", "__pycache__"}

PathLike = str | os.PathLike[str]


def _run(what: str, *command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise OSError(f"can't {what}:\n{(done.stderr or done.stdout).strip()}")


def _wheel(given: PathLike | None, scratch: Path) -> Path:
    if given is not None:
        if not (Path(given).is_file() and Path(given).name.endswith("wasm32.whl")):
            raise ValueError(
                f"{given} is not ecsphys's wheel for Pyodide, which ends in wasm32.whl"
            )
        return Path(given)
    if not (Path(__file__).parents[2] / "pyproject.toml").is_file():
        raise ValueError(
            "this needs ecsphys's wheel for Pyodide, as --wheel; in a checkout, build it with "
            "`python -m ecsphys.compiler --wheels dist --target pyodide`"
        )
    build = "-m", "ecsphys.compiler", "--wheels", scratch / "wheels", "--target", "pyodide"
    _run("build the wheel for Pyodide", sys.executable, *build)
    return next((scratch / "wheels").iterdir())


def _runtime(given: PathLike | None, scratch: Path) -> Path:
    if given is None:
        if (npm := shutil.which("npm")) is None:
            raise ValueError(
                f"fetching Pyodide needs npm; install Node.js, or download Pyodide {PYODIDE} "
                "and give its folder as --pyodide"
            )
        _run(
            "fetch Pyodide",
            npm,
            "install",
            "--ignore-scripts",
            "--prefix",
            scratch,
            f"pyodide@{PYODIDE}",
        )
        given = scratch / "node_modules" / "pyodide"
    for name in _RUNTIME:
        if not Path(given, name).is_file():
            raise ValueError(f"{given} has no {name}; give the folder of Pyodide {PYODIDE}")
    return Path(given)


def _own_files(script: Path, extras: Iterable[PathLike]) -> dict[str, Path]:
    """By their names in the archive. Hidden files inside a folder stay at home."""
    home, found = script.resolve().parent, {}
    for given in extras:
        if not (path := Path(given).resolve()).exists() or not path.is_relative_to(home):
            raise ValueError(f"{given} must be a file or a folder within {home}")
        for each in sorted(path.rglob("*")) if path.is_dir() else [path]:
            parts = each.relative_to(path).parts
            if each.is_file() and not any(p.startswith(".") or p == "__pycache__" for p in parts):
                found[each.relative_to(home).as_posix()] = each
    found.pop(script.name, None)
    return found


def _page(title: str, script: str, links: Mapping[str, str], sizes: Mapping[str, int]) -> str:
    anchors = (f'<a href="{html.escape(to)}">{html.escape(name)}</a>' for name, to in links.items())
    values = {
        "TITLE": html.escape(title),
        "LINKS": " ".join(anchors),
        "SIZES": json.dumps(sizes),
        "SCRIPT": json.dumps(script).replace("<", "\\u003c"),
    }
    page = resources.files("ecsphys.web").joinpath("page.html").read_text(encoding="utf-8")
    return re.sub(r"@([A-Z]+)@", lambda match: values[match[1]], page)


def write_site(
    script: PathLike,
    folder: PathLike,
    *,
    title: str | None = None,
    add: Iterable[PathLike] = (),
    packages: Iterable[str] = (),
    links: Mapping[str, str] | None = None,
    wheel: PathLike | None = None,
    pyodide: PathLike | None = None,
) -> None:
    """Write a folder that runs a Python script in a browser, and needs no other server.

    Only the script and the files and folders in `add` are published. `packages` are more
    requirements for pip, and `links` maps words to addresses, for the foot of the page.
    """
    script, folder = Path(script), Path(folder)
    try:
        with tokenize.open(script) as file:
            source = file.read()
    except (SyntaxError, UnicodeError) as error:
        raise ValueError(f"{script} can't be read ({error}); save it as UTF-8") from None
    if script.resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"{folder} holds the script itself; name a folder for the site alone")
    if (folder / "index.html").exists() and not (folder / "game.zip").exists():
        raise ValueError(f"{folder} already has an index.html of its own; name another folder")
    own = _own_files(script, add)
    own = {name: path for name, path in own.items() if not path.is_relative_to(folder.resolve())}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        runtime, installed = _runtime(pyodide, scratch), scratch / "installed"
        # pip compares Requires-Python with its own interpreter.
        options = f"--platform {PLATFORM} --python-version {PYTHON} --ignore-requires-python"
        options += " --only-binary=:all: --no-compile --quiet --target"
        wanted = [str(installed), "--", str(_wheel(wheel, scratch)), NUMPY, *packages]
        _run(
            "install the packages",
            sys.executable,
            "-m",
            "pip",
            "install",
            *options.split(),
            *wanted,
        )
        (folder / "pyodide").mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(
            folder / "game.zip", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as archive:
            for path in sorted(installed.rglob("*")):
                inside = path.relative_to(installed)
                is_spare = inside.parts[0] in ("numpy", "bin") and not _UNUSED.isdisjoint(
                    inside.parts
                )
                if not (is_spare or path.suffix in (".pyi", ".a")):
                    archive.write(path, inside)
            for inside_name, path in own.items():
                archive.write(path, inside_name)
            archive.writestr(script.name, source)
        for each in _RUNTIME:
            shutil.copyfile(runtime / each, folder / "pyodide" / each)
    fetched = folder / "game.zip", *(folder / "pyodide" / each for each in _FETCHED)
    sizes = {path.name: path.stat().st_size for path in fetched}
    page = _page(title or script.stem, script.name, links or {}, sizes)
    (folder / "index.html").write_text(page, encoding="utf-8")
