"""Builds `Hit`s from the kernels' contacts, when someone asks for them."""

import numpy as np

from .. import native
from ..kernels.base.memory import Vec
from ..kernels.state.contacts import BEGAN, DEEPEST, ContactRecord
from ..kernels.state.events import DamageEvent
from ..packing import layout
from ..results import ContactArrays, Hit
from .tables import Tables, as_pairs, tiles_of

CONTACT, _VEC = np.dtype(ContactRecord), np.dtype(Vec)
_DEALT = layout(DamageEvent, ["victim", "amount", "fatal"])


def _picked(tables: Tables, began: int = BEGAN) -> list[Hit]:
    """Make `Hit`s of the contacts that a kernel last picked. With `began=0`, none has `began`."""
    return native.picked_hits(tables.address, -1, began)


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
    """List this step's damage as (the hit as the victim sees it, amount, whether it was fatal)."""
    native.pick_damaging(tables.address)
    events = _DEALT.iter_unpack(tables.world.events.damage.raw(_DEALT.size))
    dealt = zip(_picked(tables), events, strict=True)
    return [(hit.seen_from(victim), amount, fatal) for hit, (victim, amount, fatal) in dealt]


def contact_arrays(tables: Tables) -> ContactArrays:
    native.pick_flagged(tables.address, DEEPEST)
    native.list_picked_impulses(tables.address)
    picked = tables.output.contacts.copy(CONTACT)
    return ContactArrays(
        picked["entity"].copy(),
        picked["other"].copy(),
        as_pairs(picked["normal"]).copy(),
        picked["depth"].copy(),
        as_pairs(picked["point"]).copy(),
        picked["speed"].copy(),
        picked["flags"] & BEGAN != 0,
        picked["time"].astype(np.float64),
        as_pairs(tables.output.picked_impulses.copy(_VEC)),
        tiles_of(picked),
    )
