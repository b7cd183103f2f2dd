"""Shows the two peers side by side, and takes the left player's keys."""

from ecsphys import Vec2
from ecsphys.viewer import Camera, Pen

from ..scene import BAR, HEIGHT, READOUT_PERIOD, WIDTH
from ..view import View
from .arena import SIZE
from .meter import Meter
from .pane import Pane
from .parts import Buttons
from .scene import DuelScene
from .scenery import scenery

GAP = 8
LAG_STEP, LOSS_STEP = 3, 10
BINDINGS = {
    Buttons.LEFT: ("left", "a"),
    Buttons.RIGHT: ("right", "d"),
    Buttons.JUMP: ("up", "w"),
    Buttons.DROP: ("down", "s"),
    Buttons.FIRE: ("space",),
    Buttons.SLASH: ("c",),
}


class DuelView(View[DuelScene]):
    keys = (
        ("← →", "run"),
        ("↑", "jump"),
        ("↓", "drop"),
        ("Space", "fire"),
        ("C", "slash"),
        ("1 2", "less or more lag"),
        ("3 4", "less or more loss"),
        ("X", "corrupt the right peer"),
    )

    def setup(self) -> None:
        self._panes: list[Pane] = []
        self.meters: list[Meter] = []
        picture, width, split = scenery(), (WIDTH - GAP) // 2, HEIGHT - BAR - SIZE.y
        for peer in self.scene.peers:
            left = peer.side * (width + GAP)
            camera = Camera(peer.game.physics, (width, SIZE.y), (left, BAR))
            self._panes.append(Pane(peer.game, camera, picture))
            self.meters.append(Meter(peer, Vec2(left, split), width))
        self._until_refresh, self._has_stepped = 0.0, False

    def control(self) -> None:
        held = (button for button, keys in BINDINGS.items() if self.pressed(*keys))
        self.scene.buttons = Buttons(sum(held))

    def on_key_press(self, key: str) -> None:
        if key in ("1", "2"):
            self.scene.link.change_lag(LAG_STEP if key == "2" else -LAG_STEP)
        elif key in ("3", "4"):
            self.scene.link.change_loss(LOSS_STEP if key == "4" else -LOSS_STEP)
        elif key == "x":
            self.scene.corrupt()

    def update(self) -> None:
        self._until_refresh -= self.scene.dt
        self._has_stepped = True

    def draw(self, pen: Pen) -> None:
        for pane in self._panes:
            pane.draw(pen)

    def draw_overlay(self, pen: Pen) -> None:
        for pane in self._panes:
            with pen.through(pane.camera):
                pen.world(pane.overlay)

    def draw_screen(self, pen: Pen) -> None:
        """The figures change slowly enough to be read, but are always current in a pause."""
        if self._until_refresh <= 0 or not self._has_stepped:
            self._until_refresh = READOUT_PERIOD
            for meter in self.meters:
                meter.refresh(self.scene.confirmed)
        self._has_stepped = False
        for meter in self.meters:
            meter.draw(pen)
