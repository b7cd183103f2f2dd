"""`Physics`, the handle on one world's collisions."""

import dataclasses
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks, native
from .checks import ALL
from .components.lock import LOCK
from .config import Config
from .kernels.state.output import Cell
from .results import BodyArrays, ContactArrays, Hit, JointArrays, Stats
from .saving import container, rewind, world
from .saving.container import File
from .step.pipeline import STAGE_NAMES, Pipeline
from .store import Store, contacts
from .store.bulk import Bulk, ShapeArrays
from .store.queries import Queries
from .store.snapshot import Snapshot
from .store.snapshots import Snapshots
from .store.tables import Tables
from .vector import Vec2


class _Parts:
    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.pipeline, self.bulk = store, Pipeline(store, config), Bulk(store)
        self.snapshots = Snapshots(store, self.bulk)


class Physics(Queries):
    """What the systems of one esper world share: its settings, its contacts and its queries.

    One whose systems haven't run yet answers from the `Physics` that its world has, if any.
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
        """What answers for this one's world. The caller holds the lock."""
        parts: _Parts = self._store.active().parts
        return parts

    def _synced(self) -> Store:
        store = self._store.active()
        store.sync()
        return store

    @property
    def config(self) -> Config:
        """The settings in force."""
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
        """The tables, without the contacts of a cleared world. A replaced `Physics` raises."""
        store = self._store.active()
        if store.tables.in_progress:
            store.recover()
        if store.replaced or (store.tracker.changed and store.tracker.was_cleared()):
            store.sync()
        return store.tables

    @property
    def epoch(self) -> int:
        """A number that changes whenever an id may have come to mean another entity.

        That is after `clear_database`, `load`, and a `restore` that changes the entities.
        """
        with LOCK:
            store = self._synced()
            return store.clear_count + store.rewinds

    def visit(self) -> AbstractContextManager[object]:
        """A context in which this one's esper world is current, whichever was before."""
        with LOCK:
            return self._synced().tracker.visit()

    @property
    def hits(self) -> list[Hit]:
        """Each pair in contact, in id order: its deepest hit, with the lower id as `entity`."""
        with LOCK:
            return contacts.all_hits(self._current_tables())

    @property
    def begun(self) -> list[Hit]:
        """Those of `hits` that began in this step."""
        with LOCK:
            return contacts.begun(self._current_tables())

    @property
    def ended(self) -> list[Hit]:
        """The last hit of each pair that parted in this step. Its entities may be gone."""
        with LOCK:
            return contacts.ended(self._current_tables())

    def ignore(self, hit: Hit) -> None:
        """Cancel a pair's response, damage and `delete_on_hit` for this step. Its events stay.

        Call it from a system between `SATSystem` and `ResponseSystem`.
        """
        checks.instance("hit", hit, Hit)
        with LOCK:
            self._parts().pipeline.ignore(hit.entity, hit.other)

    def impulse(self, hit: Hit) -> Vec2:
        """The momentum that the latest step's response gave `hit.entity` in that pair."""
        checks.instance("hit", hit, Hit)
        with LOCK:
            address = self._current_tables().address
            return Vec2(*native.impulse_between(address, hit.entity, hit.other))

    @property
    def stats(self) -> Stats:
        """Counts, and the time that each stage of the latest step took."""
        with LOCK:
            store = self._synced()
            state = store.tables.world
            grid_entries = native.count_entries(store.tables.address, False)
            return Stats(
                shapes=store.shape_count,
                bodies=state.bodies.movers.count + state.bodies.sleepers.count,
                projectiles=state.grid.projectiles.count,
                grid_entries=grid_entries,
                pairs=state.pairs.count,
                contacts=state.contacts.pair_count + state.contacts.dormant_pairs,
                stage_seconds=dict(zip(STAGE_NAMES, self._parts().pipeline.seconds, strict=True)),
            )

    def bodies(self, mask: int = ALL, *, fraction: float | None = None) -> BodyArrays:
        """The ids, positions, velocities and angles of the bodies on some layers, as arrays.

        With a `fraction`, they are placed that far through the latest step.
        """
        with LOCK:
            return self._parts().bulk.bodies(mask, fraction)

    def sleepers(self) -> NDArray[np.int64]:
        """The ids of the bodies that are asleep, ascending."""
        with LOCK:
            return self._parts().bulk.sleepers()

    def shapes(self, fraction: float | None = None) -> ShapeArrays:
        """Every shape and tile map with its place, as arrays, for drawing."""
        with LOCK:
            return self._parts().bulk.shapes(fraction)

    def contacts(self) -> ContactArrays:
        """`hits` as arrays."""
        with LOCK:
            return contacts.contact_arrays(self._current_tables())

    def joints(self) -> JointArrays:
        """Where every joint is, as arrays, for drawing."""
        with LOCK:
            return self._parts().store.joints.arrays()

    def cells(self) -> NDArray[np.float64]:
        """The (left, bottom, size) of each grid cell that has a shape in it, for debug drawing."""
        with LOCK:
            tables = self._synced().tables
            native.count_entries(tables.address, True)
            listed = tables.output.cells.copy(np.dtype(Cell))
        size = listed["size"]
        cells = np.stack([listed["column"] * size, listed["row"] * size, size], axis=1)
        cells = cells[np.lexsort(cells.T)]
        return cells[np.diff(cells, axis=0, prepend=np.nan).any(axis=1)]

    def set_positions(self, entities: ArrayLike, positions: ArrayLike) -> None:
        """Teleport many entities. If any id or value is bad, nothing changes."""
        with LOCK:
            self._parts().bulk.set_positions(entities, positions)

    def set_velocities(self, entities: ArrayLike, velocities: ArrayLike) -> None:
        """Set the velocities of many bodies. If any id or value is bad, nothing changes."""
        with LOCK:
            self._parts().bulk.set_velocities(entities, velocities)

    def apply_impulses(self, entities: ArrayLike, impulses: ArrayLike) -> None:
        """Push many bodies, through their centroids. If any id or value is bad, nothing changes."""
        with LOCK:
            self._parts().bulk.apply_impulses(entities, impulses)

    def snapshot(self, *, entities: bool = False) -> Snapshot:
        """Save the physics state between two steps: motion, health, characters, tiles, contacts.

        With `entities`, also which entities there are, what components they have, and the next id.
        """
        entities = checks.flag("entities", entities)
        with LOCK:
            parts = self._parts()
            parts.pipeline.require_rest("snapshot")
            if not entities:
                return parts.snapshots.take()
            return rewind.take(parts.pipeline, parts.snapshots)

    def restore(self, snapshot: Snapshot) -> None:
        """Roll back to a snapshot, so that the same inputs replay to the same bits.

        It sends no events. Unless the snapshot was taken with `entities=True`, an entity made
        since keeps its state, and one deleted since stays deleted.
        """
        checks.instance("snapshot", snapshot, Snapshot)
        with LOCK:
            parts = self._parts()
            parts.pipeline.require_rest("restore")
            if snapshot._entity_snapshot is None:
                parts.snapshots.restore(snapshot, parts.pipeline.set_spent)
            else:
                rewind.restore(parts.pipeline, parts.snapshots, snapshot)

    def save(self, file: File, *, without: Iterable[type] = ()) -> None:
        """Write the whole esper world to a path, atomically, or to a binary file.

        Components are pickled, but for those of the types in `without`, which are left out.
        """
        container.check_file(file, "write")
        with LOCK:
            parts = self._parts()
            parts.pipeline.require_rest("save")
            contents = world.save(parts.pipeline, parts.snapshots, without)
        container.write(file, contents)

    def load(self, file: File) -> None:
        """Replace the whole esper world with a saved one. If that fails, nothing changes.

        It unpickles, and so can run any code: load only files that you trust.
        """
        container.check_file(file, "read")
        with LOCK:
            self._parts().pipeline.require_rest("load")
        contents = container.read(file)
        with LOCK:
            parts = self._parts()
            world.load(parts.pipeline, parts.snapshots, contents, container.name_of(file))
