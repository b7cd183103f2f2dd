"""`DebugMarks` makes the marks that each back end's `DebugOverlay` draws."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from .. import Edge, Physics, PixelMap, TileMap, checks
from .catalog import Catalog
from .colors import RGBA, packed
from .joints import JointSizes, joint_marks
from .marks import LINE_WIDTH, Marks, Points, Stencils, as_points, boxes, capsules, joined, outlined
from .pixels import PixelMarks, outline_quads
from .tiles import TileMarks, outline_tiles, trace_borders
from .view import View

_SHORTEST_VECTOR = 8.0
"""The least length of a contact's vector, in screen pixels.

A resting contact has next to no depth, but its direction is worth seeing.
"""
_DOT = 2.0

_LOW, _HIGH = np.array([0j]), np.array([1 + 1j])
_CORNERS = boxes(_LOW, _HIGH)["points"][0]
_CELL = Stencils([capsules(_CORNERS, np.roll(_CORNERS, 1), 0, stroke=1.0)])


class DebugMarks:
    """Makes the marks that show a world's grid cells, outlines, contacts, tile borders and joints.

    The switches `cells`, `shapes`, `contacts`, `borders` and `joints` choose what is shown. They
    are also attributes, and may be changed at any time.
    """

    COLORS: ClassVar[dict[str, RGBA]] = {
        "cell": (190, 205, 240, 70),
        "body": (110, 255, 140, 255),
        "static": (255, 255, 255, 255),
        "one_way": (255, 130, 255, 255),
        "sensor": (70, 220, 255, 255),
        "contact": (255, 50, 70, 255),
        "joint": (40, 110, 255, 255),
        "limit": (200, 60, 255, 255),
        "empty": (150, 150, 150, 80),
        "solid": (255, 140, 30, 255),
        "interesting": (255, 240, 60, 255),
    }
    """The (r, g, b, a) colour of each thing that the overlay shows, as for a legend.

    The keys "empty", "solid" and "interesting" are the `Edge` states of tile borders.
    """

    def __init__(
        self,
        physics: Physics,
        *,
        cells: bool = True,
        shapes: bool = True,
        contacts: bool = True,
        borders: bool = True,
        joints: bool = True,
    ) -> None:
        self._physics = checks.instance("physics", physics, Physics)
        self.cells = checks.flag("cells", cells)
        """Whether to show the occupied cells of the broad phase's grid."""
        self.shapes = checks.flag("shapes", shapes)
        """Whether to show the outlines of shapes and tiles."""
        self.contacts = checks.flag("contacts", contacts)
        """Whether to show a dot at each contact, with its penetration vector."""
        self.borders = checks.flag("borders", borders)
        """Whether to show the borders of tiles, coloured by their `Edge` state."""
        self.joints = checks.flag("joints", joints)
        """Whether to show the anchors, axes and limits of joints."""
        self._colors = {name: packed(color) for name, color in self.COLORS.items()}
        self._catalog = Catalog(lambda shape: outlined(shape.outlines))
        self._tiles = TileMarks(self._trace_map, y_down=physics.config.y_down)
        self._sensor_tiles = TileMarks(self._trace_sensor, y_down=physics.config.y_down)
        self._pixels = PixelMarks(self._trace_ground, y_down=physics.config.y_down)
        self._traced_with, self._joint_sizes = (shapes, borders), JointSizes(physics)

    def marks(self, view: View, fraction: float | None = None) -> Marks:
        """Return one frame's marks within `view`, for whatever is switched on.

        With a `fraction` from 0 to 1, outlines and tile borders are placed that far through the
        latest step. Cells, contacts and joints are not affected.
        """
        parts = [self._cell_marks(view)] if self.cells else []
        if self.shapes or self.borders:
            parts += self._geometry_marks(view, fraction)
        if self.joints:
            colors = self._colors["joint"], self._colors["limit"]
            parts += joint_marks(self._physics, self._joint_sizes, view, *colors)
        if self.contacts:
            parts += self._contact_marks(view)
        return joined(parts)

    def _cell_marks(self, view: View) -> Marks:
        cells = self._physics.cells()
        corners, sizes = as_points(cells[:, :2]), cells[:, 2]
        seen = view.sees(corners + sizes * (0.5 + 0.5j), sizes / 2)
        numbers = np.zeros(np.count_nonzero(seen), np.intp)
        return _CELL.stamp(numbers, corners[seen], sizes[seen], self._colors["cell"])

    def _geometry_marks(self, view: View, fraction: float | None) -> Iterator[Marks]:
        shapes = self._physics.shapes(fraction)
        facts = self._catalog.follow(shapes)
        for tiles in (self._tiles, self._sensor_tiles):
            tiles.next_frame(keep=self._traced_with == (self.shapes, self.borders))
        self._traced_with = self.shapes, self.borders
        self._pixels.next_frame()
        for _, each, place in self._catalog.maps():
            if isinstance(each, TileMap):
                yield (self._sensor_tiles if each.sensor else self._tiles).marks(each, place, view)
            elif self.shapes:
                yield self._pixels.marks(each, place, view)
        if self.shapes:
            colors = np.select(
                [facts["sensor"], facts["one_way"], shapes.moves],
                [self._colors[name] for name in ("sensor", "one_way", "body")],
                self._colors["static"],
            )
            yield self._catalog.marks(colors.astype(np.uint32), view)

    def _outline_map(self, tiles: NDArray[np.uint8], color: int) -> list[Marks]:
        exposed = (
            trace_borders(tiles, state, color, LINE_WIDTH, only_full=True)
            for state in (Edge.SOLID, Edge.INTERESTING)
        )
        return [outline_tiles(tiles, color), *exposed] if self.shapes else []

    def _trace_borders(self, tiles: NDArray[np.uint8]) -> list[Marks]:
        strokes = {Edge.EMPTY: 1.0, Edge.SOLID: 2.5, Edge.INTERESTING: 2.5} if self.borders else {}
        return [
            trace_borders(tiles, state, self._colors[state.name.lower()], stroke)
            for state, stroke in strokes.items()
        ]

    def _trace_map(self, tiles: NDArray[np.uint8]) -> Marks:
        return joined(self._outline_map(tiles, self._colors["static"]) + self._trace_borders(tiles))

    def _trace_sensor(self, tiles: NDArray[np.uint8]) -> Marks:
        # The outline goes on top, or a ladder would look like a wall.
        return joined(self._trace_borders(tiles) + self._outline_map(tiles, self._colors["sensor"]))

    def _trace_ground(self, ground: PixelMap, quads: Points) -> Marks:
        return outline_quads(quads, self._colors["sensor" if ground.sensor else "static"])

    def _contact_marks(self, view: View) -> list[Marks]:
        contacts, color = self._physics.contacts(), self._colors["contact"]
        points = as_points(contacts.point)
        lengths = np.maximum(contacts.depth, _SHORTEST_VECTOR * view.pixel)
        seen = view.sees(points, lengths)
        # A normal pushes out the entity with the lower id. If that has no body, show the push on
        # the other entity instead.
        shapes = self._physics.shapes()
        lengths[~np.isin(contacts.entity, shapes.entity[shapes.moves])] *= -1
        points, vectors = points[seen], (as_points(contacts.normal) * lengths)[seen]
        return [
            capsules(points, points + vectors, color, stroke=LINE_WIDTH),
            capsules(points, points, color, radius=_DOT * view.pixel),
        ]
