"""Gives the binding and dropping of plain entities a short path, through the native module.

`compiler/glue/rows.c` says which are plain. It is aimed here, from the fields' declarations.
"""

import ctypes
import functools
from typing import Any

from .. import checks, native
from ..components import Body, Shape, Transform
from ..components.view import DECLARED, RARE, View
from ..kernels.state.bodies import Detail, Extra, Row
from ..kernels.state.world import World
from .index import PAGE_SHIFT
from .packing import offset_of, slot_offset
from .refusals import RARER
from .tables import BLANK_DETAIL, IN_ROW, NO_SHAPE, Tables

_ARRAYS: dict[Any, str] = {Row: "rows", Detail: "details", Extra: "extras"}
_TYPES = {False: ctypes.c_double, True: ctypes.c_bool}


def _column(record: Any, path: str = "") -> tuple[int, int, int]:
    """The array's place in a world, its stride, and the field's place in each record."""
    array = offset_of(World, f"bodies.{_ARRAYS[record]}")
    return array, ctypes.sizeof(record), offset_of(record, path) if path else 0


def _fields(kind: type[View]) -> tuple[Any, ...]:
    """The column of each that isn't rare, and whether it is a flag. The others are floats."""
    found = []
    for name in kind._declared:
        if name not in RARE:
            is_flag = DECLARED[name][1].check is checks.flag
            if name not in IN_ROW and (name, _TYPES[is_flag]) not in Detail._fields_:
                raise TypeError(f"teach compiler/glue/rows.c the type of {kind.__name__}.{name}")
            column = _column(Row, IN_ROW[name]) if name in IN_ROW else _column(Detail, name)
            found.append((column, is_flag))
    return tuple(found)


@functools.cache
def set_up_plain_rows() -> None:
    views = Transform, Body
    native.place_rows(
        (
            (*views, Shape),
            tuple(kind()._row for kind in views),
            tuple(map(_fields, views)),
            RARER,
            BLANK_DETAIL,
            slot_offset(Shape, "_record"),
            slot_offset(Tables, "used"),
            PAGE_SHIFT,
            NO_SHAPE,
            _column(Detail),
            _column(Extra),
            _column(Row, "entity"),
            *(_column(Detail, name) for name in ("has_shape", "has_body")),
            _column(Row, "shape"),
        )
    )
