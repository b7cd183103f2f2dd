"""Has a heavy body shove the light ones that it would sink into, so that they don't hold it.

Held at each piece of debris, a boulder would lose most of its way. A body that is shoved goes just
far enough to stay clear, and shoves others in turn while the mass behind it lasts. It gets no speed
by that: they all touch when the next step begins, and hit then.

Like masses *jostle* where holding would do harm, as in a heap that churns: each gives way by half.

A body is *rammed* if moving terrain is behind it, or behind those that have shoved it. It can't be
held, so all give way to it. Unless it bounces, it takes up the terrain's velocity as it is shoved.
The solvers' passes would take many steps to hand that on, and a heap would be crushed meanwhile.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec, lower, upper
from ..base.tolerances import DULL
from ..base.vectors import ZERO, dot, length, unit
from ..broad.proxies import travel_of
from ..search.meeting import SKIN, Touch, first_sinking
from ..state.bodies import ASLEEP, JOINTED, WALKS
from ..state.rows import flags_of, move_of, row_of, swung_by
from ..state.solver import Shove, Stray
from ..state.world import World
from .churning import churns
from .strays import drift_by, make_due, move_stray

MASS_RATIO = 3.0
"""Shoving a body uses up this many times its mass."""

LEAST_PROGRESS = 0.25
"""A body that terrain lets make a smaller share of its shove is blocked, and holds others."""

FIRM = JOINTED | WALKS | ASLEEP
"""Such a body is never shoved."""

JOSTLE, DISCS_JOSTLE = 2.5, 4.0
"""Two that give way may sink this many times as far as others: half of their thickness, or most of
it for discs, which can't turn or hook into each other."""

FLUNG = 3.0
"""A body that goes this many times as far as the mass behind it has left that mass behind."""

BACKWARDS = 0.5
"""A rammed body is not shoved back at its ram, along a way with a greater cosine than this."""

BY_MASS, LIKE_MASSES, ANY_MASSES = range(3)
"""Which pairs jostle outside a heap that churns: none, those of like masses, or all."""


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
def _is_rammed(world: World, index: int) -> bool:
    """Whether terrain is behind the bodies that have shoved it."""
    return _behind(world, index)[0] == FAR


@inline
def _ram_of(world: World, index: int) -> Vec:
    return world.solver.shoves[world.solver.strays[index].shove].ram


@inline
def _is_ahead(world: World, index: int, way: Vec) -> bool:
    """Whether a rammed body is free to go that way, and its ram is behind it."""
    return (
        _is_rammed(world, index)
        and dot(way, _ram_of(world, index)) > 0.0
        and not _behind(world, index)[1]
    )


@inline
def _is_giving_way(world: World, index: int) -> bool:
    drive, blocked = _behind(world, index)
    return drive > 0.0 and not blocked


@kernel
def _pace_of(world: World, index: int, other: int) -> float:
    """How far the mass travels with which the other may shove a body."""
    is_own = row_of(world, other).mass >= MASS_RATIO * row_of(world, index).mass
    if is_own or not _is_shoved(world, other):
        return travel_of(world, other)
    return world.solver.shoves[world.solver.strays[other].shove].pace


@inline
def _jostles(world: World, index: int, other: int, manner: int) -> bool:
    """Whether a body gives way to one that is no heavier than it can bear."""
    mass, theirs = row_of(world, index).mass, row_of(world, other).mass
    is_even = manner == LIKE_MASSES and max(theirs, _behind(world, other)[0]) < MASS_RATIO * mass
    return manner == ANY_MASSES or (
        mass < MASS_RATIO * theirs and (is_even or churns(world, index))
    )


@inline
def _is_outweighed(world: World, index: int, other: int, way: Vec) -> bool:
    own, theirs = _drive_of(world, index), _drive_of(world, other)
    comes, is_shoved = dot(move_of(world, other), way), _is_shoved(world, other)
    if own == 0.0 or (is_shoved and comes > FLUNG * _pace_of(world, index, other)):
        return False
    if is_shoved and _is_shoved(world, index):
        return theirs >= own
    is_coming = is_shoved or comes + swung_by(world, other) > -dot(move_of(world, index), way)
    return is_coming and theirs >= max(MASS_RATIO * row_of(world, index).mass, own)


@kernel
def _yields(world: World, index: int, other: int, way: Vec, manner: int) -> bool:
    """`way` leads from the other towards it."""
    if flags_of(world, index) & FIRM:
        return False
    if _is_rammed(world, index):
        ram = _ram_of(world, index)
        is_backwards = dot(way, ram) < -BACKWARDS * length(ram) and _is_ahead(world, other, -way)
        is_backwards &= world.solver.may_shove  # later, halves calm a packed heap
        return flags_of(world, other) & FIRM != 0 or (_is_rammed(world, other) and not is_backwards)
    if _is_rammed(world, other):
        return True
    return _jostles(world, index, other, manner) or _is_outweighed(world, index, other, way)


