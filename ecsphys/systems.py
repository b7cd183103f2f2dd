"""The six esper processors, and `install`."""

from typing import Any, ClassVar, Self

import esper

from . import checks
from .components.lock import LOCK
from .config import Config
from .physics import Physics
from .step.pipeline import BROAD, EVENTS, GRID, MOTION, RESPONSE, SAT


class _System(esper.Processor):
    _stage: ClassVar[int]

    def __init__(self, physics: Physics) -> None:
        if not isinstance(physics, Physics):
            raise TypeError(f"{type(self).__name__} takes a Physics, not {physics!r}")
        self.physics, self._turn = physics, (physics._pipeline, self._stage)
        physics._pipeline.enlist(self._stage, self)

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        self._turn[0].enlist(self._stage, twin)
        return twin

    def process(self, dt: float | None = None, *args: Any, **kwargs: Any) -> None:
        """Run this system's stage of a step that lasts `dt` seconds, by default `Config.dt`.

        Arguments after `dt` are ignored.
        """
        pipeline, stage = self._turn
        pipeline.run(stage, self, dt)


class MotionSystem(_System):
    """The first stage of a step, which moves bodies by gravity, drag, velocity and spin."""

    _stage = MOTION


class GridUpdateSystem(_System):
    """The second stage of a step, which puts the shapes in the broad phase's grid."""

    _stage = GRID


class BroadPhaseSystem(_System):
    """The third stage of a step, which finds the pairs that may touch, filtered by layer."""

    _stage = BROAD


class SATSystem(_System):
    """The fourth stage of a step, which tests the candidate pairs and finds the contacts.

    Once it has run, `Contact` and `physics.hits` describe this step.
    """

    _stage = SAT


class ResponseSystem(_System):
    """The fifth stage of a step, which pushes overlapping bodies apart.

    It also solves joints, and applies bounce, friction, alignment and damage.
    """

    _stage = RESPONSE


class EventSystem(_System):
    """The last stage of a step, which sends the esper events once the step's state is final."""

    _stage = EVENTS


SYSTEMS = (MotionSystem, GridUpdateSystem, BroadPhaseSystem, SATSystem, ResponseSystem, EventSystem)


def install(config: Config | None = None, priority: int = 0) -> Physics:
    """Add the six physics systems to the current esper world, and return their `Physics`.

    They replace any that are already installed there. Their priorities run from `priority - 10`
    down to `priority - 60` in steps of 10, so by default a game's own systems run before the step.
    """
    checks.number("priority", priority)
    physics = Physics(config)
    with LOCK:
        physics._pipeline.attach()
    for place, system in enumerate(SYSTEMS, start=1):
        esper.remove_processor(system)
        esper.add_processor(system(physics), priority - 10 * place)
    return physics
