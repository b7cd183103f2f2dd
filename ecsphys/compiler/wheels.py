"""Wheels: the Python that runs, and the module in place of the compiler and what it compiles."""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ..native import sources
from .build import build_module
from .errors import BuildError
from .targets import Target

_PROJECT = ("pyproject.toml", "README.md", "ecsphys", "demos")
_IMPORTED_KERNELS = ("__init__.py", "base", "state")  # for structs and constants
_COMPILED = {"inline", "kernel", "wide"}
_BUILD_PURE = "from setuptools import build_meta; build_meta.build_wheel('dist')"
_EARLIEST_ZIP_DATE = "315532800"  # every file gets this date, so that a build can be repeated


def _python(folder: Path, *arguments: str | Path) -> None:
    settings = {"SOURCE_DATE_EPOCH": _EARLIEST_ZIP_DATE, **os.environ}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    if done.returncode:
        raise BuildError(f"{done.stderr}\nthe wheel can't be made; run: {sources.INSTALL_TOOLS}")


def _is_doc(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _drop_compiled(path: Path) -> None:
    """Leave only what Python needs: the structs, the constants, and the kernels' names."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and _COMPILED & set(
            map(ast.unparse, node.decorator_list)
        ):
            node.body = [ast.Pass()]
    for scope in ast.walk(tree):
        if isinstance(scope, ast.Module | ast.ClassDef):
            scope.body = [each for each in scope.body if not _is_doc(each)] or [ast.Pass()]
    path.write_text(ast.unparse(tree), encoding="utf-8")


def _unpacked_pure_wheel(scratch: Path) -> Path:
    """It is made from a copy of the project, so nothing that is left in build/ can get in."""
    for name in _PROJECT:
        source = sources.PACKAGE.parent / name
        if source.is_dir():
            left_out = shutil.ignore_patterns("__pycache__", "_native*")
            shutil.copytree(source, scratch / name, ignore=left_out)
        else:
            shutil.copy(source, scratch)
    _python(scratch, "-c", _BUILD_PURE)
    _python(scratch, "-m", "wheel", "unpack", "--dest", "unpacked", *scratch.glob("dist/*.whl"))
    (unpacked,) = scratch.glob("unpacked/*")
    shutil.rmtree(unpacked / "ecsphys" / "compiler")
    for kernels in (unpacked / "ecsphys" / "kernels").iterdir():
        if kernels.name not in _IMPORTED_KERNELS:
            shutil.rmtree(kernels)
    for path in (unpacked / "ecsphys" / "kernels").rglob("*.py"):
        _drop_compiled(path)
    return unpacked


def _build_wheel(pure: Path, target: Target, folder: Path) -> Path:
    files, tag = pure.with_name(target.tag), f"cp311-abi3-{target.tag}"
    module = shutil.copytree(pure, files) / "ecsphys" / target.file_name
    module.write_bytes(build_module(target, stripped=True))
    module.chmod(0o755)
    (described,) = files.glob("*.dist-info/WHEEL")
    text = described.read_text(encoding="utf-8").replace("py3-none-any", tag)
    described.write_text(text.replace("Purelib: true", "Purelib: false"), encoding="utf-8")
    _python(pure.parent, "-m", "wheel", "pack", "--dest-dir", folder.absolute(), files)
    return folder / f"{pure.name}-{tag}.whl"


def build_wheels(folder: Path, targets: list[Target]) -> list[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BuildError(f"can't make {folder}: {error.strerror}; name another folder") from None
    with tempfile.TemporaryDirectory() as scratch:
        pure = _unpacked_pure_wheel(Path(scratch))
        return [_build_wheel(pure, target, folder) for target in dict.fromkeys(targets)]
