"""Machine code for `Floats` and `Ints`."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import signature

from ...kernels.base.columns import (
    EIGHT,
    count_bits,
    floats_from,
    floats_of,
    floored_ints,
    floored_sums,
    ints_from,
    ints_of,
    lowest_bit,
    negative_sums,
    same_tags,
    sides_of,
    swapped_halves,
    write_eight,
)
from .conversions import convert_unclamped
from .structs import tagged
from .tables import run_at
from .types import (
    BOUNDS,
    BYTE,
    F32,
    F64,
    FLOAT32,
    FLOATS,
    I32,
    I64,
    INTS,
    TableType,
    declare_for,
    define,
    lowers,
)
from .vectors import shuffle, transpose

_WHOLE = types.int64
_DOUBLES = ir.VectorType(F64, EIGHT)
_ARITHMETIC = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and_": operator.and_,
    "or_": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "ashr": operator.rshift,
}


def _named(access: Any, kind: TableType, items: Any) -> Any:
    return tagged(access, FLOAT32 if items == FLOATS else kind.item_name)


def _bits(builder: Any, passed: Any) -> Any:
    return builder.zext(builder.bitcast(passed, ir.IntType(EIGHT)), I64)


def _repeat(builder: Any, value: Any) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, EIGHT)(ir.Undefined), value, I32(0))
    return shuffle(builder, one, one, [0] * EIGHT)


def _eight(builder: Any, value: Any) -> Any:
    """A plain number is narrowed and repeated."""
    if value.type == F64:
        return _repeat(builder, builder.fptrunc(value, F32))
    return _repeat(builder, builder.trunc(value, I32)) if value.type == I64 else value


def _lower_read(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    run = run_at(
        context, builder, sig.args[0], values[0], values[1], EIGHT, sig.return_type.lowered
    )
    return _named(builder.load(run, align=4), sig.args[0], sig.return_type)


@lowers(write_eight, TableType, _WHOLE, types.Any)
def _lower_write(context: Any, builder: Any, sig: Any, values: Any) -> None:
    table, first, items = values
    run = run_at(context, builder, sig.args[0], table, first, EIGHT, items.type)
    _named(builder.store(items, run, align=4), sig.args[0], sig.args[2])


@lowers(same_tags, TableType, _WHOLE, _WHOLE, _WHOLE)
def _lower_same_tags(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    table, *firsts, bits = values
    held = ir.VectorType(I32, 2 * EIGHT)
    runs = [run_at(context, builder, sig.args[0], table, first, EIGHT, held) for first in firsts]
    differences = builder.xor(*(builder.load(run, align=4) for run in runs))
    tags = shuffle(builder, differences, differences, list(range(0, 2 * EIGHT, 2)))
    wanted = builder.and_(tags, _eight(builder, bits))
    return _bits(builder, builder.icmp_unsigned("==", wanted, INTS.lowered(None)))


def _sides_of(builder: Any, first: Any, second: Any) -> Any:
    fours = [each for four in (first, second) for each in cgutils.unpack_tuple(builder, four)]
    return cgutils.pack_array(builder, transpose(builder, fours))


def _floored(builder: Any, values: Any) -> Any:
    name = f"llvm.floor.v{EIGHT}{values.type.element.intrinsic_name}"
    kind = ir.FunctionType(values.type, [values.type])
    wholes = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [values])
    return convert_unclamped(builder, wholes, INTS.lowered)


def _floored_sums(builder: Any, a: Any, b: Any, scale: Any) -> Any:
    sums = builder.fadd(builder.fpext(a, _DOUBLES), builder.fpext(b, _DOUBLES))
    return _floored(builder, builder.fmul(sums, _repeat(builder, scale)))


def _negative_sums(builder: Any, a: Any, b: Any) -> Any:
    sums = builder.add(*(builder.bitcast(each, ir.VectorType(BYTE, 4 * EIGHT)) for each in (a, b)))
    signs = _repeat(builder, I32(0x80808080))
    found = builder.and_(builder.bitcast(sums, INTS.lowered), signs)
    return _bits(builder, builder.icmp_unsigned("==", found, signs))


def _swap_halves(builder: Any, items: Any) -> Any:
    halves = builder.bitcast(items, ir.VectorType(ir.IntType(16), 2 * EIGHT))
    swapped = shuffle(builder, halves, halves, [place ^ 1 for place in range(2 * EIGHT)])
    return builder.bitcast(swapped, INTS.lowered)


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda b, u, v: getattr(b, name)(u, _eight(b, v))


declare_for(floats_from, TableType, lambda kind, _: signature(FLOATS, kind, _WHOLE))
declare_for(ints_from, TableType, lambda kind, _: signature(INTS, kind, _WHOLE))
for _read in (floats_from, ints_from):
    lowers(_read, TableType, _WHOLE)(_lower_read)
declare_for(write_eight, TableType, lambda kind, _, to: signature(types.none, kind, _WHOLE, to))
declare_for(same_tags, TableType, lambda kind, *_: signature(_WHOLE, kind, *[_WHOLE] * 3))

define(floats_of, signature(FLOATS, types.float64), _eight)
for _other in (FLOATS, types.float64):
    for _name, _operator in (("fadd", operator.add), ("fmul", operator.mul)):
        define(_operator, signature(FLOATS, FLOATS, _other), _arithmetic(_name))
define(
    operator.le,
    signature(_WHOLE, FLOATS, FLOATS),
    lambda b, u, v: _bits(b, b.fcmp_ordered("<=", u, v)),
)
define(sides_of, signature(types.UniTuple(FLOATS, 4), *[types.UniTuple(BOUNDS, 4)] * 2), _sides_of)
define(floored_ints, signature(INTS, FLOATS), _floored)
define(floored_sums, signature(INTS, FLOATS, FLOATS, types.float64), _floored_sums)

define(ints_of, signature(INTS, _WHOLE), _eight)
for _other in (INTS, _WHOLE):
    for _name, _operator in _ARITHMETIC.items():
        define(_operator, signature(INTS, INTS, _other), _arithmetic(_name))
    define(
        operator.gt,
        signature(_WHOLE, INTS, _other),
        lambda b, u, v: _bits(b, b.icmp_signed(">", u, _eight(b, v))),
    )
define(negative_sums, signature(_WHOLE, INTS, INTS), _negative_sums)
define(swapped_halves, signature(INTS, INTS), _swap_halves)

define(lowest_bit, signature(_WHOLE, _WHOLE), lambda b, bits: b.cttz(bits, ir.IntType(1)(0)))
define(count_bits, signature(_WHOLE, _WHOLE), ir.IRBuilder.ctpop)
