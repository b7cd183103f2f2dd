"""Plays a small game in a window, alike under arcade, under pygame and in a browser."""

from ..drawing import DebugMarks as DebugOverlay
from ..drawing import FillMarks as ShapeRenderer
from ..drawing import Tint
from ..drawing.camera import AreaCamera as Camera
from ..drawing.window import NoWindowError, Picture, Window
from .dragging import Dragger
from .game import Game
from .pen import Pen, Sketch
from .player import Player, play
from .windows import open_window

__all__ = [
    "Camera",
    "DebugOverlay",
    "Dragger",
    "Game",
    "NoWindowError",
    "Pen",
    "Picture",
    "Player",
    "ShapeRenderer",
    "Sketch",
    "Tint",
    "Window",
    "open_window",
    "play",
]
