"""Traces a chunk of a pixel map by marching squares, and simplifies the contours.

A crossing depends only on the pixels near it, and those on a chunk's border are never dropped. So
the contours of two chunks meet exactly. Between a full pixel and an empty one, a crossing is moved
to the line through the middles of the nearest steps, as in morphological antialiasing.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec, lower, upper
from ..base.vectors import ZERO, dot, length
from ..state.pixels import CHUNK, FULL_COVERAGE, HALF_COVERAGE, RAMP, PixelRecord, Span

GRAIN = 256.0
"""A point's coordinates are whole numbers of these parts of a pixel."""

HARD_TOLERANCE, SOFT_TOLERANCE, FINE_TOLERANCE = 0.4, 0.15, 0.05
"""In pixels: between full and empty pixels, between any others, and at corners and thin parts."""

_NODES = CHUNK + 1


@inline
def value_at(image: PixelRecord, x: int, y: int) -> int:
    """Beyond the map's edge, the outermost pixels repeat."""
    row = min(max(y, 0), image.height - 1)
    return image.pixels[row * image.width + min(max(x, 0), image.width - 1)]


@inline
def _is_solid(image: PixelRecord, x: int, y: int) -> bool:
    return value_at(image, x, y) >= HALF_COVERAGE


@inline
def _place(image: PixelRecord, x: float, y: float) -> Vec:
    """Of a node, or of a point between nodes."""
    return lower(upper(Vec(x + 0.5, y + 0.5), ZERO), Vec(float(image.width), float(image.height)))


@kernel
def _run_end(
    image: PixelRecord, x: int, y: int, out_x: int, out_y: int, way: int, rise: int
) -> tuple[float, int]:
    """How far a straight border runs from a full pixel, and the step that ends it: 1, -1 or 0.

    The border goes out by `rise` pixels for each that it goes along.
    """
    for count in range(1, 2 * RAMP + 1):
        at_x, at_y = (
            x + (out_x * rise - out_y * way) * count,
            y + (out_y * rise + out_x * way) * count,
        )
        inner, outer = value_at(image, at_x, at_y), value_at(image, at_x + out_x, at_y + out_y)
        if inner != FULL_COVERAGE or outer != 0:
            if outer == FULL_COVERAGE:
                return count - 0.5, int(value_at(image, at_x + 2 * out_x, at_y + 2 * out_y) == 0)
            falls = value_at(image, at_x - out_x, at_y - out_y) == FULL_COVERAGE
            return count - 0.5, -int(falls and inner + outer == 0)
    return 2 * RAMP + 0.5, 0


@inline
def _ramp_shift(image: PixelRecord, x: int, y: int, out_x: int, out_y: int) -> float:
    """How far out a crossing is moved, by the steps of a level border or else of a diagonal one."""
    one, one_step = _run_end(image, x, y, out_x, out_y, 1, 0)
    two, two_step = _run_end(image, x, y, out_x, out_y, -1, 0)
    rise = one_step if one_step and one < 1.0 else -two_step * (two < 1.0)
    if rise and one_step != two_step and one + two <= 2.0:
        ahead, ahead_step = _run_end(image, x, y, out_x, out_y, 1, rise)
        behind, behind_step = _run_end(image, x, y, out_x, out_y, -1, -rise)
        if ahead + behind > one + two:
            one, one_step, two, two_step = ahead, ahead_step, behind, behind_step
    ramp = 1.0 - min(one, two) / min(0.5 * (one + two), RAMP)
    return 0.5 * max(ramp, 0.0) * (one_step if one < two else two_step)


@inline
def _add_point(image: PixelRecord, point: Vec, tolerance: float) -> int:
    crossing = image.crossings.push()
    crossing.point, crossing.tolerance = point, tolerance
    crossing.next, crossing.is_first, crossing.is_walked = -1, True, False
    return len(image.crossings) - 1


@inline
def _link_of(nodes: Span, x: int, y: int, upright: bool) -> int:
    """The place in `links` of the line from a node to the next one right, or up."""
    return 2 * ((y - nodes.bottom) * _NODES + x - nodes.left) + upright


@kernel
def _crossing(image: PixelRecord, nodes: Span, x: int, y: int, out_x: int, out_y: int) -> int:
    """The one between a solid node and an empty one beside it."""
    link = _link_of(nodes, x + min(out_x, 0), y + min(out_y, 0), out_y != 0)
    if image.links[link] < 0:
        inner, outer = value_at(image, x, y), value_at(image, x + out_x, y + out_y)
        share, tolerance = (inner - 0.5 * FULL_COVERAGE) / (inner - outer), SOFT_TOLERANCE
        if inner - outer == FULL_COVERAGE:
            share += _ramp_shift(image, x, y, out_x, out_y)
            tolerance = HARD_TOLERANCE
        is_thin = not _is_solid(image, x - out_x, y - out_y)
        if is_thin or _is_solid(image, x + 2 * out_x, y + 2 * out_y):
            tolerance = FINE_TOLERANCE
        share = int(share * GRAIN + 0.5) / GRAIN
        point = _place(image, x + out_x * share, y + out_y * share)
        image.links[link] = _add_point(image, point, tolerance)
    return image.links[link]


@inline
def _corner(number: int) -> tuple[int, int]:
    """Of a cell, counter-clockwise from its bottom left."""
    return (number + 1) >> 1 & 1, number >> 1 & 1


