"""The LLVM IR that module.c calls the entries through: a wrapper for each, and a table of them.

A wrapper takes its arguments, and leaves its results, in 8-byte slots. An entry has Numba's own
convention, `i32 f(result*, error*, arguments...)`, in which a bool is a byte. `calling.py` tells of
errors, so the status and that pointer go unused.
"""

from typing import Any, get_args

from ..kernels.base.decorators import KERNELS, Kernel

_CODES = {int: "i", float: "d", bool: "b"}
_TYPES = {"i": "i64", "d": "double", "b": "i8", "p": "ptr"}
_MOST_SLOTS = 16  # as in module.c
_ROW = "{ptr, ptr, i32, ptr, ptr, ptr, ptr}"


def _codes(annotations: Any) -> str:
    """One letter for each value. A struct is passed as its address."""
    codes = "".join(_CODES.get(kind, "p") for kind in annotations if kind is not None)
    assert len(codes) <= _MOST_SLOTS
    return codes


def _text(name: str, value: str, linkage: str = "private") -> str:
    return f'@"{name}" = {linkage} constant [{len(value) + 1} x i8] c"{value}\\00"\n'


def _wrapper(entry: Kernel) -> tuple[str, str]:
    """An entry's wrapper, and its row of the table."""
    name, kinds = entry.function.__name__, dict(entry.function.__annotations__)
    returned = kinds.pop("return")
    taken, given = _codes(kinds.values()), _codes(get_args(returned) or [returned])
    assert set(given) <= {"i", "d"}, f"{name} may return only ints and floats"
    types = [_TYPES[code] for code in taken]
    loads = "".join(
        f"  %at{n} = getelementptr i64, ptr %arguments, i32 {n}\n"
        f"  %a{n} = load {kind}, ptr %at{n}\n"
        for n, kind in enumerate(types)
    )
    passed = "".join(f", {kind} %a{n}" for n, kind in enumerate(types))
    code = f"""
declare i32 @"{entry.name}"(ptr, ptr, {", ".join(types)})
define private void @"call.{name}"(ptr %arguments, ptr %results) nounwind {{
{loads}  call i32 @"{entry.name}"(ptr %results, ptr null{passed})
  ret void
}}
{_text(f"name.{name}", name)}{_text(f"takes.{name}", taken)}{_text(f"gives.{name}", given)}"""
    parts = ", ".join(f'ptr @"{part}.{name}"' for part in ("takes", "gives", "call"))
    return code, f'{_ROW} {{ptr @"name.{name}", ptr null, i32 0, ptr null, {parts}}}'


def entry_table(stamp: str) -> str:
    """`ecsphys_entries`, which ends with an empty row, and the stamp that marks the build."""
    entries = [KERNELS[name] for name in sorted(KERNELS) if KERNELS[name].entry]
    codes, rows = zip(*map(_wrapper, entries), strict=True)
    items = ", ".join([*rows, f"{_ROW} zeroinitializer"])
    table = f"@ecsphys_entries = hidden global [{len(rows) + 1} x {_ROW}] [{items}]\n"
    return "".join([*codes, table, _text("ecsphys_stamp", stamp, "hidden")])
