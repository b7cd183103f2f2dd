"""The extra state that a snapshot with `entities=True` holds, and how it is restored."""

import ctypes
from typing import Any, NamedTuple

from ..components import Body, Character, Contact, Damage, GridCell, Health, Projectile, Transform
from ..components.base import Recorded
from ..components.view import View
from .entity_table import EntityTable
from .store import Store

_VIEWS, _RECORDED = (Transform, Body), (Health, Damage, Projectile, Character)


class Values(NamedTuple):
    """The values of the ecsphys components that a plain snapshot leaves out, wholly or in part."""

    views: list[tuple[View, tuple[Any, ...]]]
    records: list[tuple[Recorded, bytes]]
    joints: list[tuple[int, Recorded, bytes]]


class EntitySnapshot(NamedTuple):
    table: EntityTable
    values: Values
    unsent: list[tuple[Any, ...]]
    """The events that were still to be sent."""


def save_values(store: Store, entities: dict[int, dict[type, Any]], solid: list[int]) -> Values:
    """Copy the component values that a plain snapshot leaves out.

    `solid` lists the entities that have a row for their own shape or body.
    """
    views = []
    recorded: list[Any] = [each for traits in store.traits.values() for each in traits[1:]]
    for entity in entities.keys() - solid:
        for kind, component in entities[entity].items():
            if kind in _VIEWS and isinstance(component, View):
                views.append((component, component._values()))
            elif kind in _RECORDED and isinstance(component, Recorded):
                recorded.append(component)
    return Values(
        views,
        [(each, bytes(each._record)) for each in recorded if each is not None],
        [
            (entity, joint, bytes(joint._record))
            for entity, held in store.joints.table.held.items()
            for joint in held
        ],
    )


def require_free(store: Store, entity: int, owned: dict[type, Any]) -> None:
    """Raise if an entity's saved `Transform` or `Body` is in use in another world."""
    for kind in _VIEWS:
        if getattr(owned.get(kind), "_table", None) not in (None, store.tables):
            store.claim(entity, owned[kind])


def prepare(now: dict[type, Any], then: dict[type, Any]) -> None:
    """Get an entity's components ready to be swapped for its old ones."""
    for kind in (Contact, GridCell):
        if isinstance(readout := now.get(kind), kind) and readout is not then.get(kind):
            readout._source = None  # or else it would read whoever gets the id next
            readout._builtin.__init__(readout)
    # The body may have been set to rotate since the snapshot, which the old components may not
    # allow. Its saved value is restored later.
    if isinstance(body := then.get(Body), Body) and body.rotates:
        body.rotates = False


def restore_values(store: Store, values: Values) -> None:
    """Write the saved values back to their components, once esper has the saved entities again."""
    for component, record in values.records:
        ctypes.memmove(component._address, record, len(record))
    for entity, joint, record in values.joints:
        if store.joints.has_other_ends(joint, record):
            store.joints.reload(entity)
            ctypes.memmove(joint._address, record, len(record))
    store.sync()
    for view, fields in values.views:
        if view._table is None or view._table is store.tables:
            view._reset(fields)
    # Write the joints last, since the sync marks each joint that it adds as `stirred`.
    for _, joint, record in values.joints:
        ctypes.memmove(joint._address, record, len(record))
