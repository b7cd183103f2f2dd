"""The bounds that stand for a row in the grid."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR, MAX_COORDINATE
from ..base.memory import Vec, lower, upper
from ..base.tolerances import FLOAT32_ERROR, MARGIN
from ..base.tuning import MAX_SLICES
from ..base.vectors import ZERO, both, is_zero, length, rotate
from ..state.grid import Proxy
from ..state.rows import detail_of, row_of, spun_by, swing_radius
from ..state.shapes import CIRCLE, TILES
from ..state.world import World


@inline
def low_of(proxy: Proxy) -> Vec:
    return Vec(proxy.left, proxy.bottom)


@inline
def high_of(proxy: Proxy) -> Vec:
    return Vec(proxy.right, proxy.top)


@inline
def marks_of(world: World, index: int) -> int:
    return world.grid.proxies[index].marks


@inline
def proxy_of(world: World, number: int) -> Proxy:
    """That of a row, or of a slice."""
    return world.grid.proxies[number] if number >= 0 else world.grid.slices[~number]


@inline
def owner_of(world: World, number: int) -> int:
    """A row itself, or the row that a slice is of."""
    return number if number >= 0 else world.grid.sliced_rows[~number // MAX_SLICES]


@inline
def set_bounds(proxy: Proxy, low: Vec, high: Vec) -> None:
    pad = upper(-low, high) * FLOAT32_ERROR + both(0.5 * MARGIN)
    low, high = low - pad, high + pad
    proxy.left, proxy.bottom, proxy.right, proxy.top = low.x, low.y, high.x, high.y


@kernel
def _turned_bounds(world: World, index: int) -> tuple[Vec, Vec]:
    shape, turn = row_of(world, index).shape, detail_of(world, index).turn
    if shape.kind == TILES and shape.outside:
        return both(-4.0 * MAX_COORDINATE), both(4.0 * MAX_COORDINATE)
    if turn.x == 1.0 and turn.y == 0.0:
        return shape.centre - shape.half, shape.centre + shape.half
    low, high = both(FAR), both(-FAR)
    for piece in shape.pieces:
        for number in range(piece.first, piece.first + piece.count):
            point = rotate(shape.vertices[number].point, turn)
            low = lower(low, point - both(piece.radius))
            high = upper(high, point + both(piece.radius))
    return low, high


@inline
def update_bounds(world: World, index: int, swept: bool) -> None:
    """Fit a row's proxy to its shape, over its whole move if `swept`."""
    row, proxy = row_of(world, index), world.grid.proxies[index]
    if row.shape.kind == CIRCLE and is_zero(row.shape.centre):
        low, high = -row.shape.half, row.shape.half
    else:
        low, high = _turned_bounds(world, index)
    back = (row.start - row.position) * (1.0 * swept)
    low, high = row.position + low + lower(back, ZERO), row.position + high + upper(back, ZERO)
    set_bounds(proxy, low, high)


@kernel
def cover_turn(world: World, index: int) -> None:
    """Widen a driven row's proxy by its turn, but not past the disc that it turns in."""
    row, proxy = row_of(world, index), world.grid.proxies[index]
    swing = both(abs(spun_by(world, index)) * swing_radius(row.shape))
    disc = both(length(upper(row.shape.centre, -row.shape.centre) + row.shape.half))
    low = upper(low_of(proxy) - swing, lower(row.start, row.position) - disc)
    high = lower(high_of(proxy) + swing, upper(row.start, row.position) + disc)
    if swing.x > 0.0:
        set_bounds(proxy, low, high)
