"""The Numba types of vectors, structs and tables, and the helpers that register things."""

import ctypes
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

from llvmlite import ir
from numba.core import imputils, types
from numba.core.datamodel import models, register_default
from numba.core.typing import templates

from ...kernels.base.bounds import Bounds
from ...kernels.base.columns import EIGHT, Floats, Ints
from ...kernels.base.lanes import LANES, Lanes, Mask, VecLanes
from ...kernels.base.memory import (
    Array,
    Struct,
    Table,
    Vec,
    storage,
)
from ...kernels.base.octets import OCTETS, Octets

BYTE, I32, I64, F64 = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.DoubleType()
F32 = ir.FloatType()
POINTER = BYTE.as_pointer()
PAIR = ir.VectorType(F64, 2)
QUAD = ir.VectorType(F64, LANES)
QUADS = ir.ArrayType(QUAD, 2)
FLOAT32 = "any Float32"  # one name for them all, since bounds are also read four at a time
STORED: dict[Any, Any] = {
    ctypes.c_bool: BYTE,
    ctypes.c_uint8: BYTE,
    ctypes.c_int32: I32,
    ctypes.c_int64: I64,
    ctypes.c_float: F32,
    ctypes.c_double: F64,
    ctypes.c_uint64: POINTER,
    Vec: PAIR,
    Lanes: QUAD,
    VecLanes: QUADS,
}


class VectorType(types.Type):  # type: ignore[misc]
    """A value that lives in SIMD registers."""

    def __init__(self, cls: type, lowered: Any) -> None:
        self.lowered = lowered
        super().__init__(f"ecsphys.{cls.__name__}")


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


VEC, MASK = VectorType(Vec, PAIR), VectorType(Mask, ir.VectorType(ir.IntType(1), LANES))
DOUBLES, VECS = VectorType(Lanes, QUAD), VectorType(VecLanes, QUADS)
BOUNDS = VectorType(Bounds, ir.VectorType(F32, 4))
FLOATS = VectorType(Floats, ir.VectorType(F32, EIGHT))
BYTES = VectorType(Octets, ir.VectorType(BYTE, OCTETS))
INTS = VectorType(Ints, ir.VectorType(I32, EIGHT))
_SCALARS: dict[Any, Any] = {
    int: types.int64,
    float: types.float64,
    bool: types.boolean,
    None: types.none,
}
_SCALARS |= {Vec: VEC, Mask: MASK, Lanes: DOUBLES, VecLanes: VECS}
_SCALARS |= {Bounds: BOUNDS, Floats: FLOATS, Ints: INTS, Octets: BYTES}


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


class VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, dmm: Any, kind: VectorType) -> None:
        super().__init__(dmm, kind, kind.lowered)


register_default(VectorType)(VectorModel)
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


def lowers(*key: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return imputils.lower_builtin(*key)  # type: ignore[no-any-return]


def declare(function: Any, *cases: Any) -> None:
    """Let kernels call `function` with these signatures."""
    template = type("Declared", (templates.ConcreteTemplate,), {"key": function, "cases": cases})
    templates.infer_global(function, types.Function(template))


def define(function: Any, sig: Any, emit: Callable[..., Any]) -> None:
    """Declare one signature. `emit` makes its code from a builder and the arguments."""
    declare(function, sig)
    lowers(function, *sig.args)(lambda context, builder, _, values: emit(builder, *values))


def declare_for(function: Any, first: type, typer: Callable[..., Any]) -> None:
    def generic(self: Any, arguments: Any, keywords: Any) -> Any:
        return typer(*arguments) if isinstance(arguments[0], first) else None

    template = type("Generic", (templates.AbstractTemplate,), {"key": function, "generic": generic})
    templates.infer_global(function, types.Function(template))


def declare_attributes(owner: Any, resolve: Callable[[Any, str], Any]) -> None:
    members = {"key": owner, "generic_resolve": staticmethod(resolve)}
    templates.infer_getattr(type("Attributes", (templates.AttributeTemplate,), members))
