"""What `ecsphys.show` opens: any world, to pause, rewind, drag, pan and zoom."""

import warnings
from collections import deque

from .. import Physics, Snapshot, checks
from ..drawing.extent import extent_of
from ..drawing.links import current_physics
from ..drawing.portrait import Portrait
from ..drawing.window import NoWindowError
from .dragging import Dragger
from .game import Game
from .hud import BAR, WHITE
from .pen import Pen
from .player import Player
from .windows import open_window

HISTORY, SHAPES_A_STEP = 600, 500
"""How many snapshots are kept. With more shapes than the second, steps between are skipped."""
ZOOM_A_CLICK, LEAST_ZOOM, MOST_ZOOM = 1.2, 1e-6, 1e6


class Inspector(Game):
    keys = (
        ("Drag a body", "move it"),
        ("Drag elsewhere", "pan"),
        ("Wheel", "zoom"),
        ("F", "fit"),
        ("Hold ←", "rewind"),
        ("Hold →", "go on"),
        ("R", "back to the start"),
    )

    def setup(self) -> None:
        self.renderer, self.steps = Portrait(self.physics), 0
        self.dragger, self._grabbed = Dragger(self.physics), self.mouse
        self._start = 0, self.physics.snapshot()
        self._history = deque[tuple[int, Snapshot]](maxlen=HISTORY)
        self.fit()

    def fit(self) -> None:
        self.camera.fit_box(*extent_of(self.physics), self.camera.size * 0.85 - (0, 2 * BAR))

    def step(self) -> None:
        if self.steps % (1 + self.physics.stats.shapes // SHAPES_A_STEP) == 0:
            self._history.append((self.steps, self.physics.snapshot()))
        super().step()
        self.steps += 1

    def _go_back(self, steps: int, snapshot: Snapshot) -> None:
        self.physics.restore(snapshot)
        self.dragger.release()
        self.steps = steps

    def animate(self, seconds: float) -> None:
        if self.buttons:
            self.dragger.move(self.mouse)
        else:
            self.dragger.release()
        if self.pressed("left") and self._history:
            self._go_back(*self._history.pop())
        elif self.pressed("right"):
            self.step()

    def on_key_press(self, key: str) -> None:
        self.paused |= key in ("left", "right")
        if key == "f":
            self.fit()
        elif key == "r":
            self._history.clear()
            self._go_back(*self._start)

    def on_mouse_press(self, button: str) -> None:
        self._grabbed = self.mouse
        if button == "left":
            self.dragger.grab(self.mouse)

    def on_mouse_move(self) -> None:
        if self.buttons and self.dragger.joint is None:
            self.camera.offset += self._grabbed - self.mouse

    def on_mouse_scroll(self, clicks: float) -> None:
        under, zoom = self.mouse, self.camera.zoom * ZOOM_A_CLICK ** min(max(clicks, -9), 9)
        self.camera.zoom = min(max(zoom, LEAST_ZOOM), MOST_ZOOM)
        self.camera.offset += under - self.mouse

    def draw(self, pen: Pen) -> None:
        pen.world(self.renderer)
        if joint := self.dragger.joint:
            pen.line(joint.anchors[1], joint.target, WHITE, 2 / self.camera.zoom)

    def status(self) -> str:
        x, y = self.mouse
        return f"step {self.steps:,}   {self.steps * self.dt:.2f} s   mouse at ({x:.5g}, {y:.5g})"


def inspect(physics: Physics | None) -> None:
    if physics is None and (physics := current_physics()) is None:
        raise RuntimeError("this esper world has no physics to show; call ecsphys.install() first")
    with checks.instance("physics", physics, Physics).visit():
        game = Inspector(physics)
        try:
            window = open_window("ecsphys", resizable=True)
        except NoWindowError as error:
            advice = "physics.to_svg() gives a picture with no window"
            warnings.warn(f"ecsphys.show() can't open a window: {error}; {advice}", stacklevel=3)
            return
        try:
            window.run(Player(game, window, "ecsphys"))
        finally:
            window.close()
            game.dragger.release()
