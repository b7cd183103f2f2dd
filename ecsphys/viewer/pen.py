"""`Sketch` and `Pen`, which turn simple figures into marks."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import Physics, Vec2, checks
from ..drawing import DebugMarks, FillMarks
from ..drawing.camera import AreaCamera
from ..drawing.colors import RGBA, ColorLike, checked_color, packed
from ..drawing.marks import MARK, QUAD, Marks, Points, as_points, capsules, joined, moved, within
from ..drawing.window import Picture, Window
from ..vector import Point

_ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}


@functools.lru_cache(maxsize=4096)
def _checked(channels: tuple[int, ...]) -> RGBA:
    return checked_color("color", channels)


def rgba(color: Any) -> RGBA:
    return _checked(color) if type(color) is tuple else checked_color("color", color)


def _points(points: ArrayLike) -> Points:
    return as_points(checks.points("points", points, checks.LARGEST))


class Sketch:
    """Figures that are kept, for `Pen.add` to draw in each frame. Sizes are in the world's pixels.

    A colour is (r, g, b) or (r, g, b, a), each from 0 to 255.
    """

    def __init__(self) -> None:
        self._parts: list[Marks] = []
        self._singles: list[tuple[Any, ...]] = []

    def _add(self, *parts: Marks) -> None:
        if self._singles:
            self._parts.append(np.array(self._singles, MARK))
            self._singles = []
        self._parts += parts

    def _marks(self) -> Marks:
        self._add()
        if len(self._parts) != 1:
            self._parts = [joined(self._parts)]
        return self._parts[0]

    def line(self, start: Point, end: Point, color: ColorLike, width: float = 1) -> None:
        """Draw a straight line with round ends."""
        ends = complex(*start), complex(*end), 0, 0
        self._singles.append((ends, max(width, 0) / 2, 0, packed(rgba(color))))

    def lines(self, ends: ArrayLike, color: ColorLike, width: float = 1) -> None:
        """Draw a line from the first point to the second, the third to the fourth, and so on."""
        points = _points(ends)
        self._add(capsules(points[:-1:2], points[1::2], packed(rgba(color)), radius=abs(width) / 2))

    def path(self, points: ArrayLike, color: ColorLike, width: float = 1) -> None:
        """Draw a line through some points in turn."""
        at = _points(points)
        self._add(capsules(at[:-1], at[1:], packed(rgba(color)), radius=abs(width) / 2))

    def disc(self, center: Point, radius: float, color: ColorLike) -> None:
        """Fill a circle with a colour."""
        self.line(center, center, color, 2 * radius)

    def discs(self, centers: ArrayLike, radius: float, color: ColorLike) -> None:
        """Fill a circle of one radius round each of some points."""
        at = _points(centers)
        self._add(capsules(at, at, packed(rgba(color)), radius=abs(radius)))

    def ring(self, center: Point, radius: float, color: ColorLike, width: float = 1) -> None:
        """Outline a circle. The outline's `width` is in the window's pixels."""
        ends = complex(*center), complex(*center), 0, 0
        self._singles.append((ends, max(radius, 0), max(width, 0.01), packed(rgba(color))))

    def box(self, corner: Point, size: Point, color: ColorLike) -> None:
        """Fill an upright box, from its corner with the least x and y."""
        low, (width, height) = complex(*corner), size
        corners = low, low + width, low + complex(width, height), low + 1j * height
        self._singles.append((corners, QUAD, 0, packed(rgba(color))))

    def polygon(self, points: ArrayLike, color: ColorLike) -> None:
        """Fill a polygon that is convex, or can all be seen from its first point."""
        at, paint = _points(points).tolist(), packed(rgba(color))
        for start in range(1, len(at) - 1, 2):
            self._singles.append(((at[0], *[*at[start : start + 3], at[-1]][:3]), QUAD, 0, paint))

    def band(self, edge: ArrayLike, other_edge: ArrayLike, color: ColorLike) -> None:
        """Fill the strip between two paths that have the same number of points."""
        one, two = _points(edge), _points(other_edge)
        if len(one) != len(two):
            raise ValueError(f"the edges have {len(one)} and {len(two)} points; give both as many")
        marks = capsules(one[:-1], one[1:], packed(rgba(color)), radius=QUAD)
        marks["points"][:, 2], marks["points"][:, 3] = two[1:], two[:-1]
        self._add(marks)

    def add(self, sketch: "Sketch", shift: Point = (0, 0)) -> None:
        """Draw the figures of a `Sketch`, moved by `shift`."""
        self._add(moved(checks.instance("sketch", sketch, Sketch)._marks(), complex(*shift)))


class Pen(Sketch):
    """Draws one frame in a window, through a camera. Text goes on top of everything else."""

    def __init__(self, window: Window, physics: Physics) -> None:
        super().__init__()
        self._window, self.size = window, Vec2(*window.size)
        """The window's width and height, in pixels."""
        self.screen = self._camera = AreaCamera(physics, self.size)
        """A camera for which a pixel of the world is a pixel of the window."""

    @contextlib.contextmanager
    def through(self, camera: AreaCamera) -> Iterator[None]:
        """Return a context manager, inside which the pen draws through another camera."""
        self.flush()
        before, self._camera = self._camera, checks.instance("camera", camera, AreaCamera)
        try:
            yield
            self.flush()
        finally:
            self._camera = before

    def flush(self) -> None:
        """Put the figures so far in the window. Call it before drawing with another library."""
        if self._parts or self._singles:
            camera, marks = self._camera, self._marks()
            self._parts = []
            marks = within(camera.project(marks), 0j, complex(*camera.size))
            self._window.paint(
                moved(marks, complex(*camera.corner)), (*camera.corner, *camera.size)
            )

    def world(self, renderer: FillMarks | DebugMarks, fraction: float | None = None) -> None:
        """Draw what a `ShapeRenderer` or a `DebugOverlay` shows, that far through the step."""
        self._add(renderer.marks(self._camera.view(), fraction))

    def _on_screen(self, point: Point) -> Vec2:
        return self._camera.to_screen(point) + self._camera.corner

    def image(self, picture: Picture, corner: Point, size: Point) -> None:
        """Stretch a `Picture` over an upright box, from its corner with the least x and y."""
        self.flush()
        one, two = self._on_screen(corner), self._on_screen(Vec2(*corner) + size)
        area = min(one.x, two.x), min(one.y, two.y), abs(two.x - one.x), abs(two.y - one.y)
        self._window.image(checks.instance("picture", picture, Picture), area)

    def text(
        self,
        words: object,
        at: Point,
        color: ColorLike = (232, 236, 245),
        size: int = 15,
        *,
        align: str = "left",
        bold: bool = False,
    ) -> float:
        """Write a line of text with its baseline at a point, and return its width.

        Its `size` and width are in the window's pixels. `align` is "left", "center" or "right".
        """
        if align not in _ALIGNMENTS:
            raise ValueError(
                f'align must be "left", "center" or "right", not {checks.shown(align)}'
            )
        place, size = complex(*self._on_screen(at)), round(checks.positive("size", size, 1, 1000))
        if not (line := " ".join(str(words).replace("\0", "").splitlines())):
            return 0.0
        return self._window.text(line, place, rgba(color), size, bold, _ALIGNMENTS[align])
