"""LDtk projects: IntGrid layers and entities."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..components import Tile
from ..vector import Vec2
from .builder import Builder
from .errors import LevelError, brief, unknown, within
from .fields import Fields
from .figures import Affine, Figure, Kind, Point, rectangle
from .files import beside, locate, parse_json, read_text
from .frame import Frame, checked_frame
from .grid_layer import GridLayer, Stamp, add_grid_layer
from .level import Level, LevelObject
from .options import Options
from .patches import Patch, codes_from_list, shaped
from .shapes import parts_of

Values = Mapping[int, Tile] | Mapping[str, Tile] | Mapping[int | str, Tile] | Iterable[int | str]


def load_ldtk(
    path: str | os.PathLike[str],
    level: str | int | None = None,
    *,
    layer: str | None,
    values: Values | None = None,
    entities: Mapping[str, Mapping[str, Any]] | None = None,
    scale: float = 1,
    offset: Sequence[float] = (0, 0),
    in_world: bool = False,
    collision_layer: int | None = None,
    **shape_options: Any,
) -> Level:
    """Create the colliders of one LDtk level in the current world.

    Args:
        path: The project, or one of its separate level files.
        level: An identifier, "World/Level", an iid or an index. By default the first.
        layer: The IntGrid layer to collide with, or `None` for entities alone.
        values: The `Tile` for each IntGrid value or value's name; others are empty. A list names
            the full ones. By default every value is full.
        entities: The kinds of entity that get a box, each with its options. The others are only
            listed in `Level.objects`.
        scale: World pixels per pixel of the level.
        offset: Where the level's bottom left corner goes.
        in_world: Add the level's place in its world to `offset`, so that neighbours join up.
        collision_layer: `Shape`'s option `layer`, whose name is taken here.
        **shape_options: `Shape`'s other options, `separate` and `collide`.

    Raises:
        LevelError: The level can't be loaded. No entity is left behind.
    """
    file = locate(path)
    with within(file):
        if collision_layer is not None:
            shape_options["layer"] = collision_layer
        options = Options().with_keywords(shape_options)
        solid = {kind: options.with_keywords(own) for kind, own in (entities or {}).items()}
        project = _read_project(file)
        _check_entity_kinds(project, solid)
        entry = _choose_level(project, level)
        with within(f"level {entry.name!r}"):
            contents = _contents(file, entry.fields)
            size = contents.integer("pxWid"), contents.integer("pxHei")
            frame = checked_frame(size, scale, offset)
            if in_world:
                frame = _in_world(frame, entry)
            grid = project.integer("defaultGridSize", 16)
            builder = Builder(file, entry.name, frame, _properties(contents, frame, (0, 0), grid))
            layers = contents.children("layerInstances")
            grids = [it.text("__identifier") for it in layers if it.text("__type") == "IntGrid"]
            if layer is not None and layer not in grids:
                raise unknown("IntGrid layer", layer, grids)
            for fields in layers:
                name, kind = fields.text("__identifier"), fields.text("__type")
                with within(f"layer {name!r}"):
                    if kind == "Entities":
                        _add_entities(builder, fields, solid)
                    elif kind == "IntGrid" and name == layer:
                        _add_int_grid(builder, fields, _value_names(project, name), values, options)
    return Level(builder.draft)


class _Entry(NamedTuple):
    """A level as the project lists it, which may be without its layers."""

    name: str
    fields: Fields
    world: Fields

    @property
    def path(self) -> str:
        world = self.world.text("identifier", "")
        return f"{world}/{self.name}" if world else self.name


def _read_project(file: Path) -> Fields:
    text = read_text(file)
    project = Fields({}) if text.startswith("<") else parse_json(text)
    if not any(key in project for key in ("levels", "worlds", "layerInstances")):
        raise LevelError("this is not an LDtk project; for a Tiled map, call load_tiled")
    return project


def _choose_level(project: Fields, wanted: str | int | None) -> _Entry:
    if "layerInstances" in project:
        entries = [_Entry(project.text("identifier"), project, Fields({}))]
    else:
        entries = [
            _Entry(level.text("identifier"), level, world)
            for world in (project, *project.children("worlds"))
            for level in world.children("levels")
        ]
    if isinstance(wanted, str):
        found = [it for it in entries if wanted in (it.name, it.path, it.fields.raw.get("iid"))]
    else:
        index = wanted or 0
        found = [entries[index]] if -len(entries) <= index < len(entries) else []
    if not found:
        raise unknown("level", wanted or 0, (entry.path for entry in entries))
    if len(found) > 1:
        paths = ", ".join(repr(entry.path) for entry in found)
        raise LevelError(f"several levels are called {wanted!r}; choose from {paths}")
    return found[0]


def _contents(project_file: Path, level: Fields) -> Fields:
    if "layerInstances" in level:
        return level
    file = beside(project_file, level.text("externalRelPath"))
    with within(file):
        contents = parse_json(read_text(file))
        if "layerInstances" not in contents:
            raise LevelError("this is not an LDtk level; save the project again")
        return contents


def _in_world(frame: Frame, entry: _Entry) -> Frame:
    """Move the frame so that `offset` is where the world's origin goes."""
    x, y = entry.fields.number("worldX"), entry.fields.number("worldY")
    if entry.world.text("worldLayout", "").startswith("Linear") or x == y == -1:
        raise LevelError("a linear layout gives levels no place; use offset instead of in_world")
    left, bottom = x * frame.scale, -(y + frame.size[1]) * frame.scale
    return replace(frame, offset=(frame.offset[0] + left, frame.offset[1] + bottom))


