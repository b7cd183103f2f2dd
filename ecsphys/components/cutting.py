"""Cuts a shape's outlines along a line, into the fragments that hold together."""

import itertools
import math
from collections.abc import Sequence

from ..kernels.base.limits import MIN_SIZE
from ..rounding import rounded_outline
from ..vector import Vec2, distance
from .geometry import Piece
from .outline import signed_area
from .region import TOUCHING, edges_of


class Line:
    def __init__(self, a: Vec2, b: Vec2) -> None:
        self.origin, self.way = a, (b - a).normalized()

    def height(self, point: Vec2) -> float:
        """To its left. A point that touches the line is on it."""
        height = self.way.perpendicular().dot(point - self.origin)
        return height if abs(height) > TOUCHING else 0.0

    def span(self, piece: Piece) -> tuple[float, float]:
        heights = [self.height(point) for point in piece.points]
        return min(heights) - piece.radius, max(heights) + piece.radius

    def crossing(self, a: Vec2, b: Vec2) -> Vec2:
        """Of an edge, with the same bits whichever way the edge or the line runs."""
        a, b = sorted((a, b))
        p, q = self.height(a), self.height(b)
        return b if q == 0 else a + (b - a) * (p / (p - q))

    def reversed(self) -> "Line":
        other = Line(self.origin, self.origin)
        other.way = -self.way
        return other


def _rings_left_of(ring: Sequence[Vec2], line: Line) -> list[list[Vec2]]:
    """Along the line, the cut runs from where the ring leaves that side to where it returns."""
    inside = [line.height(point) > 0 for point in ring]
    if all(inside) or not any(inside):
        return [list(ring)] * inside[0]
    start = inside.index(False)
    chains: list[list[Vec2]] = []
    for a, b in edges_of([*ring[start:], *ring[:start]]):
        if line.height(a) <= 0 < line.height(b):
            chains.append([line.crossing(a, b), b])
        elif line.height(a) > 0:
            chains[-1].append(b if line.height(b) > 0 else line.crossing(a, b))

    def along(point: Vec2, next_to: Vec2) -> tuple[float, float]:
        """Two crossings at one point are in the order that they have a hair to the left."""
        lean = line.way.dot(next_to - point) / line.height(next_to)
        return line.way.dot(point - line.origin), lean

    numbers = range(len(chains))
    exits = sorted(numbers, key=lambda n: along(chains[n][-1], chains[n][-2]))
    entries = sorted(numbers, key=lambda n: along(chains[n][0], chains[n][1]))
    following, rings = dict(zip(exits, entries, strict=True)), list[list[Vec2]]()
    while following:
        number, corners = min(following), []
        while number in following:
            corners += chains[number]
            number = following.pop(number)
        _add_ring(rings, corners)
    return rings


def _add_ring(rings: list[list[Vec2]], new: list[Vec2]) -> None:
    """Join it to any ring from which only the slit to a hole parts it."""
    for old in list(rings):
        places = {(b, a): place for place, (a, b) in enumerate(edges_of(old))}
        for place, edge in enumerate(edges_of(new)):
            if edge in places and edge[0] != edge[1]:
                rest = old[places[edge] + 1 :] + old[: places[edge] + 1]
                new = new[:place] + rest + new[place + 2 :]
                rings.remove(old)
                break
    rings.append(new)


def _left_of(piece: Piece, line: Line) -> list[Piece]:
    (points, radius), (low, high) = piece, line.span(piece)
    if low >= 0 or high <= 0:
        return [piece] * (high > 0 or (low == 0 and line.way > -line.way))
    if len(points) == 2 and not radius:
        ends = tuple(p if line.height(p) > 0 else line.crossing(*points) for p in points)
        return [Piece(ends, 0.0)] * (distance(*ends) >= MIN_SIZE)
    ring = rounded_outline(points, radius, same_area=True) if radius else points
    rings = _rings_left_of(ring, line)
    return [Piece(tuple(each), 0.0) for each in rings if signed_area(each) >= MIN_SIZE * MIN_SIZE]


def _holds(ring: Sequence[Vec2], point: Vec2) -> bool:
    spanning = ((a, b) for a, b in edges_of(ring) if (a.y > point.y) != (b.y > point.y))
    return (
        sum(point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) for a, b in spanning) % 2
        > 0
    )


def _to_edge(point: Vec2, a: Vec2, b: Vec2) -> float:
    share = (point - a).dot(b - a) / ((b - a).dot(b - a) or 1.0)
    return distance(point, a + (b - a) * min(max(share, 0.0), 1.0))


def _straddles(a: Vec2, b: Vec2, c: Vec2, d: Vec2) -> bool:
    return (b - a).perpendicular().dot(c - a) * (b - a).perpendicular().dot(d - a) < 0


def _gap(one: Piece, two: Piece) -> float:
    if _holds(one.points, two.points[0]) or _holds(two.points, one.points[0]):
        return 0.0
    least = math.inf
    for (a, b), (c, d) in itertools.product(edges_of(one.points), edges_of(two.points)):
        if _straddles(a, b, c, d) and _straddles(c, d, a, b):
            return 0.0
        least = min(least, _to_edge(a, c, d), _to_edge(c, a, b))
    return least - one.radius - two.radius


def _groups(fragments: list[tuple[int, Piece]]) -> list[list[int]]:
    """Those of two outlines hold together if they touch. Those of one outline are apart."""
    boxes = []
    for _, (points, radius) in fragments:
        xs, ys, reach = *zip(*points, strict=True), radius + MIN_SIZE
        boxes.append((min(xs) - reach, max(xs) + reach, min(ys) - reach, max(ys) + reach))
    group_of = [[number] for number in range(len(fragments))]
    order = sorted(range(len(fragments)), key=boxes.__getitem__)
    for place, a in enumerate(order):
        for b in itertools.takewhile(lambda b: boxes[b][0] <= boxes[a][1], order[place + 1 :]):  # noqa: B023
            near = boxes[a][2] <= boxes[b][3] and boxes[b][2] <= boxes[a][3]
            apart = group_of[a] is not group_of[b] and fragments[a][0] != fragments[b][0]
            if near and apart and _gap(fragments[a][1], fragments[b][1]) <= MIN_SIZE:
                kept, joined = sorted((group_of[a], group_of[b]), key=len, reverse=True)
                kept += joined
                for number in joined:
                    group_of[number] = kept
    return sorted({id(group): sorted(group) for group in group_of}.values())


def _side(outlines: Sequence[Piece], line: Line) -> list[list[Piece]]:
    """What the cut hasn't reached stays with the first fragment that it has."""
    fragments = [(n, each) for n, piece in enumerate(outlines) for each in _left_of(piece, line)]
    cut: list[list[Piece]] = []
    loose: list[Piece] = []
    for group in _groups(fragments):
        pieces = [fragments[number][1] for number in group]
        if any(line.span(piece)[0] <= 0 for piece in pieces):
            cut.append(pieces)
        else:
            loose += pieces
    return [each for each in ([*loose, *(cut[0] if cut else ())], *cut[1:]) if each]


def cut(outlines: Sequence[Piece], a: Vec2, b: Vec2) -> list[list[Piece]]:
    """The outlines of each fragment, those left of the line first. A miss or a graze makes none."""
    line = Line(a, b)
    lows, highs = zip(*map(line.span, outlines), strict=True)
    if min(max(highs), -min(lows)) <= max(MIN_SIZE, (max(highs) - min(lows)) / 1000):
        return []
    left, right = _side(outlines, line), _side(outlines, line.reversed())
    return left + right if left and right else []
