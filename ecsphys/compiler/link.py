"""Compiles module.c and links it to the kernels, with zig."""

import os
import re
import subprocess
import sys
from pathlib import Path

from .errors import BuildError
from .targets import Target

SOURCE = Path(__file__).with_name("module.c")
_ABI = SOURCE.parent / "glue" / "abi.h"

_C_FLAGS = ["-O2", "-ffreestanding", "-fno-stack-protector"]
_FROM_LIBC = ["memcpy", "memmove", "memset"]
_ZIG_MACS = {"arm64": "aarch64-macos.11.0", "x86_64": "x86_64-macos.10.13"}


def _zig(folder: Path, *arguments: str | Path) -> None:
    # zig's cache goes in the folder too, so that a build needs no home.
    settings = os.environ | dict.fromkeys(
        ("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), str(folder)
    )
    command = [sys.executable, "-m", "ziglang", *arguments]
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    if done.returncode:
        raise BuildError((done.stderr + done.stdout).strip() or f"exit status {done.returncode}")


def _import_library(folder: Path, dll: str, names: list[str]) -> str:
    """Windows links against a list of what a DLL exports."""
    (folder / "names.def").write_text("\n".join([f"LIBRARY {dll}.dll", "EXPORTS", *names, ""]))
    _zig(folder, "dlltool", "-m", "i386:x86-64", "-d", "names.def", "-l", f"{dll}.lib")
    return f"{dll}.lib"


def _compile_and_link(folder: Path, target: Target, stripped: bool) -> None:
    """No C library is linked in, or even needed at build time."""
    out, objects = target.file_name, ["kernels.o", "module.o"]
    flags = [*_C_FLAGS, "-fasynchronous-unwind-tables" if target.system == "win32" else "-fPIC"]
    _zig(folder, "clang", f"--target={target.triple}", *flags, "-c", SOURCE, "-o", "module.o")
    if target.system == "win32":
        declared = re.findall(r"(?m)^IMPORTED .*?(Py\w+)([(;])", _ABI.read_text())
        names = [name if end == "(" else f"{name} DATA" for name, end in declared]
        objects.append(_import_library(folder, "python3", names))
        objects.append(_import_library(folder, "ucrtbase", _FROM_LIBC))
        # Called by a function with over a page of stack, as some have in the bounds-checked module.
        objects.append(_import_library(folder, "ntdll", ["__chkstk"]))
        flags = ["/dll", "/noentry", "/nodefaultlib", "/brepro"]
        _zig(folder, "lld-link", *flags, f"/out:{out}", *objects)
    elif target.system == "darwin":
        flags = ["-target", _ZIG_MACS[target.triple.split("-")[0]], "-shared", "-s"]
        flags.append("-Wl,-headerpad_max_install_names")  # room for a bundler to edit and sign it
        _zig(folder, "cc", *flags, "-undefined", "dynamic_lookup", *objects, "-o", out)
    elif target.system == "emscripten":
        flags = ["-shared", "--experimental-pic", "--import-memory", "-Bsymbolic", "--strip-all"]
        flags += ["--unresolved-symbols=import-dynamic", "--export=PyInit__native"]
        _zig(folder, "wasm-ld", *flags, *objects, "-o", out)
    else:
        flags = ["-shared", "-z", "noexecstack", *["--strip-all"] * stripped]
        _zig(folder, "ld.lld", *flags, *objects, "-o", out)


def link(kernels: bytes, target: Target, folder: Path, *, stripped: bool = False) -> Path:
    """Make the module in an empty folder. On Linux it keeps its names, unless it is `stripped`."""
    (folder / "kernels.o").write_bytes(kernels)
    try:
        _compile_and_link(folder, target, stripped)
    except BuildError as error:
        raise BuildError(
            f"zig can't link for {target.triple}: {error}\nBuild a wheel on a machine where zig "
            "runs, with `python -m ecsphys.compiler --wheels dist`, and install that"
        ) from None
    return folder / target.file_name
