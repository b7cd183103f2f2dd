"""`Shape`, the geometry that an entity collides with, and the `Piece`s that it is made of."""

import ctypes
import functools
import math
import weakref
from collections.abc import Iterable
from typing import Any, NamedTuple, NoReturn, Unpack

import numpy as np

from .. import checks
from ..errors import LimitError
from ..kernels.base.limits import MAX_COORDINATE, MAX_PIECES, MAX_VERTICES, MIN_SIZE
from ..kernels.base.memory import Vec, same_bits
from ..kernels.base.tolerances import (
    FLAT,
    FLOAT32_ERROR,
    MARGIN,
    SAME_POINT,
    SLOW_SHARE,
    TYPICAL_SIZE,
)
from ..kernels.state.shapes import BOX, CIRCLE, PIECES, LocalPiece, PieceNode
from ..vector import Point, Vec2, distance, hypot
from . import outline
from .base import Recorded
from .mass import MassProperties, mass_properties
from .options import ShapeOptions, Surface, checked_options
from .piece_tree import piece_tree

TREE_PIECES = 8
"""A shape with more pieces than this gets a tree of their bounding boxes."""


_LOCAL_PIECE, _PIECE_NODE = np.dtype(LocalPiece), np.dtype(PieceNode)
_KINDS = ("circle", "box", "capsule", "segment", "polygon", "compound")
_ORIGIN = Vec2(0.0, 0.0)
_in_use: "weakref.WeakValueDictionary[tuple[Any, ...], Shape]" = weakref.WeakValueDictionary()


class Piece(NamedTuple):
    """One part of a `Shape`, for drawing: some points, grown outwards by a radius."""

    points: tuple[Vec2, ...]
    """The piece's vertices in pixels, counter-clockwise and relative to the `Transform`.

    A circle has one point, and a capsule or a segment has two.
    """
    radius: float
    """How far the piece reaches beyond its points, in pixels."""


