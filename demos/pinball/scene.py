"""A game of pinball, and a stand-in who plays it."""

import esper

from ecsphys import Body, Config, Transform

from ..scene import Scene
from . import table
from .controls import Controls
from .rules import BALLS_A_GAME, Rules
from .table import FLIPPER_LENGTH, PIVOT, SERVE, SHOOTER_WALL, Ball

FLIP_SECONDS, RECOVERY_SECONDS = 0.15, 0.1


class PinballScene(Scene):
    config = Config(gravity=(0, -750))

    def build(self) -> None:
        table.add_playfield()
        self.left, self.right = table.add_flipper(-1), table.add_flipper(1)
        self.plunger = table.add_plunger()
        self.rules = Rules(self.physics, self.random)
        esper.add_processor(Controls(), 100)
        esper.add_processor(self.rules, -100)
        self.rules.start_game()
        self._lower_at = {-1: -1.0, 1: -1.0}
        self._wanted_pull, self._wanted_reach = 0.7, 0.6

    @property
    def loaded(self) -> bool:
        """Whether a ball is on the plunger."""
        places = (at for _, (_, at) in esper.get_components(Ball, Transform))
        return any(at.x > SHOOTER_WALL and at.y < SERVE.y + 1 for at in places)

    def autoplay(self) -> None:
        if self.rules.over:
            self.rules.start_game()
        balls = [(at, body) for _, (_, at, body) in esper.get_components(Ball, Transform, Body)]
        self._work_plunger()
        now = self.frame * self.dt
        for side, flipper in ((-1, self.left), (1, self.right)):
            ready = now > self._lower_at[side] + RECOVERY_SECONDS
            if ready and any(self._in_reach(side, at, body) for at, body in balls):
                self._lower_at[side] = now + FLIP_SECONDS
                self._wanted_reach = self.random.uniform(0.45, 0.85)
            flipper.held = now < self._lower_at[side]

    def _work_plunger(self) -> None:
        if not self.plunger.held:
            self._wanted_pull = self.random.uniform(0.5, 0.95)
        drawn = self.plunger.held and self.plunger.pull >= self._wanted_pull
        self.plunger.held = self.loaded and not drawn

    def _in_reach(self, side: int, at: Transform, body: Body) -> bool:
        x, y = at.position + body.velocity * 0.03
        reach = (PIVOT.x - side * x) / FLIPPER_LENGTH
        nearest = self._wanted_reach if body.vy > -250 else 0.3
        return nearest < reach < 1.25 and PIVOT.y - 50 < y < PIVOT.y + 14

    def status(self) -> str:
        rules = self.rules
        state = "game over" if rules.over else f"ball {rules.ball_number} of {BALLS_A_GAME}"
        multiball = "   multiball" if rules.balls_in_play > 1 else ""
        return f"score {rules.score:,}   {state}{multiball}"
