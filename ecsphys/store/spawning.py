"""Makes many entities that are alike."""

import contextlib
import gc
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..components import Body, ChildOf, Joint, Transform
from ..components.view import View
from ..kernels.base.limits import MAX_SPEED
from . import entity_table
from .hooks import READOUTS, SHAPES
from .store import Store
from .validation import check_world

Copier = Callable[[Any, int], list[Any]]
"""Gives that many copies of a component."""


@contextlib.contextmanager
def without_collecting() -> Iterator[None]:
    """The garbage collector would go over the new objects several times, and free none."""
    was_on = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_on:
            gc.enable()


def _templates(components: tuple[Any, ...]) -> dict[type, Any]:
    for each in components:
        if isinstance(each, type):
            name = each.__name__
            raise TypeError(f"spawn_many was given the class {name}; give it a {name}(...)")
        if isinstance(each, (Transform, ChildOf, Joint)):
            raise TypeError(
                f"spawn_many places each entity by `positions`, so it takes no "
                f"{type(each).__name__}; leave that out, and add it afterwards if it is needed"
            )
    return {type(each): each for each in components if type(each) not in READOUTS}


def _views(template: View, count: int, **columns: NDArray[np.float64]) -> list[Any]:
    """Detached copies of a view, in which some fields have a value for each."""
    (first,) = template._copies(1)
    values = np.tile(np.frombuffer(first._row, np.uint8), (count if columns else 1, 1))
    for name, column in columns.items():
        values[:, template._offsets[name] :][:, :8].view(np.float64)[:, 0] = column
    rows = values.view(f"V{values.shape[1]}")[:, 0].tolist()
    return template._holding(rows if columns else rows * count)


def _one_each(name: str, values: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    if len(values) != count:
        raise ValueError(f"there are {count} positions but {len(values)} {name}; give one for each")
    return values


def columns_for(
    positions: Any, components: tuple[Any, ...], velocities: Any, angles: Any, copies: Copier
) -> dict[type, list[Any]]:
    """Check the arguments of `spawn_many`, and make each entity's components, by type."""
    places, templates = checks.points("positions", positions), _templates(components)
    count, poses, motions = len(places), {"x": places[:, 0], "y": places[:, 1]}, {}
    if angles is not None:
        poses["angle"] = _one_each("angles", checks.numbers_of("angles", angles), count)
    if velocities is not None:
        if Body not in templates:
            raise ValueError("spawn_many was given velocities but no Body; add a Body()")
        given = _one_each("velocities", checks.points("velocities", velocities, MAX_SPEED), count)
        motions = {"vx": given[:, 0], "vy": given[:, 1]}
    columns: dict[type, list[Any]] = {Transform: _views(Transform(), count, **poses)}
    for kind, each in templates.items():
        columns[kind] = _views(each, count, **motions) if kind is Body else copies(each, count)
    if count:
        # They differ only in ways that can't make one wrong, but for a map that is turned.
        sample = int(np.argmax(poses["angle"] != 0)) if "angle" in poses else 0
        owned = {kind: column[sample] for kind, column in columns.items()}
        check_world({entity_table.numbering().next_id + sample: owned})
    return columns


def spawn(store: Store, columns: dict[type, list[Any]]) -> NDArray[np.int64]:
    """The store is synced, and its world is current."""
    if not (count := len(columns[Transform])):
        return np.empty(0, np.int64)
    entities = entity_table.new_ids(count)
    if not columns.keys().isdisjoint(SHAPES):
        columns = columns | {kind: store.readouts.new(kind, entities) for kind in READOUTS}
    store.run_atomically(lambda: entity_table.add(entities, columns, store.tracker))
    store.sync_alike(entities, columns)
    return np.array(entities, np.int64)
