"""Machine code for a struct's fields, and for `prefetch` and `is`."""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typing.templates import signature

from ...kernels.base.memory import (
    prefetch,
    prefetch_later,
    storage,
)
from ...kernels.base.tuning import BYTES_AHEAD
from .types import (
    BYTE,
    F64,
    FLOAT32,
    I32,
    I64,
    POINTER,
    STORED,
    StructType,
    declare_attributes,
    declare_for,
    lowers,
    numba_type,
)

_LINE = 64  # bytes of cache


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


def fetch(builder: Any, address: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [POINTER, I32, I32, I32])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(hint, [address, I32(0), I32(3), I32(1)])


def fetch_struct(builder: Any, cls: type, address: Any, ahead: int) -> None:
    size = ctypes.sizeof(cls)
    offsets = list(range(0, size, _LINE))
    if not ahead and size % _LINE and _LINE % size:
        offsets.append(size - 1)  # it may cross one more line
    for offset in offsets:
        fetch(builder, builder.gep(address, [I64(ahead + offset)]))


def _prefetcher(ahead: int) -> Any:
    return lambda _, builder, sig, values: fetch_struct(builder, sig.args[0].cls, values[0], ahead)


for _function, _ahead in ((prefetch, 0), (prefetch_later, BYTES_AHEAD)):
    declare_for(_function, StructType, lambda kind: signature(types.none, kind))
    lowers(_function, StructType)(_prefetcher(_ahead))

declare_for(operator.is_, StructType, lambda a, b: signature(types.boolean, a, b))
lowers(operator.is_, StructType, StructType)(
    lambda context, builder, sig, values: builder.icmp_unsigned("==", *values)
)
