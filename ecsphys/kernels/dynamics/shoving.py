"""Has a heavy body shove the light ones that it would sink into, so that they don't hold it.

Held at each piece of debris, a boulder would lose most of its way. A body that is shoved goes just
far enough to stay clear, and shoves others in turn while the mass behind it lasts. It gets no speed
by that: they all touch when the next step begins, and hit then.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec, lower, upper
from ..base.tolerances import CHURNING
from ..base.vectors import dot
from ..search.meeting import Touch
from ..state.bodies import ASLEEP, JOINTED, WALKS
from ..state.rows import flags_of, move_of, row_of, swung_by
from ..state.solver import Stray
from ..state.world import World
from .strays import make_due, move_stray

MASS_RATIO = 3.0
"""Shoving a body uses up this many times its mass."""

LEAST_PROGRESS = 0.25
"""A body that terrain lets make a smaller share of its shove is blocked, and holds others."""


@inline
def _drive_of(world: World, index: int) -> float:
    stray = world.solver.strays[index]
    if flags_of(world, index) & (WALKS | ASLEEP) or (stray.listed and stray.blocked):
        return 0.0
    return max(row_of(world, index).mass, stray.drive if stray.listed else 0.0)


@inline
def _is_shoved(world: World, index: int) -> bool:
    return world.solver.strays[index].listed and world.solver.strays[index].drive > 0.0


@inline
def _yields(world: World, index: int, other: int, way: Vec) -> bool:
    """`way` leads from the other towards it."""
    if flags_of(world, index) & JOINTED or _drive_of(world, index) == 0.0:
        return False
    if _is_shoved(world, index) and _is_shoved(world, other):
        return _drive_of(world, other) >= _drive_of(world, index)
    needed = max(MASS_RATIO * row_of(world, index).mass, _drive_of(world, index))
    comes = dot(move_of(world, other), way) + swung_by(world, other)
    is_coming = _is_shoved(world, other) or comes > -dot(move_of(world, index), way)
    return is_coming and _drive_of(world, other) >= needed


@inline
def _add_shove(world: World, index: int, other: int, shove: Vec) -> None:
    stray, mass = make_due(world, index), row_of(world, index).mass
    stray.shove_up, stray.shove_down = upper(stray.shove_up, shove), lower(stray.shove_down, shove)
    stray.next_drive = max(stray.next_drive, _drive_of(world, other) - MASS_RATIO * mass, mass)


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
def are_ploughed(world: World, a: int, b: int) -> bool:
    """A large heap that is shoved churns, so its bodies may hold only what is far heavier."""
    own, other = row_of(world, a).mass, row_of(world, b).mass
    is_heap = world.solver.shoved > CHURNING and (_is_shoved(world, a) or _is_shoved(world, b))
    return is_heap and max(own, other) < MASS_RATIO * min(own, other)


@kernel
def carry_out_shove(world: World, index: int, stray: Stray) -> None:
    shove = stray.shove_up + stray.shove_down
    made = move_stray(world, index, shove, 0.0)
    stray.blocked = dot(made, shove) < LEAST_PROGRESS * dot(shove, shove)
    world.solver.shoved += stray.drive == 0.0
    stray.drive = max(stray.drive, stray.next_drive)
