"""Gives the views' everyday numbers a short path, through the native module.

A component works before that module is loaded, so its plain properties are swapped when the first
world is made. They remain the definition: the short path calls them for all but the simplest case.
"""

import ctypes
from collections.abc import Mapping
from typing import Any

from .. import checks, native
from ..components.view import DECLARED, RARE, Field, View
from ..kernels.base.limits import MAX_COORDINATE, MAX_SPEED
from ..kernels.state.bodies import ASLEEP, Detail, Row
from ..kernels.state.world import World
from .packing import offset_of, slot_offset

TABLE_SLOTS = ("address", "unsettled", "maps", "changes")
"""What the short path reads of `Tables`."""

_PLAIN, _NOTED, _TELEPORTS, _NOT_WRITTEN = range(4)
_RANGES: dict[Any, tuple[float, float]] = {
    checks.coordinate: (-MAX_COORDINATE, MAX_COORDINATE),
    checks.speed: (-MAX_SPEED, MAX_SPEED),
    checks.number: (-checks.LARGEST, checks.LARGEST),
    checks.at_least_zero: (0, checks.LARGEST),
    checks.positive: (1 / checks.LARGEST, checks.LARGEST),
}
"""The checks that pass a float in a range, and do nothing else to it."""


def _writing(declared: Field) -> int:
    if declared.vetted:
        return _NOT_WRITTEN
    return _TELEPORTS if declared.teleports else _PLAIN if declared.plain else _NOTED


def shorten_paths(tables: type[Any], in_row: Mapping[str, str]) -> None:
    """`in_row` has the path of each field that is in `Row`. The others are in `Detail`."""

    class Attribute(native.Attribute):
        """It has a `__dict__`, which a subclass of `property` needs for its `__doc__`."""

    rows, details = (offset_of(World, f"bodies.{name}") for name in ("rows", "details"))
    slots = [slot_offset(View, name) for name in ("_table", "_row")]
    slots += [slot_offset(tables, name) for name in TABLE_SLOTS]
    native.place_views((tables, *slots, rows, ctypes.sizeof(Row), offset_of(Row, "flags"), ASLEEP))
    for name, (kind, declared) in DECLARED.items():
        plain = vars(kind)[name]
        if name in RARE or declared.check not in _RANGES or type(plain) is not property:
            continue
        array, record = (rows, Row) if name in in_row else (details, Detail)
        place = array, ctypes.sizeof(record), offset_of(record, in_row.get(name, name))
        attribute = Attribute(plain.fget, plain.fset)
        attribute.__doc__ = plain.__doc__
        native.aim_attribute(
            attribute, (kind, *place, _writing(declared), *_RANGES[declared.check])
        )
        setattr(kind, name, attribute)
