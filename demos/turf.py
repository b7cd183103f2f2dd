"""Draws tile maps as earth with grass on top."""

from ecsphys import Physics
from ecsphys.viewer import Camera, Pen, ShapeRenderer

from .style import CLEAR

LAYERS = ((122, 200, 84), 0), ((78, 150, 66), 3), ((112, 80, 58), 5)
"""The maps are drawn in each colour in turn, that far down."""


class Turf:
    def __init__(self, physics: Physics) -> None:
        self._physics = physics
        self._renderers = [
            ShapeRenderer(physics, color=CLEAR, sensor_color=CLEAR, tile_color=color)
            for color, _ in LAYERS
        ]

    def leave_out(self, entity: int) -> None:
        for renderer in self._renderers:
            renderer.set_color(entity, CLEAR)

    def draw(self, pen: Pen) -> None:
        """In the window's own pixels."""
        for renderer, (_, depth) in zip(self._renderers, LAYERS, strict=True):
            lowered = Camera(self._physics, pen.size)
            lowered.offset = 0, depth
            with pen.through(lowered):
                pen.world(renderer)
