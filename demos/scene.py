"""The half of a demo that needs no screen."""

import dataclasses
import itertools
import random
import statistics
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import esper

import ecsphys
from ecsphys import Config

WIDTH, HEIGHT = 1280, 720
"""The window, in pixels."""
BAR = 48
"""The height of the readout along the window's top, and of the key help along its bottom."""
READOUT_PERIOD = 0.2
"""Seconds between changes of the readout. Any faster and it can't be read."""

_world_numbers = itertools.count(1)


@dataclasses.dataclass(frozen=True)
class Options:
    """What the command line asks of a scene."""

    settings: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    """Fields of `Config` that replace the scene's own."""
    count: int | None = None
    seed: int = 0
    map: Path | None = None


class Scene:
    """Entities and rules, in a new esper world that stays current until `close`."""

    config: ClassVar[Config] = Config()
    default_count: ClassVar[int | None] = None
    """What `count` is without `--count`, or None if the scene has nothing to count."""
    takes_map: ClassVar[bool] = False
    """Whether it reads `options.map`."""

    def __init__(self, options: Options | None = None) -> None:
        self.options = options = options or Options()
        self.count = (self.default_count or 0) if options.count is None else options.count
        self.random = random.Random(options.seed)
        self.frame = 0
        """Steps so far."""
        self._step_times: deque[float] = deque(maxlen=30)
        self._outer_world, self._world = esper.current_world, f"demo {next(_world_numbers)}"
        esper.switch_world(self._world)
        try:
            self.physics = ecsphys.install(dataclasses.replace(self.config, **options.settings))
            self.build()
        except BaseException:
            self.close()
            raise

    @property
    def dt(self) -> float:
        """Seconds in a step."""
        return min(self.physics.config.dt, self.physics.config.max_dt)

    def build(self) -> None:
        """Create the entities and add the rules.

        A `ValueError` or an `OSError` from here is shown to the user as one line.
        """
        raise NotImplementedError

    def autoplay(self) -> None:
        """Stand in for the player. In a run that has none, this comes before each step."""

    def status(self) -> str:
        """One line on the state of the game, for the readout and the summary."""
        return ""

    def readout(self) -> str:
        """One line on the engine: the latest step's counts, and the median time of the last few."""
        stats = self.physics.stats
        return (
            f"{self.physics.config.grid} grid   bodies {stats.bodies:,}   pairs {stats.pairs:,}   "
            f"contacts {stats.contacts:,}   grid entries {stats.grid_entries:,}   "
            f"step {statistics.median(self._step_times or [0.0]) * 1000:.2f} ms"
        )

    def step(self) -> None:
        """Run every processor once."""
        esper.process(self.dt)
        self.count_step()

    def count_step(self) -> None:
        """Note a step for the readout. A `step` that runs the world in its own way must do so."""
        self.frame += 1
        self._step_times.append(self.physics.stats.step_seconds)

    def play(self, frames: int) -> None:
        """Run some steps with `autoplay` at the controls."""
        for _ in range(frames):
            self.autoplay()
            self.step()

    def restarted(self) -> Self:
        """Close the scene and start it again, on the grid that is in use now."""
        settings = {**self.options.settings, "grid": self.physics.config.grid}
        self.close()
        return type(self)(dataclasses.replace(self.options, settings=settings))

    def swap_grid(self) -> None:
        self.physics.configure(grid="loose" if self.physics.config.grid == "regular" else "regular")

    def close(self) -> None:
        """Delete the scene's world, and go back to the one that was current before."""
        esper.switch_world(self._world)
        # esper would look for a freed handler in whichever world is current by then, and fail.
        esper.event_registry.clear()
        esper.switch_world(self._outer_world)
        esper.delete_world(self._world)
