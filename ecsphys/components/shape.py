"""`Shape`, the geometry that an entity collides with, and the `Piece`s that it is made of."""

import ctypes
import functools
import weakref
from collections.abc import Iterable
from typing import Any, NoReturn, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks, native
from ..errors import LimitError
from ..kernels.base.limits import MAX_COORDINATE, MAX_PIECES, MAX_VERTICES, MIN_SIZE
from ..kernels.base.memory import Vec
from ..kernels.base.tolerances import (
    SAME_POINT,
)
from ..kernels.state.shapes import BOX, CIRCLE, PIECES
from ..rounding import rounded_outline
from ..vector import Point, Vec2, distance
from . import cutting, outline, tracing
from .base import Recorded
from .geometry import Piece, convex_hull, geometry, placed
from .mass import MassProperties, mass_properties
from .motion import Transform
from .options import DEFAULTS, ShapeOptions, Surface, checked_options
from .orientation import is_y_down
from .raster import checked_pixels
from .shape_record import describe

_KINDS = ("circle", "box", "capsule", "segment", "polygon", "chain", "compound")
_PLACING = ("offset", "angle")
_in_use: "weakref.WeakValueDictionary[tuple[Any, ...], Shape]" = weakref.WeakValueDictionary()


class Shape(Surface, Recorded):
    """The geometry and surface that an entity collides with.

    Make one with `Shape.circle`, `.box`, `.capsule`, `.segment`, `.polygon`, `.hull`, `.chain` or
    `.compound`. A shape is immutable, so many entities may share one.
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
    def box(
        width: float, height: float, radius: float = 0.0, **options: Unpack[ShapeOptions]
    ) -> "Shape":
        """Make a box centred on the `Transform`, with its full width and height in pixels.

        A `radius` rounds its corners off, and leaves its width and height as they are.
        """
        sizes = checks.size("width", width), checks.size("height", height)
        if 2 * (radius := _radius(radius)) > min(sizes):
            raise ValueError(
                f"a {sizes[0]:g} by {sizes[1]:g} box has no room for corners of radius {radius:g}; "
                f"use at most {min(sizes) / 2:g}"
            )
        return _make("box", sizes + (radius,) * (radius > 0), options)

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
        radius = _radius(radius)
        if distance(a, b) < MIN_SIZE:
            raise ValueError(
                f"the segment from {a} to {b} has no length; use Shape.circle for a dot"
            )
        return _make("segment", (a, b, radius), options)

    @staticmethod
    def polygon(
        points: Iterable[Point], radius: float = 0.0, **options: Unpack[ShapeOptions]
    ) -> "Shape":
        """Make a polygon from points relative to the `Transform`, in either winding.

        The outline may be concave and may touch itself, but must have some area and must not cross
        itself. A `radius` grows it outwards by that much, with round corners.
        """
        listed, radius = _listed(points), _radius(radius)
        closed = len(listed) > 0 and (listed[0] == listed[-1]).all()
        if len(listed) - closed > MAX_VERTICES:
            raise LimitError(
                f"the polygon has {len(listed):,} points, and the limit is {MAX_VERTICES:,}; "
                "simplify it or split it among entities"
            )
        corners = outline.tidy([Vec2(x, y) for x, y in listed.tolist()])
        return _make("polygon", (tuple(map(tuple, corners)),) + (radius,) * (radius > 0), options)

    @staticmethod
    def hull(
        points: Iterable[Point], radius: float = 0.0, **options: Unpack[ShapeOptions]
    ) -> "Shape":
        """Make the smallest convex polygon that holds some points, grown by `radius`."""
        corners = convex_hull([Vec2(x, y) for x, y in _listed(points).tolist()])
        if len(corners) < 3:
            raise ValueError(
                "a hull needs three points that aren't on one line; use Shape.segment for a line"
            )
        return Shape.polygon(corners, radius, **options)

    @staticmethod
    def chain(
        points: Iterable[Point],
        *,
        closed: bool = False,
        radius: float = 0.0,
        **options: Unpack[ShapeOptions],
    ) -> "Shape":
        """Make a line through some points, with no seams. It is hollow even if it is `closed`."""
        closed, kept = checks.flag("closed", closed), list[tuple[float, float]]()
        for x, y in _listed(points).tolist():
            if not kept or distance(kept[-1], (x, y)) >= MIN_SIZE:
                kept.append((x, y))
        while closed and len(kept) > 1 and distance(kept[0], kept[-1]) < MIN_SIZE:
            kept.pop()
        if len(kept) < 2 + closed:
            raise ValueError(
                f"the chain has {len(kept)} distinct points; give it at least {2 + closed}"
            )
        if len(kept) + closed - 1 > MAX_PIECES:
            raise LimitError(
                f"the chain has {len(kept) + closed - 1:,} segments, and the limit is "
                f"{MAX_PIECES:,}; split it among entities, which leaves no seam"
            )
        return _make("chain", (tuple(kept), closed, _radius(radius)), options)

    @staticmethod
    def compound(*shapes: "Shape", **options: Unpack[ShapeOptions]) -> "Shape":
        """Make the union of the given shapes, each at its own `offset` and `angle`.

        It has one material and one layer, so a part can't have other options than the compound's.
        """
        if not shapes:
            raise ValueError("a compound needs at least one shape")
        parts = [checks.instance("each part of a compound", shape, Shape) for shape in shapes]
        if (count := sum(len(part.pieces) for part in parts)) > MAX_PIECES:
            raise LimitError(
                f"the compound has {count:,} convex pieces, and the limit is {MAX_PIECES:,}; "
                "split it among entities"
            )
        whole = checked_options(options)
        for number, part in enumerate(parts):
            for name, value in part._options.items():
                if name not in _PLACING and value not in (DEFAULTS[name], whole[name]):
                    raise ValueError(
                        f"part {number} of the compound has {name}={value!r}, which would be lost; "
                        "give that option to the compound, or make the part an entity with a "
                        "ChildOf"
                    )
        bare = (_make(p._kind, p._sizes, {n: p._options[n] for n in _PLACING}) for p in parts)
        return _make("compound", tuple(bare), whole)

    @staticmethod
    def from_pixels(
        pixels: ArrayLike,
        *,
        tolerance: float = 1.0,
        y_down: bool | None = None,
        **options: Unpack[ShapeOptions],
    ) -> "Shape":
        """Make a shape that covers the pixels that are true, or at least 128. Row 0 is the top.

        It is measured from the image's centre, and keeps its holes and islands. To save corners,
        its outline may stray by up to `tolerance` pixels, except along the image's border. It is
        upright in the current world, unless `y_down` says which way y points.
        """
        solid, tolerance = (
            checked_pixels(pixels) >= 128,
            checks.at_least_zero("tolerance", tolerance),
        )
        way = 1 if (is_y_down() if y_down is None else checks.flag("y_down", y_down)) else -1
        checked_options(options)
        height, width = solid.shape
        if not solid.any():
            raise ValueError(
                f"the {width} by {height} mask has no pixel set; "
                "lower the threshold that it was made with, or use a Shape.box"
            )
        corners = tracing.outline_of(solid.T, tolerance)
        try:
            points = [(x - width / 2, way * (y - height / 2)) for x, y in corners]
            return shape_within(points, options)
        except ValueError as error:
            raise type(error)(
                f"the {width} by {height} mask is no use as a shape with tolerance={tolerance:g} "
                f"({error}); change the tolerance, or clear the mask of specks"
            ) from None

    def split(self, a: Point, b: Point) -> list["Shape"]:
        """Cut the shape along the endless line through two points, relative to the `Transform`.

        The pieces have the shape's frame and options. Those to the left of the line come first.
        A round side that is cut becomes a polygon of the same area. If the line misses the shape,
        or only grazes it, the list is empty.
        """
        a, b = checks.point("a", a), checks.point("b", b)
        if distance(a, b) < SAME_POINT:
            raise ValueError(f"a and b are both {tuple(a)}, which is no line; give two points")
        options = self._options | {name: DEFAULTS[name] for name in _PLACING}
        try:
            return [_of_outlines(each, options) for each in cutting.cut(self._outlines, a, b)]
        except ValueError:  # a fragment's outline is too long, or runs into itself
            return [_of_outlines(each, options) for each in cutting.cut(self._pieces, a, b)]

    def replace(self, **options: Unpack[ShapeOptions]) -> "Shape":
        """Return a copy of the shape with the given options changed.

        To give the copy to an entity, call `esper.add_component`.
        """
        return _make(self._kind, self._sizes, self._options | options)

    def scaled(self, x: float, y: float | None = None) -> "Shape":
        """Return a copy that is `x` times as wide and `y` times as tall, about the `Transform`.

        `y` is `x` by default, and a negative scale flips. Round sides that are stretched more one
        way than the other become polygons.
        """
        scale = _scale("x", x), _scale("y", x if y is None else y)
        return _scaled(self, *scale)

    @property
    def angle(self) -> float:
        """How far the shape is turned about its own origin, before its offset, in radians."""
        return float(self._options["angle"])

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
        sizes, named = _arguments(self._kind, self._sizes)
        shown = *map(repr, sizes), *(f"{name}={value!r}" for name, value in named.items())
        return f"Shape.{self._kind}({', '.join([*shown, *self._shown_options()])})"

    def __hash__(self) -> int:
        return hash((self._kind, self._sizes, *self._options.values()))

    def _state(self) -> dict[str, Any]:
        options = self._options | {"offset": tuple(self.offset)}
        return {"kind": self._kind, "sizes": self._sizes, "options": options}

    def _restore(self, state: dict[str, Any]) -> None:
        """Go by way of the public constructor, so that the sizes are checked."""
        kind = checks.choice("a Shape's kind", state["kind"], _KINDS)
        sizes, named = _arguments(kind, state["sizes"])
        made = getattr(Shape, kind)(*sizes, **named, **state["options"])
        for name in (*set(Shape.__slots__) - {"__weakref__"}, "_record", "_address"):
            setattr(self, name, getattr(made, name))

    def _capture(self) -> None:
        """A shape never changes."""

    def _build(self, kind: str, sizes: tuple[Any, ...], options: dict[str, Any]) -> None:
        self._kind, self._sizes, self._options = kind, sizes, options
        outlines, pieces = geometry(kind, sizes)
        self._outlines = placed(outlines, self.offset, self.angle)
        self._pieces = placed(pieces, self.offset, self.angle)
        round_ = len(pieces) == 1 and len(pieces[0].points) == 1
        upright = kind == "box" and len(sizes) == 2 and not self.angle
        record = self._new_record(CIRCLE if round_ else BOX if upright else PIECES)
        record.one_way = self.one_way
        if self.angle:
            record.turn = Vec(*native.cos_sin(self.angle))
        self._mass = mass_properties(self._outlines if _has_round_reflex(self) else self._pieces)
        self._arrays = describe(record, self._pieces, self._mass)
        # The address is set last, since a world accepts any shape that has one.
        self._record, self._address = record, ctypes.addressof(record)


def checked_placing(shape: Shape, transform: Transform) -> tuple[int, float, float, float]:
    checks.instance("the shape", shape, Shape)
    checks.instance("the transform", transform, Transform)
    # A subclass's attributes may give anything.
    x, y = checks.pair("the transform", (transform.x, transform.y), checks.LARGEST)
    return shape._address, x, y, checks.number("the transform's angle", transform.angle)


def shape_within(points: list[tuple[float, float]], options: ShapeOptions) -> Shape:
    """A box, a polygon, or for an outline that crosses itself a compound, filled even-odd."""
    try:
        polygon = Shape.polygon(points, **options)
    except outline.CrossingError:
        # Simplifying a traced image can twist it. arcade's own test of a point is even-odd too.
        if not (pieces := tracing.untwisted(points)):
            raise
        return Shape.compound(*map(Shape.polygon, pieces), **options)
    if box := outline.as_box(points):
        (centre, size), given, moved = box, checked_options(options), options.copy()
        moved["offset"] = given["offset"] + centre.rotated(given["angle"])
        return Shape.box(*size, **moved)
    return polygon


def _of_outlines(outlines: list[Piece], options: Any) -> Shape:
    parts = [
        Shape.polygon(points, radius)
        if len(points) > 2
        else Shape.segment(points[0], points[1], radius)
        if len(points) == 2
        else Shape.circle(radius, offset=points[0])
        for points, radius in outlines
    ]
    if len(parts) == 1 and parts[0].kind != "circle":
        return parts[0].replace(**options)
    return Shape.compound(*parts, **options)


def _radius(value: Any) -> float:
    return checks.at_least_zero("radius", value, MAX_COORDINATE)


def _listed(points: Any) -> NDArray[np.float64]:
    return checks.points("points", list(points) if isinstance(points, Iterable) else points)


def _arguments(kind: str, sizes: tuple[Any, ...]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Those of a kind's constructor, by place and by name."""
    names = ("closed", "radius") if kind == "chain" else ()
    return (sizes[:1], dict(zip(names, sizes[1:], strict=True))) if names else (sizes, {})