class Shape(Surface, Recorded):
    """The geometry and surface that an entity collides with.

    Make one with `Shape.circle`, `.box`, `.capsule`, `.segment`, `.polygon` or `.compound`. A shape
    is immutable, so many entities may share one.
    """

    __slots__ = (
        "__weakref__",
        "_arrays",
        "_kind",
        "_mass",
        "_options",
        "_outlines",
        "_pieces",
        "_sizes",
    )
    _names = ("kind",)
    _kind: str
    _sizes: tuple[Any, ...]
    _mass: MassProperties
    _outlines: tuple[Piece, ...]
    _pieces: tuple[Piece, ...]

    def __init__(self, *args: NoReturn, **kwargs: NoReturn) -> None:
        raise TypeError(
            "make a Shape with Shape.circle, .box, .capsule, .segment, .polygon or .compound"
        )

    @staticmethod
    def circle(radius: float, **options: Unpack[ShapeOptions]) -> "Shape":
        """Make a circle centred on the `Transform`, with its radius in pixels."""
        return _make("circle", (checks.size("radius", radius),), options)

    @staticmethod
    def box(width: float, height: float, **options: Unpack[ShapeOptions]) -> "Shape":
        """Make a box centred on the `Transform`, with its full width and height in pixels."""
        return _make("box", (checks.size("width", width), checks.size("height", height)), options)

    @staticmethod
    def capsule(radius: float, height: float, **options: Unpack[ShapeOptions]) -> "Shape":
        """Make an upright capsule centred on the `Transform`. `height` includes both caps."""
        radius, height = checks.size("radius", radius), checks.size("height", height)
        if height < 2 * radius:
            raise ValueError(
                f"a capsule's height includes its caps, so with radius {radius:g} it must be "
                f"at least {2 * radius:g}, not {height:g}"
            )
        return _make("capsule", (radius, height), options)

    @staticmethod
    def segment(
        a: Point, b: Point, radius: float = 0.0, **options: Unpack[ShapeOptions]
    ) -> "Shape":
        """Make a line from `a` to `b`, relative to the `Transform` and thickened by `radius`."""
        a, b = checks.pair("a", a), checks.pair("b", b)
        radius = checks.at_least_zero("radius", radius, MAX_COORDINATE)
        if distance(a, b) < MIN_SIZE:
            raise ValueError(
                f"the segment from {a} to {b} has no length; use Shape.circle for a dot"
            )
        return _make("segment", (a, b, radius), options)

    @staticmethod
    def polygon(points: Iterable[Point], **options: Unpack[ShapeOptions]) -> "Shape":
        """Make a polygon from points relative to the `Transform`, in either winding.

        The outline may be concave and may touch itself, but must have some area and must not cross
        itself.
        """
        listed = checks.points("points", list(points) if isinstance(points, Iterable) else points)
        closed = len(listed) > 0 and (listed[0] == listed[-1]).all()
        if len(listed) - closed > MAX_VERTICES:
            raise LimitError(
                f"the polygon has {len(listed):,} points, and the limit is {MAX_VERTICES:,}; "
                "simplify it or split it among entities"
            )
        corners = outline.tidy([Vec2(x, y) for x, y in listed.tolist()])
        return _make("polygon", (tuple(map(tuple, corners)),), options)

    @staticmethod
    def compound(*shapes: "Shape", **options: Unpack[ShapeOptions]) -> "Shape":
        """Make the union of the given shapes, each at its own `offset`.

        The parts' other options are ignored.
        """
        if not shapes:
            raise ValueError("a compound needs at least one shape")
        parts = [checks.instance("each part of a compound", shape, Shape) for shape in shapes]
        if (count := sum(len(part.pieces) for part in parts)) > MAX_PIECES:
            raise LimitError(
                f"the compound has {count:,} convex pieces, and the limit is {MAX_PIECES:,}; "
                "split it among entities"
            )
        bare = tuple(_make(part._kind, part._sizes, {"offset": part.offset}) for part in parts)
        return _make("compound", bare, options)

    def replace(self, **options: Unpack[ShapeOptions]) -> "Shape":
        """Return a copy of the shape with the given options changed.

        To give the copy to an entity, call `esper.add_component`.
        """
        return _make(self._kind, self._sizes, self._options | options)

    @property
    def kind(self) -> str:
        """The name of the constructor that made the shape, such as "circle"."""
        return self._kind

    @property
    def offset(self) -> Vec2:
        """The shape's position relative to its `Transform`, in pixels.

        The offset turns with the `Transform`.
        """
        offset: Vec2 = self._options["offset"]
        return offset

    @property
    def one_way(self) -> bool:
        """Whether the shape blocks only from its own up side, like a jump-through platform."""
        return bool(self._options["one_way"])

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """The shape's convex pieces, relative to the `Transform`, with the offset applied."""
        return self._pieces

    @property
    def outlines(self) -> tuple[Piece, ...]:
        """The shape's parts for drawing, with each concave polygon whole instead of cut up.

        The points are relative to the `Transform`, with the offset applied.
        """
        return self._outlines

    @property
    def area(self) -> float:
        """The shape's area in square pixels.

        The parts of a compound count separately, even where they overlap.
        """
        return self._mass.area

    @property
    def centroid(self) -> Vec2:
        """The shape's centre of mass, relative to the `Transform`, with the offset applied."""
        return self._mass.centroid

    @property
    def moment(self) -> float:
        """The shape's moment of inertia about its centroid, for a mass of 1."""
        return self._mass.moment

    def __repr__(self) -> str:
        return f"Shape.{self._kind}({', '.join([*map(repr, self._sizes), *self._shown_options()])})"

    def __hash__(self) -> int:
        return hash((self._kind, self._sizes, *self._options.values()))

    def _state(self) -> dict[str, Any]:
        options = self._options | {"offset": tuple(self.offset)}
        return {"kind": self._kind, "sizes": self._sizes, "options": options}

    def _restore(self, state: dict[str, Any]) -> None:
        """Go by way of the public constructor, so that the sizes are checked."""
        kind = checks.choice("a Shape's kind", state["kind"], _KINDS)
        made = getattr(Shape, kind)(*state["sizes"], **state["options"])
        for name in (*set(Shape.__slots__) - {"__weakref__"}, "_record", "_address"):
            setattr(self, name, getattr(made, name))

    def _capture(self) -> None:
        """A shape never changes."""

    def _build(self, kind: str, sizes: tuple[Any, ...], options: dict[str, Any]) -> None:
        self._kind, self._sizes, self._options = kind, sizes, options
        outlines, pieces = _geometry(kind, sizes)
        self._outlines, self._pieces = _moved(outlines, self.offset), _moved(pieces, self.offset)
        round_ = len(pieces) == 1 and len(pieces[0].points) == 1
        record = self._new_record(CIRCLE if round_ else BOX if kind == "box" else PIECES)
        record.one_way = self.one_way
        parts: list[tuple[int, int, float]] = []
        vertices: list[tuple[float, ...]] = []
        thinnest, bounds = math.inf, []
        for points, radius in self._pieces:
            parts.append((len(vertices), len(points), radius))
            normals = [
                (a - b).perpendicular().normalized()
                for a, b in zip(points, points[1:] + points[:1], strict=True)
            ]
            vertices += [(*point, *normal) for point, normal in zip(points, normals, strict=True)]
            thinnest = min(thinnest, _width(points, normals) + 2 * radius)
            xs, ys = zip(*points, strict=True)
            bounds.append((min(xs) - radius, min(ys) - radius, max(xs) + radius, max(ys) + radius))
        left, bottom, right, top = zip(*bounds, strict=True)
        low, high = Vec2(min(left), min(bottom)), Vec2(max(right), max(top))
        record.centre, record.half = Vec(*(low + high) / 2), Vec(*(high - low) / 2)
        if round_:
            record.centre, record.half = Vec(*points[0]), Vec(radius, radius)
            record.is_disc = same_bits(record.centre, Vec(0.0, 0.0))
        self._mass = mass = mass_properties(self._pieces)
        record.centroid, record.moment = Vec(*mass.centroid), mass.moment
        corners = (point for piece in self._pieces for point in piece.points)
        record.swing = max(distance(point, mass.centroid) for point in corners)
        record.scale = scale_of(high - low)
        record.margin = MARGIN * record.scale
        if len(parts) == 1 and not self.one_way:
            record.reach = _reach(self._pieces[0], normals, record.margin)
        record.slow_move = SLOW_SHARE * thinnest / 2
        if record.is_disc:
            padded = radius * (1.0 + FLOAT32_ERROR) + record.margin
            record.padded_half = Vec(padded, padded)
        self._arrays = [np.array(parts, _LOCAL_PIECE), np.array(vertices)]
        record.pieces.point_at(self._arrays[0])
        record.vertices.point_at(self._arrays[1])
        if len(parts) > TREE_PIECES:
            self._arrays.append(np.array(piece_tree(bounds), _PIECE_NODE))
            record.tree.point_at(self._arrays[2])
        # The address is set last, since a world accepts any shape that has one.
        self._record, self._address = record, ctypes.addressof(record)


