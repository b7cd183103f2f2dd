"""`FixedStep` runs a world in steps of one length, whatever the frame rate."""

import math
from typing import Any

import esper

from . import checks
from .components.orientation import current_config
from .kernels.base.limits import MIN_DT
from .kernels.base.tolerances import SAME_SHARE

_FASTEST = 1000


class FixedStep:
    """Turns frames of any length into whole steps, so a game plays alike on any screen.

    Call `advance` once a frame, and pass `fraction` to whatever draws. `dt` is the length of a step
    in seconds, by default the current world's `Config.dt`. A frame longer than `max_frame_time`
    seconds counts as only that long.
    """

    def __init__(self, dt: float | None = None, *, max_frame_time: float = 0.1) -> None:
        self._dt = None if dt is None else checks.positive("dt", dt, MIN_DT)
        self._max_frame_time = checks.positive("max_frame_time", max_frame_time)
        self._paused, self._time_scale, self._owed = False, 1.0, 0.0

    def __repr__(self) -> str:
        return f"<FixedStep of {self.dt:g} s, paused={self.paused}, time_scale={self.time_scale:g}>"

    @property
    def dt(self) -> float:
        """The length of a step in seconds.

        If none was given, it is the current world's `Config.dt`, capped at `Config.max_dt`.
        """
        config = current_config()
        return min(config.dt, config.max_dt) if self._dt is None else self._dt

    @property
    def paused(self) -> bool:
        """Whether the game is paused. While paused, no step runs and `fraction` doesn't change."""
        return self._paused

    @paused.setter
    def paused(self, value: bool) -> None:
        self._paused = checks.flag("FixedStep.paused", value)

    @property
    def time_scale(self) -> float:
        """The seconds of game time that pass in each real second, from 0 to 1,000.

        A value under 1 gives slow motion: steps keep their length, and come less often.
        """
        return self._time_scale

    @time_scale.setter
    def time_scale(self, value: float) -> None:
        self._time_scale = checks.at_least_zero("FixedStep.time_scale", value, _FASTEST)

    @property
    def fraction(self) -> float:
        """How far through the latest step to draw, from 0 for its start to 1 for its end."""
        return min(max(self._owed, 0.0), 1.0)

    def advance(self, frame_time: float, *args: Any, **kwargs: Any) -> int:
        """Run `esper.process(dt, *args, **kwargs)` for each step that is due, and return how many.

        `frame_time` is the seconds since the last frame. It is capped at `max_frame_time`, so a
        stall slows the game and is not made up for. If a system or an event handler sets `paused`,
        no more steps run in that frame.
        """
        seconds, dt = checks.at_least_zero("frame_time", frame_time), self.dt
        if not MIN_DT <= dt <= current_config().max_dt:
            raise ValueError(
                f"a FixedStep's dt of {dt:g} isn't a step that this world can take; keep it above "
                f"0 and within Config.max_dt, which is {current_config().max_dt:g}"
            )
        if self._paused:
            return 0
        # Whole steps that a pause or an exception has left over are dropped.
        self._owed = (
            math.fmod(self._owed, 1) + min(seconds, self._max_frame_time) * self._time_scale / dt
        )
        steps = 0
        while self._owed > 1 - SAME_SHARE and not self._paused:
            self._owed -= 1
            esper.process(dt, *args, **kwargs)
            steps += 1
        if self._paused:
            self._owed = 1 - 2 * SAME_SHARE  # draw the end of the step that paused the game
        return steps
