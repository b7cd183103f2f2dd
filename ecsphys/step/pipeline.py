"""Runs the stages of a step, whichever of them a world has and whatever a game does in between."""

import weakref
from time import perf_counter
from typing import Any, NoReturn

import esper
import numpy as np

from .. import checks, native
from ..config import Config
from ..errors import LimitError
from ..kernels.base import limits
from ..kernels.base.memory import Vec
from ..kernels.state.fault import TOO_FAR, TOO_FAST, TOO_MANY_PAIRS
from ..store import Store
from .events import Events

MOTION, GRID, BROAD, SAT, RESPONSE, EVENTS = range(6)
STAGE_NAMES = ("motion", "grid", "broad", "sat", "response", "events")

_ID = np.dtype(np.int64)


class Pipeline:
    """The state of one world's step. A stage no later than the last one starts a new step."""

    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config = store, config
        self.world, self._address = store.tables.world, store.tables.address
        self._spent = self.world.events.spent
        self.events = Events(store)
        self.seconds = [0.0] * len(STAGE_NAMES)
        self.spent: list[int] = []
        """Projectiles to delete in the next step."""
        self.stage = EVENTS
        self._work = (
            self._move,
            self._update_grid,
            self._pair,
            self._detect,
            self._respond,
            self.events.send,
        )
        self._systems: list[list[weakref.ref[Any]]] = [[] for _ in STAGE_NAMES]
        self._ran = 0  # a bit for each stage
        self._by_hand = False
        self._ignored: set[tuple[int, int]] = set()
        self._dt = 0.0
        self.configure(config)

    def configure(self, config: Config) -> None:
        regrid = (config.grid, config.cell_size) != (self.config.grid, self.config.cell_size)
        self.config, settings = config, self.world.settings
        settings.gravity, settings.loose = Vec(*config.gravity), config.grid == "loose"
        settings.cell_size, settings.max_pairs = config.cell_size or 0.0, config.max_pairs
        settings.iterations = config.iterations
        if regrid:
            self.store.tables.flush(regrid=True)

    def enlist(self, stage: int, system: esper.Processor) -> None:
        self._systems[stage].append(weakref.ref(system))

    def _has(self, stage: int) -> bool:
        """Whether a stage will run: it is in the world or, if called by hand, exists."""
        for reference in self._systems[stage]:
            system = reference()
            if system is not None and (
                self._by_hand or esper.get_processor(type(system)) is system
            ):
                return True
        return False

    def run(self, stage: int, system: esper.Processor, dt: Any) -> None:
        started, store = perf_counter(), self.store
        if (
            esper.event_registry is not store.watch.registry or not store.attached
        ) and not self._settle_in(system):
            return
        if dt is None or type(dt) is not float or not 0.0 <= dt <= self.config.max_dt:
            dt = min(
                self.config.dt if dt is None else checks.at_least_zero("dt", dt), self.config.max_dt
            )
        if stage <= self.stage:
            self._begin(dt, system)
        elif store.watch.changed or store.tables.changes:
            store.sync()
        self.stage = stage
        self._ran |= 1 << stage
        self._work[stage]()
        self.seconds[stage] = perf_counter() - started

    def _settle_in(self, system: esper.Processor) -> bool:
        """Whether a system that finds itself outside a world that it follows should run."""
        store = self.store
        if esper.event_registry is store.watch.registry:
            store.attach()
            return True
        if esper.get_processor(type(system)) is not system:
            # A handler has switched worlds, and esper is finishing the old world's list.
            return False
        if store.attached:
            raise RuntimeError(
                f"this Physics belongs to the esper world {store.watch.name!r}, but its systems "
                f"are in {esper.current_world!r}; give each world its own, with ecsphys.install()"
            )
        store.attach()
        return True

    def _begin(self, dt: float, system: esper.Processor) -> None:
        store = self.store
        if self.events.due and self._has(EVENTS):
            self.events.collect()
        self.events.due, self._dt = False, dt if dt >= limits.MIN_DT else 0.0
        native.begin_step(self._address, self._dt)
        store.sync()
        if self.spent:
            self._delete_spent()
        store.warn_of_incomplete()
        if self._ignored:
            self._ignored.clear()
            self._lend_ignored()
        self._by_hand = esper.get_processor(type(system)) is not system
        self._ran = 0
        self.seconds = [0.0] * len(STAGE_NAMES)

    def _delete_spent(self) -> None:
        store = self.store
        for entity in self.spent:
            # The game may have deleted it, armed it with a new Projectile, or cleared the world.
            slot = store.traits.get(store.row_of.get(entity), (0,))[0]
            if store.tables.traits["spent"][slot]:
                esper.delete_entity(entity)
        self.spent = []
        store.sync()

    def ignore(self, entity: int, other: int) -> None:
        if self.stage != SAT:
            raise RuntimeError(
                "physics.ignore works only between SATSystem and ResponseSystem; call it from a "
                "system with a priority between theirs, which is -45 after a plain install()"
            )
        self._ignored.add((min(entity, other), max(entity, other)))

    def require_rest(self, call: str) -> None:
        """Refuse a call in the middle of a step, when the state is half made."""
        if any(self._has(stage) for stage in range(self.stage + 1, EVENTS)):
            raise RuntimeError(
                f"physics.{call} can't be called between the stages of a step; call it before "
                "MotionSystem or after ResponseSystem"
            )

    # The stages

    def _move(self) -> None:
        if self._dt > 0.0 and native.move_bodies(self._address):
            self._give_up()

    def _update_grid(self) -> None:
        native.update_grid(self._address)

    def _pair(self) -> None:
        if native.broad_phase(self._address):
            self._give_up()

    def _detect(self) -> None:
        if native.find_contacts(self._address, self._dt > 0.0 and self._has(RESPONSE)):
            self._give_up()
        self.events.due = True

    def _respond(self) -> None:
        if self._dt == 0.0 or not self._ran >> SAT & 1:
            return
        if self._ignored:
            self._lend_ignored()
        if native.respond(self._address, bool(self.store.traits)):
            self._give_up()
        if self._spent.count:
            self.spent = self._spent.copy(_ID).tolist()

    def _lend_ignored(self) -> None:
        self._lent = np.array(sorted(self._ignored), np.int64)
        self.world.inputs.ignored.lend(self._lent)

    def _give_up(self) -> NoReturn:
        """Take back a step that has passed a limit, and say which."""
        fault, entity = self.world.fault.kind, self.world.fault.entity
        native.abort_step(self._address)
        self.stage = EVENTS
        if fault == TOO_FAR:
            cause = f"is leaving the world, which ends at ±{limits.MAX_COORDINATE:g}"
            way_out = "delete or stop bodies that fall out of the level"
        elif fault == TOO_FAST:
            cause = f"is passing the limit of {limits.MAX_SPEED:g} pixels a second"
            way_out = "slow it, give it drag, or lower its bounce"
        elif fault == TOO_MANY_PAIRS:
            cause = f"is in a crowd that makes over {self.config.max_pairs:,} candidate pairs"
            way_out = "spread the bodies out, part them by layers, or raise Config.max_pairs"
        else:
            cause = (
                f"meets over {limits.MAX_PIECES_MET:,} solid tiles, or spans over "
                f"{limits.MAX_CELLS_UNDER:,} cells, at once"
            )
            way_out = "use a smaller shape or larger tiles, or part the two by layers"
        error = LimitError(f"entity {entity} {cause}, so this step was taken back; {way_out}")
        error.entity = entity
        raise error
