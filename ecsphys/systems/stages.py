"""The six esper processors."""

from typing import TYPE_CHECKING, Any, ClassVar

import esper

from .pipeline import BROAD, EVENTS, GRID, MOTION, RESPONSE, SAT, Pipeline

if TYPE_CHECKING:
    from ..physics import Physics


class _System(esper.Processor):
    _stage: ClassVar[int]

    def __init__(self, physics: "Physics") -> None:
        pipeline = getattr(physics, "_pipeline", None)
        if not isinstance(pipeline, Pipeline):
            raise TypeError(f"{type(self).__name__} takes a Physics, not {physics!r}")
        self.physics, self._pipeline = physics, pipeline
        pipeline.enlist(self._stage, self)

    def process(self, dt: float | None = None, *args: Any, **kwargs: Any) -> None:
        """Run this stage for `dt` seconds, or for `config.dt`."""
        self._pipeline.run(self._stage, self, dt)


class MotionSystem(_System):
    """Applies gravity, drag, velocity and spin."""

    _stage = MOTION


class GridUpdateSystem(_System):
    """Files the shapes in the configured grid."""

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
