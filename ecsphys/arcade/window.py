"""The viewer's window, in arcade."""

import itertools
import weakref
from typing import Any, Self

import arcade
import numpy as np
from arcade import key
from PIL import Image
from pyglet.graphics import Batch

from ..drawing import View
from ..drawing.colors import RGBA
from ..drawing.marks import Marks
from ..drawing.window import FONTS, Area, Listener, Picture
from .canvas import Canvas

_KEYS = {
    getattr(key, name): name.lower()
    for name in ("LEFT", "RIGHT", "UP", "DOWN", "SPACE", "ENTER", "TAB", "ESCAPE", "BACKSPACE")
}
_KEYS |= {key.LSHIFT: "shift", key.RSHIFT: "shift"} | {code: chr(code) for code in range(33, 127)}
_BUTTONS = {
    arcade.MOUSE_BUTTON_LEFT: "left",
    arcade.MOUSE_BUTTON_MIDDLE: "middle",
    arcade.MOUSE_BUTTON_RIGHT: "right",
}
_POINTS_A_PIXEL = 0.75

_numbers = itertools.count()


class Events(arcade.View):
    """Passes arcade's events on to a listener."""

    def __init__(self, window: arcade.Window, listener: Listener) -> None:
        super().__init__(window)
        self._listener = listener

    def on_update(self, delta_time: float) -> None:
        self._listener.update(delta_time)
        if not self._listener.running:
            arcade.exit()

    def on_draw(self) -> None:
        self._listener.draw()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self._listener.on_key(_KEYS.get(symbol, f"key {symbol}"), True)
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._listener.on_key(_KEYS.get(symbol, f"key {symbol}"), False)

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._listener.on_move(x, self.window.height - y)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, 0, 0)
        self._listener.on_button(_BUTTONS.get(button, "middle"), True)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._listener.on_button(_BUTTONS.get(button, "middle"), False)

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self.on_mouse_motion(x, y, 0, 0)
        self._listener.on_scroll(scroll_y)

    def on_deactivate(self) -> None:
        self._listener.on_blur()

    def on_close(self) -> bool:
        """Stop the loop, but keep the window for a screenshot."""
        self._listener.running = False
        return True


class ArcadeWindow:
    """Laying text out is slow, so a label is kept for as long as each frame has its words."""

    library = "arcade"

    def __init__(self, window: arcade.Window) -> None:
        self._window, self._canvas, self._batch = window, Canvas(window.ctx), Batch()
        self._last: dict[tuple[Any, ...], list[arcade.Text]] = {}
        self._shown: dict[tuple[Any, ...], list[arcade.Text]] = {}
        self._images = weakref.WeakKeyDictionary[Picture, tuple[arcade.Texture, Any]]()

    @classmethod
    def open(cls, title: str, size: tuple[int, int], visible: bool, resizable: bool) -> Self:
        return cls(arcade.Window(*size, title, resizable=resizable, visible=visible, vsync=visible))

    @property
    def size(self) -> tuple[int, int]:
        return self._window.width, self._window.height

    def clear(self, color: RGBA) -> None:
        self._window.default_camera.use()
        self._window.clear(color)

    def paint(self, marks: Marks, clip: Area) -> None:
        (width, height), (left, top, across, down) = np.maximum(self.size, 1).tolist(), clip
        view = View(complex(width, height) / 2, 0j, 1.0, (2 / width, 0.0, 0.0, -2 / height))
        screen = self._window.ctx.screen
        screen.scissor = round(left), round(height - top - down), round(across), round(down)
        try:
            self._canvas.draw(marks, view)
        finally:
            screen.scissor = None

    def image(self, picture: Picture, area: Area) -> None:
        if picture not in self._images:
            image, box = Image.fromarray(picture.pixels), arcade.hitbox.algo_bounding_box
            texture = arcade.Texture(image, hit_box_algorithm=box, hash=f"picture {next(_numbers)}")
            atlas = arcade.DefaultTextureAtlas((image.width + 8, image.height + 8), capacity=1)
            self._images[picture] = texture, atlas
        (texture, atlas), (left, top, across, down) = self._images[picture], area
        place = arcade.LBWH(left, self._window.height - top - down, across, down)
        arcade.draw_texture_rect(texture, place, atlas=atlas)

    def text(
        self, words: str, at: complex, color: RGBA, size: int, bold: bool, align: float
    ) -> float:
        look = words, color, size, bold
        if self._last.get(look):
            label = self._last[look].pop(0)
        else:
            points = size * _POINTS_A_PIXEL
            label = arcade.Text(
                words, 0, 0, color, points, font_name=FONTS, bold=bold, batch=self._batch
            )
        self._shown.setdefault(look, []).append(label)
        place = round(at.real - align * label.content_width), round(self._window.height - at.imag)
        if (label.x, label.y) != place:
            label.position = place
        return label.content_width

    def finish(self) -> None:
        for label in itertools.chain.from_iterable(self._last.values()):
            label.label.delete()
        self._last, self._shown = self._shown, {}
        self._batch.draw()

    def run(self, listener: Listener) -> None:
        self._window.run(Events(self._window, listener))

    def save(self, path: str) -> None:
        arcade.get_image().convert("RGB").save(path)

    def close(self) -> None:
        self._window.close()
