"""The static shapes that lie in static sensors. A pair is kept until one of its two changes."""

from ..base.columns import lowest_bit
from ..base.decorators import inline, kernel
from ..base.memory import Table
from ..state.bodies import MOVES, SENSOR, STATIC, Row
from ..state.grid import CHANGED, STATIC_TIERS
from ..state.pairs import Pair
from ..state.parts import shapes_meet
from ..state.rows import row_of
from ..state.shapes import TILES
from ..state.world import World
from .lookup import find_in_bounds
from .proxies import high_of, low_of, marks_of


@inline
def keep_pairs(pairs: Table[Pair], kept: int, first: int, bits: int) -> int:
    """Move down to `kept` those from `first` on whose bits are set, and give the new count.

    A loop that moved each as it tested it would make every load wait for the last test.
    """
    while bits:
        pair, bits = pairs[first + lowest_bit(bits)], bits & bits - 1
        pairs[kept].a, pairs[kept].b, kept = pair.a, pair.b, kept + 1
    return kept


@inline
def layers_meet(a: Row, b: Row) -> bool:
    return shapes_meet(a.shape, b.shape)


@inline
def add_pair(pairs: Table[Pair], a: int, b: int) -> None:
    pair = pairs.push()
    pair.a, pair.b = a, b


@inline
def note_static_change(world: World, index: int) -> None:
    proxy = world.grid.proxies[index]
    if not proxy.marks & CHANGED:
        world.pairs.changed.append(index)
        proxy.marks |= CHANGED


@inline
def _static_role(row: Row) -> int:
    """STATIC or SENSOR, or 0 for a row that is in no such pair."""
    return 0 if row.flags & MOVES or row.shape.kind == TILES else row.flags & (STATIC | SENSOR)


@kernel
def _pair_row(world: World, index: int, changed: int) -> None:
    """Add one row's pairs with the rows whose CHANGED mark is `changed`, or with any if -1."""
    pairs, row, proxy = world.pairs, row_of(world, index), world.grid.proxies[index]
    find_in_bounds(world, STATIC_TIERS, low_of(proxy), high_of(proxy), pairs.found)
    for other in pairs.found:
        wanted = changed < 0 or marks_of(world, other) & CHANGED == changed
        partner = row_of(world, other)
        one_of_each = _static_role(row) | _static_role(partner) == STATIC | SENSOR
        if wanted and one_of_each and layers_meet(row, partner):
            add_pair(pairs.static, index, other)


@kernel
def update_static_pairs(world: World) -> None:
    """If there are too many it stops, and will start again from the same changes."""
    pairs, sensors, most = world.pairs, world.bodies.static_sensors, world.settings.max_pairs
    kept = 0
    for pair in pairs.static:
        a, b = pair.a, pair.b
        pairs.static[kept].a, pairs.static[kept].b = a, b
        kept += (marks_of(world, a) | marks_of(world, b)) & CHANGED == 0
    pairs.static.resize(kept)
    # Whichever are fewer do the searching: a new level has few sensors among many shapes.
    if len(sensors) < len(pairs.changed):
        for index in sensors:
            if _static_role(row_of(world, index)) and len(pairs.static) <= most:
                _pair_row(world, index, -1 if marks_of(world, index) & CHANGED else CHANGED)
    else:
        for index in pairs.changed:
            role = _static_role(row_of(world, index))
            if role and len(pairs.static) <= most:
                _pair_row(world, index, -1 if role == SENSOR else 0)
    if len(pairs.static) <= most:
        for index in pairs.changed:
            world.grid.proxies[index].marks &= ~CHANGED
        pairs.changed.clear()
