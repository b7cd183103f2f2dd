"""Has a heavy body shove the light ones that it would sink into, so that they don't hold it.

Held at each piece of debris, a boulder would lose most of its way. A body that is shoved goes just
far enough to stay clear, and shoves others in turn while the mass behind it lasts. It gets no speed
by that: they all touch when the next step begins, and hit then.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec, lower, upper
from ..base.tolerances import CHURNING
from ..base.vectors import ZERO, dot
from ..broad.proxies import travel_of
from ..search.meeting import Touch
from ..state.bodies import ASLEEP, JOINTED, WALKS
from ..state.rows import flags_of, move_of, row_of, swung_by
from ..state.solver import Shove, Stray
from ..state.world import World
from .strays import make_due, move_stray

MASS_RATIO = 3.0
"""Shoving a body uses up this many times its mass."""

LEAST_PROGRESS = 0.25
"""A body that terrain lets make a smaller share of its shove is blocked, and holds others."""
JOSTLE = 4.0
"""Two bodies that give way may sink this many times as far as others: under their thickness."""
FLUNG = 3.0
"""A body that goes this many times as far as the mass behind it has left that mass behind."""


@inline
def _behind(world: World, index: int) -> tuple[float, bool]:
    """The mass that has shoved a body, and whether it is blocked."""
    stray = world.solver.strays[index]
    if not stray.listed or stray.shove < 0:
        return 0.0, False
    return world.solver.shoves[stray.shove].drive, world.solver.shoves[stray.shove].blocked


@inline
def _drive_of(world: World, index: int) -> float:
    drive, blocked = _behind(world, index)
    if blocked or flags_of(world, index) & (WALKS | ASLEEP):
        return 0.0
    return max(row_of(world, index).mass, drive)


@inline
def _is_shoved(world: World, index: int) -> bool:
    return _behind(world, index)[0] > 0.0


@inline
def _is_giving_way(world: World, index: int) -> bool:
    drive, blocked = _behind(world, index)
    return drive > 0.0 and not blocked


@inline
def _pace_of(world: World, index: int, other: int) -> float:
    """How far the mass travels with which the other may shove a body."""
    is_own = row_of(world, other).mass >= MASS_RATIO * row_of(world, index).mass
    if is_own or not _is_shoved(world, other):
        return travel_of(world, other)
    return world.solver.shoves[world.solver.strays[other].shove].pace


@kernel
def _yields(world: World, index: int, other: int, way: Vec) -> bool:
    """`way` leads from the other towards it."""
    if _is_shoved(world, other) and dot(move_of(world, other), way) > FLUNG * _pace_of(
        world, index, other
    ):
        return False
    if flags_of(world, index) & JOINTED or _drive_of(world, index) == 0.0:
        return False
    if _is_shoved(world, index) and _is_shoved(world, other):
        return _drive_of(world, other) >= _drive_of(world, index)
    needed = max(MASS_RATIO * row_of(world, index).mass, _drive_of(world, index))
    comes = dot(move_of(world, other), way) + swung_by(world, other)
    is_coming = _is_shoved(world, other) or comes > -dot(move_of(world, index), way)
    return is_coming and _drive_of(world, other) >= needed


@kernel
def _add_shove(world: World, index: int, other: int, shove: Vec) -> None:
    stray, mass, shoves = make_due(world, index), row_of(world, index).mass, world.solver.shoves
    if stray.shove < 0:
        stray.shove, each = len(shoves), shoves.push()
        each.up, each.down, each.drive, each.next_drive, each.blocked = ZERO, ZERO, 0.0, 0.0, False
        each.pace = each.next_pace = 0.0
    each = shoves[stray.shove]
    each.next_pace = max(each.next_pace, _pace_of(world, index, other))
    each.up, each.down = upper(each.up, shove), lower(each.down, shove)
    each.next_drive = max(each.next_drive, _drive_of(world, other) - MASS_RATIO * mass, mass)


@kernel
def try_shoving(world: World, a: int, b: int, touch: Touch, allowed: float) -> bool:
    """False if the two must be held instead."""
    if not (world.solver.may_shove and touch.fraction <= 1.0 and touch.closing > 0.0):
        return False
    first, second = _yields(world, a, b, touch.normal), _yields(world, b, a, -touch.normal)
    # It clears some old overlap too, or that would grow by a little in every step.
    old = min(max(touch.depth, 0.0), allowed)
    shove = touch.normal * ((touch.closing * (1.0 - touch.fraction) + old) / max(first + second, 1))
    if first:
        _add_shove(world, a, b, shove)
    if second:
        _add_shove(world, b, a, -shove)
    return first or second


@inline
def are_ploughed(world: World, a: int, b: int, touch: Touch, allowed: float) -> bool:
    """A large heap that is shoved churns, so its bodies may hold only what is far heavier.

    A small one may still jostle a little when the rounds run out, and that holds nothing either.
    """
    own, other = row_of(world, a).mass, row_of(world, b).mass
    is_heap = world.solver.shoved > CHURNING and (_is_shoved(world, a) or _is_shoved(world, b))
    jostle = not world.solver.may_shove and _is_giving_way(world, a) and _is_giving_way(world, b)
    jostle &= touch.closing * (1.0 - touch.fraction) <= JOSTLE * allowed
    return (is_heap or jostle) and max(own, other) < MASS_RATIO * min(own, other)


@kernel
def carry_out_shove(world: World, index: int, each: Shove) -> None:
    shove, each.up, each.down = each.up + each.down, ZERO, ZERO
    made = move_stray(world, index, shove, 0.0)
    each.blocked = dot(made, shove) < LEAST_PROGRESS * dot(shove, shove)
    world.solver.shoved += each.drive == 0.0
    each.drive, each.pace = max(each.drive, each.next_drive), each.next_pace


@inline
def refuse_shove(world: World, stray: Stray) -> None:
    """For a body that is held instead."""
    if stray.shove >= 0:
        each = world.solver.shoves[stray.shove]
        each.up, each.down, each.blocked = ZERO, ZERO, each.drive > 0.0
