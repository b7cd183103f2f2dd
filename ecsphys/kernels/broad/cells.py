"""How the cells of a level are numbered, and which of them hold a shape.

Cell (column, row) goes in bucket `(row × stride + column) & mask`. So the world needs no bounds,
and the cells of a row are one run of entries. Cells far apart may share a bucket; their entries
fail the test of bounds.
"""

import math

from ..base.decorators import inline
from ..base.memory import floors
from ..base.tuning import FLAT_ROWS, MAX_SPAN
from ..state.grid import GridLevel, Proxy
from ..state.world import World
from .proxies import high_of, low_of

SPARSE_STRIDE = 1.3
"""The stride of a level with far more cells than buckets, in square roots of the buckets."""


# GridEntry.tag: whether the cell is in the shape's first column and first row, and the low bits of
# the cell's place (row × stride + column) and of its row. A shape that covers several cells is
# reported only from the first that the searcher also covers. Each field has a spare bit above, so a
# neighbour's tag is a sum, masked.
FIRST_COLUMN, FIRST_ROW = 1, 2
FIRST_CELL = FIRST_COLUMN | FIRST_ROW
TAG_BITS = (1 << 13) - 1
PLACE_SHIFT, ROW_SHIFT = 2, 16
PLACE_BITS, ROW_BITS = TAG_BITS << PLACE_SHIFT, TAG_BITS << ROW_SHIFT


@inline
def is_flat(level: GridLevel) -> bool:
    return level.count <= FLAT_ROWS


@inline
def cells_of(world: World, level: GridLevel, proxy: Proxy) -> tuple[int, int, int, int]:
    """The first and last column, then row, that a proxy is inserted in."""
    if world.settings.loose:
        column, row = floors((low_of(proxy) + high_of(proxy)) * (0.5 * level.scale))
        return column, column, row, row
    left, bottom = floors(low_of(proxy) * level.scale)
    right, top = floors(high_of(proxy) * level.scale)
    return left, right, bottom, top


@inline
def bucket_of(level: GridLevel, column: int, row: int) -> int:
    return (row * level.stride + column) & level.mask


@inline
def tag_of(level: GridLevel, column: int, row: int) -> int:
    return (row * level.stride + column & TAG_BITS) << PLACE_SHIFT | (row & TAG_BITS) << ROW_SHIFT


@inline
def bucket_holding(level: GridLevel, index: int, least: int) -> int:
    """The bucket of an entry, given one that is no later. Its tag has only the low bits."""
    bucket = least + ((level.entries[index].tag >> PLACE_SHIFT) - least & TAG_BITS & level.mask)
    while level.starts[bucket + 1] <= index:
        bucket += TAG_BITS + 1
    return bucket


@inline
def lay_out(world: World, level: GridLevel) -> None:
    """Choose the number of buckets, and a stride that folds the occupied cells evenly onto them."""
    span = (level.high - level.low) * level.scale
    columns, rows, buckets = span.x + 3.0, span.y + 3.0, 16
    # No two cells of one shape may share a bucket. None do if every cell has its own.
    least = 0.0 if world.settings.loose else min(4.0 * MAX_SPAN, columns * max(rows, 4.0))
    while buckets < max(least, min(2.0 * len(level.rows), columns * rows)):
        buckets *= 2
    if columns * rows <= 8.0 * buckets:
        level.stride = min(int(columns), buckets // 4 + 1)
    else:
        level.stride = int(SPARSE_STRIDE * math.sqrt(buckets)) | 1
    level.mask = buckets - 1
    level.slack = 0.5 * level.size if world.settings.loose else 0.0
