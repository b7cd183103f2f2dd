"""Reads a Tiled map, layer by layer."""

from collections.abc import Mapping
from typing import Any

from ...checks import shown
from .. import arguments
from ..builder import Builder
from ..cells import GridLayer, Stamp
from ..errors import LevelError, within
from ..fields import Fields
from ..figures import Affine, Point
from ..files import locate
from ..frame import frame_for
from ..grid_layer import add_grid_layer
from ..level import Draft
from ..options import Options
from .cells import read_patches
from .documents import read_document
from .layers import Layer, chosen_layers
from .library import Library
from .objects import add_object
from .properties import properties_of
from .tilesets import Palette


def read_tiled(
    path: object,
    layers: object,
    scale: object,
    offset: object,
    y_down: object,
    keywords: Mapping[str, Any],
) -> Draft:
    """Check the arguments of `load_tiled`, and build its level."""
    file = locate(path)
    with within(file):
        arguments.refuse_name_as_bits("layer", keywords.get("layer"), "layers")
        options, choice = arguments.options(keywords), arguments.tiled_layers(layers)
        placing = arguments.scale(scale), arguments.offset(offset), arguments.y_down(y_down)
        tiled_map = read_document(file, "map")
        orientation = tiled_map.text("orientation", "orthogonal")
        if orientation.strip().lower() != "orthogonal":
            raise LevelError(f"the map is {shown(orientation)}; only orthogonal maps can be loaded")
        cell = tiled_map.integer("tilewidth", least=1), tiled_map.integer("tileheight", least=1)
        size = tiled_map.integer("width") * cell[0], tiled_map.integer("height") * cell[1]
        frame = frame_for(size, *placing)
        builder = Builder(file, file.stem, frame, properties_of(tiled_map))
        library = Library(file)
        palette = library.palette(tiled_map.children("tilesets"), file)
        for layer, own in chosen_layers(tiled_map, choice, options):
            builder.draft.layers.append(layer.path)
            with within(layer.label):
                if layer.kind == "tilelayer":
                    _add_tile_layer(builder, tiled_map, layer, cell, palette, own)
                elif layer.kind == "objectgroup":
                    for item in layer.fields.children("objects"):
                        with within(f"object {shown(item.value('id', item.value('name', '')))}"):
                            add_object(builder, layer, library.instance(item, file, palette), own)
    return builder.draft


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
    # A tile layer also has a place in cells, which only scripts and old versions set.
    origin = Affine(cell[0], 0, 0, cell[1], *layer.offset)(
        (layer.fields.number("x", 0), layer.fields.number("y", 0))
    )
    grid = GridLayer(layer.path, builder.frame, origin, cell, patches)
    if "chunks" in layer.fields:
        for patch in patches:
            top_left = grid.pixel(patch.column, patch.row)
            builder.cover(top_left, grid.pixel(patch.end_column, patch.end_row))
    add_grid_layer(builder, grid, stamp_of)
