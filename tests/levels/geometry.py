"""What a loaded level puts in the world, as shapely geometry."""

import esper
import numpy as np
import shapely
from shapely import affinity

from ecsphys.components import Shape, Tile, TileMap, Transform


def _hull(points, radius=0.0):
    hull = shapely.MultiPoint([tuple(point) for point in points]).convex_hull
    return hull.buffer(radius, quad_segs=64) if radius else hull


def items(entity):
    """The geometry of an entity's shape, or of each filled cell of its tile map."""
    if shape := esper.try_component(entity, Shape):
        local = [shapely.union_all([_hull(piece.points, piece.radius) for piece in shape.pieces])]
    else:
        tile_map = esper.component_for_entity(entity, TileMap)
        local = []
        for row, column in zip(*np.nonzero(tile_map.tiles), strict=True):
            outline = np.array(Tile(tile_map.tiles[row, column]).outline())
            points = np.add(outline, (column, row)) * tile_map.tile_size
            local.append(shapely.Polygon(points) if len(points) > 2 else shapely.LineString(points))
    at = esper.component_for_entity(entity, Transform)
    turned = (affinity.rotate(item, at.angle, origin=(0, 0), use_radians=True) for item in local)
    return [affinity.translate(item, at.x, at.y) for item in turned]


def solid(entities):
    return shapely.union_all([item for entity in entities for item in items(entity)])


def same(a, b, tolerance=1e-6):
    return a.area > 0 and a.symmetric_difference(b).area <= tolerance


def components(level, kind):
    found = (esper.try_component(entity, kind) for entity in level.entities)
    return [component for component in found if component is not None]
