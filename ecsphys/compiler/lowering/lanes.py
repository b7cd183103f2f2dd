"""Machine code for `Lanes`, `VecLanes`, `Wholes` and `Mask`."""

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
    wholes_of,
)
from .types import (
    FLOATS,
    I32,
    I64,
    MASK,
    QUAD,
    VEC,
    VECS,
    WHOLES,
    declare_attributes,
    define,
)
from .vectors import pair

_FLOAT = types.float64
_SUMS = {
    "fadd": (operator.add, operator.iadd),
    "fsub": (operator.sub, operator.isub),
    "fmul": (operator.mul, operator.imul),
    "fdiv": (operator.truediv,),
}
_WHOLE_SUMS = {
    "add": operator.add,
    "and_": operator.and_,
    "or_": operator.or_,
    "shl": operator.lshift,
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
    order = ir.VectorType(I32, LANES)
    even = builder.shuffle_vector(first, third, order([0, 1, 2, 3]))
    odd = builder.shuffle_vector(second, fourth, order([0, 1, 2, 3]))
    axes = ([0, 4, 2, 6], [1, 5, 3, 7])
    return _vecs(builder, *(builder.shuffle_vector(even, odd, order(axis)) for axis in axes))


def _vector_in(builder: Any, vecs: Any, lane: Any) -> Any:
    axes = cgutils.unpack_tuple(builder, vecs)
    return pair(builder, *(builder.extract_element(axis, lane) for axis in axes))


def _wholes_of(builder: Any, values: Any) -> Any:
    """Added to 1.5 × 2⁵², a whole number is a float's low bits. AVX2 has no such conversion."""
    bias = QUAD([1.5 * 2.0**52] * LANES)
    biased = builder.bitcast(builder.fadd(values, bias), WHOLES.lowered)
    return builder.sub(biased, builder.bitcast(bias, WHOLES.lowered))


def _whole_arithmetic(name: str) -> Callable[..., Any]:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        if right.type == I64:
            one = builder.insert_element(WHOLES.lowered(ir.Undefined), right, I32(0))
            right = builder.shuffle_vector(one, one, ir.VectorType(I32, LANES)([0] * LANES))
        return getattr(builder, name)(left, right)

    return emit


for _name, _operators in _SUMS.items():
    for _operator in _operators:
        for _operands in ((FLOATS, FLOATS), (FLOATS, _FLOAT), (_FLOAT, FLOATS)):
            define(_operator, signature(FLOATS, *_operands), _arithmetic(_name))
        for _other in (VECS,) if _name in ("fadd", "fsub") else (FLOATS, _FLOAT):
            define(_operator, signature(VECS, VECS, _other), _by_axis(_arithmetic(_name)))
for _test, _operator in _TESTS.items():
    for _other in (FLOATS, _FLOAT):
        define(_operator, signature(MASK, FLOATS, _other), _comparison(_test))

define(operator.and_, signature(MASK, MASK, MASK), ir.IRBuilder.and_)
define(operator.or_, signature(MASK, MASK, MASK), ir.IRBuilder.or_)
define(operator.invert, signature(MASK, MASK), lambda b, m: b.xor(m, m.type([1] * LANES)))
define(
    bits_of, signature(types.int64, MASK), lambda b, m: b.zext(b.bitcast(m, ir.IntType(LANES)), I64)
)

define(Lanes, signature(FLOATS, *[_FLOAT] * LANES), _lanes)
define(operator.neg, signature(FLOATS, FLOATS), ir.IRBuilder.fneg)
define(operator.getitem, signature(_FLOAT, FLOATS, types.int64), ir.IRBuilder.extract_element)
define(where, signature(FLOATS, MASK, FLOATS, FLOATS), ir.IRBuilder.select)
define(abs, signature(FLOATS, FLOATS), _intrinsic("fabs"))
define(floored, signature(FLOATS, FLOATS), _intrinsic("floor"))
define(roots, signature(FLOATS, FLOATS), _intrinsic("sqrt"))

define(wholes_of, signature(WHOLES, FLOATS), _wholes_of)
define(operator.getitem, signature(types.int64, WHOLES, types.int64), ir.IRBuilder.extract_element)
for _name, _operator in _WHOLE_SUMS.items():
    for _other in (WHOLES, types.int64):
        define(_operator, signature(WHOLES, WHOLES, _other), _whole_arithmetic(_name))

define(VecLanes, signature(VECS, FLOATS, FLOATS), _vecs)
define(four, signature(VECS, *[VEC] * LANES), _transpose)
define(operator.neg, signature(VECS, VECS), _by_axis(ir.IRBuilder.fneg))
define(operator.getitem, signature(VEC, VECS, types.int64), _vector_in)
define(where, signature(VECS, MASK, VECS, VECS), _by_axis(ir.IRBuilder.select))
declare_attributes(VECS, lambda kind, name: FLOATS if name in ("x", "y") else None)
imputils.lower_getattr_generic(VECS)(
    lambda context, builder, kind, value, name: builder.extract_value(value, "xy".index(name))
)
