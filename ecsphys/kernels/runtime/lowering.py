"""Teaches Numba the types in `memory`: `Vec` as a value; structs and tables as pointers."""

import ctypes
import operator
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

from llvmlite import binding, ir
from numba.core import cgutils, config, imputils, types
from numba.core.datamodel import models, register_default
from numba.core.pythonapi import NativeValue, unbox
from numba.core.typing import templates
from numba.core.typing.templates import signature
from numba.core.typing.typeof import typeof_impl

from .memory import (
    Array,
    Struct,
    Table,
    Vec,
    bounds_meet,
    copy_bounds,
    lower,
    prefetch,
    storage,
    upper,
)

_BYTE, _I32, _I64, _F64 = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.DoubleType()
_POINTER = _BYTE.as_pointer()
_PAIR = ir.VectorType(_F64, 2)
_BOUNDS = ir.VectorType(ir.FloatType(), 4)
_FLOAT32 = "any Float32"  # one name for them all, since bounds are also read four at a time
_STORED: dict[Any, Any] = {
    ctypes.c_bool: _BYTE,
    ctypes.c_uint8: _BYTE,
    ctypes.c_int32: _I32,
    ctypes.c_int64: _I64,
    ctypes.c_float: ir.FloatType(),
    ctypes.c_double: _F64,
    ctypes.c_size_t: _POINTER,
    Vec: _PAIR,
}
_COUNT, _CAPACITY = 8, 16  # byte offsets in a table's header
_REALLOC = "ecsphys_realloc"
binding.add_symbol(_REALLOC, ctypes.cast(ctypes.pythonapi.PyMem_RawRealloc, ctypes.c_void_p).value)


class VecType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("ecsphys.Vec")


class StructType(types.Type):  # type: ignore[misc]
    def __init__(self, cls: type[Struct]) -> None:
        self.cls = cls
        super().__init__(f"ecsphys.{cls.__name__}")


class TableType(types.IterableType):  # type: ignore[misc]
    def __init__(self, item: Any, grows: bool) -> None:
        self.item, self.grows = item, grows
        self.value = numba_type(item)
        kind = "Table" if grows else "Array"
        self.item_name = f"{self.value} as {storage(item).__name__}"
        super().__init__(f"ecsphys.{kind}[{self.item_name}]")

    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self)


class CursorType(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, table: TableType) -> None:
        self.table = table
        super().__init__(f"iter({table})", table.value)


VEC = VecType()
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none, Vec: VEC}


def numba_type(annotation: Any) -> Any:
    """The type that a kernel sees for a value with this annotation."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return numba_type(arguments[0])
    if origin in (Array, Table):
        return TableType(arguments[0], origin is Table)
    if origin is tuple:
        return types.BaseTuple.from_types([numba_type(part) for part in arguments])
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if issubclass(annotation, Struct):
        return StructType(annotation)
    fields = [numba_type(part) for part in annotation.__annotations__.values()]
    return types.BaseTuple.from_types(fields, annotation)


register_default(VecType)(type("VecModel", (models.PrimitiveModel,), {
    "__init__": lambda self, dmm, kind: models.PrimitiveModel.__init__(self, dmm, kind, _PAIR)
}))  # fmt: skip
register_default(StructType)(models.OpaqueModel)
register_default(TableType)(models.OpaqueModel)


class CursorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, dmm: Any, kind: CursorType) -> None:
        members = [
            ("table", kind.table),
            ("count", types.int64),
            ("index", types.EphemeralPointer(types.int64)),
        ]
        super().__init__(dmm, kind, members)


register_default(CursorType)(CursorModel)


def _unbox_address(kind: StructType, address: Any, c: Any) -> Any:
    return NativeValue(c.pyapi.long_as_voidptr(address))


unbox(StructType)(_unbox_address)


def _lowers(*key: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return imputils.lower_builtin(*key)  # type: ignore[no-any-return]


def declare(function: Any, *cases: Any) -> None:
    """Let kernels call `function` with these signatures."""
    template = type("Declared", (templates.ConcreteTemplate,), {"key": function, "cases": cases})
    templates.infer_global(function, types.Function(template))


def _declare_for(function: Any, first: type, typer: Callable[..., Any]) -> None:
    def generic(self: Any, arguments: Any, keywords: Any) -> Any:
        return typer(*arguments) if isinstance(arguments[0], first) else None

    template = type("Generic", (templates.AbstractTemplate,), {"key": function, "generic": generic})
    templates.infer_global(function, types.Function(template))


def _declare_attributes(owner: Any, resolve: Callable[[Any, str], Any]) -> None:
    members = {"key": owner, "generic_resolve": staticmethod(resolve)}
    templates.infer_getattr(type("Attributes", (templates.AttributeTemplate,), members))


# Fields and items


def _at(builder: Any, base: Any, offset: Any) -> Any:
    return builder.gep(base, [_I64(offset) if isinstance(offset, int) else offset], inbounds=True)


def _tagged(access: Any, name: str) -> Any:
    """Tell LLVM that accesses with different names never alias, so that loops needn't reload."""
    module = access.module
    kind = module.add_metadata([name, module.add_metadata(["ecsphys"]), _I64(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, _I64(0)]))
    return access


