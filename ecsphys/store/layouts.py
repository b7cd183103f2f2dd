"""Tells the two pieces of C that serve Python where their data is.

`glue/attributes.c` reads and writes the views' numbers, and `glue/hits.c` makes `Hit`s.
"""

import ctypes
from typing import Any

from .. import checks, native
from ..components.view import DECLARED, IN_ROW, Field, View, path_of
from ..kernels.base.limits import MAX_COORDINATE, MAX_SPEED
from ..kernels.state.bodies import ASLEEP, Detail, Row
from ..kernels.state.contacts import ContactRecord
from ..kernels.state.shapes import NO_TILE
from ..kernels.state.world import World
from ..packing import offset_of, slot_offset
from ..results import Hit
from ..vector import Vec2

TABLE_SLOTS = ("address", "in_progress", "maps", "changes")
"""The attributes of `Tables` that the C code reads."""

TUPLES_ARE_BARE = tuple.__basicsize__ == object.__basicsize__ + ctypes.sizeof(ctypes.c_ssize_t)
"""Whether a tuple holds only its items. From Python 3.14 on, it also keeps its hash."""

_PLAIN, _NOTED, _TELEPORTS, _NOT_WRITTEN = range(4)
_RANGES: dict[Any, tuple[float, float]] = {
    checks.coordinate: (-MAX_COORDINATE, MAX_COORDINATE),
    checks.speed: (-MAX_SPEED, MAX_SPEED),
    checks.number: (-checks.LARGEST, checks.LARGEST),
    checks.at_least_zero: (0, checks.LARGEST),
    checks.positive: (1 / checks.LARGEST, checks.LARGEST),
}
"""The range of each check that only tests a float's bounds, so that C can do the same test."""


def _writing(declared: Field) -> int:
    if declared.vetted:
        return _NOT_WRITTEN
    return _TELEPORTS if declared.teleports else _PLAIN if declared.plain else _NOTED


def install_attributes(tables: type[Any]) -> None:
    """Replace the views' numeric properties with faster ones from the native module.

    A component must work before that module is loaded, so this waits for the first world. The
    Python properties remain the definition: the C code calls them for all but the simplest case.
    """

    class Attribute(native.Attribute):
        """Adds a `__dict__`, which a subclass of `property` needs for its `__doc__`."""

    rows, details = (offset_of(World, f"bodies.{name}") for name in ("rows", "details"))
    slots = [slot_offset(View, name) for name in ("_table", "_row")]
    slots += [slot_offset(tables, name) for name in TABLE_SLOTS]
    flags = offset_of(Row, "flags")
    native.set_view_layout((tables, *slots, rows, ctypes.sizeof(Row), flags, ASLEEP))
    for name, (kind, declared) in DECLARED.items():
        plain = vars(kind)[name]
        if declared.check not in _RANGES or type(plain) is not property:
            continue
        array, record = (rows, Row) if name in IN_ROW else (details, Detail)
        place = array, ctypes.sizeof(record), offset_of(record, path_of(name))
        attribute = Attribute(plain.fget, plain.fset)
        attribute.__doc__ = plain.__doc__
        native.set_field(attribute, (kind, *place, _writing(declared), *_RANGES[declared.check]))
        setattr(kind, name, attribute)


def set_hit_layout(tuples_are_bare: bool = TUPLES_ARE_BARE) -> None:
    """Tell the C code where a contact's fields are, and which Python types to build from them."""
    told = (
        "entity",
        "other",
        "normal",
        "point",
        "depth",
        "speed",
        "column",
        "tile_row",
        "flags",
        "time",
    )
    picked = offset_of(World, "output.contacts"), ctypes.sizeof(ContactRecord)
    offsets = (offset_of(ContactRecord, name) for name in told)
    blanks = (((None,) * len(kind._fields),) for kind in (Hit, Vec2))
    native.set_hit_layout((Hit, Vec2, *blanks, tuples_are_bare, *picked, *offsets, NO_TILE))