def _width(points: tuple[Vec2, ...], normals: list[Vec2]) -> float:
    """The least distance between two parallel lines that hold a convex polygon."""
    if len(points) < 3:
        return 0.0
    # A matrix product would round differently with each platform's BLAS.
    (x, y), (across, up) = np.array(points).T[:, :, None], np.array(normals).T
    return float(np.ptp(x * across + y * up, axis=0).min())


def scale_of(size: Vec2) -> float:
    """From the geometric mean of the sides, with a floor for thin shapes. A point's is 1."""
    short, long = sorted(size)
    return math.sqrt(long * max(short, long / 16)) / TYPICAL_SIZE or 1.0


def _reach(piece: Piece, normals: list[Vec2], margin: float) -> float:
    """The radius of a disc about the origin that holds a piece and its half of the margin.

    Two sharp polygons count as near when no face separates them by the margin. That reaches further
    at a corner, so the margin is scaled by the mitre of the sharpest corner.
    """
    mitre = 1.0
    if piece.radius == 0.0 and len(piece.points) > 1:
        sharpest = min(
            hypot(*(a + b)) for a, b in zip(normals, normals[1:] + normals[:1], strict=True)
        )
        mitre = 2.0 / sharpest if sharpest > SAME_POINT else math.inf
    radius = max(hypot(*point) for point in piece.points) + piece.radius
    return radius + (0.5 * margin + radius * FLAT + FLAT) * mitre


def _moved(pieces: list[Piece], by: Vec2) -> tuple[Piece, ...]:
    return tuple(Piece(tuple(by + point for point in points), radius) for points, radius in pieces)


def _geometry(kind: str, sizes: tuple[Any, ...]) -> tuple[list[Piece], list[Piece]]:
    """A shape's outlines and its convex pieces, before its offset."""
    if kind == "compound":
        return [o for part in sizes for o in part.outlines], [
            p for part in sizes for p in part.pieces
        ]
    if kind == "polygon":
        corners = [Vec2(*point) for point in sizes[0]]
        pieces = [Piece(tuple(points), 0.0) for points in outline.convex_pieces(corners)]
        return [Piece(tuple(corners), 0.0)], pieces
    if kind == "box":
        x, y = sizes[0] / 2, sizes[1] / 2
        piece = Piece((Vec2(-x, -y), Vec2(x, -y), Vec2(x, y), Vec2(-x, y)), 0.0)
    elif kind == "segment":
        piece = Piece((Vec2(*sizes[0]), Vec2(*sizes[1])), sizes[2])
    else:
        y = sizes[1] / 2 - sizes[0] if kind == "capsule" else 0.0
        piece = Piece((Vec2(0.0, -y), Vec2(0.0, y)) if y > SAME_POINT else (_ORIGIN,), sizes[0])
    return [piece], [piece]


def _make(kind: str, sizes: tuple[Any, ...], options: Any) -> Shape:
    return _shared(kind, sizes, tuple(checked_options(options).items()))


@functools.lru_cache(maxsize=256)
def _shared(kind: str, sizes: tuple[Any, ...], options: tuple[tuple[str, Any], ...]) -> Shape:
    """Reuse an equal shape, so that calling `Shape.circle(4)` for each bullet makes only one."""
    shape = _in_use.get((kind, sizes, options))
    if shape is None:
        shape = Shape.__new__(Shape)
        shape._build(kind, sizes, dict(options))
        _in_use[kind, sizes, options] = shape
    return shape


def _point() -> Shape:
    shape = Shape.__new__(Shape)
    shape._build("circle", (0.0,), checked_options({}))
    return shape


POINT = _point()
"""A circle of radius 0. Rays cast it, and it stands in for the shape of an entity with none."""
