"""Wheels: what setuptools makes of the Python, less the compiler, plus the module."""

import base64
import hashlib
import io
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from ..native import sources
from .build import build_module
from .errors import BuildError
from .targets import Target

_PROJECT = ("pyproject.toml", "README.md", "ecsphys", "demos")
_PURE_TAG, _ABI = "py3-none-any", "cp311-abi3"
_BUILD_PURE = "from setuptools import build_meta; build_meta.build_wheel('dist')"


def _pure_wheel() -> tuple[str, dict[str, bytes]]:
    """Its name and its files. It is made from a copy, so nothing left in build/ can get in."""
    with tempfile.TemporaryDirectory() as folder:
        for name in _PROJECT:
            source = sources.PACKAGE.parent / name
            if source.is_dir():
                left_out = shutil.ignore_patterns("__pycache__", "_native*")
                shutil.copytree(source, Path(folder, name), ignore=left_out)
            else:
                shutil.copy(source, folder)
        command = [sys.executable, "-c", _BUILD_PURE]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise BuildError(f"{done.stderr}\nsetuptools failed; run: {sources.INSTALL_TOOLS}")
        (wheel,) = Path(folder, "dist").iterdir()
        with zipfile.ZipFile(wheel) as archive:
            kept = (n for n in archive.namelist() if not n.startswith("ecsphys/compiler/"))
            return wheel.name, {name: archive.read(name) for name in kept}


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def _with_module(pure: dict[str, bytes], target: Target, tag: str) -> bytes:
    info = next(name for name in pure if name.endswith(".dist-info/WHEEL")).removesuffix("WHEEL")
    files = {f"ecsphys/{target.file_name}": build_module(target)} | pure
    described = files[f"{info}WHEEL"].replace(_PURE_TAG.encode(), tag.encode())
    files[f"{info}WHEEL"] = described.replace(b"Root-Is-Purelib: true", b"Root-Is-Purelib: false")
    del files[f"{info}RECORD"]
    record = "".join(_record_line(*each) for each in files.items())
    files[f"{info}RECORD"] = f"{record}{info}RECORD,,\n".encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if name.endswith(".so") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def build_wheels(folder: Path, targets: list[Target]) -> list[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BuildError(f"can't make {folder}: {error.strerror}; name another folder") from None
    name, pure = _pure_wheel()
    wheels = []
    for target in targets:
        tag = f"{_ABI}-{target.tag}"
        wheels.append(folder / name.replace(_PURE_TAG, tag))
        wheels[-1].write_bytes(_with_module(pure, target, tag))
    return wheels