def _has_round_reflex(shape: Shape) -> bool:
    """Whether its pieces' radii lie over one another, as those of a rounded concave polygon do."""
    return len(shape._pieces) > len(shape._outlines) and any(
        len(points) > 2 and radius for points, radius in shape._outlines
    )


def _scale(name: str, value: Any) -> float:
    if not (scale := checks.number(f"the scale's {name}", value)):
        raise ValueError(f"the scale's {name} is 0, which leaves no shape; use 1 to keep its size")
    return scale


def _scaled(shape: Shape, x: float, y: float) -> Shape:
    kind, sizes, offset, mirrors = shape._kind, shape._sizes, shape.offset, x * y < 0
    options: Any = shape._options | {"offset": (offset.x * x + 0.0, offset.y * y + 0.0)}
    options["surface_speed"] = 0.0 - shape.surface_speed if mirrors else shape.surface_speed
    options["angle"] = 0.0 - shape.angle if mirrors else shape.angle
    is_even = abs(x) == abs(y)

    def each(points: Iterable[Point]) -> list[tuple[float, float]]:
        return [(px * x + 0.0, py * y + 0.0) for px, py in points]

    if is_even or not (shape.angle or (kind != "compound" and shape._pieces[0].radius)):
        match kind:
            case "compound":
                return Shape.compound(*(_scaled(part, x, y) for part in sizes), **options)
            case "box":
                width, height, *radius = (size * abs(x) for size in sizes)
                return Shape.box(
                    width, height if is_even else sizes[1] * abs(y), *radius, **options
                )
            case "polygon":
                return Shape.polygon(each(sizes[0]), *(r * abs(x) for r in sizes[1:]), **options)
            case "segment":
                a, b = each(sizes[:2])
                return Shape.segment(a, b, sizes[2] * abs(x), **options)
            case "chain":
                radius = sizes[2] * abs(x)
                return Shape.chain(each(sizes[0]), closed=sizes[1], radius=radius, **options)
        made: Shape = getattr(Shape, kind)(*(size * abs(x) for size in sizes), **options)
        return made
    # The stretch is along no axis of its own, or makes ellipses of its circles.
    outlines, pieces = geometry(kind, sizes)
    is_sharp = not any(radius for _, radius in pieces)
    parts = [
        Shape.polygon(each(rounded_outline(points, radius) if radius else points))
        if radius or len(points) > 2
        else Shape.segment(*each(points))  # type: ignore[arg-type]
        for points, radius in placed(outlines if is_sharp else pieces, Vec2(0.0, 0.0), shape.angle)
    ]
    options["angle"] = 0.0
    return parts[0].replace(**options) if len(parts) == 1 else Shape.compound(*parts, **options)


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