def _load(builder: Any, address: Any, annotation: Any, name: str) -> Any:
    """Read a field or item. One that is itself a struct or a table is given by its address."""
    stored = _STORED.get(storage(annotation))
    if stored is None:
        return address
    pointer = builder.bitcast(address, stored.as_pointer())
    name = _FLOAT32 if isinstance(stored, ir.FloatType) else name
    value = _tagged(builder.load(pointer, align=8 if stored is _PAIR else None), name)
    if annotation is bool:
        return builder.trunc(value, ir.IntType(1))
    if stored is _BYTE:
        return builder.zext(value, _I64)
    if stored is _I32:
        return builder.sext(value, _I64)
    return builder.fpext(value, _F64) if isinstance(stored, ir.FloatType) else value


def _store(builder: Any, address: Any, annotation: Any, name: str, value: Any) -> None:
    """Write a field or item. A struct is copied."""
    stored = _STORED.get(storage(annotation))
    if stored is None:
        cgutils.raw_memmove(builder, address, value, _I64(ctypes.sizeof(storage(annotation))), 1)
        return
    if annotation is bool:
        value = builder.zext(value, _BYTE)
    elif stored in (_BYTE, _I32):
        value = builder.trunc(value, stored)
    elif isinstance(stored, ir.FloatType):
        value = builder.fptrunc(value, stored)
    pointer = builder.bitcast(address, stored.as_pointer())
    name = _FLOAT32 if isinstance(stored, ir.FloatType) else name
    _tagged(builder.store(value, pointer, align=8 if stored is _PAIR else None), name)


def _field_type(kind: StructType, name: str) -> Any:
    fields = kind.cls.__annotations__
    return numba_type(fields[name]) if name in fields else None


def _keep_loops_rolled(builder: Any) -> None:
    """Most loops run two or three times. Unrolling adds mispredictions and compile time."""
    builder.function.attributes.add("optsize")


def _get_field(context: Any, builder: Any, kind: StructType, base: Any, name: str) -> Any:
    _keep_loops_rolled(builder)
    address = _at(builder, base, getattr(kind.cls, name).offset)
    return _load(builder, address, kind.cls.__annotations__[name], f"{kind}.{name}")


def _set_field(context: Any, builder: Any, sig: Any, values: Any, name: str) -> None:
    kind = sig.args[0]
    value = context.cast(builder, values[1], sig.args[1], _field_type(kind, name))
    address = _at(builder, values[0], getattr(kind.cls, name).offset)
    _store(builder, address, kind.cls.__annotations__[name], f"{kind}.{name}", value)


_declare_attributes(StructType, _field_type)
imputils.lower_getattr_generic(StructType)(_get_field)
imputils.lower_setattr_generic(StructType)(_set_field)


# Tables


def _count(builder: Any, kind: TableType, table: Any) -> Any:
    _keep_loops_rolled(builder)
    return _load(builder, _at(builder, table, _COUNT), int, f"{kind}.count")


def _item(context: Any, builder: Any, kind: TableType, table: Any, index: Any) -> Any:
    if config.BOUNDSCHECK:
        with cgutils.if_unlikely(
            builder, builder.icmp_unsigned(">=", index, _count(builder, kind, table))
        ):
            context.call_conv.return_user_exc(builder, IndexError, (f"index outside {kind}",))
    base = _tagged(builder.load(builder.bitcast(table, _POINTER.as_pointer())), "address")
    return _at(builder, base, builder.mul(index, _I64(ctypes.sizeof(storage(kind.item)))))


