"""Machine code for the comparisons of eight items at once."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import signature

from ...kernels.base.columns import (
    EIGHT,
    eight_from,
    eight_of,
    lowest_bit,
    same_tags,
    write_columns,
)
from .structs import tagged
from .tables import item_at
from .types import BOUNDS, COLUMN, FLOAT32, I32, I64, TableType, declare_for, define, lowers

_WHOLE = types.int64


def _items(context: Any, builder: Any, kind: TableType, table: Any, first: Any, count: int) -> Any:
    item_at(context, builder, kind, table, builder.add(first, I64(count - 1)))  # for its check
    return item_at(context, builder, kind, table, first)


def _run(context: Any, builder: Any, kind: TableType, table: Any, first: Any, loaded: Any) -> Any:
    address = _items(context, builder, kind, table, first, EIGHT)
    return builder.load(builder.bitcast(address, loaded.as_pointer()), align=4)


def _bits(builder: Any, passed: Any) -> Any:
    return builder.zext(builder.bitcast(passed, ir.IntType(EIGHT)), I64)


def _repeat(builder: Any, value: Any) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, EIGHT)(ir.Undefined), value, I32(0))
    return builder.shuffle_vector(one, one, ir.VectorType(I32, EIGHT)([0] * EIGHT))


@lowers(eight_from, TableType, _WHOLE)
def _lower_eight_from(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return tagged(
        _run(context, builder, sig.args[0], values[0], values[1], COLUMN.lowered), FLOAT32
    )


@lowers(same_tags, TableType, _WHOLE, _WHOLE, _WHOLE)
def _lower_same_tags(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    table, *firsts, bits = values
    loaded, words = ir.VectorType(I32, 2 * EIGHT), ir.VectorType(I32, EIGHT)
    differences = builder.xor(
        *(_run(context, builder, sig.args[0], table, first, loaded) for first in firsts)
    )
    tags = builder.shuffle_vector(differences, differences, words(list(range(0, 2 * EIGHT, 2))))
    wanted = builder.and_(tags, _repeat(builder, builder.trunc(bits, I32)))
    return _bits(builder, builder.icmp_unsigned("==", wanted, words(None)))


@lowers(write_columns, TableType, types.VarArg(types.Any))
def _lower_write_columns(context: Any, builder: Any, sig: Any, values: Any) -> None:
    *columns, first, packed = values
    p, q, r, s = (builder.bitcast(each, BOUNDS) for each in cgutils.unpack_tuple(builder, packed))
    order = ir.VectorType(I32, 4)
    for axis, column in enumerate(columns):
        woven = order([0, 4, 1, 5] if axis < 2 else [2, 6, 3, 7])
        halves = builder.shuffle_vector(p, q, woven), builder.shuffle_vector(r, s, woven)
        four = builder.shuffle_vector(*halves, order([2, 3, 6, 7] if axis & 1 else [0, 1, 4, 5]))
        address = _items(context, builder, sig.args[0], column, first, 4)
        tagged(builder.store(four, builder.bitcast(address, BOUNDS.as_pointer()), align=4), FLOAT32)


declare_for(write_columns, TableType, lambda *kinds: signature(types.none, *kinds))
declare_for(eight_from, TableType, lambda kind, _: signature(COLUMN, kind, _WHOLE))
declare_for(same_tags, TableType, lambda kind, *_: signature(_WHOLE, kind, *[_WHOLE] * 3))
define(
    eight_of,
    signature(COLUMN, types.float64),
    lambda b, x: _repeat(b, b.fptrunc(x, ir.FloatType())),
)
define(
    operator.le,
    signature(_WHOLE, COLUMN, COLUMN),
    lambda b, u, v: _bits(b, b.fcmp_ordered("<=", u, v)),
)
define(lowest_bit, signature(_WHOLE, _WHOLE), lambda b, bits: b.cttz(bits, ir.IntType(1)(0)))
