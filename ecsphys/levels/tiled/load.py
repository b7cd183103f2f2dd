"""Loads a Tiled map, layer by layer."""

import os
from collections.abc import Sequence
from typing import Any

from ..builder import Builder
from ..errors import LevelError, brief, within
from ..fields import Fields
from ..figures import Point
from ..files import locate
from ..frame import checked_frame
from ..grid_layer import GridLayer, Stamp, add_grid_layer
from ..level import Level
from ..options import Options
from .cells import read_patches
from .documents import read_document
from .layers import Choice, Layer, chosen_layers
from .library import Library
from .objects import add_object
from .properties import properties_of
from .tilesets import Palette


def load_tiled(
    path: str | os.PathLike[str],
    layers: Choice = None,
    *,
    scale: float = 1,
    offset: Sequence[float] = (0, 0),
    **shape_options: Any,
) -> Level:
    """Create the colliders of an orthogonal Tiled map in the current world.

    Args:
        path: The map, in XML or JSON. It may start with arcade's `:resources:`.
        layers: The name or path of a layer or group, several of them, or a dict that gives each
            its own options. By default every layer, hidden and decorative ones too.
        scale: World pixels per pixel of the map, like `scaling` in `arcade.load_tilemap`.
        offset: Where the map's bottom left corner goes.
        **shape_options: `Shape`'s options; `separate=True` makes each tile an object with an
            entity of its own, and `collide=False` makes no entities. The map's properties win.

    Raises:
        LevelError: The map can't be loaded. No entity is left behind.
    """
    file = locate(path)
    with within(file):
        options = Options().with_keywords(shape_options)
        tiled_map = read_document(file, "map")
        orientation = tiled_map.text("orientation", "orthogonal")
        if orientation.strip().lower() != "orthogonal":
            raise LevelError(f"the map is {brief(orientation)}; only orthogonal maps can be loaded")
        cell = tiled_map.integer("tilewidth", least=1), tiled_map.integer("tileheight", least=1)
        size = tiled_map.integer("width") * cell[0], tiled_map.integer("height") * cell[1]
        frame = checked_frame(size, scale, offset)
        builder = Builder(file, file.stem, frame, properties_of(tiled_map))
        library = Library()
        palette = library.palette(tiled_map.children("tilesets"), file)
        for layer, own in chosen_layers(tiled_map, layers, options):
            builder.draft.layers.append(layer.path)
            with within(layer.label):
                if layer.kind == "tilelayer":
                    _add_tile_layer(builder, tiled_map, layer, cell, palette, own)
                elif layer.kind == "objectgroup":
                    for item in layer.fields.children("objects"):
                        with within(f"object {brief(item.value('id', item.value('name', '')))}"):
                            add_object(builder, layer, library.instance(item, file, palette), own)
    return Level(builder.draft)


def _add_tile_layer(
    builder: Builder,
    tiled_map: Fields,
    layer: Layer,
    cell: Point,
    palette: Palette,
    options: Options,
) -> None:
    def stamp_of(gid: int) -> Stamp:
        tile = palette.tile(gid)
        box = cell if tile.tileset.fits_grid else tile.size
        parts, size, offset = tile.drawn(gid, box, options, {})
        return Stamp(
            parts=parts,
            size=size,
            shift=((size[0] - cell[0]) / 2 + offset[0], (cell[1] - size[1]) / 2 + offset[1]),
            separate=tile.options(options).separate,
            tile=tile.id,
            class_name=tile.class_name,
            properties=tile.properties,
        )

    patches = read_patches(layer.fields, tiled_map, builder.cells)
    grid = GridLayer(layer.path, builder.frame, layer.offset, cell, patches)
    if "chunks" in layer.fields:
        for patch in patches:
            top_left = grid.pixel(patch.column, patch.row)
            builder.cover(top_left, grid.pixel(patch.end_column, patch.end_row))
    add_grid_layer(builder, grid, stamp_of)
