"""The platforms that a module can be built for."""

import platform
import sys
import sysconfig
from typing import NamedTuple

from ..native import sources
from .errors import BuildError


class Target(NamedTuple):
    system: str  # as in sys.platform
    triple: str
    cpu: str
    tag: str  # of its wheel
    features: str = ""

    @property
    def file_name(self) -> str:
        return "_native.pyd" if self.system == "win32" else "_native.abi3.so"


# x86-64-v2 has an instruction for `floor`, and is what NumPy asks for too.
TARGETS = {
    "linux-x86_64": Target(
        "linux", "x86_64-unknown-linux-gnu", "x86-64-v2", "manylinux_2_17_x86_64"
    ),
    "linux-aarch64": Target(
        "linux", "aarch64-unknown-linux-gnu", "generic", "manylinux_2_17_aarch64"
    ),
    "windows-x86_64": Target("win32", "x86_64-pc-windows-msvc", "x86-64-v2", "win_amd64"),
    "macos-arm64": Target("darwin", "arm64-apple-macosx11.0.0", "apple-m1", "macosx_11_0_arm64"),
    "macos-x86_64": Target(
        "darwin", "x86_64-apple-macosx10.13.0", "x86-64-v2", "macosx_10_13_x86_64"
    ),
    "pyodide": Target(
        "emscripten",
        "wasm32-unknown-emscripten",
        "generic",
        "pyemscripten_2026_0_wasm32",
        "+simd128",
    ),
}

_SYSTEMS = {"win32": "windows", "darwin": "macos"}


def host_target() -> Target:
    """This interpreter's platform. One that isn't listed is built for as LLVM sees it."""
    if sources.IS_FREE_THREADED:
        raise BuildError(sources.NEEDS_THE_GIL)
    if sys.implementation.name != "cpython" or sys.byteorder != "little":
        raise BuildError("ecsphys runs only on CPython, on a little-endian processor")
    own = sysconfig.get_platform()
    # On Windows, platform.machine() names the processor even if this Python is emulated.
    machine = platform.machine()
    if sys.platform == "win32":
        machine = "x86_64" if own == "win-amd64" else own
    tag = own.replace("-", "_").replace(".", "_")
    target = TARGETS.get(f"{_SYSTEMS.get(sys.platform, sys.platform)}-{machine}")
    if target is None or sys.maxsize < 1 << 32:
        from llvmlite import binding

        return Target(sys.platform, binding.get_process_triple(), "generic", tag)
    is_musl = sys.platform == "linux" and platform.libc_ver()[0] != "glibc"
    return target._replace(tag=tag) if is_musl else target
