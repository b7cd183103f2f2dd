"""From a layer of cells to tile maps, and to shapes for the cells that no `Tile` fits."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..components import Shape, Tile, TileMap
from .builder import Builder
from .cells import GridLayer, Stamp
from .errors import LevelError, component_checks
from .figures import Affine, Point, rectangle
from .limits import MAX_CELL_VALUES
from .matching import matching_tile
from .options import Options
from .patches import Codes, Patch, rectangles
from .shapes import Part

# Sorting and searching a band at a time keeps both the time linear and the scratch arrays small.
_BAND_CELLS = 2**16


class _Sheet(NamedTuple):
    """What the cells of one tile map have in common."""

    options: Options
    shift: Point


def add_grid_layer(builder: Builder, layer: GridLayer, stamp_of: Callable[[int], Stamp]) -> None:
    """Build the colliders of a layer.

    NumPy handles the cells. Python loops only over the distinct values, and over the cells that
    need an entity of their own.
    """
    builder.draft.tile_finders.append((layer.path, layer.tile_at))
    placed: dict[int, tuple[dict[_Sheet, Tile], list[Shape]]] = {}
    for patch in layer.patches:
        counts = _census(patch.codes)
        sheets: dict[_Sheet, dict[int, Tile]] = {}
        singles: dict[int, list[Shape]] = {}
        for code in sorted(counts):
            if code not in placed:
                layer.stamps[code] = stamp_of(code)
                placed[code] = _split(builder, layer.stamps[code], layer.cell)
            tiles, shapes = placed[code]
            for sheet, tile in tiles.items():
                sheets.setdefault(sheet, {})[code] = tile
            if shapes or layer.stamps[code].separate:
                singles[code] = shapes

        builder.tile_map_cells.spend(len(sheets) * patch.codes.size)
        builder.entities.check(sum(counts[code] * len(singles[code]) for code in singles))
        builder.objects.check(sum(counts[code] for code in singles if layer.stamps[code].separate))
        add_sheet = _add_tile_map if layer.cell[0] == layer.cell[1] else _add_boxes
        for sheet, table in sheets.items():
            add_sheet(builder, layer, patch, sheet, _translate(patch.codes, table))
        if singles:
            _add_singles(builder, layer, patch, singles)


def _split(builder: Builder, stamp: Stamp, cell: Point) -> tuple[dict[_Sheet, Tile], list[Shape]]:
    """Divide a stamp into what tile maps can hold and what needs shapes."""
    tiles: dict[_Sheet, Tile] = {}
    rest = []
    for part in stamp.parts:
        tile = matching_tile(part, cell) if stamp.size == cell and not stamp.separate else None
        if cell[0] != cell[1] and tile not in (Tile.FULL, Tile.ONE_WAY):
            tile = None
        # `one_way` is left out of the options, so that `Tile.ONE_WAY` shares the solid tiles' map.
        sheet = _Sheet(Options(**part.options.for_tile_map()), stamp.shift)
        if tile is None or sheet in tiles:
            rest.append(part)
        else:
            tiles[sheet] = tile
    return tiles, builder.shapes(rest)


def _add_tile_map(
    builder: Builder, layer: GridLayer, patch: Patch, sheet: _Sheet, tiles: NDArray[np.uint8]
) -> None:
    row = patch.row if layer.frame.y_down else patch.end_row
    corner = layer.frame.to_world(layer.pixel(patch.column, row, sheet.shift))
    with component_checks():
        size = layer.cell[0] * layer.frame.scale
        tile_map = TileMap(tiles[::-1], size, **sheet.options.for_tile_map())
    builder.add(layer.path, [tile_map], corner)


def _add_boxes(
    builder: Builder, layer: GridLayer, patch: Patch, sheet: _Sheet, tiles: NDArray[np.uint8]
) -> None:
    """Stand in for a tile map, whose cells are square, with a box per block of cells."""
    for tile, one_way in ((Tile.FULL, False), (Tile.ONE_WAY, True)):
        options = sheet.options.with_keywords({"one_way": one_way})
        blocks = rectangles(tiles == tile, stack=not one_way)
        builder.entities.check(len(blocks))
        for column, row, columns, rows in blocks.tolist():
            if one_way:
                rows = 0
            width, height = columns * layer.cell[0], rows * layer.cell[1]
            box = rectangle(width, height).moved(Affine(dx=-width / 2, dy=-height / 2))
            middle = patch.column + column + columns / 2, patch.row + row + rows / 2
            at = layer.frame.to_world(layer.pixel(*middle, sheet.shift))
            builder.add(layer.path, builder.shapes([Part((box,), options)]), at)


def _add_singles(
    builder: Builder, layer: GridLayer, patch: Patch, singles: Mapping[int, list[Shape]]
) -> None:
    rows, columns = np.nonzero(_translate(patch.codes, dict.fromkeys(singles, 1)))
    for column, row, code in zip(
        (columns + patch.column).tolist(),
        (rows + patch.row).tolist(),
        patch.codes[rows, columns].tolist(),
        strict=True,
    ):
        stamp = layer.stamps[code]
        if stamp.separate:
            builder.add_object(layer.path, layer.describe(column, row, stamp), singles[code])
        else:
            at = layer.frame.to_world(layer.pixel(column + 0.5, row + 0.5, stamp.shift))
            builder.add(layer.path, singles[code], at)


def _bands(cells: int) -> Iterator[slice]:
    return (slice(start, start + _BAND_CELLS) for start in range(0, cells, _BAND_CELLS))


def _census(codes: Codes) -> Counter[int]:
    """How many cells hold each value but 0."""
    counts: Counter[int] = Counter()
    flat = codes.ravel()
    for band in _bands(flat.size):
        values, times = np.unique(flat[band], return_counts=True)
        counts.update(dict(zip(values.tolist(), times.tolist(), strict=True)))
        if len(counts) > MAX_CELL_VALUES:
            raise LevelError(f"there are over {MAX_CELL_VALUES:,} different tiles; split the layer")
    del counts[0]
    return counts


def _translate(codes: Codes, table: Mapping[int, int]) -> NDArray[np.uint8]:
    """`table[code]` for every cell, or 0. Codes carry flip bits, so they can't index an array."""
    keys = np.array(sorted(table), np.uint32)
    values = np.array([table[key] for key in keys.tolist()], np.uint8)
    flat = codes.ravel()
    result = np.empty(flat.size, np.uint8)
    for band in _bands(flat.size):
        index = np.searchsorted(keys[:-1], flat[band])
        result[band] = np.where(keys[index] == flat[band], values[index], 0)
    return result.reshape(codes.shape)
