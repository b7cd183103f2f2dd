"""Machine code for `Bounds`."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import signature

from ...kernels.base.bounds import (
    bounds_meet,
    corners_of,
    read_bounds,
    round_bounds,
    same_bounds,
    write_bounds,
)
from .structs import tagged
from .types import BOUNDS, FLOAT32, PAIR, QUAD, VEC, StructType, declare_for, define, lowers
from .vectors import same_pairs, shuffle

_FOUR = BOUNDS.lowered


@lowers(read_bounds, StructType)
def _lower_read(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return tagged(builder.load(builder.bitcast(values[0], _FOUR.as_pointer()), align=4), FLOAT32)


@lowers(write_bounds, StructType, BOUNDS)
def _lower_write(context: Any, builder: Any, sig: Any, values: Any) -> None:
    target = builder.bitcast(values[0], _FOUR.as_pointer())
    tagged(builder.store(values[1], target, align=4), FLOAT32)


def _round(builder: Any, low: Any, high: Any) -> Any:
    return builder.fptrunc(shuffle(builder, low, high, [0, 1, 2, 3]), _FOUR)


def _corners(builder: Any, bounds: Any) -> Any:
    sides = builder.fpext(bounds, QUAD)
    halves = [shuffle(builder, sides, sides, half) for half in ([0, 1], [2, 3])]
    return cgutils.pack_array(builder, halves)


def _same(builder: Any, a: Any, b: Any) -> Any:
    return same_pairs(builder, builder.bitcast(a, PAIR), builder.bitcast(b, PAIR))


def _meet(builder: Any, a: Any, b: Any) -> Any:
    lows, highs = shuffle(builder, a, b, [0, 1, 4, 5]), shuffle(builder, a, b, [6, 7, 2, 3])
    passed = builder.bitcast(builder.fcmp_ordered("<=", lows, highs), ir.IntType(4))
    return builder.icmp_unsigned("==", passed, ir.IntType(4)(15))


declare_for(read_bounds, StructType, lambda source: signature(BOUNDS, source))
declare_for(write_bounds, StructType, lambda target, _: signature(types.none, target, BOUNDS))
define(round_bounds, signature(BOUNDS, VEC, VEC), _round)
define(corners_of, signature(types.UniTuple(VEC, 2), BOUNDS), _corners)
define(same_bounds, signature(types.boolean, BOUNDS, BOUNDS), _same)
define(bounds_meet, signature(types.boolean, BOUNDS, BOUNDS), _meet)
