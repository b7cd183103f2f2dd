"""Keeps what each stray is asked to give way by, and what drives it. `shoving.py` decides those.

A body is *rammed* if moving terrain is behind it, or behind those that have shoved it. It can't be
held, so all give way to it. Unless it bounces, it takes up the terrain's velocity as it is shoved.
The solvers' passes would take many steps to hand that on, and a heap would be crushed meanwhile.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec, lower, upper
from ..base.tolerances import DULL
from ..base.vectors import ZERO, dot, length, unit
from ..state.rows import move_of, row_of
from ..state.solver import Shove, Stray
from ..state.world import World
from .strays import drift_by, make_due, move_stray

LEAST_PROGRESS = 0.25
"""A body that terrain lets make a smaller share of its shove is blocked, and holds others."""


@inline
def shove_of(world: World, index: int) -> Shove:
    """Shove 0 has no drive, and stands for that of every body that hasn't been shoved."""
    stray = world.solver.strays[index]
    return world.solver.shoves[stray.shove if stray.listed else 0]


@inline
def is_shoved(world: World, index: int) -> bool:
    return shove_of(world, index).drive.mass > 0.0


@inline
def is_rammed(world: World, index: int) -> bool:
    return shove_of(world, index).drive.mass == FAR


@kernel
def _push_shove(world: World) -> None:
    each = world.solver.shoves.push()
    each.up, each.down, each.blocked = ZERO, ZERO, False
    each.drive.mass, each.drive.pace, each.drive.ram, each.drive.takes_up = 0.0, 0.0, ZERO, False
    each.next = each.drive


@inline
def start_shoves(world: World) -> None:
    world.solver.shoves.clear()
    _push_shove(world)


@inline
def _own_shove(world: World, stray: Stray) -> Shove:
    if stray.shove == 0:
        stray.shove = len(world.solver.shoves)
        _push_shove(world)
    return world.solver.shoves[stray.shove]


@inline
def _is_faster(one: Vec, two: Vec) -> bool:
    """Shoves come in no particular order, so a tie has a rule too."""
    longer, across = dot(one, one) - dot(two, two), one.x - two.x
    return longer > 0.0 or (longer == 0.0 and (across > 0.0 or (across == 0.0 and one.y > two.y)))


@kernel
def add_shove(world: World, index: int, other: int, shove: Vec, mass: float, pace: float) -> None:
    """The other asks a body to give way. `mass` is then behind it, and travels `pace`."""
    each = _own_shove(world, make_due(world, index))
    drive, behind = each.next, shove_of(world, other).drive
    if is_rammed(world, other):
        bounce = max(row_of(world, index).shape.bounce, row_of(world, other).shape.bounce)
        drive.takes_up |= behind.takes_up and bounce < DULL
        drive.ram = behind.ram if _is_faster(behind.ram, drive.ram) else drive.ram
    drive.mass, drive.pace = max(drive.mass, mass), max(drive.pace, pace)
    each.up, each.down = upper(each.up, shove), lower(each.down, shove)


@kernel
def carry_out_shove(world: World, index: int) -> None:
    each, row = shove_of(world, index), row_of(world, index)
    shove, each.up, each.down = each.up + each.down, ZERO, ZERO
    made = move_stray(world, index, shove, 0.0)
    each.blocked = dot(made, shove) < LEAST_PROGRESS * dot(shove, shove)
    each.drive, far = each.next, length(made)
    if far > 0.0 and each.drive.takes_up:
        # As in a dull hit on a wall of that velocity, which adds no energy in the ram's frame.
        short = dot(each.drive.ram - row.velocity, made) / far
        row.velocity += made * (min(max(short, 0.0), far / world.step.dt) / far)


@inline
def refuse_shove(world: World, index: int) -> None:
    """For a body that is held instead."""
    each = shove_of(world, index)
    each.up, each.down, each.blocked = ZERO, ZERO, each.drive.mass > row_of(world, index).mass


@inline
def note_rammed(world: World, index: int, stray: Stray, asked: Vec, made: Vec) -> None:
    """For a body that was to be held. If terrain has come up behind it, nothing can stop it."""
    short, shape = asked - made, row_of(world, index).shape
    if len(world.grid.driven) and dot(short, asked) > shape.margin * length(asked):
        each, way = _own_shove(world, stray), -unit(short)
        pace = min(max(dot(move_of(world, index), way), 0.0), drift_by(world, index))
        each.blocked = False
        for drive in (each.drive, each.next):
            drive.mass, drive.ram, drive.takes_up = FAR, way * (pace / world.step.dt), True
