"""Gives a long, slanting static shape a row of small proxies, since its bounds are mostly empty.

A slice's number in the grid is negative. Each sliced row has a block of MAX_SLICES of them.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tuning import MAX_SLICES, SLICE_SIZE, SLICED_SHARE
from ..base.vectors import both, rotate, slab, swapped
from ..state.grid import NO_LAYER, SLANTED, SLICED
from ..state.rows import detail_of, row_of
from ..state.shapes import BOX, TILES
from ..state.world import World
from .proxies import high_of, low_of, set_bounds

FEW_SLANTED = 8
"""The first few slanted shapes aren't sliced, since they make few false pairs for each body."""


@kernel
def _span_within(world: World, index: int, steep: bool, start: float, stop: float) -> Vec:
    """The least and greatest y of a shape between two x, or the reverse if `steep`."""
    row, turn = row_of(world, index), detail_of(world, index).turn
    shape, least, most = row.shape, FAR, -FAR
    for piece in shape.pieces:
        before = shape.vertices[piece.first + piece.count - 1].point
        for number in range(piece.first, piece.first + piece.count):
            a = swapped(row.position + rotate(before, turn), steep)
            edge = swapped(rotate(shape.vertices[number].point - before, turn), steep)
            enter, leave = slab(a.x, edge.x, start - piece.radius, stop + piece.radius)
            if max(enter, 0.0) <= min(leave, 1.0):
                ends = both(a.y) + Vec(max(enter, 0.0), min(leave, 1.0)) * edge.y
                least = min(least, min(ends.x, ends.y) - piece.radius)
                most = max(most, max(ends.x, ends.y) + piece.radius)
            before = shape.vertices[number].point
    return Vec(least, most)


@inline
def _take_block(world: World, index: int) -> int:
    grid = world.grid
    if len(grid.free_blocks) == 0:
        grid.slices.resize(MAX_SLICES * (len(grid.sliced_rows) + 1))
        grid.free_blocks.append(len(grid.sliced_rows))
        grid.sliced_rows.append(index)
    block = grid.free_blocks[len(grid.free_blocks) - 1]
    grid.free_blocks.resize(len(grid.free_blocks) - 1)
    grid.sliced_rows[block] = index
    for number in range(block * MAX_SLICES, (block + 1) * MAX_SLICES):
        grid.slices[number].grid_layer = NO_LAYER
    return block


@kernel
def block_of(world: World, index: int) -> int:
    for block in range(len(world.grid.sliced_rows)):
        if world.grid.sliced_rows[block] == index:
            return block
    return -1


@kernel
def remove_slices(world: World, index: int) -> None:
    grid, marks = world.grid, world.grid.proxies[index].marks
    grid.proxies[index].marks &= ~(SLICED | SLANTED)
    if marks & SLANTED:
        grid.slanted -= 1
        return
    block = block_of(world, index)
    for number in range(block * MAX_SLICES, (block + 1) * MAX_SLICES):
        grid.slices[number].grid_layer = NO_LAYER
    grid.sliced_rows[block] = -1
    grid.free_blocks.append(block)


@kernel
def batch_slices(world: World, index: int) -> bool:
    """Add slices of a static row, whose bounds are new, to `grid.batch`, if that is worth it."""
    grid, proxy, shape = world.grid, world.grid.proxies[index], row_of(world, index).shape
    size = high_of(proxy) - low_of(proxy)
    count, steep = min(int(min(size.x, size.y) / SLICE_SIZE), MAX_SLICES), size.y > size.x
    upright = shape.kind == BOX and detail_of(world, index).angle == 0.0
    if count * SLICED_SHARE < 1.0 or shape.kind == TILES or upright:
        return False
    start, size = swapped(low_of(proxy), steep).x, swapped(size, steep)
    width, tallest = size.x / count, 0.0
    for number in range(count):
        span = _span_within(
            world, index, steep, start + number * width, start + (number + 1) * width
        )
        tallest = max(tallest, span.y - span.x)
    if tallest > SLICED_SHARE * size.y:
        return False
    if grid.slanted < FEW_SLANTED:
        grid.slanted += 1
        proxy.marks |= SLANTED
        return False
    first = _take_block(world, index) * MAX_SLICES
    for number in range(count):
        span = _span_within(
            world, index, steep, start + number * width, start + (number + 1) * width
        )
        if span.x <= span.y:
            # They are all one size, so that they go on one level.
            middle = Vec(start + (number + 0.5) * width, 0.5 * (span.x + span.y))
            middle, half = swapped(middle, steep), swapped(Vec(width, tallest) * 0.5, steep)
            set_bounds(grid.slices[first + number], middle - half, middle + half)
            grid.batch.append(~(first + number))
    proxy.marks |= SLICED
    return True
