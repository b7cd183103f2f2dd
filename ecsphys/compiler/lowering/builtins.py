"""Machine code for `polynomial`, and for the builtins that Numba would compile for this machine."""

from typing import Any

from numba.core import cgutils, types
from numba.core.typing.templates import signature

from ...kernels.base.memory import polynomial
from .lanes import spread
from .types import DOUBLES, I64, declare, declare_for, lowers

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


def _horner(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    series = cgutils.unpack_tuple(builder, values[0])
    if sig.return_type == DOUBLES:
        series = [spread(builder, coefficient) for coefficient in series]
    value, *coefficients = series
    for coefficient in coefficients:
        value = builder.fadd(builder.fmul(value, values[1]), coefficient)
    return value


declare_for(polynomial, types.UniTuple, lambda series, x: signature(x, series, x))
lowers(polynomial, types.UniTuple, types.Any)(_horner)

BUILTINS = {"min": _extreme("<"), "max": _extreme(">"), "int": _truncate}
