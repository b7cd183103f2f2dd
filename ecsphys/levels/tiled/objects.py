"""Places the objects of an object layer."""

from typing import NamedTuple

from ..builder import Builder
from ..figures import Affine, Point, extent, placement
from ..level_object import LevelObject
from ..names import spelled
from ..options import Options
from ..shapes import Part, parts_of
from .layers import Layer
from .library import Instance
from .outlines import figure_of, points_of
from .properties import class_of
from .tilesets import ID_BITS, TileType


class _Box(NamedTuple):
    """An object before it is turned and placed."""

    centre: Point
    """The box's centre, relative to the object's (x, y)."""
    size: Point
    parts: list[Part]
    """The object's figures, relative to the box's centre."""


def add_object(builder: Builder, layer: Layer, instance: Instance, options: Options) -> None:
    fields, frame = instance.fields, builder.frame
    gid = fields.integer("gid", 0, most=2**32 - 1)
    tile = instance.palette.tile(gid) if gid & ID_BITS else None
    points = points_of(fields)
    builder.points.spend(sum(len(it.points) for it, _ in tile.figures) if tile else len(points))
    box = _tile_box(instance, tile, gid, options) if tile else _shape_box(instance, points, options)
    origin = fields.number("x", 0) + layer.offset[0], fields.number("y", 0) + layer.offset[1]
    degrees = fields.number("rotation", 0)
    place = placement(origin, degrees)
    item = LevelObject(
        name=fields.text("name", ""),
        class_name=class_of(fields) or (tile.class_name if tile else ""),
        properties={**(tile.properties if tile else {}), **instance.properties},
        layer=spelled(layer.path),
        position=frame.to_world(origin),
        center=frame.to_world(place(box.centre)),
        size=frame.scaled(box.size),
        angle=frame.angle(degrees),
        points=tuple(frame.to_world(place(point)) for point in points),
        id=fields.integer("id", 0) or None,
        tile=tile.id if tile else None,
    )
    builder.add_object(layer.path, item, builder.shapes(box.parts))


def _shape_box(instance: Instance, points: tuple[Point, ...], options: Options) -> _Box:
    fields = instance.fields
    corner = fields.number("width", 0), fields.number("height", 0)
    centre, size = extent(points or [(0.0, 0.0), corner])
    figure = figure_of(fields)
    if figure is None:
        return _Box(centre, size, [])
    centred = figure.moved(Affine(dx=-centre[0], dy=-centre[1]))
    return _Box(centre, size, parts_of([(centred, options.with_properties(instance.properties))]))


def _tile_box(instance: Instance, tile: TileType, gid: int, options: Options) -> _Box:
    # Old files give a tile object no size.
    width = instance.fields.number("width", 0) or tile.size[0]
    height = instance.fields.number("height", 0) or tile.size[1]
    parts, size, offset = tile.drawn(gid, (width, height), options, instance.properties)
    left, bottom = -tile.tileset.anchor[0] * width, (1 - tile.tileset.anchor[1]) * height
    return _Box((left + size[0] / 2 + offset[0], bottom - size[1] / 2 + offset[1]), size, parts)
