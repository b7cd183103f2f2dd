"""Shows the two peers side by side, and takes the left player's keys."""

import arcade
from arcade.key import DOWN, KEY_1, KEY_2, KEY_3, KEY_4, LEFT, RIGHT, SPACE, UP, A, C, D, S, W, X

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
    Buttons.LEFT: (LEFT, A),
    Buttons.RIGHT: (RIGHT, D),
    Buttons.JUMP: (UP, W),
    Buttons.DROP: (DOWN, S),
    Buttons.FIRE: (SPACE,),
    Buttons.SLASH: (C,),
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
            self._panes.append(Pane(peer.game, arcade.LBWH(left, split, width, SIZE.y), picture))
            self.meters.append(Meter(peer, arcade.LBWH(left, BAR, width, split - BAR)))
        self._until_refresh, self._has_stepped = 0.0, False

    def control(self) -> None:
        held = (button for button, keys in BINDINGS.items() if self.pressed(*keys))
        self.scene.buttons = Buttons(sum(held))

    def on_key_press(self, key: int) -> None:
        if key in (KEY_1, KEY_2):
            self.scene.link.change_lag(LAG_STEP if key == KEY_2 else -LAG_STEP)
        elif key in (KEY_3, KEY_4):
            self.scene.link.change_loss(LOSS_STEP if key == KEY_4 else -LOSS_STEP)
        elif key == X:
            self.scene.corrupt()

    def update(self) -> None:
        self._until_refresh -= self.scene.dt
        self._has_stepped = True

    def draw(self) -> None:
        for pane in self._panes:
            pane.draw()

    def draw_overlay(self) -> None:
        for pane in self._panes:
            with pane.camera.activate():
                pane.overlay.draw()

    def draw_screen(self) -> None:
        """The figures change slowly enough to be read, but are always current in a pause."""
        if self._until_refresh <= 0 or not self._has_stepped:
            self._until_refresh = READOUT_PERIOD
            for meter in self.meters:
                meter.refresh(self.scene.confirmed)
        self._has_stepped = False
        for meter in self.meters:
            meter.draw()
