"""Checks what no run here shows: that Windows and macOS would find all that our libraries ask for.

Wine loads a library whose imports are missing, and nothing here runs macOS.
`python .ci/check_libraries.py WHEELS PYTHON` takes the folder of Python 3.11 for Windows. Its
python3.dll exports the stable ABI, and so serves as the list for macOS too.
"""

import sys
import tempfile
import zipfile
from pathlib import Path

import lief

LIBSYSTEM = "/usr/lib/libSystem.B.dylib"
FROM_LIBSYSTEM = {"dyld_stub_binder", "_bzero", "___bzero", "_memcpy", "_memmove", "_memset"}
FROM_THE_LINKER = {"__mh_dylib_header", "___dso_handle"}
ANY_LOADED_IMAGE = -2  # the library ordinal of a symbol that is looked up at load time
MACS = {"arm64": lief.MachO.Header.CPU_TYPE.ARM64, "x86_64": lief.MachO.Header.CPU_TYPE.X86_64}


def require(condition: object, trouble: str) -> None:
    if not condition:
        sys.exit(f"library check: {trouble}")


def library_in(wheel: Path) -> lief.Binary:
    with zipfile.ZipFile(wheel) as archive, tempfile.TemporaryDirectory() as folder:
        (name,) = (name for name in archive.namelist() if name.startswith("ecsphys/_native."))
        return lief.parse(archive.extract(name, folder))


def exports(dll: lief.PE.Binary) -> set[str]:
    return {entry.name for entry in dll.get_export().entries}


def check_windows(wheel: Path, python: Path) -> None:
    library = library_in(wheel)
    require(library.header.machine == lief.PE.Header.MACHINE_TYPES.AMD64, "the .pyd isn't x86-64")
    require(exports(library) == {"PyInit__native"}, f"the .pyd exports {exports(library)}")
    imports = {dll.name: {entry.name for entry in dll.entries} for dll in library.imports}
    require(imports.keys() - {"ucrtbase.dll"} == {"python3.dll"}, f"the .pyd needs {[*imports]}")
    for dll, names in imports.items():
        missing = names - exports(lief.parse(python / dll))
        require(not missing, f"{dll} lacks {sorted(missing)}; use only the stable ABI of 3.11")
        print(f"{wheel.name}: {dll} has all {len(names)} imports")


def check_mac(wheel: Path, processor: str, stable_abi: set[str]) -> None:
    library, name = library_in(wheel), wheel.name
    require(library.header.cpu_type == MACS[processor], f"{name} is for another processor")
    major, minor, _ = (
        library.build_version.minos if library.build_version else library.version_min.version
    )
    require(f"macosx_{major}_{minor}_" in name, f"{name} needs macOS {major}.{minor}")
    require(library.has_code_signature or processor != "arm64", f"{name} isn't signed")
    is_sound, fault = lief.MachO.check_layout(library)
    require(is_sound, f"{name} is malformed: {fault}")

    exported = {symbol.name for symbol in library.exported_symbols} - FROM_THE_LINKER
    require(exported == {"_PyInit__native"}, f"{name} exports {sorted(exported)}")
    own_name = lief.MachO.LoadCommand.TYPE.ID_DYLIB
    needed = {each.name for each in library.libraries if each.command != own_name}
    require(needed <= {LIBSYSTEM}, f"{name} needs {sorted(needed)}")

    imports = {each.symbol.name: each.library_ordinal for each in library.bindings}
    from_python = imports.keys() - FROM_LIBSYSTEM
    require("_PyModule_Create2" in from_python, f"{name} takes nothing from Python")
    missing = {symbol for symbol in from_python if symbol[1:] not in stable_abi}
    require(not missing, f"{name} imports {sorted(missing)}, which the stable ABI of 3.11 lacks")
    tied = {symbol for symbol in from_python if imports[symbol] != ANY_LOADED_IMAGE}
    require(not tied, f"{name} would not look in Python for {sorted(tied)}")
    print(f"{name}: Python and libSystem have all {len(imports)} imports")


def main(wheels: Path, python: Path) -> None:
    (wheel,) = wheels.glob("*win_amd64.whl")
    check_windows(wheel, python)
    stable_abi = exports(lief.parse(python / "python3.dll"))
    for processor in MACS:
        (wheel,) = wheels.glob(f"*macosx_*_{processor}.whl")
        check_mac(wheel, processor, stable_abi)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
