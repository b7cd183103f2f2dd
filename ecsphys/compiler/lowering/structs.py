"""Machine code for a struct's fields, and for `prefetch`, `is` and the functions on bounds."""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typing.templates import signature

from ...kernels.base.memory import (
    bounds_fit,
    bounds_meet,
    greatest_bounds,
    least_bounds,
    prefetch,
    prefetch_later,
    read_bounds,
    round_bounds,
    storage,
    write_bounds,
)
from ...kernels.base.tuning import LOOK_AHEAD
from .types import (
    BOUNDS,
    BYTE,
    F64,
    FLOAT32,
    I32,
    I64,
    PAIR,
    POINTER,
    STORED,
    VEC,
    StructType,
    declare_attributes,
    declare_for,
    define,
    lowers,
    numba_type,
)

_LINE = 64  # bytes of cache
_CORNERS = [2, 3, 6, 7], [0, 1, 4, 5]  # of two bounds: the high, and the low


def at(builder: Any, base: Any, offset: Any) -> Any:
    return builder.gep(base, [I64(offset) if isinstance(offset, int) else offset], inbounds=True)


def tagged(access: Any, name: str) -> Any:
    """Tell LLVM that accesses with different names never alias, so that loops needn't reload."""
    module = access.module
    kind = module.add_metadata([name, module.add_metadata(["ecsphys"]), I64(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, I64(0)]))
    return access


def _alignment(stored: Any) -> int | None:
    """A vector in memory is aligned only as its floats are."""
    return 8 if isinstance(stored, ir.VectorType | ir.ArrayType) else None


def load(builder: Any, address: Any, annotation: Any, name: str) -> Any:
    """Read a field or item. One that is itself a struct or a table is given by its address."""
    stored = STORED.get(storage(annotation))
    if stored is None:
        return address
    pointer = builder.bitcast(address, stored.as_pointer())
    name = FLOAT32 if isinstance(stored, ir.FloatType) else name
    value = tagged(builder.load(pointer, align=_alignment(stored)), name)
    if annotation is bool:
        return builder.trunc(value, ir.IntType(1))
    if stored is BYTE:
        return builder.zext(value, I64)
    if stored is I32:
        return builder.sext(value, I64)
    return builder.fpext(value, F64) if isinstance(stored, ir.FloatType) else value


def store(builder: Any, address: Any, annotation: Any, name: str, value: Any) -> None:
    """Write a field or item. A struct is copied."""
    stored = STORED.get(storage(annotation))
    if stored is None:
        cgutils.raw_memmove(builder, address, value, I64(ctypes.sizeof(storage(annotation))), 1)
        return
    if annotation is bool:
        value = builder.zext(value, BYTE)
    elif stored in (BYTE, I32):
        value = builder.trunc(value, stored)
    elif isinstance(stored, ir.FloatType):
        value = builder.fptrunc(value, stored)
    pointer = builder.bitcast(address, stored.as_pointer())
    name = FLOAT32 if isinstance(stored, ir.FloatType) else name
    tagged(builder.store(value, pointer, align=_alignment(stored)), name)


def _field_type(kind: StructType, name: str) -> Any:
    fields = kind.cls.__annotations__
    return numba_type(fields[name]) if name in fields else None


def _get_field(context: Any, builder: Any, kind: StructType, base: Any, name: str) -> Any:
    address = at(builder, base, getattr(kind.cls, name).offset)
    return load(builder, address, kind.cls.__annotations__[name], f"{kind}.{name}")


def _set_field(context: Any, builder: Any, sig: Any, values: Any, name: str) -> None:
    kind = sig.args[0]
    value = context.cast(builder, values[1], sig.args[1], _field_type(kind, name))
    address = at(builder, values[0], getattr(kind.cls, name).offset)
    store(builder, address, kind.cls.__annotations__[name], f"{kind}.{name}", value)


declare_attributes(StructType, _field_type)
imputils.lower_getattr_generic(StructType)(_get_field)
imputils.lower_setattr_generic(StructType)(_set_field)


