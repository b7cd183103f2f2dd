"""Builds `Hit`s from the kernels' contacts, when someone asks for them."""

import ctypes
import struct

import numpy as np

from ..kernels import hits
from ..kernels.records import BEGAN, DEEPEST, NO_TILE, Blow, Contact
from ..results import ContactArrays, Hit
from ..vector import Vec2
from .tables import Tables

CONTACT = np.dtype(Contact)
_BLOW = np.dtype(Blow)
_TOLD = struct.Struct(f"2q6d3i{ctypes.sizeof(Contact) - Contact.bend.offset}x")  # type: ignore[attr-defined]
_new = tuple.__new__


def _picked(tables: Tables, viewer: int | None = None) -> list[Hit]:
    """The picked contacts, each seen from `viewer` if it is given."""
    found = []
    for entity, other, x, y, at_x, at_y, depth, speed, column, row, flags in _TOLD.iter_unpack(
        tables.world.picked.raw(_TOLD.size)
    ):
        if other == viewer:
            entity, other, x, y = other, entity, -x, -y
        # Adding zero turns -0.0 into 0.0.
        normal, point = _new(Vec2, (x + 0.0, y + 0.0)), _new(Vec2, (at_x, at_y))
        tile = None if column == NO_TILE else (column, row)
        found.append(
            _new(Hit, (entity, other, normal, depth, point, speed, flags & BEGAN != 0, tile))
        )
    return found


def hits_of(tables: Tables, entity: int) -> list[Hit]:
    return _picked(tables, entity) if hits.pick_for_entity.run(tables.address, entity) else []


def all_hits(tables: Tables) -> list[Hit]:
    hits.pick_flagged.run(tables.address, DEEPEST)
    return _picked(tables)


def begun(tables: Tables) -> list[Hit]:
    hits.pick_flagged.run(tables.address, DEEPEST | BEGAN)
    return _picked(tables)


def ended(tables: Tables) -> list[Hit]:
    hits.pick_ended.run(tables.address)
    return _picked(tables)


def blows(tables: Tables) -> list[tuple[Hit, float, bool]]:
    """Each blow of this step: its hit as the victim sees it, its amount, and if it was fatal."""
    hits.pick_blows.run(tables.address)
    dealt = zip(_picked(tables), tables.world.blows.copy(_BLOW).tolist(), strict=True)
    return [(hit.seen_from(victim), amount, fatal) for hit, (_, victim, amount, fatal) in dealt]


def contact_arrays(tables: Tables) -> ContactArrays:
    hits.pick_flagged.run(tables.address, DEEPEST)
    picked = tables.world.picked.copy(CONTACT)
    normal, point = (
        np.stack([picked[name]["x"], picked[name]["y"]], axis=1) for name in ("normal", "point")
    )
    return ContactArrays(
        picked["entity"].copy(),
        picked["other"].copy(),
        normal,
        picked["depth"].copy(),
        point,
        picked["speed"].copy(),
        picked["flags"] & BEGAN != 0,
    )
