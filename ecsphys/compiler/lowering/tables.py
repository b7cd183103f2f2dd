"""Machine code for arrays and tables: items, growth and loops."""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typing import templates
from numba.core.typing.templates import signature

from ...kernels.base.memory import point_into, prefetch_item, storage
from ...kernels.base.tuning import BYTES_AHEAD
from ..calling import pass_on_failure
from .structs import at, fetch, fetch_struct, load, store, tagged
from .types import (
    I64,
    POINTER,
    CursorType,
    TableType,
    declare_attributes,
    declare_for,
    lowers,
)

_COUNT, _CAPACITY = 8, 16  # byte offsets in a table's header
_GROW = ir.FunctionType(ir.IntType(32), [POINTER, I64, I64])  # in glue/tables.c

check_bounds = False
"""Whether the kernel being compiled checks each index."""


def _count(builder: Any, kind: TableType, table: Any) -> Any:
    return load(builder, at(builder, table, _COUNT), int, f"{kind}.count")


def item_at(context: Any, builder: Any, kind: TableType, table: Any, index: Any) -> Any:
    if check_bounds:
        with cgutils.if_unlikely(
            builder, builder.icmp_unsigned(">=", index, _count(builder, kind, table))
        ):
            context.call_conv.return_user_exc(builder, IndexError, (f"index outside {kind}",))
    base = tagged(builder.load(builder.bitcast(table, POINTER.as_pointer())), "address")
    return at(builder, base, builder.mul(index, I64(ctypes.sizeof(storage(kind.item)))))


def run_at(
    context: Any, builder: Any, kind: TableType, table: Any, first: Any, count: int, held: Any
) -> Any:
    """A pointer to some items, as the type that holds them all."""
    item_at(context, builder, kind, table, builder.add(first, I64(count - 1)))  # for its check
    return builder.bitcast(item_at(context, builder, kind, table, first), held.as_pointer())


def _resize(context: Any, builder: Any, kind: TableType, table: Any, count: Any) -> None:
    capacity = at(builder, table, _CAPACITY)
    with cgutils.if_unlikely(
        builder, builder.icmp_signed(">", count, load(builder, capacity, int, "capacity"))
    ):
        grow = cgutils.get_or_insert_function(builder.module, _GROW, "ecsphys_grow")
        size = I64(ctypes.sizeof(storage(kind.item)))
        failed = builder.call(grow, [builder.bitcast(table, POINTER), count, size])
        pass_on_failure(builder, cgutils.is_not_null(builder, failed))
    store(builder, at(builder, table, _COUNT), int, f"{kind}.count", count)


def _push(context: Any, builder: Any, kind: TableType, table: Any) -> Any:
    index = _count(builder, kind, table)
    _resize(context, builder, kind, table, builder.add(index, I64(1)))
    return item_at(context, builder, kind, table, index)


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


declare_attributes(TableType, _method_type)
declare_for(prefetch_item, TableType, lambda kind, _: signature(types.none, kind, types.int64))
declare_for(
    point_into,
    TableType,
    lambda kind, items, *_: signature(types.none, kind, items, types.int64, types.int64),
)
declare_for(len, TableType, lambda kind: signature(types.int64, kind))
declare_for(operator.getitem, TableType, lambda kind, _: signature(kind.value, kind, types.int64))
declare_for(
    operator.setitem,
    TableType,
    lambda kind, *_: signature(types.none, kind, types.int64, kind.value),
)


@lowers(len, TableType)
def _lower_len(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return _count(builder, sig.args[0], values[0])


@lowers(operator.getitem, TableType, types.int64)
def _lower_get(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return load(
        builder,
        item_at(context, builder, sig.args[0], *values),
        sig.args[0].item,
        sig.args[0].item_name,
    )


@lowers(operator.setitem, TableType, types.int64, types.Any)
def _lower_set(context: Any, builder: Any, sig: Any, values: Any) -> None:
    store(
        builder,
        item_at(context, builder, sig.args[0], *values[:2]),
        sig.args[0].item,
        sig.args[0].item_name,
        values[2],
    )


@lowers(prefetch_item, TableType, types.int64)
def _lower_prefetch(context: Any, builder: Any, sig: Any, values: Any) -> None:
    fetch(builder, item_at(context, builder, sig.args[0], *values))


@lowers(point_into, TableType, TableType, types.int64, types.int64)
def _lower_point_into(context: Any, builder: Any, sig: Any, values: Any) -> None:
    kind, (array, items, first, count) = sig.args[0], values
    base = tagged(builder.load(builder.bitcast(items, POINTER.as_pointer())), "address")
    start = at(builder, base, builder.mul(first, I64(ctypes.sizeof(storage(kind.item)))))
    builder.store(start, builder.bitcast(array, POINTER.as_pointer()))
    builder.store(count, builder.bitcast(at(builder, array, _COUNT), I64.as_pointer()))


@lowers("ecsphys.push", TableType)
def _lower_push(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return _push(context, builder, sig.args[0], values[0])


@lowers("ecsphys.append", TableType, types.Any)
def _lower_append(context: Any, builder: Any, sig: Any, values: Any) -> None:
    store(
        builder,
        _push(context, builder, sig.args[0], values[0]),
        sig.args[0].item,
        sig.args[0].item_name,
        values[1],
    )


@lowers("ecsphys.resize", TableType, types.int64)
def _lower_resize(context: Any, builder: Any, sig: Any, values: Any) -> None:
    _resize(context, builder, sig.args[0], *values)


@lowers("ecsphys.swap", TableType, TableType)
def _lower_swap(context: Any, builder: Any, sig: Any, values: Any) -> None:
    first, second = (builder.bitcast(table, ir.ArrayType(I64, 3).as_pointer()) for table in values)
    header = builder.load(first)
    builder.store(builder.load(second), first)
    builder.store(header, second)


@lowers("ecsphys.clear", TableType)
def _lower_clear(context: Any, builder: Any, sig: Any, values: Any) -> None:
    store(builder, at(builder, values[0], _COUNT), int, f"{sig.args[0]}.count", I64(0))


@lowers("getiter", TableType)
def _lower_iter(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """A loop runs over the items that the table had when it began."""
    cursor = context.make_helper(builder, sig.return_type)
    cursor.table, cursor.count = values[0], _count(builder, sig.args[0], values[0])
    cursor.index = cgutils.alloca_once_value(builder, I64(0))
    return cursor._getvalue()


def _lower_next(context: Any, builder: Any, sig: Any, values: Any, result: Any) -> None:
    kind = sig.args[0].table
    cursor = context.make_helper(builder, sig.args[0], values[0])
    index = builder.load(cursor.index)
    more = builder.icmp_signed("<", index, cursor.count)
    result.set_valid(more)
    with builder.if_then(more):
        address = item_at(context, builder, kind, cursor.table, index)
        if getattr(kind.item, "streamed", False):
            fetch_struct(builder, kind.item, address, BYTES_AHEAD)
        result.yield_(load(builder, address, kind.item, kind.item_name))
        builder.store(builder.add(index, I64(1)), cursor.index)


lowers("iternext", CursorType)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_lower_next))
