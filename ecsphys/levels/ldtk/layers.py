"""Builds the IntGrid layers and entities of an LDtk level."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...components import Tile
from ...vector import Vec2
from ..builder import Builder
from ..cells import GridLayer, Stamp
from ..errors import within
from ..fields import Fields
from ..figures import Affine, Figure, Kind, Point, rectangle
from ..frame import Frame
from ..grid_layer import add_grid_layer
from ..level_object import LevelObject
from ..options import Options
from ..patches import Patch, codes_from_list, shaped
from ..shapes import parts_of


def _origin(layer: Fields) -> Point:
    return layer.number("__pxTotalOffsetX", 0), layer.number("__pxTotalOffsetY", 0)


def add_int_grid(
    builder: Builder,
    layer: Fields,
    names: Mapping[int, str],
    table: Mapping[int, Tile] | None,
    options: Options,
) -> None:
    columns, rows = layer.integer("__cWid"), layer.integer("__cHei")
    side = layer.integer("__gridSize", least=1)
    builder.cells.spend(columns * rows)
    codes = shaped(codes_from_list(layer.value("intGridCsv")), columns, rows)

    def stamp_of(value: int) -> Stamp:
        tile = Tile.FULL if table is None else table.get(value, Tile.EMPTY)
        points = tuple(((x - 0.5) * side, (0.5 - y) * side) for x, y in tile.outline())
        if tile is Tile.ONE_WAY:
            drawn = Figure(Kind.CHAIN, points), replace(options, one_way=True)
        else:
            drawn = Figure(Kind.POLYGON, points), options
        return Stamp(
            parts=parts_of([drawn] if points else []),
            size=(side, side),
            separate=options.separate and bool(points),
            tile=value,
            class_name=names.get(value, ""),
        )

    path = (layer.text("__identifier"),)
    builder.draft.layers.append(path)
    grid = GridLayer(path, builder.frame, _origin(layer), (side, side), [Patch(0, 0, codes)])
    add_grid_layer(builder, grid, stamp_of)


def add_entities(builder: Builder, layer: Fields, solid: Mapping[str, Options]) -> None:
    name, origin, frame = layer.text("__identifier"), _origin(layer), builder.frame
    builder.draft.layers.append((name,))
    for entity in layer.children("entityInstances"):
        kind = entity.text("__identifier")
        with within(f"entity {kind!r}"):
            x, y = Affine(dx=origin[0], dy=origin[1])(entity.pair("px"))
            pivot = entity.pair("__pivot")
            width, height = entity.number("width", 0), entity.number("height", 0)
            properties = properties_of(entity, frame, origin, layer.integer("__gridSize"))
            label = properties.get("name", properties.get("Name"))
            item = LevelObject(
                name=label if isinstance(label, str) and label else kind,
                class_name=kind,
                properties=properties,
                layer=name,
                position=frame.to_world((x, y)),
                center=frame.to_world(
                    (x + (0.5 - pivot[0]) * width, y + (0.5 - pivot[1]) * height)
                ),
                size=frame.scaled((width, height)),
                id=entity.text("iid", "") or None,
            )
            box = rectangle(width, height).moved(Affine(dx=-width / 2, dy=-height / 2))
            drawn = [(box, solid[kind].with_properties(properties))] if kind in solid else []
            builder.add_object((name,), item, builder.shapes(parts_of(drawn)))


def properties_of(owner: Fields, frame: Frame, origin: Point, grid: int) -> dict[str, Any]:
    """Return the fields of an entity or a level.

    LDtk stores a point as a cell, so each is converted to that cell's centre in the world.
    """

    def middle(value: object) -> Vec2 | None:
        if not isinstance(value, dict):
            return None
        column, row = Fields(value).number("cx") + 0.5, Fields(value).number("cy") + 0.5
        return frame.to_world((origin[0] + column * grid, origin[1] + row * grid))

    properties = {}
    for field in owner.children("fieldInstances"):
        kind, value = field.text("__type", ""), field.raw.get("__value")
        if kind == "Point":
            value = middle(value)
        elif kind == "Array<Point>" and isinstance(value, list):
            value = [middle(item) for item in value]
        properties[field.text("__identifier")] = value
    return properties
