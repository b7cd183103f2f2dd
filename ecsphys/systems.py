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
        """Run this stage for `dt` seconds, or for `config.dt`."""
        pipeline, stage = self._turn
        pipeline.run(stage, self, dt)


class MotionSystem(_System):
    """Applies gravity, drag, velocity and spin."""

    _stage = MOTION


class GridUpdateSystem(_System):
    """Inserts the shapes in the configured grid."""

    _stage = GRID


class BroadPhaseSystem(_System):
    """Finds the candidate pairs, each once, filtered by layer."""

    _stage = BROAD


class SATSystem(_System):
    """Finds the contacts. From here on, `Contact` and `physics.hits` are current."""

    _stage = SAT


class ResponseSystem(_System):
    """Projects bodies out, and applies bounce, friction, alignment and damage."""

    _stage = RESPONSE


class EventSystem(_System):
    """Sends the esper events, once the step's state is final."""

    _stage = EVENTS


SYSTEMS = (MotionSystem, GridUpdateSystem, BroadPhaseSystem, SATSystem, ResponseSystem, EventSystem)


def install(config: Config | None = None, priority: int = 0) -> Physics:
    """Add the six systems to the current esper world, in place of any that it has.

    They take the priorities `priority - 10`, `- 20` … `- 60`, so by default a game's own systems
    run before the step.
    """
    checks.number("priority", priority)
    physics = Physics(config)
    with LOCK:
        physics._pipeline.attach()
    for place, system in enumerate(SYSTEMS, start=1):
        esper.remove_processor(system)
        esper.add_processor(system(physics), priority - 10 * place)
    return physics