def _resize(context: Any, builder: Any, kind: TableType, table: Any, count: Any) -> None:
    capacity = _at(builder, table, _CAPACITY)
    with cgutils.if_unlikely(
        builder, builder.icmp_signed(">", count, _load(builder, capacity, int, "capacity"))
    ):
        room = builder.add(builder.add(count, builder.lshr(count, _I64(3))), _I64(16))
        size = builder.mul(room, _I64(ctypes.sizeof(storage(kind.item))))
        realloc = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_POINTER, [_POINTER, _I64]), _REALLOC
        )
        base = builder.bitcast(table, _POINTER.as_pointer())
        moved = builder.call(realloc, [builder.load(base), size])
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, moved)):
            context.call_conv.return_user_exc(builder, MemoryError, ("ecsphys is out of memory",))
        builder.store(moved, base)
        _store(builder, capacity, int, "capacity", room)
    _store(builder, _at(builder, table, _COUNT), int, f"{kind}.count", count)


def _push(context: Any, builder: Any, kind: TableType, table: Any) -> Any:
    index = _count(builder, kind, table)
    _resize(context, builder, kind, table, builder.add(index, _I64(1)))
    return _item(context, builder, kind, table, index)


def _method_type(kind: TableType, name: str) -> Any:
    shapes = {
        "push": (kind.value,),
        "append": (types.none, kind.value),
        "resize": (types.none, types.int64),
        "swap": (types.none, kind),
        "clear": (types.none,),
    }
    if not kind.grows or name not in shapes:
        return None
    members = {"key": f"ecsphys.{name}", "cases": [signature(*shapes[name], recvr=kind)]}
    return types.BoundFunction(type("Method", (templates.ConcreteTemplate,), members), kind)


_declare_attributes(TableType, _method_type)
_declare_for(len, TableType, lambda kind: signature(types.int64, kind))
_declare_for(operator.getitem, TableType, lambda kind, _: signature(kind.value, kind, types.int64))
_declare_for(
    operator.setitem,
    TableType,
    lambda kind, *_: signature(types.none, kind, types.int64, kind.value),
)


