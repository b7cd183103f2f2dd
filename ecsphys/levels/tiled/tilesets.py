"""Tilesets, and how Tiled draws a tile's shapes when the tile is flipped or stretched."""

import os
from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...checks import unknown
from ..errors import LevelError, within
from ..fields import Fields
from ..figures import Affine, Figure, Point, placement, rectangle
from ..files import beside, png_size
from ..options import Options
from ..shapes import Part, parts_of
from .outlines import figure_of
from .properties import class_of, properties_of

ID_BITS = 0x0FFFFFFF
_HORIZONTAL, _VERTICAL, _DIAGONAL = 0x80000000, 0x40000000, 0x20000000

_ANCHORS = {
    "unspecified": (0.0, 1.0),
    "topleft": (0.0, 0.0),
    "top": (0.5, 0.0),
    "topright": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottomleft": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottomright": (1.0, 1.0),
}

Completer = Callable[[Fields, Path], tuple[Fields, dict[str, Any]]]
"""A function that returns an object's fields and properties, filled in from its template."""


class Drawing(NamedTuple):
    parts: list[Part]
    """The tile's figures, relative to the centre of the drawn box."""
    size: Point
    """The size of the drawn box. Its bottom left is that of the box asked for, plus `offset`."""
    offset: Point


@dataclass(frozen=True, slots=True)
class TileType:
    """One tile of a tileset."""

    tileset: "Tileset"
    id: int
    size: Point
    class_name: str
    properties: Mapping[str, Any]
    figures: list[tuple[Figure, Mapping[str, Any]]]
    """The tile's figures, measured from the image's top left, each with its own properties."""

    def options(self, layer: Options) -> Options:
        with within(f"tile {self.id} of {self.tileset.label}"):
            return layer.with_properties(self.tileset.properties).with_properties(self.properties)

    def drawn(self, gid: int, box: Point, layer: Options, own: Mapping[str, Any]) -> Drawing:
        """The tile stretched to `box` and flipped by the bits of `gid`. `own` properties win."""
        width, height = self.size
        across, down = box[0] / width, box[1] / height
        if self.tileset.keeps_aspect:
            across = down = min(across, down)
        centred = Affine(across, 0, 0, down, -across * width / 2, -down * height / 2)
        x, y = -1 if gid & _HORIZONTAL else 1, -1 if gid & _VERTICAL else 1
        flipped = Affine(0, x, y, 0) if gid & _DIAGONAL else Affine(x, 0, 0, y)
        options = self.options(layer)
        parts = parts_of(
            (
                figure.moved(centred).moved(flipped),
                options.with_properties(properties).with_properties(own),
            )
            for figure, properties in self.figures
        )
        offset = self.tileset.offset[0] * across, self.tileset.offset[1] * down
        return Drawing(parts, (box[1], box[0]) if gid & _DIAGONAL else box, offset)


