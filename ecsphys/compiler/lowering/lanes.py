"""Machine code for `Lanes`, `VecLanes` and `Mask`."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typing.templates import signature

from ...kernels.base.lanes import (
    LANES,
    Lanes,
    VecLanes,
    bits_of,
    floored,
    four,
    roots,
    where,
)
from .types import (
    DOUBLES,
    I32,
    I64,
    MASK,
    QUAD,
    VEC,
    VECS,
    declare_attributes,
    define,
)
from .vectors import pair, shuffle

_FLOAT = types.float64
_SUMS = {
    "fadd": (operator.add, operator.iadd),
    "fsub": (operator.sub, operator.isub),
    "fmul": (operator.mul, operator.imul),
    "fdiv": (operator.truediv,),
}
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
}


def _lanes(builder: Any, *values: Any) -> Any:
    lanes = ir.Constant(QUAD, ir.Undefined)
    for number, value in enumerate(values):
        lanes = builder.insert_element(lanes, value, I32(number))
    return lanes


def spread(builder: Any, value: Any) -> Any:
    return value if value.type == QUAD else _lanes(builder, *[value] * LANES)


def _vecs(builder: Any, *axes: Any) -> Any:
    return cgutils.pack_array(builder, axes)


def _by_axis(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Do to x and then to y what `emit` does to lanes. Other arguments serve both."""

    def each(builder: Any, *values: Any) -> Any:
        parts = [
            cgutils.unpack_tuple(builder, value)
            if isinstance(value.type, ir.ArrayType)
            else [value] * 2
            for value in values
        ]
        return _vecs(builder, *(emit(builder, *axis) for axis in zip(*parts, strict=True)))

    return each


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda b, u, v: getattr(b, name)(spread(b, u), spread(b, v))


def _comparison(test: str) -> Callable[..., Any]:
    return lambda b, u, v: b.fcmp_ordered(test, u, spread(b, v))


def _intrinsic(name: str) -> Callable[..., Any]:
    kind, full_name = ir.FunctionType(QUAD, [QUAD]), f"llvm.{name}.v{LANES}f64"
    return lambda b, v: b.call(cgutils.get_or_insert_function(b.module, kind, full_name), [v])


def _transpose(builder: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    even = shuffle(builder, first, third, [0, 1, 2, 3])
    odd = shuffle(builder, second, fourth, [0, 1, 2, 3])
    axes = ([0, 4, 2, 6], [1, 5, 3, 7])
    return _vecs(builder, *(shuffle(builder, even, odd, axis) for axis in axes))


def _vector_in(builder: Any, vecs: Any, lane: Any) -> Any:
    axes = cgutils.unpack_tuple(builder, vecs)
    return pair(builder, *(builder.extract_element(axis, lane) for axis in axes))


for _name, _operators in _SUMS.items():
    for _operator in _operators:
        for _operands in ((DOUBLES, DOUBLES), (DOUBLES, _FLOAT), (_FLOAT, DOUBLES)):
            define(_operator, signature(DOUBLES, *_operands), _arithmetic(_name))
        for _other in (VECS,) if _name in ("fadd", "fsub") else (DOUBLES, _FLOAT):
            define(_operator, signature(VECS, VECS, _other), _by_axis(_arithmetic(_name)))
for _test, _operator in _TESTS.items():
    for _other in (DOUBLES, _FLOAT):
        define(_operator, signature(MASK, DOUBLES, _other), _comparison(_test))

define(operator.and_, signature(MASK, MASK, MASK), ir.IRBuilder.and_)
define(operator.or_, signature(MASK, MASK, MASK), ir.IRBuilder.or_)
define(operator.invert, signature(MASK, MASK), lambda b, m: b.xor(m, m.type([1] * LANES)))
define(
    bits_of, signature(types.int64, MASK), lambda b, m: b.zext(b.bitcast(m, ir.IntType(LANES)), I64)
)

define(Lanes, signature(DOUBLES, *[_FLOAT] * LANES), _lanes)
define(operator.neg, signature(DOUBLES, DOUBLES), ir.IRBuilder.fneg)
define(operator.getitem, signature(_FLOAT, DOUBLES, types.int64), ir.IRBuilder.extract_element)
define(where, signature(DOUBLES, MASK, DOUBLES, DOUBLES), ir.IRBuilder.select)
define(abs, signature(DOUBLES, DOUBLES), _intrinsic("fabs"))
define(floored, signature(DOUBLES, DOUBLES), _intrinsic("floor"))
define(roots, signature(DOUBLES, DOUBLES), _intrinsic("sqrt"))

define(VecLanes, signature(VECS, DOUBLES, DOUBLES), _vecs)
define(four, signature(VECS, *[VEC] * LANES), _transpose)
define(operator.neg, signature(VECS, VECS), _by_axis(ir.IRBuilder.fneg))
define(operator.getitem, signature(VEC, VECS, types.int64), _vector_in)
define(where, signature(VECS, MASK, VECS, VECS), _by_axis(ir.IRBuilder.select))
declare_attributes(VECS, lambda kind, name: DOUBLES if name in ("x", "y") else None)
imputils.lower_getattr_generic(VECS)(
    lambda context, builder, kind, value, name: builder.extract_value(value, "xy".index(name))
)