@kernel
def _shove_of(world: World, stray: Stray) -> Shove:
    shoves = world.solver.shoves
    if stray.shove < 0:
        stray.shove, each = len(shoves), shoves.push()
        each.up, each.down, each.drive, each.next_drive, each.blocked = ZERO, ZERO, 0.0, 0.0, False
        each.pace, each.next_pace, each.ram, each.next_ram = 0.0, 0.0, ZERO, ZERO
        each.takes_up = each.next_takes_up = False
    return shoves[stray.shove]


@inline
def _is_faster(one: Vec, two: Vec) -> bool:
    """Shoves come in no particular order, so a tie has a rule too."""
    longer, across = dot(one, one) - dot(two, two), one.x - two.x
    return longer > 0.0 or (longer == 0.0 and (across > 0.0 or (across == 0.0 and one.y > two.y)))


@kernel
def _add_shove(world: World, index: int, other: int, shove: Vec) -> None:
    each, mass = _shove_of(world, make_due(world, index)), row_of(world, index).mass
    bounce = max(row_of(world, index).shape.bounce, row_of(world, other).shape.bounce)
    if _is_rammed(world, other):
        behind = world.solver.shoves[world.solver.strays[other].shove]
        each.next_takes_up |= behind.takes_up and bounce < DULL
        each.next_ram = behind.ram if _is_faster(behind.ram, each.next_ram) else each.next_ram
    each.next_pace = max(each.next_pace, _pace_of(world, index, other))
    each.up, each.down = upper(each.up, shove), lower(each.down, shove)
    each.next_drive = max(each.next_drive, _drive_of(world, other) - MASS_RATIO * mass, mass)


@kernel
def try_shoving(world: World, a: int, b: int, touch: Touch, allowed: float, manner: int) -> bool:
    """False if neither gives way."""
    is_rammed = _is_rammed(world, a) or _is_rammed(world, b)
    normal, closing = touch.normal, touch.closing
    if is_rammed and closing <= 0.0:
        # They slide into each other, and can't be held. So they are made to keep together.
        move = move_of(world, b) - move_of(world, a)
        normal, closing = unit(move), length(move)
    if not ((world.solver.may_shove or is_rammed) and closing > 0.0):
        return False
    first, second = _yields(world, a, b, normal, manner), _yields(world, b, a, -normal, manner)
    # It clears some old overlap too, or that would grow by a little in every step.
    old = min(max(touch.depth, 0.0), allowed) * (touch.closing > 0.0)
    shove = normal * ((closing * (1.0 - touch.fraction) + old) / max(first + second, 1))
    if first:
        _add_shove(world, a, b, shove)
    if second:
        _add_shove(world, b, a, -shove)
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
    if _is_rammed(world, a) or _is_rammed(world, b):
        return True
    jostle = not world.solver.may_shove and _is_giving_way(world, a) and _is_giving_way(world, b)
    jostle &= max(first.mass, second.mass) < MASS_RATIO * min(first.mass, second.mass)
    most = DISCS_JOSTLE if first.shape.is_disc & second.shape.is_disc else JOSTLE
    return jostle and stay_within(world, a, b, touch, most * allowed)


@kernel
def carry_out_shove(world: World, index: int, each: Shove) -> None:
    shove, each.up, each.down = each.up + each.down, ZERO, ZERO
    made = move_stray(world, index, shove, 0.0)
    each.blocked = dot(made, shove) < LEAST_PROGRESS * dot(shove, shove)
    each.drive, each.pace = max(each.drive, each.next_drive), each.next_pace
    far, row, each.ram = length(made), row_of(world, index), each.next_ram
    each.takes_up = each.next_takes_up
    if far > 0.0 and each.takes_up:
        # As in a dull hit on a wall of that velocity, which adds no energy in the ram's frame.
        short = dot(each.ram - row.velocity, made) / far
        row.velocity += made * (min(max(short, 0.0), far / world.step.dt) / far)


@inline
def refuse_shove(world: World, index: int, stray: Stray) -> None:
    """For a body that is held instead."""
    if stray.shove >= 0:
        each = world.solver.shoves[stray.shove]
        each.up, each.down, each.blocked = ZERO, ZERO, each.drive > row_of(world, index).mass


@inline
def note_rammed(world: World, index: int, stray: Stray, asked: Vec, made: Vec) -> None:
    """For a body that was to be held. If terrain has come up behind it, nothing can stop it."""
    short, shape = asked - made, row_of(world, index).shape
    if len(world.grid.driven) and dot(short, asked) > shape.margin * length(asked):
        each = _shove_of(world, stray)
        each.drive, each.blocked = FAR, False
        each.takes_up = each.next_takes_up = True
        way = -unit(short)
        pace = min(max(dot(move_of(world, index), way), 0.0), drift_by(world, index))
        each.ram = each.next_ram = way * (pace / world.step.dt)