@kernel
def _cross_side(
    image: PixelRecord, nodes: Span, x: int, y: int, solid: int, empty: int
) -> tuple[int, bool]:
    """The crossing between two corners of a cell, and whether a straight border stops dead here."""
    (from_x, from_y), (to_x, to_y) = _corner(solid), _corner(empty)
    x, y, out_x, out_y = x + from_x, y + from_y, to_x - from_x, to_y - from_y
    stops = False
    if value_at(image, x, y) - value_at(image, x + out_x, y + out_y) == FULL_COVERAGE:
        run, step = _run_end(image, x, y, out_x, out_y, 1 if empty == solid + 1 else -1, 0)
        stops = run < 1.0 and step == 0
    return _crossing(image, nodes, x, y, out_x, out_y), stops


@inline
def _join(image: PixelRecord, first: int, second: int) -> None:
    image.crossings[first].next, image.crossings[second].is_first = second, False


@kernel
def _march_cell(image: PixelRecord, nodes: Span, x: int, y: int) -> None:
    """A contour has the solid on its left. Two solid corners that face each other may be joined."""
    solids, count, total, is_hard = 0, 0, 0, True
    for number in range(4):
        across, up = _corner(number)
        value = value_at(image, x + across, y + up)
        solids |= (value >= HALF_COVERAGE) << number
        count, total = count + (value >= HALF_COVERAGE), total + value
        is_hard &= value == 0 or value == FULL_COVERAGE
    solids |= solids << 4
    for side in range(4):
        if solids >> side & 3 == 1:
            last = side + 1
            while solids >> last & 3 != 2:
                last += 1
            if solids >> side & 15 == 5 and total < 2 * FULL_COVERAGE:
                last = side + 3
            start, stops = _cross_side(image, nodes, x, y, side, side + 1)
            end, starts = _cross_side(image, nodes, x, y, last + 1, last)
            if is_hard and count & 1 and stops and starts:
                corner = _add_point(image, _place(image, x + 0.5, y + 0.5), FINE_TOLERANCE)
                _join(image, start, corner)
                start = corner
            _join(image, start, end)


@kernel
def _add_edge(image: PixelRecord, start: Vec, end: Vec) -> None:
    if start.x != end.x:
        edge = image.edges.push()
        edge.left, edge.right = (start, end) if start.x < end.x else (end, start)
        edge.winding, edge.ceiling = 1 if start.x < end.x else -1, -1


@inline
def _point(image: PixelRecord, place: int) -> Vec:
    return image.crossings[image.line[place]].point


@inline
def _simplify(image: PixelRecord) -> None:
    """Make edges of `line`, by Douglas and Peucker's method."""
    ends, start = image.ends, 0
    ends.clear()
    ends.append(len(image.line) - 1)
    while len(ends):
        end, origin, worst, furthest = ends[len(ends) - 1], _point(image, start), 1.0, -1
        chord = _point(image, end) - origin
        for place in range(start + 1, end):
            arm = _point(image, place) - origin
            share = min(max(dot(arm, chord) / max(dot(chord, chord), 1e-9), 0.0), 1.0)
            error = length(arm - chord * share) / image.crossings[image.line[place]].tolerance
            worst, furthest = (error, place) if error > worst else (worst, furthest)
        if furthest >= 0:
            ends.append(furthest)
        else:
            _add_edge(image, origin, _point(image, end))
            start = end
            ends.resize(len(ends) - 1)


@kernel
def _follow(image: PixelRecord, number: int, base: float) -> float:
    """Make the edges of the contour from a crossing on. It gives the area that it adds."""
    area = 0.0
    image.line.clear()
    while number >= 0:
        crossing = image.crossings[number]
        image.line.append(number)
        number, crossing.is_walked = -1 if crossing.is_walked else crossing.next, True
        if number >= 0:
            start, end = crossing.point, image.crossings[number].point
            area += (start.x - end.x) * (0.5 * (start.y + end.y) - base)
    _simplify(image)
    return area


@kernel
def _close_along(image: PixelRecord, nodes: Span, y: int) -> float:
    """Make edges of the solid stretches of a chunk's bottom or top. It gives their length."""
    start, total = _place(image, float(nodes.left), float(y)), 0.0
    for x in range(nodes.left, nodes.right + 1):
        link = image.links[_link_of(nodes, x, y, False)]
        if link >= 0 or x == nodes.right:
            end = image.crossings[link].point if link >= 0 else _place(image, float(x), float(y))
            if _is_solid(image, x, y):
                total += end.x - start.x
                first, second = (start, end) if y == nodes.bottom else (end, start)
                _add_edge(image, first, second)
            start = end
    return total


@kernel
def trace_contours(image: PixelRecord, nodes: Span) -> float:
    """Fill `edges` with those of the solid among some nodes, and give its area."""
    image.edges.clear()
    image.crossings.clear()
    image.links.resize(2 * _NODES * _NODES)
    for link in range(len(image.links)):
        image.links[link] = -1
    below = 0
    for y in range(nodes.bottom, nodes.top + 1):
        solids = 0
        for x in range(nodes.left, nodes.right + 1):
            solids |= _is_solid(image, x, y) << (x - nodes.left)
        mixed = (solids ^ below) | (solids ^ solids >> 1) | (below ^ below >> 1)
        for x in range(nodes.right - nodes.left if y > nodes.bottom else 0):
            if mixed >> x & 1:
                _march_cell(image, nodes, nodes.left + x, y - 1)
        below = solids
    base, top = _place(image, 0.0, float(nodes.bottom)).y, _place(image, 0.0, float(nodes.top)).y
    _close_along(image, nodes, nodes.bottom)
    area = _close_along(image, nodes, nodes.top) * (top - base)
    for loops in (False, True):
        for number in range(len(image.crossings)):
            crossing = image.crossings[number]
            if not crossing.is_walked and (loops or crossing.is_first):
                area += _follow(image, number, base)
    return area
