"""Machine code for `Vec`."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typing.templates import signature
from numba.core.typing.typeof import typeof_impl

from ...kernels.base.memory import (
    Vec,
    floors,
    lower,
    same_bits,
    upper,
)
from .conversions import convert_unclamped
from .types import F64, I32, I64, PAIR, VEC, declare_attributes, define


def pair(builder: Any, x: Any, y: Any) -> Any:
    half = builder.insert_element(ir.Constant(PAIR, ir.Undefined), x, I32(0))
    return builder.insert_element(half, y, I32(1))


def shuffle(builder: Any, a: Any, b: Any, order: list[int]) -> Any:
    """Pick from the items of a, followed by those of b."""
    return builder.shuffle_vector(a, b, ir.VectorType(I32, len(order))(order))


def transpose(builder: Any, fours: list[Any]) -> list[Any]:
    """Eight vectors of four, as four of eight. Only the first step crosses a register's halves."""
    p, q, r, s = (shuffle(builder, fours[at], fours[at + 4], list(range(8))) for at in range(4))

    def weave(a: Any, b: Any, order: list[int]) -> Any:
        return shuffle(builder, a, b, order + [place + 4 for place in order])

    columns = []
    for half in ([0, 8, 1, 9], [2, 10, 3, 11]):
        a, b = weave(p, q, half), weave(r, s, half)
        columns += [weave(a, b, [0, 1, 8, 9]), weave(a, b, [2, 3, 10, 11])]
    return columns


def same_pairs(builder: Any, u: Any, v: Any) -> Any:
    words = ir.VectorType(I64, 2)
    same = builder.icmp_unsigned("==", builder.bitcast(u, words), builder.bitcast(v, words))
    return builder.icmp_unsigned("==", builder.bitcast(same, ir.IntType(2)), ir.IntType(2)(3))


def _abs(builder: Any, v: Any) -> Any:
    kind = ir.FunctionType(PAIR, [PAIR])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.fabs.v2f64"), [v]
    )


def _floors(builder: Any, v: Any) -> Any:
    floor = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(PAIR, [PAIR]), "llvm.floor.v2f64"
    )
    wholes = builder.call(floor, [v])
    parts = (builder.extract_element(wholes, I32(axis)) for axis in range(2))
    return cgutils.pack_array(builder, [convert_unclamped(builder, part, I64) for part in parts])


def _coordinate(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    return builder.extract_element(value, I32("xy".index(name)))


_SUM, _SCALE = signature(VEC, VEC, VEC), signature(VEC, VEC, types.float64)
define(Vec, signature(VEC, types.float64, types.float64), pair)
define(operator.neg, signature(VEC, VEC), lambda b, v: b.fneg(v))
define(abs, signature(VEC, VEC), _abs)
define(operator.truediv, _SCALE, lambda b, v, k: b.fdiv(v, pair(b, k, k)))
for _operator in (operator.add, operator.iadd):
    define(_operator, _SUM, lambda b, u, v: b.fadd(u, v))
for _operator in (operator.sub, operator.isub):
    define(_operator, _SUM, lambda b, u, v: b.fsub(u, v))
for _operator in (operator.mul, operator.imul):
    define(_operator, _SCALE, lambda b, v, k: b.fmul(v, pair(b, k, k)))
define(lower, _SUM, lambda b, u, v: b.select(b.fcmp_ordered("<", u, v), u, v))
define(upper, _SUM, lambda b, u, v: b.select(b.fcmp_ordered(">", u, v), u, v))
define(same_bits, signature(types.boolean, VEC, VEC), same_pairs)
define(floors, signature(types.UniTuple(types.int64, 2), VEC), _floors)
declare_attributes(VEC, lambda kind, name: types.float64 if name in ("x", "y") else None)
imputils.lower_getattr_generic(VEC)(_coordinate)
typeof_impl.register(Vec)(lambda value, c: VEC)
imputils.lower_constant(VEC)(lambda context, b, kind, v: PAIR([F64(v.x), F64(v.y)]))
