"""Has a heavy body shove the light ones that it would sink into, so that they don't hold it.

Held at each piece of debris, a boulder would lose most of its way. A body that is shoved goes just
far enough to stay clear, and shoves others in turn while the mass behind it lasts. It gets no speed
by that: they all touch when the next step begins, and hit then.

Like masses *jostle* where holding would do harm, as in a heap that churns: each gives way by half.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.vectors import dot, length, unit
from ..broad.proxies import travel_of
from ..search.meeting import SKIN, Touch, first_sinking
from ..state.bodies import ASLEEP, FIRM, WALKS
from ..state.rows import flags_of, move_of, row_of, swung_by
from ..state.world import World
from .churning import churns
from .shoves import add_shove, is_rammed, is_shoved, shove_of

MASS_RATIO = 3.0
"""Shoving a body uses up this many times its mass."""

JOSTLE, DISCS_JOSTLE = 2.5, 4.0
"""Two that give way may sink this many times as far as others: half of their thickness, or most of
it for discs, which can't turn or hook into each other."""

FLUNG = 3.0
"""A body that goes or swings this many times as far as the mass behind it has left that behind."""

BACKWARDS = 0.5
"""A rammed body is not shoved back at its ram, along a way with a greater cosine than this."""

SHOVING_ROUNDS, FORWARD_ROUNDS = 32, 128
"""Bodies may be shoved in the first number of rounds, or in any by one that is rammed. After the
second, two that are rammed each give way by half, which calms a heap that has no room."""

BY_MASS, LIKE_MASSES, ANY_MASSES = range(3)
"""Which pairs jostle outside a heap that churns: none, those of like masses, or all."""


@kernel
def _drive_of(world: World, index: int) -> float:
    """The mass with which a body may shove others."""
    each = shove_of(world, index)
    if (each.blocked and each.drive.mass < FAR) or flags_of(world, index) & (WALKS | ASLEEP):
        return 0.0
    return max(row_of(world, index).mass, each.drive.mass)


@inline
def _is_ahead(world: World, index: int, way: Vec) -> bool:
    """Whether a rammed body is free to go that way, and its ram is behind it."""
    each = shove_of(world, index)
    return is_rammed(world, index) and dot(way, each.drive.ram) > 0.0 and not each.blocked


@inline
def _is_giving_way(world: World, index: int) -> bool:
    return is_shoved(world, index) and not shove_of(world, index).blocked


@kernel
def _pace_of(world: World, index: int, other: int) -> float:
    """How far the mass travels with which the other may shove a body."""
    is_own = row_of(world, other).mass >= MASS_RATIO * row_of(world, index).mass
    if is_own or not is_shoved(world, other):
        return travel_of(world, other)
    return shove_of(world, other).drive.pace


@inline
def _jostles(world: World, index: int, other: int, manner: int) -> bool:
    """Whether a body gives way to one that is no heavier than it can bear."""
    mass, theirs = row_of(world, index).mass, row_of(world, other).mass
    is_even = (
        manner == LIKE_MASSES and max(theirs, shove_of(world, other).drive.mass) < MASS_RATIO * mass
    )
    return manner == ANY_MASSES or (
        mass < MASS_RATIO * theirs and (is_even or churns(world, index))
    )


@inline
def _is_outweighed(world: World, index: int, other: int, way: Vec) -> bool:
    own, theirs = _drive_of(world, index), _drive_of(world, other)
    comes, has_drive = (
        dot(move_of(world, other), way) + swung_by(world, other),
        is_shoved(world, other),
    )
    if own == 0.0 or (has_drive and comes > FLUNG * _pace_of(world, index, other)):
        return False
    if has_drive and is_shoved(world, index):
        return theirs >= own
    is_coming = has_drive or comes > -dot(move_of(world, index), way)
    return is_coming and theirs >= max(MASS_RATIO * row_of(world, index).mass, own)


@kernel
def _yields(world: World, index: int, other: int, way: Vec, manner: int) -> bool:
    """`way` leads from the other towards it."""
    if flags_of(world, index) & FIRM:
        return False
    if is_rammed(world, index):
        ram = shove_of(world, index).drive.ram
        is_backwards = dot(way, ram) < -BACKWARDS * length(ram) and _is_ahead(world, other, -way)
        is_backwards &= world.solver.round < FORWARD_ROUNDS
        return flags_of(world, other) & FIRM != 0 or (is_rammed(world, other) and not is_backwards)
    if is_rammed(world, other):
        return True
    return _jostles(world, index, other, manner) or _is_outweighed(world, index, other, way)


@kernel
def _shove(world: World, index: int, other: int, shove: Vec) -> None:
    mass = row_of(world, index).mass
    drive = max(_drive_of(world, other) - MASS_RATIO * mass, mass)
    add_shove(world, index, other, shove, drive, _pace_of(world, index, other))


@kernel
def try_shoving(world: World, a: int, b: int, touch: Touch, allowed: float, manner: int) -> bool:
    """False if neither gives way."""
    either_rammed = is_rammed(world, a) or is_rammed(world, b)
    normal, closing = touch.normal, touch.closing
    if either_rammed and closing <= 0.0:
        # They slide into each other, and can't be held. So they are made to keep together.
        move = move_of(world, b) - move_of(world, a)
        normal, closing = unit(move), length(move)
    if not ((world.solver.round < SHOVING_ROUNDS or either_rammed) and closing > 0.0):
        return False
    first, second = _yields(world, a, b, normal, manner), _yields(world, b, a, -normal, manner)
    # It clears some old overlap too, or that would grow by a little in every step.
    old = min(max(touch.depth, 0.0), allowed) * (touch.closing > 0.0)
    shove = normal * ((closing * (1.0 - touch.fraction) + old) / max(first + second, 1))
    if first:
        _shove(world, a, b, shove)
    if second:
        _shove(world, b, a, -shove)
    return first or second


@kernel
def stay_within(world: World, a: int, b: int, touch: Touch, most: float) -> bool:
    """Whether two get no deeper than that, either along their first normal or by turning."""
    if touch.depth + touch.closing * (1.0 - touch.fraction) > most:
        return False
    return first_sinking(world, a, b, SKIN * most, most).fraction > 1.0


@inline
def go_unheld(world: World, a: int, b: int, touch: Touch, allowed: float) -> bool:
    """For two that can't be shoved. Those that give way may sink a little once rounds run out."""
    first, second = row_of(world, a), row_of(world, b)
    if is_rammed(world, a) or is_rammed(world, b):
        return True
    jostle = world.solver.round >= SHOVING_ROUNDS
    jostle &= _is_giving_way(world, a) and _is_giving_way(world, b)
    jostle &= max(first.mass, second.mass) < MASS_RATIO * min(first.mass, second.mass)
    most = DISCS_JOSTLE if first.shape.is_disc & second.shape.is_disc else JOSTLE
    return jostle and stay_within(world, a, b, touch, most * allowed)