@_lowers(len, TableType)
def _lower_len(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return _count(builder, sig.args[0], values[0])


@_lowers(operator.getitem, TableType, types.int64)
def _lower_get(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return _load(
        builder,
        _item(context, builder, sig.args[0], *values),
        sig.args[0].item,
        sig.args[0].item_name,
    )


@_lowers(operator.setitem, TableType, types.int64, types.Any)
def _lower_set(context: Any, builder: Any, sig: Any, values: Any) -> None:
    _store(
        builder,
        _item(context, builder, sig.args[0], *values[:2]),
        sig.args[0].item,
        sig.args[0].item_name,
        values[2],
    )


@_lowers("ecsphys.push", TableType)
def _lower_push(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return _push(context, builder, sig.args[0], values[0])


@_lowers("ecsphys.append", TableType, types.Any)
def _lower_append(context: Any, builder: Any, sig: Any, values: Any) -> None:
    _store(
        builder,
        _push(context, builder, sig.args[0], values[0]),
        sig.args[0].item,
        sig.args[0].item_name,
        values[1],
    )


@_lowers("ecsphys.resize", TableType, types.int64)
def _lower_resize(context: Any, builder: Any, sig: Any, values: Any) -> None:
    _resize(context, builder, sig.args[0], *values)


@_lowers("ecsphys.swap", TableType, TableType)
def _lower_swap(context: Any, builder: Any, sig: Any, values: Any) -> None:
    first, second = (builder.bitcast(table, ir.ArrayType(_I64, 3).as_pointer()) for table in values)
    header = builder.load(first)
    builder.store(builder.load(second), first)
    builder.store(header, second)


@_lowers("ecsphys.clear", TableType)
def _lower_clear(context: Any, builder: Any, sig: Any, values: Any) -> None:
    _store(builder, _at(builder, values[0], _COUNT), int, f"{sig.args[0]}.count", _I64(0))


@_lowers("getiter", TableType)
def _lower_iter(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """A loop runs over the items that the table had when it began."""
    cursor = context.make_helper(builder, sig.return_type)
    cursor.table, cursor.count = values[0], _count(builder, sig.args[0], values[0])
    cursor.index = cgutils.alloca_once_value(builder, _I64(0))
    return cursor._getvalue()


def _lower_next(context: Any, builder: Any, sig: Any, values: Any, result: Any) -> None:
    kind = sig.args[0].table
    cursor = context.make_helper(builder, sig.args[0], values[0])
    index = builder.load(cursor.index)
    more = builder.icmp_signed("<", index, cursor.count)
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(
            _load(
                builder,
                _item(context, builder, kind, cursor.table, index),
                kind.item,
                kind.item_name,
            )
        )
        builder.store(builder.add(index, _I64(1)), cursor.index)


_lowers("iternext", CursorType)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_lower_next))


def _lower_prefetch(context: Any, builder: Any, sig: Any, values: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [_POINTER, _I32, _I32, _I32])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(hint, [values[0], _I32(0), _I32(3), _I32(1)])


_declare_for(prefetch, StructType, lambda kind: signature(types.none, kind))
_lowers(prefetch, StructType)(_lower_prefetch)


def _load_bounds(builder: Any, owner: Any) -> Any:
    return _tagged(builder.load(builder.bitcast(owner, _BOUNDS.as_pointer()), align=4), _FLOAT32)


def _lower_copy_bounds(context: Any, builder: Any, sig: Any, values: Any) -> None:
    target = builder.bitcast(values[0], _BOUNDS.as_pointer())
    _tagged(builder.store(_load_bounds(builder, values[1]), target, align=4), _FLOAT32)


def _lower_bounds_meet(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    lanes = ir.VectorType(_I32, 4)
    a, b = (_load_bounds(builder, owner) for owner in values)
    lows = builder.shuffle_vector(a, b, lanes([0, 1, 4, 5]))
    highs = builder.shuffle_vector(a, b, lanes([6, 7, 2, 3]))
    passed = builder.bitcast(builder.fcmp_ordered("<=", lows, highs), ir.IntType(4))
    return builder.icmp_unsigned("==", passed, ir.IntType(4)(15))


_declare_for(bounds_meet, StructType, lambda a, b: signature(types.boolean, a, b))
_declare_for(copy_bounds, StructType, lambda target, source: signature(types.none, target, source))
_lowers(copy_bounds, StructType, StructType)(_lower_copy_bounds)
_lowers(bounds_meet, StructType, StructType)(_lower_bounds_meet)


# Vectors


def _pair(builder: Any, x: Any, y: Any) -> Any:
    half = builder.insert_element(ir.Constant(_PAIR, ir.Undefined), x, _I32(0))
    return builder.insert_element(half, y, _I32(1))


def _define(function: Any, sig: Any, emit: Callable[..., Any]) -> None:
    declare(function, sig)
    _lowers(function, *sig.args)(lambda context, builder, _, values: emit(builder, *values))


def _coordinate(context: Any, builder: Any, kind: VecType, value: Any, name: str) -> Any:
    return builder.extract_element(value, _I32("xy".index(name)))


_SUM, _SCALE = signature(VEC, VEC, VEC), signature(VEC, VEC, types.float64)
_define(Vec, signature(VEC, types.float64, types.float64), _pair)
_define(operator.neg, signature(VEC, VEC), lambda b, v: b.fneg(v))
_define(operator.truediv, _SCALE, lambda b, v, k: b.fdiv(v, _pair(b, k, k)))
for _operator in (operator.add, operator.iadd):
    _define(_operator, _SUM, lambda b, u, v: b.fadd(u, v))
for _operator in (operator.sub, operator.isub):
    _define(_operator, _SUM, lambda b, u, v: b.fsub(u, v))
for _operator in (operator.mul, operator.imul):
    _define(_operator, _SCALE, lambda b, v, k: b.fmul(v, _pair(b, k, k)))
_define(lower, _SUM, lambda b, u, v: b.select(b.fcmp_ordered("<", u, v), u, v))
_define(upper, _SUM, lambda b, u, v: b.select(b.fcmp_ordered(">", u, v), u, v))
_declare_attributes(VEC, lambda kind, name: types.float64 if name in ("x", "y") else None)
imputils.lower_getattr_generic(VecType)(_coordinate)
typeof_impl.register(Vec)(lambda value, c: VEC)
imputils.lower_constant(VecType)(lambda context, b, kind, v: _PAIR([_F64(v.x), _F64(v.y)]))
