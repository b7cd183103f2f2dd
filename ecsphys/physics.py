"""`Physics`, the handle on one world's collisions."""

import dataclasses
import importlib
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks, native
from .checks import ALL
from .components.child import ChildOf
from .components.lock import LOCK
from .components.options import checked_options
from .config import Config
from .kernels.base.limits import MAX_NESTING, MAX_SPEED
from .kernels.state.output import Cell
from .results import BodyArrays, ContactArrays, Hit, JointArrays, Stats
from .saving import container, world
from .saving.classes import Classes, checked_classes
from .saving.container import File
from .saving.copies import copies_of
from .saving.snapshots import Snapshot, Snapshots
from .step.pipeline import STAGE_NAMES, Pipeline
from .store import Store, contacts, spawning, splitting
from .store.bulk import Bulk, ShapeArrays, ids_for
from .store.queries import Queries
from .store.tables import Tables
from .vector import Point, Vec2


class _Parts:
    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.pipeline, self.bulk = store, Pipeline(store, config), Bulk(store)
        self.snapshots = Snapshots(self.pipeline, self.bulk)


class Physics(Queries):
    """The settings, contacts and queries that the systems of one esper world share.

    `install` makes one and returns it. Make one yourself only to add the systems by hand. Until its
    systems have run, it answers from the `Physics` that its world already has, if any.
    """

    def __init__(self, config: Config | None = None) -> None:
        if hasattr(self, "_pipeline"):
            raise RuntimeError(
                "a Physics can't be initialised twice; change its settings with "
                "physics.configure, or call ecsphys.install() for a new one"
            )
        config = Config() if config is None else checks.instance("config", config, Config)
        super().__init__(store := Store())
        store.parts = parts = _Parts(store, config)
        self._pipeline = parts.pipeline

    def _parts(self) -> _Parts:
        """The parts of whichever `Physics` answers for this world. The caller holds the lock."""
        parts: _Parts = self._store.active().parts
        return parts

    def _synced(self) -> Store:
        store = self._store.active()
        store.sync()
        return store

    @property
    def config(self) -> Config:
        """The world's current settings. To change them, call `configure`."""
        return self._pipeline.config

    def configure(self, **changes: Any) -> None:
        """Change settings of a running world, as in `physics.configure(grid="loose")`."""
        config = dataclasses.replace(self.config, **changes)
        if config.y_down != self.config.y_down:
            raise ValueError("y_down can't change in a running world; give it to ecsphys.install")
        with LOCK:
            self._current_tables()
            self._pipeline.configure(config)

    def _current_tables(self) -> Tables:
        """Return the tables, first dropping their contacts if the world has been cleared.

        It raises if a newer `Physics` has replaced this one.
        """
        store = self._store.active()
        if store.tables.in_progress:
            store.recover()
        if store.replaced or (store.tracker.changed and store.tracker.was_cleared()):
            store.sync()
        return store.tables

    @property
    def epoch(self) -> int:
        """A number that changes whenever an entity id may have come to mean another entity.

        That happens after `esper.clear_database`, `load`, and a `restore` that changes the
        entities. When it changes, discard any data that you store by entity id.
        """
        with LOCK:
            store = self._synced()
            return store.clear_count + store.rewinds

    def visit(self) -> AbstractContextManager[object]:
        """Return a context manager inside which the esper world of this `Physics` is current."""
        with LOCK:
            return self._synced().tracker.visit()

    @property
    def hits(self) -> list[Hit]:
        """The deepest `Hit` of each pair in contact, in id order, with the lower id as `entity`."""
        with LOCK:
            return contacts.all_hits(self._current_tables())

    @property
    def begun(self) -> list[Hit]:
        """The deepest `Hit` of each pair that met in the latest step, in order of time."""
        with LOCK:
            return contacts.begun(self._current_tables())

    @property
    def ended(self) -> list[Hit]:
        """The last `Hit` of each pair that parted in the latest step.

        Either entity may have been deleted.
        """
        with LOCK:
            return contacts.ended(self._current_tables())

    def ignore(self, hit: Hit) -> None:
        """Cancel the response, damage and `delete_on_hit` of a hit's pair, for this step.

        That covers the whole of their families. The pair's contact events are still sent. Call it
        from a system between `SATSystem` and `ResponseSystem`; anywhere else it raises
        `RuntimeError`.
        """
        checks.instance("hit", hit, Hit)
        with LOCK:
            self._parts().pipeline.ignore(hit.entity, hit.other)

    def adjust(
        self,
        hit: Hit,
        *,
        friction: float | None = None,
        bounce: float | None = None,
        surface_speed: float | None = None,
    ) -> None:
        """Give a hit's two shapes another material for this step, in place of what theirs make.

        A value of None stays as it is. Call it where `ignore` may be called.
        """
        checks.instance("hit", hit, Hit)
        given = {"friction": friction, "bounce": bounce, "surface_speed": surface_speed}
        values = checked_options({k: v for k, v in given.items() if v is not None})
        chosen = tuple(math.inf if given[name] is None else values[name] for name in given)
        with LOCK:
            self._parts().pipeline.adjust(hit.entity, hit.other, chosen)

    def root(self, entity: int) -> int:
        """Return the entity whose body an entity is a part of: itself, if it has no parent."""
        entity = checks.whole("entity", entity)
        with LOCK:
            listed = self._synced().tracker.listed
            for _ in range(MAX_NESTING):
                if (link := listed(entity).get(ChildOf)) is None:
                    break
                entity = link.parent
        return entity

    def impulse(self, hit: Hit) -> Vec2:
        """Return the momentum that `hit.entity` received from `hit.other` in the latest step."""
        checks.instance("hit", hit, Hit)
        with LOCK:
            address = self._current_tables().address
            return Vec2(*native.impulse_between(address, hit.entity, hit.other))

    @property
    def stats(self) -> Stats:
        """The world's counts of shapes, bodies and contacts, and the latest step's timings."""
        with LOCK:
            store = self._synced()
            state = store.tables.world
            grid_entries = native.count_entries(store.tables.address, False)
            return Stats(
                shapes=store.shape_count,
                bodies=state.bodies.movers.count
                + state.bodies.sleepers.count
                - state.families.followers,
                projectiles=state.grid.projectiles.count,
                grid_entries=grid_entries,
                pairs=state.pairs.count,
                contacts=state.contacts.pair_count + state.contacts.dormant_pairs,
                stage_seconds=dict(zip(STAGE_NAMES, self._parts().pipeline.seconds, strict=True)),
            )

    def bodies(self, mask: int = ALL, *, fraction: float | None = None) -> BodyArrays:
        """Return the ids, poses, velocities and masses of the bodies on the layers in `mask`.

        With a `fraction` from 0 to 1, the bodies are placed that far through the latest step.
        """
        with LOCK:
            return self._parts().bulk.bodies(mask, fraction)

    def sleepers(self) -> NDArray[np.int64]:
        """Return an array of the ids of the bodies that are asleep, ascending."""
        with LOCK:
            return self._parts().bulk.sleepers()

    def shapes(self, fraction: float | None = None) -> ShapeArrays:
        """Return every shape and tile map with its position and angle, as arrays for drawing.

        With a `fraction` from 0 to 1, they are placed that far through the latest step.
        """
        with LOCK:
            return self._parts().bulk.shapes(fraction)

    def contacts(self) -> ContactArrays:
        """Return the deepest hit of each pair in contact, as arrays in the order of `hits`."""
        with LOCK:
            return contacts.contact_arrays(self._current_tables())

    def joints(self) -> JointArrays:
        """Return the anchors, axis and limits of every unbroken joint, as arrays for drawing."""
        with LOCK:
            return self._parts().store.joints.arrays()

    def cells(self) -> NDArray[np.float64]:
        """Return the (left, bottom, size) of each occupied grid cell, as an (n, 3) array."""
        with LOCK:
            tables = self._synced().tables
            native.count_entries(tables.address, True)
            listed = tables.output.cells.copy(np.dtype(Cell))
        size = listed["size"]
        cells = np.stack([listed["column"] * size, listed["row"] * size, size], axis=1)
        cells = cells[np.lexsort(cells.T)]
        return cells[np.diff(cells, axis=0, prepend=np.nan).any(axis=1)]

    def set_positions(self, entities: ArrayLike, positions: ArrayLike) -> None:
        """Teleport n entities to the positions in an (n, 2) array.

        If any id or value is bad, it raises and nothing changes.
        """
        with LOCK:
            self._parts().bulk.set_positions(entities, positions)

    def set_velocities(self, entities: ArrayLike, velocities: ArrayLike) -> None:
        """Set the velocities of n bodies from an (n, 2) array, in pixels a second.

        If any id or value is bad, it raises and nothing changes.
        """
        with LOCK:
            self._parts().bulk.set_velocities(entities, velocities)

    def apply_impulses(self, entities: ArrayLike, impulses: ArrayLike) -> None:
        """Apply an (n, 2) array of impulses at the centroids of n bodies.

        An entity may be listed more than once. If any id or value is bad, it raises and nothing
        changes.
        """
        with LOCK:
            self._parts().bulk.apply_impulses(entities, impulses)

    def set_angles(self, entities: ArrayLike, angles: ArrayLike) -> None:
        """Turn n entities to n angles, in radians. If any id or value is bad, nothing changes."""
        with LOCK:
            self._parts().bulk.set_angles(entities, angles)

    def set_spins(self, entities: ArrayLike, spins: ArrayLike) -> None:
        """Set the spins of n bodies, in radians a second.

        If any id or value is bad, it raises and nothing changes.
        """
        with LOCK:
            self._parts().bulk.set_spins(entities, spins)

    def apply_forces(self, entities: ArrayLike, forces: ArrayLike) -> None:
        """Apply an (n, 2) array of forces at the centroids of n bodies, throughout the next step.

        An entity may be listed more than once. If any id or value is bad, it raises and nothing
        changes.
        """
        with LOCK:
            self._parts().bulk.apply_forces(entities, forces)

    def apply_torques(self, entities: ArrayLike, torques: ArrayLike) -> None:
        """Apply n torques to n bodies throughout the next step. Only those that rotate feel them.

        An entity may be listed more than once. If any id or value is bad, it raises and nothing
        changes.
        """
        with LOCK:
            self._parts().bulk.apply_torques(entities, torques)

    def set_motor_speeds(self, entities: ArrayLike, speeds: ArrayLike) -> None:
        """Set the speeds of the motors of the joints that n entities hold.

        Each keeps its `max_force`. If any id or value is bad, it raises and nothing changes.
        """
        checked = checks.numbers_of("speeds", speeds, MAX_SPEED)
        with LOCK:
            self._synced().joints.set_motor_speeds(ids_for(entities, len(checked)), checked)

    def spawn_many(
        self,
        positions: ArrayLike,
        *components: object,
        velocities: ArrayLike | None = None,
        angles: ArrayLike | None = None,
    ) -> NDArray[np.int64]:
        """Make an entity at each of some positions, and return an array of their ids.

        Each gets a `Transform`, and its own copy of each component that can change. They share the
        rest, such as a `Shape` or a texture. If anything is bad, it raises and makes none.
        """
        with LOCK, self.visit(), spawning.without_collecting():
            columns = spawning.columns_for(positions, components, velocities, angles, copies_of)
            return spawning.spawn(self._synced(), columns)

    def explode(
        self, point: Point, radius: float, impulse: float, *, mask: int = ALL, shielded: bool = True
    ) -> list[int]:
        """Push and spin the dynamic bodies within `radius` of a point, and return their ids.

        Each is struck at its nearest point, with an impulse that falls evenly from `impulse` at no
        distance to 0 at `radius`. If `shielded`, terrain shelters whatever it wholly hides.
        """
        with LOCK:
            self._find_blasted(point, radius, impulse, mask, shielded)
            return self._parts().bulk.blast()

    def split(self, entity: int, a: Point, b: Point) -> list[int]:
        """Cut an entity along the endless line through two points, and return its pieces' ids.

        The pieces replace it. They share its mass, keep its motion, and have its other components.
        If the line misses, or only grazes, the list is empty and nothing changes.
        """
        entity = checks.whole("entity", entity)
        with LOCK, self.visit():
            return splitting.split(self._synced(), entity, a, b)

    def to_svg(self, *, view: Sequence[float] | None = None, overlay: bool = False) -> str:
        """Return a picture of the world's shapes and joints, as the text of an SVG file.

        `view` is the (x0, y0, x1, y1) to show, by default the whole world. `overlay=True` adds the
        debug overlay. In a notebook, a `Physics` shows itself as this picture.
        """
        svg = importlib.import_module("ecsphys.drawing.svg")  # which stands on this module
        return str(svg.to_svg(self, view, overlay))

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _at_rest(self, call: str) -> Snapshots:
        parts = self._parts()
        parts.pipeline.require_rest(call)
        return parts.snapshots

    def snapshot(
        self, *, entities: Literal[True] | Iterable[int] = True, without: Iterable[type] = ()
    ) -> Snapshot:
        """Capture the whole world between two steps, for `restore` to roll back to.

        That includes which entities exist, and the values inside your own components. What isn't
        data, such as a sprite, is kept by reference, and so are the types in `without`. Given ids
        as `entities`, it captures only those, with their contacts and joints.
        """
        without = checked_classes("without", without)
        with LOCK:
            return self._at_rest("snapshot").take(entities, without)

    def restore(self, snapshot: Snapshot) -> None:
        """Roll back to a snapshot, so that the same inputs replay to the same bits.

        Values are written back into the same component objects. It sends no events.
        """
        checks.instance("snapshot", snapshot, Snapshot)
        with LOCK:
            self._at_rest("restore").restore(snapshot)

    def checksum(self, *, without: Iterable[type] = ()) -> int:
        """Return a 64-bit hash of all that a snapshot holds, to find out if two peers have drifted.

        It is the same in every process and on every platform. The types in `without` are left out.
        """
        without = checked_classes("without", without)
        with LOCK:
            return self._at_rest("checksum").take(True, without).checksum(without=without)

    def save(
        self,
        file: File,
        *,
        without: Iterable[type] = (),
        types: Iterable[type] | Mapping[str, type] = (),
    ) -> None:
        """Write the whole esper world to a path or a binary file, for `load` to read.

        A path is replaced atomically. Components of the types in `without` are left out. A class
        that needs its own code to be rebuilt, such as `pygame.Rect`, must be listed in `types`.
        """
        container.check_file(file, "write")
        without, classes = checked_classes("without", without), Classes(types)
        with LOCK:
            data = world.save(self._at_rest("save"), without, classes)
        container.write(file, data)

    def load(self, file: File, *, types: Iterable[type] | Mapping[str, type] = ()) -> None:
        """Replace the whole esper world with one that `save` wrote to a path or a binary file.

        If that fails, nothing changes. It runs no code that the file chooses, except that of the
        classes in `types`. To load a class that has been renamed, map its old name to it there.
        """
        container.check_file(file, "read")
        classes = Classes(types)
        with LOCK:
            self._at_rest("load")
        contents = container.read(file)
        with LOCK:
            world.load(self._parts().snapshots, contents, classes, container.name_of(file))
