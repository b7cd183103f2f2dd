"""Floats to integers. Processors disagree on a float that no integer holds, so it is clamped."""

from typing import Any

from llvmlite import ir

_LARGEST_WHOLE = float(1 << 61)

convert_unclamped = ir.IRBuilder.fptosi


def _convert(builder: Any, value: Any, kind: Any, name: str = "") -> Any:
    """NaN goes to the low end."""
    for test, limit in ((">", -_LARGEST_WHOLE), ("<", _LARGEST_WHOLE)):
        bound = value.type(limit)
        value = builder.select(builder.fcmp_ordered(test, value, bound), value, bound)
    return convert_unclamped(builder, value, kind, name)


# Every conversion that Numba makes comes through here.
ir.IRBuilder.fptosi = _convert