class Tileset:
    """Reads a tile when it is first used: a map uses few of a large sheet's tiles."""

    def __init__(self, fields: Fields, file: Path, folder: str, complete: Completer) -> None:
        self.label = f"tileset {fields.text('name', file.name)!r}"
        self.properties = properties_of(fields, folder)
        offset = fields.child("tileoffset")
        self.offset = offset.number("x", 0), offset.number("y", 0)
        self.fits_grid = fields.text("tilerendersize", "") == "grid"
        self.keeps_aspect = fields.text("fillmode", "") == "preserve-aspect-fit"
        alignment = fields.text("objectalignment", "unspecified")
        if alignment not in _ANCHORS:
            problem = unknown("objectalignment", alignment, _ANCHORS)
            raise LevelError(f"{problem}, as the tileset's Object Alignment in Tiled")
        self.anchor = _ANCHORS[alignment]
        """Where a tile object's (x, y) is in its box, as fractions from the top left."""
        self._fields, self._file, self._complete = fields, file, complete
        self._folder = folder
        self._listed = _listed_tiles(fields)
        self._is_collection = "image" not in fields and any(
            "image" in tile for tile in self._listed.values()
        )
        self._tiles: dict[int, TileType] = {}

    def tile(self, number: int) -> TileType:
        if number not in self._tiles:
            with within(f"tile {number} of {self.label}"):
                self._tiles[number] = self._read(number)
        return self._tiles[number]

    def _read(self, number: int) -> TileType:
        if not self._has(number):
            # Tiled keeps the cells of a tile that has left its tileset, and no game can draw them.
            width, height = (
                self._fields.integer(key, 0) or 1 for key in ("tilewidth", "tileheight")
            )
            return TileType(self, number, (width, height), "", {}, [])
        tile = self._listed.get(number, Fields({}))
        size = self._side(tile, "width"), self._side(tile, "height")
        figures: list[tuple[Figure, Mapping[str, Any]]] = []
        for instance in tile.child("objectgroup").children("objects"):
            item, properties = self._complete(instance, self._file)
            if figure := figure_of(item):
                origin = item.number("x", 0), item.number("y", 0)
                placed = figure.moved(placement(origin, item.number("rotation", 0)))
                figures.append((placed.snapped(size), properties))
        figures = figures or [(rectangle(*size), {})]
        # Before Tiled 1.1, a tile's properties could be set on its group of shapes.
        properties = properties_of(tile.child("objectgroup"), self._folder)
        properties |= properties_of(tile, self._folder)
        return TileType(self, number, size, class_of(tile), properties, figures)

    def _has(self, number: int) -> bool:
        """Whether a tile still exists. Tiled counts those of the image, whatever the file says."""
        if number in self._listed or self._is_collection:
            return number in self._listed
        # Old files have no count, and Tiled writes 0 if it couldn't find the image.
        if not 0 < self._fields.integer("tilecount", 0) <= number:
            return True
        image = beside(self._file, self._fields.text("image", ""))
        if size := png_size(image):
            margin, spacing = self._fields.integer("margin", 0), self._fields.integer("spacing", 0)
            columns, rows = (
                max(pixels - margin + spacing, 0) // (self._side(Fields({}), side) + spacing)
                for pixels, side in zip(size, ("width", "height"), strict=True)
            )
            return number < columns * rows
        # An embedded tileset is saved with its map, so its count can't be older than the cells.
        if "firstgid" in self._fields and not os.path.isfile(image):
            raise LevelError("there is no such tile; erase it from the map, or save the tileset")
        return True

    def _side(self, tile: Fields, side: str) -> int:
        """Return a tile's "width" or "height" in pixels.

        In a collection of images each tile has its own size. In a sheet all have the tileset's.
        """
        own = tile.integer(side, 0) or tile.integer("image" + side, 0)
        return own or self._fields.integer("tile" + side, least=1)


def _listed_tiles(tileset: Fields) -> dict[int, Fields]:
    if not isinstance(tileset.raw.get("tiles"), dict) and "tileproperties" not in tileset:
        return {tile.integer("id"): tile for tile in tileset.children("tiles")}
    # JSON from before Tiled 1.2 keys tiles by id, and keeps their properties apart.
    tiles, properties = tileset.child("tiles"), tileset.child("tileproperties")
    kinds = tileset.child("tilepropertytypes")
    return {
        Fields({"id": key}).integer("id"): Fields(
            {
                **tiles.child(key).raw,
                "properties": properties.child(key).raw,
                "propertytypes": kinds.child(key).raw,
            }
        )
        for key in (*tiles.raw, *properties.raw)
    }


class Palette:
    """The tilesets that a map's or a template's global ids refer to, read when first used."""

    def __init__(self, tilesets: Mapping[int, Callable[[], Tileset]]) -> None:
        self._tilesets = tilesets
        self._first_ids = sorted(tilesets)

    def tile(self, gid: int) -> TileType:
        number = gid & ID_BITS
        index = bisect_right(self._first_ids, number)
        if index == 0:
            raise LevelError(f"tile {number} is in no tileset; add its tileset or erase the tile")
        first = self._first_ids[index - 1]
        return self._tilesets[first]().tile(number - first)
