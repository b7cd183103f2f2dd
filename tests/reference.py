"""Slow, obvious geometry to hold the kernels to. It shares no code with them."""

import math

import numpy as np
import shapely
from shapely import affinity

from ecsphys import Shape, Tile

ARC_ERROR = 2e-3
"""How far the polygons here stray from true arcs, in pixels, for radii up to 100."""

_QUARTER = 128


def placed_points(points, transform):
    cos, sin = math.cos(transform.angle), math.sin(transform.angle)
    return np.array(points) @ [[cos, sin], [-sin, cos]] + (transform.x, transform.y)


def core(points):
    return shapely.MultiPoint(points).convex_hull


def minkowski_depth(shape_a, transform_a, shape_b, transform_b):
    """The signed overlap of two convex shapes: how deep zero lies in their difference."""
    [a], [b] = shape_a.pieces, shape_b.pieces
    own, other = placed_points(a.points, transform_a), placed_points(b.points, transform_b)
    hull, zero = core((other[:, None] - own[None]).reshape(-1, 2)), shapely.Point(0, 0)
    inside = hull.area > 0 and hull.contains(zero)
    return a.radius + b.radius + (hull.exterior.distance(zero) if inside else -hull.distance(zero))


def solid(shape, transform):
    """A shape as shapely geometry, from its outlines, so that its pieces aren't trusted."""
    parts = []
    for points, radius in shape.outlines:
        placed = placed_points(points, transform)
        part = shapely.Polygon(placed) if len(points) > 2 else core(placed)
        parts.append(part.buffer(radius, quad_segs=_QUARTER) if radius else part)
    return shapely.union_all(parts)


_CELL = shapely.box(0, 0, 1, 1)
_FAMILIES = {
    "SLOPE": shapely.Polygon([(0, 0), (1, 0), (0, 1)]),
    "SHALLOW_THIN": shapely.Polygon([(0, 0), (1, 0), (0, 0.5)]),
    "SHALLOW_THICK": shapely.Polygon([(0, 0), (1, 0), (1, 0.5), (0, 1)]),
    "STEEP_THIN": shapely.Polygon([(0, 0), (0.5, 0), (0, 1)]),
    "STEEP_THICK": shapely.Polygon([(0, 0), (1, 0), (0.5, 1), (0, 1)]),
    "CONVEX": _CELL & shapely.Point(0, 0).buffer(1, quad_segs=_QUARTER),
    "CONCAVE": _CELL - shapely.Point(1, 1).buffer(1, quad_segs=_QUARTER),
}
UNIT_TILES = {
    Tile.FULL: _CELL,
    Tile.HALF_BOTTOM: shapely.box(0, 0, 1, 0.5),
    Tile.HALF_TOP: shapely.box(0, 0.5, 1, 1),
    Tile.HALF_LEFT: shapely.box(0, 0, 0.5, 1),
    Tile.HALF_RIGHT: shapely.box(0.5, 0, 1, 1),
} | {
    Tile[f"{family}_{corner}"]: affinity.scale(region, x, y, origin=(0.5, 0.5))
    for family, region in _FAMILIES.items()
    for corner, (x, y) in {"BL": (1, 1), "BR": (-1, 1), "TL": (1, -1), "TR": (-1, -1)}.items()
}
SOLID_TILES = sorted(UNIT_TILES)


def solid_tiles(tiles, size, x=0, y=0):
    cells = [
        affinity.affine_transform(
            UNIT_TILES[tile], [size, 0, 0, size, x + column * size, y + row * size]
        )
        for (row, column), tile in np.ndenumerate(tiles)
        if tile in UNIT_TILES
    ]
    return shapely.union_all(cells)


def overlap_or_gap(a, b, doubt=4 * ARC_ERROR):
    """True if they clearly overlap, False if they are clearly apart, None if it is too close."""
    if a.distance(b) > doubt:
        return False
    clear = a.buffer(-doubt).intersects(b) or b.buffer(-doubt).intersects(a)
    return True if clear else None


def sunk(a, b, doubt=4 * ARC_ERROR):
    return overlap_or_gap(a, b, doubt) is True


CONVEX_KINDS = ("circle", "box", "capsule", "segment", "rounded segment", "polygon")
KINDS = (*CONVEX_KINDS, "concave", "compound")


def random_shape(rng, size, kinds=KINDS, **options):
    """A shape of about this radius, from a `random.Random`."""
    kind, some = rng.choice(kinds), lambda: rng.uniform(0.3, 1) * size
    if rng.random() < 0.2:
        options["offset"] = (rng.uniform(-0.3, 0.3) * size, rng.uniform(-0.3, 0.3) * size)
    if kind == "circle":
        return Shape.circle(some(), **options)
    if kind == "box":
        return Shape.box(1.4 * some(), 1.4 * some(), **options)
    if kind == "capsule":
        radius = some() / 2
        return Shape.capsule(radius, 2 * radius + some(), **options)
    if kind.endswith("segment"):
        radius = some() / 4 if kind.startswith("rounded") else 0
        return Shape.segment(
            (-some() / 2, -some() / 2), (some() / 2, some() / 2), radius, **options
        )
    if kind == "compound":
        parts = (random_shape(rng, size * 0.7, CONVEX_KINDS[:3]) for _ in range(3))
        offsets = [(0, 0), (size / 3, 0), (0, size / 3)]
        return Shape.compound(
            *(p.replace(offset=o) for p, o in zip(parts, offsets, strict=True)), **options
        )
    count = rng.randint(3, 7) if kind == "polygon" else rng.randint(5, 10)
    angles = [(corner + rng.uniform(0, 0.45)) * math.tau / count for corner in range(count)]
    radii = [some()] * count if kind == "polygon" else [some() for _ in angles]
    points = [(r * math.cos(a), r * math.sin(a)) for r, a in zip(radii, angles, strict=True)]
    return Shape.polygon(points[:: rng.choice([1, -1])], **options)
