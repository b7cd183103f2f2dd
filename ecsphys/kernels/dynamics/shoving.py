"""Has a heavy body shove the light ones that it would sink into, so that they don't hold it.

Held at each piece of debris, a boulder would lose most of its way. A body that is shoved goes just
far enough to stay clear, and shoves others in turn while the mass behind it lasts. It gets no speed
by that: they all touch when the next step begins, and hit then.

Like masses *jostle* where holding would do harm, as in a heap that churns: each gives way by half.

A body is *driven* if moving terrain is behind it, or behind those that have shoved it. It can't be
held, so all give way to it. Unless it bounces, it takes up the terrain's speed as it is shoved. The
solvers' passes would take many steps to hand that on, and a heap would be crushed meanwhile.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec, lower, upper
from ..base.tolerances import DULL
from ..base.vectors import ZERO, dot, length
from ..broad.proxies import travel_of
from ..search.meeting import Touch
from ..state.bodies import ASLEEP, JOINTED, WALKS
from ..state.rows import flags_of, move_of, row_of, swung_by
from ..state.solver import Shove, Stray
from ..state.world import World
from .churning import churns
from .strays import make_due, move_stray

MASS_RATIO = 3.0
"""Shoving a body uses up this many times its mass."""

LEAST_PROGRESS = 0.25
"""A body that terrain lets make a smaller share of its shove is blocked, and holds others."""

FIRM = JOINTED | WALKS | ASLEEP
"""Such a body is never shoved."""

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


@kernel
def _drive_of(world: World, index: int) -> float:
    drive, blocked = _behind(world, index)
    if (blocked and drive < FAR) or flags_of(world, index) & (WALKS | ASLEEP):
        return 0.0
    return max(row_of(world, index).mass, drive)


@inline
def _is_shoved(world: World, index: int) -> bool:
    return _behind(world, index)[0] > 0.0


@inline
def _is_driven(world: World, index: int) -> bool:
    """Whether terrain is behind the bodies that have shoved it."""
    return _behind(world, index)[0] == FAR


@inline
def _is_giving_way(world: World, index: int) -> bool:
    drive, blocked = _behind(world, index)
    return drive > 0.0 and not blocked


@kernel
def _pace_of(world: World, index: int, other: int) -> float:
    """How far the mass travels with which the other may shove a body."""
    is_own = row_of(world, other).mass >= MASS_RATIO * row_of(world, index).mass
    if (is_own and not _is_driven(world, other)) or not _is_shoved(world, other):
        return travel_of(world, other)
    return world.solver.shoves[world.solver.strays[other].shove].pace


@kernel
def _yields(world: World, index: int, other: int, way: Vec, jostles: bool) -> bool:
    """`way` leads from the other towards it."""
    if flags_of(world, index) & FIRM:
        return False
    if _is_driven(world, other):
        return True
    if _is_driven(world, index):
        return flags_of(world, other) & FIRM != 0
    mass, theirs = row_of(world, index).mass, row_of(world, other).mass
    is_even = jostles and max(theirs, _behind(world, other)[0]) < MASS_RATIO * mass
    if mass < MASS_RATIO * theirs and (is_even or churns(world, index)):
        return True
    if _drive_of(world, index) == 0.0:
        return False
    if _is_shoved(world, other) and dot(move_of(world, other), way) > FLUNG * _pace_of(
        world, index, other
    ):
        return False
    if _is_shoved(world, index) and _is_shoved(world, other):
        return _drive_of(world, other) >= _drive_of(world, index)
    needed = max(MASS_RATIO * row_of(world, index).mass, _drive_of(world, index))
    comes = dot(move_of(world, other), way) + swung_by(world, other)
    is_coming = _is_shoved(world, other) or comes > -dot(move_of(world, index), way)
    return is_coming and _drive_of(world, other) >= needed


@kernel
def _shove_of(world: World, stray: Stray) -> Shove:
    shoves = world.solver.shoves
    if stray.shove < 0:
        stray.shove, each = len(shoves), shoves.push()
        each.up, each.down, each.drive, each.next_drive, each.blocked = ZERO, ZERO, 0.0, 0.0, False
        each.pace = each.next_pace = 0.0
    return shoves[stray.shove]


@kernel
def _add_shove(world: World, index: int, other: int, shove: Vec) -> None:
    each, mass = _shove_of(world, make_due(world, index)), row_of(world, index).mass
    bounce = max(row_of(world, index).shape.bounce, row_of(world, other).shape.bounce)
    if bounce < DULL or not _is_driven(world, other):
        each.next_pace = max(each.next_pace, _pace_of(world, index, other))
    each.up, each.down = upper(each.up, shove), lower(each.down, shove)
    each.next_drive = max(each.next_drive, _drive_of(world, other) - MASS_RATIO * mass, mass)


@kernel
def try_shoving(world: World, a: int, b: int, touch: Touch, allowed: float, jostles: bool) -> bool:
    """False if the two must be held instead. With `jostles`, like masses shove each other."""
    may_shove = world.solver.may_shove or _is_driven(world, a) or _is_driven(world, b)
    if not (may_shove and touch.fraction <= 1.0 and touch.closing > 0.0):
        return False
    first = _yields(world, a, b, touch.normal, jostles)
    second = _yields(world, b, a, -touch.normal, jostles)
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
    """Whether two go unheld. Those that give way may jostle a little when the rounds run out."""
    own, other = row_of(world, a).mass, row_of(world, b).mass
    if _is_driven(world, a) or _is_driven(world, b):
        return True
    jostle = not world.solver.may_shove and _is_giving_way(world, a) and _is_giving_way(world, b)
    jostle &= touch.depth + touch.closing * (1.0 - touch.fraction) <= JOSTLE * allowed
    return jostle and max(own, other) < MASS_RATIO * min(own, other)


@kernel
def carry_out_shove(world: World, index: int, each: Shove) -> None:
    shove, each.up, each.down = each.up + each.down, ZERO, ZERO
    made = move_stray(world, index, shove, 0.0)
    each.blocked = dot(made, shove) < LEAST_PROGRESS * dot(shove, shove)
    each.drive, each.pace = max(each.drive, each.next_drive), each.next_pace
    far, row = length(made), row_of(world, index)
    if far > 0.0 and _is_driven(world, index):
        short = each.pace / world.step.dt - dot(row.velocity, made) / far
        row.velocity += made * (min(max(short, 0.0), far / world.step.dt) / far)


@inline
def refuse_shove(world: World, index: int, stray: Stray) -> None:
    """For a body that is held instead."""
    if stray.shove >= 0:
        each = world.solver.shoves[stray.shove]
        each.up, each.down, each.blocked = ZERO, ZERO, each.drive > row_of(world, index).mass


@inline
def note_driven(world: World, index: int, stray: Stray, asked: Vec, made: Vec) -> None:
    """For a body that was to be held. If terrain has come up behind it, nothing can stop it."""
    short, shape = asked - made, row_of(world, index).shape
    if len(world.grid.driven) and dot(short, asked) > shape.margin * length(asked):
        each = _shove_of(world, stray)
        each.drive, each.blocked = FAR, False
        each.pace = travel_of(world, index)
