"""The bounds that stand for a row in the grid."""

from ..base.bounds import Bounds, read_bounds, round_bounds, write_bounds
from ..base.decorators import inline, kernel
from ..base.limits import FAR, MAX_COORDINATE
from ..base.memory import Vec, lower, upper
from ..base.tolerances import FLAT, FLOAT32_ERROR
from ..base.tuning import MAX_SLICES
from ..base.vectors import ZERO, both, length, rotate
from ..state.bodies import MOVES, Row
from ..state.grid import Proxy
from ..state.rows import detail_of, move_of, row_of, spun_by, start_of, swing_radius, swung_by
from ..state.shapes import TILES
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
def bounds_at(world: World, number: int, static: bool) -> Bounds:
    """Movers have no slices. Callers pass a constant, so that their loops don't ask."""
    return read_bounds(proxy_of(world, number) if static else world.grid.proxies[number])


@inline
def owner_of(world: World, number: int) -> int:
    """A row itself, or the row that a slice is of."""
    return number if number >= 0 else world.grid.sliced_rows[~number // MAX_SLICES]


@inline
def _padded(low: Vec, high: Vec, margin: float) -> tuple[Vec, Vec]:
    """Once rounded, these still hold the given bounds and the margin."""
    pad = (upper(-low, high) + both(margin)) * FLOAT32_ERROR + both(margin + FLAT)
    return low - pad, high + pad


@inline
def set_bounds(proxy: Proxy, low: Vec, high: Vec) -> None:
    low, high = _padded(low, high, 0.0)
    write_bounds(proxy, round_bounds(low, high))


@inline
def _turned_bounds(world: World, index: int) -> tuple[Vec, Vec]:
    shape, turn = row_of(world, index).shape, detail_of(world, index).turn
    if shape.kind == TILES and shape.outside:
        return both(-4.0 * MAX_COORDINATE), both(4.0 * MAX_COORDINATE)
    if turn.x == 1.0 and turn.y == 0.0:
        return shape.centre - shape.half, shape.centre + shape.half
    low, high = both(FAR), both(-FAR)
    for piece in shape.pieces:
        least, most = both(FAR), both(-FAR)
        for number in range(piece.first, piece.first + piece.count):
            point = rotate(shape.vertices[number].point, turn)
            least, most = lower(least, point), upper(most, point)
        low, high = lower(low, least - both(piece.radius)), upper(high, most + both(piece.radius))
    return low, high


@inline
def disc_corners(row: Row) -> tuple[Vec, Vec]:
    half = row.shape.padded_half + abs(row.position) * FLOAT32_ERROR
    return row.position - half, row.position + half


@inline
def fitted_corners(world: World, index: int, swept: bool) -> tuple[Vec, Vec]:
    """Those of a proxy that fits a row's shape, over its whole move if `swept`, before rounding."""
    row = row_of(world, index)
    if row.shape.is_disc and not swept:
        return disc_corners(row)
    if row.shape.is_disc:
        low, high = row.position - row.shape.half, row.position + row.shape.half
    else:
        low, high = _turned_bounds(world, index)
        low, high = row.position + low, row.position + high
    if swept:
        back = start_of(world, index).position - row.position
        low, high = low + lower(back, ZERO), high + upper(back, ZERO)
    return _padded(low, high, row.shape.margin if row.flags & MOVES else 0.0)


@inline
def motion_corners(world: World, index: int, spare: float) -> tuple[Vec, Vec]:
    """Those of a proxy that covers a dynamic body's whole move and turn, with some to spare."""
    low, high = fitted_corners(world, index, True)
    pad = both(spare + min(swung_by(world, index), 2.0 * row_of(world, index).shape.swing))
    return low - pad, high + pad


@inline
def travel_of(world: World, index: int) -> float:
    """How far this step has moved any point of a dynamic body, at most."""
    return length(move_of(world, index)) + swung_by(world, index)


@inline
def dynamic_corners(world: World, index: int, calm: bool) -> tuple[Vec, Vec]:
    """A calm body's proxy covers only its end pose, so every other's makes up for that."""
    row = row_of(world, index)
    if calm:
        return disc_corners(row) if row.shape.is_round else fitted_corners(world, index, False)
    return motion_corners(world, index, world.grid.calm)


@kernel
def refit_dynamic(world: World, index: int) -> None:
    """Only for a row that is about to be inserted."""
    low, high = dynamic_corners(world, index, travel_of(world, index) <= world.grid.calm)
    write_bounds(world.grid.proxies[index], round_bounds(low, high))


@inline
def bounds_of(world: World, index: int, swept: bool) -> Bounds:
    low, high = fitted_corners(world, index, swept)
    return round_bounds(low, high)


@kernel
def update_bounds(world: World, index: int, swept: bool) -> None:
    """Only for a row that is about to be inserted, or is on no layer that lasts."""
    write_bounds(world.grid.proxies[index], bounds_of(world, index, swept))


@inline
def proxy_now(world: World, index: int) -> Proxy:
    """A spare proxy, fitted to a row as it stands."""
    write_bounds(world.grid.spare, bounds_of(world, index, False))
    return world.grid.spare


@kernel
def cover_turn(world: World, index: int) -> None:
    """Widen a driven row's proxy by its turn, but not past the disc that it turns in."""
    row, proxy = row_of(world, index), world.grid.proxies[index]
    swing = both(abs(spun_by(world, index)) * swing_radius(row.shape))
    disc = both(length(upper(row.shape.centre, -row.shape.centre) + row.shape.half))
    disc += both(row.shape.margin)
    start = start_of(world, index).position
    low = upper(low_of(proxy) - swing, lower(start, row.position) - disc)
    high = lower(high_of(proxy) + swing, upper(start, row.position) + disc)
    if swing.x > 0.0:
        set_bounds(proxy, low, high)
