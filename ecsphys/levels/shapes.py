"""From an editor's figures to `Shape`s."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from ..components import Shape
from ..components.outline import as_box
from ..kernels.base.limits import MAX_PIECES, MIN_SIZE
from ..vector import distance
from .errors import LevelError, component_checks
from .figures import Affine, Figure, Kind, Point
from .frame import Frame
from .limits import MAX_NUMBER
from .options import Options
from .trapezoids import trapezoids


class Part(NamedTuple):
    """The figures of one tile or object that collide alike, and so can be one entity."""

    figures: tuple[Figure, ...]
    options: Options


def parts_of(figures: Iterable[tuple[Figure, Options]]) -> list[Part]:
    """Group figures by their options, leaving out those that don't collide."""
    groups: dict[Options, list[Figure]] = {}
    for figure, options in figures:
        if options.collide:
            groups.setdefault(options, []).append(figure)
    return [Part(tuple(group), options) for options, group in groups.items()]


def shapes_of(part: Part, frame: Frame) -> list[Shape]:
    """A part in world units: one shape, unless it has too many pieces for one."""
    to_world = Affine(xx=frame.scale, yy=frame.scale if frame.y_down else -frame.scale)
    figures = [figure.moved(to_world) for figure in part.figures]
    for figure in figures:
        if max(abs(value) for point in figure.points for value in point) > MAX_NUMBER:
            raise LevelError(f"a shape is over {MAX_NUMBER:g} pixels across; lower the scale")
    batches: list[list[Shape]] = []
    room = 0
    for figure in figures:
        for shape in _shapes(figure):
            if len(shape.pieces) > room:
                batches.append([])
                room = MAX_PIECES
            batches[-1].append(shape)
            room -= len(shape.pieces)
    options = part.options.for_shape()
    with component_checks():
        return [
            batch[0].replace(**options) if len(batch) == 1 else Shape.compound(*batch, **options)
            for batch in batches
        ]


def _shapes(figure: Figure) -> list[Shape]:
    points = _without_repeats(figure.points)
    if figure.kind is Kind.POLYGON and (solids := _solids(points)):
        return solids
    with component_checks():
        if figure.kind is Kind.ROUND and len(points) == 1:
            is_speck = figure.radius < MIN_SIZE
            return [] if is_speck else [Shape.circle(figure.radius, offset=points[0])]
        # A polygon that encloses nothing is still drawn as a line, so it blocks as one.
        return [Shape.segment(a, b, figure.radius) for a, b in pairwise(points)]


def _solids(outline: list[Point]) -> list[Shape]:
    if len(outline) < 3:
        return []
    with suppress(ValueError):
        return [_polygon(outline)]
    shapes = []
    for corners in trapezoids(outline):
        # A sliver too flat for a polygon has no area to lose.
        with suppress(ValueError):
            shapes.append(_polygon(_without_repeats(corners)))
    return shapes


def _polygon(outline: list[Point]) -> Shape:
    if len(outline) > 1 and _same(outline[0], outline[-1]):
        outline = outline[:-1]
    if box := as_box(outline):
        centre, size = box
        return Shape.box(*size, offset=centre)
    return Shape.polygon(outline)


def _without_repeats(points: Sequence[Point]) -> list[Point]:
    kept = [points[0]]
    for point in points[1:]:
        if not _same(point, kept[-1]):
            kept.append(point)
    return kept


def _same(a: Point, b: Point) -> bool:
    return distance(a, b) < MIN_SIZE