def _check_entity_kinds(project: Fields, wanted: Iterable[str]) -> None:
    # A level file on its own has no definitions to check against.
    if "defs" in project:
        kinds = [kind.text("identifier") for kind in project.child("defs").children("entities")]
        for kind in wanted:
            if kind not in kinds:
                raise unknown("entity", kind, kinds)


def _value_names(project: Fields, layer: str) -> dict[int, str]:
    return {
        value.integer("value", position): value.text("identifier", "")
        for definition in project.child("defs").children("layers")
        if definition.text("identifier") == layer
        for position, value in enumerate(definition.children("intGridValues"), start=1)
    }


def _tile_table(values: Values, names: Mapping[int, str]) -> dict[int, Tile]:
    numbers = {name: number for number, name in names.items() if name}
    if isinstance(values, (str, int)):
        values = [values]
    pairs = values.items() if isinstance(values, Mapping) else ((it, Tile.FULL) for it in values)
    table = {}
    for key, tile in pairs:
        if isinstance(key, str) and key not in numbers:
            raise unknown("IntGrid value", key, [*numbers, *names])
        if key == 0 and tile != Tile.EMPTY:
            raise LevelError("the IntGrid value 0 is always empty; leave it out of values")
        try:
            table[numbers[key] if isinstance(key, str) else key] = Tile(tile)
        except ValueError:
            raise LevelError(f"values[{key!r}] must be a Tile, not {brief(tile)}") from None
    return table


def _origin(layer: Fields) -> Point:
    return layer.number("__pxTotalOffsetX", 0), layer.number("__pxTotalOffsetY", 0)


def _add_int_grid(
    builder: Builder,
    layer: Fields,
    names: Mapping[int, str],
    values: Values | None,
    options: Options,
) -> None:
    table = None if values is None else _tile_table(values, names)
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


def _add_entities(builder: Builder, layer: Fields, solid: Mapping[str, Options]) -> None:
    name, origin, frame = layer.text("__identifier"), _origin(layer), builder.frame
    builder.draft.layers.append((name,))
    for entity in layer.children("entityInstances"):
        kind = entity.text("__identifier")
        with within(f"entity {kind!r}"):
            x, y = Affine(dx=origin[0], dy=origin[1])(entity.pair("px"))
            pivot = entity.pair("__pivot")
            width, height = entity.number("width", 0), entity.number("height", 0)
            properties = _properties(entity, frame, origin, layer.integer("__gridSize"))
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


def _properties(owner: Fields, frame: Frame, origin: Point, grid: int) -> dict[str, Any]:
    """An entity's or level's fields. A point is stored as a cell, which no game could place."""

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
