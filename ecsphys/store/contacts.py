"""Builds `Hit`s from the kernels' contacts, when someone asks for them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import native
from ..kernels.state.contacts import BEGAN, DEEPEST, ContactRecord
from ..kernels.state.events import DamageEvent
from ..kernels.state.shapes import NO_TILE
from ..results import ContactArrays, Hit
from ..vector import Vec2
from .packing import layout
from .tables import Tables, as_pairs

CONTACT = np.dtype(ContactRecord)
_TOLD = layout(
    ContactRecord,
    "entity other normal.x normal.y point.x point.y depth speed column tile_row flags".split(),  # noqa: SIM905
)
_DEALT = layout(DamageEvent, ["victim", "amount", "fatal"])
_new = tuple.__new__


def _picked(tables: Tables, viewer: int | None = None, began: int = BEGAN) -> list[Hit]:
    """The picked contacts, each seen from `viewer` if it is given. With `began` 0, none is new."""
    found = []
    for entity, other, x, y, at_x, at_y, depth, speed, column, row, flags in _TOLD.iter_unpack(
        tables.output.contacts.raw(_TOLD.size)
    ):
        if other == viewer:
            entity, other, x, y = other, entity, -x, -y
        # Adding zero turns -0.0 into 0.0.
        normal, point = _new(Vec2, (x + 0.0, y + 0.0)), _new(Vec2, (at_x, at_y))
        tile = None if column == NO_TILE else (column, row)
        found.append(
            _new(Hit, (entity, other, normal, depth, point, speed, flags & began != 0, tile))
        )
    return found


def hits_of(tables: Tables, entity: int) -> list[Hit]:
    return _picked(tables, entity) if native.pick_for_entity(tables.address, entity) else []


def all_hits(tables: Tables) -> list[Hit]:
    native.pick_flagged(tables.address, DEEPEST)
    return _picked(tables)


def begun(tables: Tables) -> list[Hit]:
    native.pick_flagged(tables.address, DEEPEST | BEGAN)
    return _picked(tables)


def ended(tables: Tables) -> list[Hit]:
    native.pick_ended(tables.address)
    return _picked(tables, began=0)


def damage_dealt(tables: Tables) -> list[tuple[Hit, float, bool]]:
    """This step's damage: each hit as the victim sees it, the amount, and if it was fatal."""
    native.pick_damaging(tables.address)
    events = _DEALT.iter_unpack(tables.world.events.damage.raw(_DEALT.size))
    dealt = zip(_picked(tables), events, strict=True)
    return [(hit.seen_from(victim), amount, fatal) for hit, (victim, amount, fatal) in dealt]


def all_records(tables: Tables) -> NDArray[Any]:
    """Every contact, told or not, and asleep or awake."""
    native.pick_flagged(tables.address, 0)
    return tables.output.contacts.copy(CONTACT)


def contact_arrays(tables: Tables) -> ContactArrays:
    native.pick_flagged(tables.address, DEEPEST)
    picked = tables.output.contacts.copy(CONTACT)
    return ContactArrays(
        picked["entity"].copy(),
        picked["other"].copy(),
        as_pairs(picked["normal"]).copy(),
        picked["depth"].copy(),
        as_pairs(picked["point"]).copy(),
        picked["speed"].copy(),
        picked["flags"] & BEGAN != 0,
    )
