"""Machine code for `min`, `max` and `int`. Numba's own are compiled for the build machine."""

from typing import Any

from numba.core import types
from numba.core.typing.templates import signature

from .types import I64, declare, lowers

_NUMBERS = (types.int64, types.float64)


def _extreme(test: str) -> Any:
    """As in Python, a later value wins only if it is strictly beyond. So does every processor."""

    def function(*values: Any) -> None: ...

    def emit(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        compare = builder.icmp_signed if sig.return_type == types.int64 else builder.fcmp_ordered
        best, *others = values
        for value in others:
            best = builder.select(compare(test, value, best), value, best)
        return best

    cases = [signature(kind, *[kind] * count) for kind in _NUMBERS for count in (2, 3)]
    declare(function, *cases)
    lowers(function, types.VarArg(types.Any))(emit)
    return function


def _truncate(value: float) -> None: ...


declare(_truncate, signature(types.int64, types.float64))
lowers(_truncate, types.float64)(lambda context, builder, sig, values: builder.fptosi(*values, I64))

BUILTINS = {"min": _extreme("<"), "max": _extreme(">"), "int": _truncate}
