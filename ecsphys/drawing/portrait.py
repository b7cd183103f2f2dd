"""How a world looks in `show` and in `to_svg`."""

import numpy as np

from .. import Physics
from .catalog import Catalog
from .colors import BACKGROUND, packed
from .debug import DebugMarks
from .fills import FillMarks
from .marks import Marks, joined, outlined
from .view import View


class Portrait(FillMarks):
    """The filled shapes and the joints. Each body has a dark edge, to tell it from the next."""

    def __init__(self, physics: Physics) -> None:
        super().__init__(physics, spokes=True, dim_sleepers=True)
        self._edges = Catalog(lambda shape: outlined(shape.outlines))
        self._joints = DebugMarks(physics, cells=False, shapes=False, contacts=False, borders=False)

    def marks(self, view: View, fraction: float | None = None) -> Marks:
        shapes = self._physics.shapes(fraction)
        self._edges.follow(shapes)
        edges = self._edges.marks(shapes.moves * np.uint32(packed((*BACKGROUND, 170))), view)
        edges["stroke"] = 1
        return joined([super().marks(view, fraction), edges, self._joints.marks(view)])
