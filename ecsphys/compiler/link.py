"""Compiles module.c and links it to the kernels: with zig, or else with the system's compiler."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from .errors import BuildError
from .targets import Target

SOURCE = Path(__file__).with_name("module.c")
_ABI = SOURCE.parent / "glue" / "abi.h"

_C_FLAGS = ["-O2", "-ffreestanding", "-fno-stack-protector"]
_FROM_LIBC = ["memcpy", "memmove", "memset"]
_ZIG_MACS = {"arm64": "aarch64-macos.11.0", "x86_64": "x86_64-macos.10.13"}


def _run(folder: Path, *command: str | Path) -> None:
    # zig's cache goes in the folder too, so that a build needs no home.
    settings = os.environ | {
        "ZIG_GLOBAL_CACHE_DIR": str(folder),
        "ZIG_LOCAL_CACHE_DIR": str(folder),
    }
    try:
        done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    except OSError as error:
        raise BuildError(f"{command[0]}: {error.strerror}") from None
    if done.returncode:
        raise BuildError((done.stderr + done.stdout).strip() or f"exit status {done.returncode}")


def _zig(folder: Path, *arguments: str | Path) -> None:
    _run(folder, sys.executable, "-m", "ziglang", *arguments)


def _import_library(folder: Path, dll: str, names: list[str]) -> str:
    """Windows links against a list of what a DLL exports."""
    (folder / "names.def").write_text("\n".join([f"LIBRARY {dll}.dll", "EXPORTS", *names, ""]))
    _zig(folder, "dlltool", "-m", "i386:x86-64", "-d", "names.def", "-l", f"{dll}.lib")
    return f"{dll}.lib"


def _link_with_zig(folder: Path, target: Target) -> None:
    """No C library is linked in, or even needed at build time."""
    out, objects = target.file_name, ["kernels.o", "module.o"]
    flags = _C_FLAGS if target.system == "win32" else [*_C_FLAGS, "-fPIC"]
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
        _zig(folder, "ld.lld", "-shared", "-z", "noexecstack", *objects, "-o", out)


def _link_with_system(folder: Path, target: Target) -> None:
    if target.system == "win32":
        library = Path(sys.base_prefix, "libs", "python3.lib")
        flags = ["/nologo", "/O2", "/LD", "/MD", f"/Fe{target.file_name}"]
        _run(folder, "cl", *flags, SOURCE, "/link", "kernels.o", library)
        return
    named = [os.environ.get("CC"), sysconfig.get_config_var("CC"), "cc", "gcc", "clang"]
    commands = [shlex.split(name) for name in named if name]
    command = next((each for each in commands if shutil.which(each[0])), ["cc"])
    flags = ["-undefined", "dynamic_lookup"] if target.system == "darwin" else []
    flags += ["-O2", "-fPIC", "-shared", "-o", target.file_name]
    _run(folder, *command, SOURCE, "kernels.o", *flags)


def link(kernels: bytes, target: Target, folder: Path, *, for_host: bool) -> Path:
    """Make the module in an empty folder, from the kernels' object file."""
    (folder / "kernels.o").write_bytes(kernels)
    module, troubles = folder / target.file_name, []
    linkers = {"zig": _link_with_zig}
    if for_host:
        linkers["the system's C compiler"] = _link_with_system
    for name, linker in linkers.items():
        try:
            linker(folder, target)
        except BuildError as error:
            troubles.append(f"{name} failed: {error}")
        else:
            if module.exists():
                return module
            troubles.append(f"{name} made no file")
    way_out = "install a C compiler and name it in CC, or install a wheel that was built elsewhere"
    if not for_host:
        way_out = 'run `pip install -e ".[build]"` on a machine where zig runs'
    raise BuildError(
        "\n".join([f"can't link for {target.triple}", *troubles, f"To go on, {way_out}."])
    )