def _prefetcher(items_ahead: int) -> Any:
    def emit(context: Any, builder: Any, sig: Any, values: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [POINTER, I32, I32, I32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        size = ctypes.sizeof(sig.args[0].cls)
        offsets = list(range(0, size, _LINE))
        if not items_ahead and size > _LINE and size % _LINE:
            offsets.append(size - 1)  # it may cross one more line, as a smaller one seldom does
        for offset in offsets:
            address = builder.gep(values[0], [I64(items_ahead * size + offset)])
            builder.call(hint, [address, I32(0), I32(3), I32(1)])

    return emit


for _function, _ahead in ((prefetch, 0), (prefetch_later, LOOK_AHEAD)):
    declare_for(_function, StructType, lambda kind: signature(types.none, kind))
    lowers(_function, StructType)(_prefetcher(_ahead))

declare_for(operator.is_, StructType, lambda a, b: signature(types.boolean, a, b))
lowers(operator.is_, StructType, StructType)(
    lambda context, builder, sig, values: builder.icmp_unsigned("==", *values)
)


def _load_bounds(builder: Any, owner: Any) -> Any:
    return tagged(builder.load(builder.bitcast(owner, BOUNDS.as_pointer()), align=4), FLOAT32)


def _lower_read_bounds(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return builder.bitcast(_load_bounds(builder, values[0]), PAIR)


def _round_bounds(builder: Any, low: Any, high: Any) -> Any:
    four = builder.shuffle_vector(low, high, ir.VectorType(I32, 4)([0, 1, 2, 3]))
    return builder.bitcast(builder.fptrunc(four, BOUNDS), PAIR)


def _extreme(builder: Any, test: str, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(test, a, b), a, b)


def _extreme_bounds(test: str) -> Any:
    def emit(builder: Any, *bits: Any) -> Any:
        a, b = (builder.bitcast(each, BOUNDS) for each in bits)
        return builder.bitcast(_extreme(builder, test, a, b), PAIR)

    return emit


def _bounds_fit(builder: Any, bits: Any, size: Any) -> Any:
    lanes = ir.VectorType(I32, 4)
    p, q, r, s = (builder.bitcast(each, BOUNDS) for each in cgutils.unpack_tuple(builder, bits))
    sides = [
        builder.fsub(*(builder.shuffle_vector(a, b, lanes(corner)) for corner in _CORNERS))
        for a, b in ((p, q), (r, s))
    ]
    most = builder.insert_element(BOUNDS(None), builder.fptrunc(size, ir.FloatType()), I32(0))
    most = builder.shuffle_vector(most, most, lanes(None))
    longer = builder.fcmp_ordered(">", _extreme(builder, ">", *sides), most)
    return builder.icmp_unsigned("==", builder.bitcast(longer, ir.IntType(4)), ir.IntType(4)(0))


def _lower_write_bounds(context: Any, builder: Any, sig: Any, values: Any) -> None:
    target = builder.bitcast(values[0], BOUNDS.as_pointer())
    tagged(builder.store(builder.bitcast(values[1], BOUNDS), target, align=4), FLOAT32)


def _lower_bounds_meet(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    lanes = ir.VectorType(I32, 4)
    a, b = (_load_bounds(builder, owner) for owner in values)
    lows = builder.shuffle_vector(a, b, lanes([0, 1, 4, 5]))
    highs = builder.shuffle_vector(a, b, lanes([6, 7, 2, 3]))
    passed = builder.bitcast(builder.fcmp_ordered("<=", lows, highs), ir.IntType(4))
    return builder.icmp_unsigned("==", passed, ir.IntType(4)(15))


declare_for(bounds_meet, StructType, lambda a, b: signature(types.boolean, a, b))
declare_for(read_bounds, StructType, lambda source: signature(VEC, source))
declare_for(write_bounds, StructType, lambda target, _: signature(types.none, target, VEC))
define(round_bounds, signature(VEC, VEC, VEC), _round_bounds)
define(least_bounds, signature(VEC, VEC, VEC), _extreme_bounds("<"))
define(greatest_bounds, signature(VEC, VEC, VEC), _extreme_bounds(">"))
define(bounds_fit, signature(types.boolean, types.UniTuple(VEC, 4), types.float64), _bounds_fit)
lowers(read_bounds, StructType)(_lower_read_bounds)
lowers(write_bounds, StructType, VEC)(_lower_write_bounds)
lowers(bounds_meet, StructType, StructType)(_lower_bounds_meet)
