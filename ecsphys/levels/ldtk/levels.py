"""Reads one LDtk level, layer by layer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...checks import unknown
from .. import arguments
from ..builder import Builder
from ..errors import LevelError, within
from ..files import locate
from ..frame import Frame, frame_for
from ..level import Draft
from .layers import add_entities, add_int_grid, properties_of
from .projects import Entry, Project


def read_ldtk(
    path: object,
    *,
    level: object,
    layer: object,
    values: object,
    entities: object,
    scale: object,
    offset: object,
    y_down: object,
    in_world: object,
    collision_layer: object,
    keywords: Mapping[str, Any],
) -> Draft:
    """Check the arguments of `load_ldtk`, and build its level."""
    file = locate(path)
    with within(file):
        wanted, layer = arguments.ldtk_level(level), arguments.ldtk_layer(layer)
        tiles, kinds = arguments.ldtk_values(values), arguments.ldtk_entities(entities)
        placing = arguments.scale(scale), arguments.offset(offset), arguments.y_down(y_down)
        in_world = arguments.flag("in_world", in_world)
        if collision_layer is not None:
            arguments.refuse_name_as_bits("collision_layer", collision_layer, "layer")
            keywords = {**keywords, "collision_layer": collision_layer}
        options = arguments.options(keywords, "collision_layer")
        solid = {kind: options.with_keywords(own) for kind, own in kinds.items()}

        project = Project(file)
        project.check_entity_kinds(solid)
        entry = project.choose(wanted)
        with within(f"level {entry.name!r}"):
            contents = project.contents(entry)
            frame = frame_for((contents.integer("pxWid"), contents.integer("pxHei")), *placing)
            if in_world:
                frame = _in_world(frame, entry)
            properties = properties_of(contents, frame, (0, 0), project.grid_size)
            builder = Builder(file, entry.name, frame, properties)
            layers = contents.children("layerInstances")
            grids = [it.text("__identifier") for it in layers if it.text("__type") == "IntGrid"]
            if layer is not None and layer not in grids:
                raise LevelError(unknown("IntGrid layer", layer, grids, in_file=True))
            for fields in layers:
                name, kind = fields.text("__identifier"), fields.text("__type")
                with within(f"layer {name!r}"):
                    if kind == "Entities":
                        add_entities(builder, fields, solid)
                    elif kind == "IntGrid" and name == layer:
                        table = None if tiles is None else project.numbered(name, tiles)
                        add_int_grid(builder, fields, project.value_names(name), table, options)
    return builder.draft


def _in_world(frame: Frame, entry: Entry) -> Frame:
    """Move the frame so that `offset` is where the world's origin goes."""
    x, y = entry.fields.number("worldX"), entry.fields.number("worldY")
    layout = entry.world.text("worldLayout", "")
    if layout.startswith("Linear") or (not layout and x == y == -1):
        raise LevelError("a linear layout gives levels no place; use offset instead of in_world")
    left, low = x * frame.scale, (y if frame.y_down else -(y + frame.size[1])) * frame.scale
    return replace(frame, offset=(frame.offset[0] + left, frame.offset[1] + low))
