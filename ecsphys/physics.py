"""`Physics`, the handle on one world's collisions."""

import dataclasses
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks, native
from .config import Config
from .kernels.state.output import Cell
from .results import BodyArrays, ContactArrays, Hit, Stats
from .step.pipeline import STAGE_NAMES, Pipeline
from .store import Store, contacts
from .store.bulk import Bulk, ShapeArrays
from .store.queries import Queries
from .store.snapshot import Snapshot, Snapshots
from .store.tables import Tables


class Physics(Queries):
    """What the systems of one esper world share: its settings, its contacts and its queries."""

    def __init__(self, config: Config | None = None) -> None:
        config = Config() if config is None else checks.instance("config", config, Config)
        super().__init__(Store())
        self._pipeline = Pipeline(self._store, config)
        self._bulk = Bulk(self._store)
        self._snapshots = Snapshots(self._store, self._bulk)

    @property
    def config(self) -> Config:
        """The settings in force."""
        return self._pipeline.config

    def configure(self, **changes: Any) -> None:
        """Change settings of a running world, as in `physics.configure(grid="loose")`."""
        self._current_tables()
        self._pipeline.configure(dataclasses.replace(self.config, **changes))

    def _current_tables(self) -> Tables:
        """The tables, without the contacts of a cleared world. A replaced `Physics` raises."""
        if self._store.retired or (self._store.watch.changed and self._store.watch.was_cleared()):
            self._store.sync()
        return self._store.tables

    @property
    def epoch(self) -> int:
        """A number that changes whenever entity ids start again, as after `clear_database`."""
        self._store.sync()
        return self._store.clearings

    def visit(self) -> AbstractContextManager[object]:
        """A context in which this one's esper world is current, whichever was before."""
        self._store.sync()
        return self._store.watch.visit()

    @property
    def hits(self) -> list[Hit]:
        """Each pair in contact, in id order: its deepest hit, with the lower id as `entity`."""
        return contacts.all_hits(self._current_tables())

    @property
    def begun(self) -> list[Hit]:
        """Those of `hits` that began in this step."""
        return contacts.begun(self._current_tables())

    @property
    def ended(self) -> list[Hit]:
        """The last hit of each pair that parted in this step. Its entities may be gone."""
        return contacts.ended(self._current_tables())

    def ignore(self, hit: Hit) -> None:
        """Cancel a pair's response, damage and `delete_on_hit` for this step. Its events stay.

        Call it from a system between `SATSystem` and `ResponseSystem`.
        """
        checks.instance("hit", hit, Hit)
        self._pipeline.ignore(hit.entity, hit.other)

    @property
    def stats(self) -> Stats:
        """Counts, and the time that each stage of the latest step took."""
        self._store.sync()
        world = self._world
        grid_entries = native.count_entries(self._address, False)
        return Stats(
            shapes=self._store.shape_count,
            bodies=world.bodies.movers.count,
            projectiles=world.grid.projectiles.count,
            grid_entries=grid_entries,
            pairs=world.pairs.count,
            contacts=world.contacts.pair_count,
            stage_seconds=dict(zip(STAGE_NAMES, self._pipeline.seconds, strict=True)),
        )

    def bodies(self) -> BodyArrays:
        """The ids, positions, velocities and angles of all bodies, as arrays."""
        return self._bulk.bodies()

    def shapes(self) -> ShapeArrays:
        """Every shape and tile map with its place, as arrays, for drawing."""
        return self._bulk.shapes()

    def contacts(self) -> ContactArrays:
        """`hits` as arrays."""
        return contacts.contact_arrays(self._current_tables())

    def cells(self) -> NDArray[np.float64]:
        """The (left, bottom, size) of each grid cell that has a shape in it, for debug drawing."""
        self._store.sync()
        native.count_entries(self._address, True)
        listed = self._output.cells.copy(np.dtype(Cell))
        size = listed["size"]
        cells = np.stack([listed["column"] * size, listed["row"] * size, size], axis=1)
        cells = cells[np.lexsort(cells.T)]
        return cells[np.diff(cells, axis=0, prepend=np.nan).any(axis=1)]

    def set_positions(self, entities: ArrayLike, positions: ArrayLike) -> None:
        """Teleport many entities. If any id or value is bad, nothing changes."""
        self._bulk.set_positions(entities, positions)

    def set_velocities(self, entities: ArrayLike, velocities: ArrayLike) -> None:
        """Set the velocities of many bodies. If any id or value is bad, nothing changes."""
        self._bulk.set_velocities(entities, velocities)

    def snapshot(self) -> Snapshot:
        """Save the physics state between two steps: motion, health, characters, tiles, contacts."""
        self._pipeline.require_rest("snapshot")
        return self._snapshots.take()

    def restore(self, snapshot: Snapshot) -> None:
        """Roll back to a snapshot, so that the same inputs replay to the same bits.

        It makes and deletes nothing, and sends no events. An entity made since keeps its state,
        and one deleted since stays deleted.
        """
        checks.instance("snapshot", snapshot, Snapshot)
        self._pipeline.require_rest("restore")
        self._pipeline.spent = self._snapshots.restore(snapshot)
