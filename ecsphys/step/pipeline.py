"""Runs the stages of a step, whichever of them a world has and whatever a game does in between."""

import math
import sys
import weakref
from collections.abc import Callable
from threading import get_ident
from time import perf_counter
from types import FrameType
from typing import Any

import esper
import numpy as np

from .. import checks, native
from ..components import Disabled
from ..components.lock import LOCK
from ..components.orientation import govern_current_world
from ..config import Config
from ..kernels.base import limits
from ..kernels.base.memory import Vec
from ..kernels.state.events import Victim
from ..store import Store
from .events import Events
from .faults import limit_error
from .loops import LOOP_CODE, is_running, loop_running

MOTION, GRID, BROAD, SAT, RESPONSE, EVENTS = range(6)
STAGE_NAMES = ("motion", "grid", "broad", "sat", "response", "events")

_ID = np.dtype(np.int64)


class Pipeline:
    """Runs one world's steps, a stage at a time.

    A stage that doesn't come after the previous one starts a new step. A step is *open* from its
    first stage until the last stage that its world has, not counting events. If the `esper.process`
    call that began it ends sooner, the step is undone before the world is next used. A step that is
    run by hand has no such call, and is undone only if one of its own stages raises.
    """

    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config = store, config
        self.world, self._address = store.tables.world, store.tables.address
        self._spent, self._victims = self.world.events.spent, self.world.events.victims
        self.events = Events(store)
        self.seconds = [0.0] * len(STAGE_NAMES)
        self.spent: list[int] = []
        """Projectiles to delete in the next step."""
        self.stage = EVENTS
        self._work: list[Callable[[int], int | None]] = [
            self._move,
            native.update_grid,
            native.broad_phase,
            self._detect,
            self._respond,
        ]
        """For each stage but the last, a function from the world's address to a fault, if any."""
        self._systems: list[list[weakref.ref[Any]]] = [[] for _ in STAGE_NAMES]
        self._detected = False
        self._by_hand = False
        self._last = RESPONSE  # the stage that closes the step
        self._loop: FrameType | None = None  # the `esper.process` that runs the open step
        self._broken = False  # a stage has raised
        self._responding = False  # `native.respond` has been called
        self._skipping = False  # the rest of this step's stages are not to run
        self._ignored: set[tuple[int, int]] = set()
        self._dt = 0.0
        self._adjusted: dict[tuple[int, int], tuple[float, ...]] = {}
        self._passed: Any = None  # the arrays of those two, while the kernels point at them
        self._apply(config, False, False)
        if config.y_down:
            store.tables.turn_y_down()

    def attach(self) -> None:
        """Make this pipeline's store and settings those of the current esper world."""
        self.store.attach()
        govern_current_world(self)

    def configure(self, config: Config) -> None:
        regrid = (config.grid, config.cell_size) != (self.config.grid, self.config.cell_size)
        wake = (config.gravity, config.sleep) != (self.config.gravity, self.config.sleep)
        self.store.run_atomically(lambda: self._apply(config, regrid, wake))

    def _apply(self, config: Config, regrid: bool, wake: bool) -> None:
        self.config, settings = config, self.world.settings
        self._usual_dt, self._max_dt = min(config.dt, config.max_dt), config.max_dt
        settings.gravity, settings.loose = Vec(*config.gravity), config.grid == "loose"
        settings.cell_size, settings.max_pairs = config.cell_size or 0.0, config.max_pairs
        settings.iterations, settings.substeps = config.iterations, config.substeps or 0
        bounds, self._is_bounded = config.bounds or (0, 0, 0, 0), config.bounds is not None
        settings.low, settings.high = Vec(*bounds[:2]), Vec(*bounds[2:])
        if wake:
            native.wake_all(self._address)
        settings.sleep = self.store.tables.sleeps = config.sleep
        if regrid:
            self.store.tables.flush(regrid=True)

    def likely_dt(self) -> float:
        """The length of the next step, if it is as long as the last."""
        return float(self.world.step.last_dt) or self._usual_dt

    def enlist(self, stage: int, system: esper.Processor) -> None:
        living = [each for each in self._systems[stage] if each() is not None]
        self._systems[stage] = [*living, weakref.ref(system)]

    def _system_for(self, stage: int) -> esper.Processor | None:
        """The system that will run a stage, or None.

        It must be in the esper world, unless the step is run by hand, when any live system counts.
        """
        for reference in self._systems[stage]:
            system: esper.Processor | None = reference()
            if system is not None and (
                self._by_hand or esper.get_processor(type(system)) is system
            ):
                return system
        return None

    def run(self, stage: int, system: esper.Processor, dt: Any, locked: bool = False) -> None:
        """Run one stage.

        Only a system's `process` may call this, since it inspects the call stack to find out what
        called `process`.
        """
        started, store = perf_counter(), self.store
        tracker, tables = store.tracker, store.tables
        is_away = esper.event_registry is not tracker.registry
        is_behind = tracker.changed or tables.changes or store.sync_open
        if (is_away or is_behind or store.multithreaded) and not locked:
            with LOCK:
                if (is_away or not store.attached) and not self._enter_world(stage, system):
                    return
                self.run(stage, system, dt, True)
        else:
            if dt is None:
                dt = self._usual_dt
            elif type(dt) is not float or not 0.0 <= dt <= self._max_dt:
                dt = min(checks.at_least_zero("dt", dt), self._max_dt)
            try:
                if stage != self.stage + 1 or is_behind or self._skipping:
                    if stage <= self.stage:
                        self._begin(stage, dt, system, sys._getframe(3 if locked else 2))
                    elif not self._resume(stage, system):
                        return
                self.stage = stage
                if stage != EVENTS and (fault := self._work[stage](self._address)):
                    self._meet_limit(fault, stage)
                if stage >= self._last:
                    store.open_step = self._loop = None
                    tables.in_progress = False
                    if self._is_bounded and stage == self._last:
                        self._disable_strays()
            except BaseException:
                self._break_off()
                raise
        if stage == EVENTS and not locked and not self._skipping:
            self.events.send()
        self.seconds[stage] = perf_counter() - started

    def _break_off(self) -> None:
        """End a step whose stage has raised."""
        with LOCK:
            self._broken = True
            self.take_back()
            self.stage = EVENTS

    def _resume(self, stage: int, system: esper.Processor) -> bool:
        """Get ready for a later stage of the same step. Return False if it is to be skipped."""
        if self._skipping:
            self.stage = stage
            return False
        if self.store.tracker.changed or self.store.tables.changes or self.store.sync_open:
            self.store.sync(True)
        if self._loop is not None:
            self._catch_up(stage, system)
        return True

    def _catch_up(self, stage: int, system: esper.Processor) -> None:
        """Run the stages that esper has passed over, as it does after a system removes itself."""
        for missed in range(self.stage + 1, stage):
            own = self._system_for(missed)
            is_due = own is not None and self.store.tracker.runs_before(own, system)
            if is_due and (fault := self._work[missed](self._address)):
                self._meet_limit(fault, missed)

    def take_back_if_abandoned(self) -> None:
        loop, thread = self._loop, self.store.tracker.stepping_thread
        if self._broken:
            self.take_back()
        elif loop is not None and thread is not None and not is_running(loop, thread):
            self._end_open_step()

    def _end_open_step(self) -> None:
        """Undo an open step whose `esper.process` call has ended, unless it spans two calls."""
        systems = (
            [system for each in self._systems[stage] if (system := each()) is not None]
            for stage in (self._last, self.stage)
        )
        closing, latest = systems
        if closing and latest and self.store.tracker.runs_before(closing[-1], latest[-1]):
            self._loop = None  # the game has ordered the systems so that a step spans two calls
        else:
            self.take_back()

    def take_back(self) -> None:
        """Undo the open step, if there is one. If this is interrupted, it is safe to call again."""
        store = self.store
        if store.open_step is None:
            return
        self._broken = True
        if not self._responding or self.world.step.detected:
            # Only a successful `respond` makes the step final, so this step has no events to send.
            self.events.due = False
        native.abort_step(self._address)
        self.stage, self._loop, store.open_step = EVENTS, None, None

    def _enter_world(self, stage: int, system: esper.Processor) -> bool:
        """Return whether a system should run when its store isn't following the current world.

        If it should, attach the store to that world.
        """
        store = self.store
        if esper.event_registry is store.tracker.registry:
            self.attach()
            return True
        if esper.get_processor(type(system)) is not system:
            # The game has switched worlds, and esper is finishing the old world's list.
            if store.open_step is not None and self._loop is not None:
                self.take_back()
                self._skipping = True
            if self._skipping:
                self.stage = stage
            return False
        if store.attached:
            raise RuntimeError(
                f"this Physics belongs to the esper world {store.tracker.name!r}, but its systems "
                f"are in {esper.current_world!r}; give each world its own, with ecsphys.install()"
            )
        self.attach()
        return True

    def _begin(self, stage: int, dt: float, system: esper.Processor, caller: Any) -> None:
        store, tables = self.store, self.store.tables
        by_hand = esper.get_processor(type(system)) is not system
        loop = None if by_hand else caller
        if loop is not None and loop.f_code is not LOOP_CODE:
            loop = loop_running(system, caller)
        if tables.in_progress:
            with LOCK:
                store.recover()
                if self._loop is not None and self._loop is not loop:
                    self._end_open_step()
                store.open_step = None
        self.stage, self._skipping, store.tracker.stepping_thread = EVENTS, False, get_ident()
        if self.events.due and self._system_for(EVENTS) is not None:
            self.events.collect()
        if self._spent.count:
            self.spent = self._spent.copy(_ID).tolist()
        self.events.due, self._dt = False, dt if dt >= limits.MIN_DT else 0.0
        if tables.fault.kind:  # left by a query that was interrupted
            native.forget_fault(self._address)
        native.begin_step(self._address, self._dt)
        if store.tracker.changed or tables.changes or store.awaiting_readouts or self.spent:
            with LOCK:
                store.tracker.changed |= store.awaiting_readouts
                store.sync(True)
                if self.spent:
                    self._delete_spent()
        if store.incomplete:
            store.warn_of_incomplete()
        if store.joints.unchecked:
            store.joints.warn_of_idle_motors()
        if self._ignored or self._adjusted or self._passed is not None:
            self._ignored.clear()
            self._adjusted.clear()
            self._pass_choices()
            self._passed = None
        self._by_hand, self._last = by_hand, RESPONSE
        while self._last > stage and self._system_for(self._last) is None:
            self._last -= 1
        self._broken = self._detected = self._responding = False
        self.seconds = [0.0] * len(STAGE_NAMES)
        self.stage, self._loop, tables.in_progress, store.open_step = stage, loop, True, self

    def _delete_spent(self) -> None:
        store = self.store
        for entity in self.spent:
            # The game may have deleted it, armed it with a new Projectile, or cleared the world.
            if entity in store.row_of and store.tables.traits["spent"][store.row_of[entity]]:
                esper.delete_entity(entity)
        self.spent = []
        store.sync(True)

    def _require_detected(self, call: str) -> None:
        self.store.recover()
        if self.stage != SAT:
            raise RuntimeError(
                f"physics.{call} works only between SATSystem and ResponseSystem; call it from a "
                "system with a priority between theirs, which is -45 after a plain install()"
            )

    def ignore(self, entity: int, other: int) -> None:
        self._require_detected("ignore")
        a, b = self.store.families.root(entity), self.store.families.root(other)
        self._ignored.add((min(a, b), max(a, b)))

    def adjust(self, entity: int, other: int, values: tuple[float, ...]) -> None:
        """The values are those of an `Adjustment`."""
        self._require_detected("adjust")
        old = self._adjusted.get(pair := (min(entity, other), max(entity, other)), values)
        kept = zip(values, old, strict=True)
        self._adjusted[pair] = tuple(was if new == math.inf else new for new, was in kept)

    def require_rest(self, call: str) -> None:
        """Raise if a step is under way, since the state is incomplete between its stages."""
        self.store.recover()
        if self.store.open_step is not None and (
            self._loop is not None
            or any(self._system_for(stage) for stage in range(self.stage + 1, EVENTS))
        ):
            raise RuntimeError(
                f"physics.{call} can't be called between the stages of a step; call it before "
                "MotionSystem or after ResponseSystem"
            )

    # The stages

    def _move(self, address: int) -> int:
        return native.move_bodies(address) if self._dt > 0.0 else 0

    def _detect(self, address: int) -> int:
        self.events.due = self._detected = True
        return native.find_contacts(address, self._dt > 0.0 and self._last == RESPONSE)

    def _respond(self, address: int) -> int:
        if self._dt == 0.0 or not self._detected:
            return 0
        if self._ignored or self._adjusted:
            self._pass_choices()
        self._responding = True
        fault = native.respond(address, len(self.store.traits) > 0)
        if self._victims.count:
            self.store.run_atomically(self._note_victims)
        return fault

    def _note_victims(self) -> None:
        found: dict[int, list[int]] = {}
        for row, entity, _ in self._victims.copy(np.dtype(Victim)).tolist():
            found.setdefault(row, []).append(entity)
        for row, entities in found.items():
            if (damage := self.store.traits[row][1]) is not None:
                damage._add_victims(entities)

    def _pass_choices(self) -> None:
        inputs, pairs = self.world.inputs, sorted(self._adjusted)
        inputs.ignored.count = inputs.adjusted.count = 0
        self._passed = ignored, adjusted, adjustments = (
            np.array(sorted(self._ignored), np.int64),
            np.array(pairs, np.int64),
            np.array([self._adjusted[pair] for pair in pairs], np.float64),
        )
        inputs.ignored.point_at(ignored)
        inputs.adjustments.point_at(adjustments)
        inputs.adjusted.point_at(adjusted)

    # Bodies that leave play

    def _meet_limit(self, fault: int, stage: int) -> None:
        """Disable the bodies that would pass a limit, and run the step so far again without them.

        For any other fault, raise `LimitError`. `run` then undoes the step.
        """
        with LOCK:
            while fault:
                self._responding = False
                runaways = sorted(set(self.world.fault.runaways.copy(_ID).tolist()))
                if not runaways:
                    raise limit_error(fault, self.world.fault.entity, self.config.max_pairs)
                self.events.due = self._detected = False
                native.abort_step(self._address)
                native.begin_step(self._address, self._dt)
                self._disable(runaways)
                self.store.sync(True)
                stages = (n for n in range(stage + 1) if n == stage or self._system_for(n))
                fault = next(filter(None, (self._work[n](self._address) for n in stages)), 0)

    def _disable_strays(self) -> None:
        with LOCK:
            if self._dt > 0.0 and native.find_strays(self._address):
                self._disable(sorted(self.world.output.entities.copy(_ID).tolist()))

    def _disable(self, entities: list[int]) -> None:
        self.events.post("out_of_bounds", entities)
        for entity in entities:
            esper.add_component(entity, Disabled())
