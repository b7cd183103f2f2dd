"""Lists the bodies that the step has sent a new way, and moves them once the solvers are done."""

import math

from ..base.decorators import inline, kernel
from ..base.memory import Vec, lower, upper
from ..base.vectors import ZERO, dot, is_zero, length
from ..broad.proxies import motion_corners
from ..contacts.materials import velocity_once_moved
from ..continuous.turning import pose_probe, push_out, turn_and_slide
from ..search.filter import body_filter
from ..search.neighbourhood import drift_near, has_terrain
from ..state.bodies import DYNAMIC, ROTATES, TERRAIN, VOID, WALKS
from ..state.rows import (
    detail_of,
    flags_of,
    gravity_of,
    inverse_inertia_of,
    move_of,
    pivot_of,
    row_of,
    slow_move_between,
    swung_by,
    turned_by,
)
from ..state.solver import Stray
from ..state.world import World
from .rigid_bodies import place_turned
from .undo import note_held, set_spin, update_turns

SUNK_DEPTH = 0.7
"""A pair whose contact was this share of a slow move deep is swept however little it moves."""


@inline
def note_motion(world: World, index: int, stray: Stray) -> None:
    stray.move, stray.swung = move_of(world, index), swung_by(world, index)


@kernel
def _list_stray(world: World, index: int, stray: Stray) -> None:
    stray.listed, stray.reach, stray.share, stray.substeps = True, 0.0, 1.0, world.rigid.substeps
    stray.round = stray.first_pair = stray.met_by = -1
    stray.is_due = stray.is_sunk = stray.has_searched = False
    stray.was_held = stray.is_stuck = stray.is_turned = False
    stray.island, stray.shove, stray.debt = 0, 0, 0.0
    note_motion(world, index, stray)
    world.solver.strayed.append(index)


@inline
def stray_of(world: World, index: int) -> Stray:
    """A row's record, which is listed when it is first needed."""
    stray = world.solver.strays[index]
    if not stray.listed:
        _list_stray(world, index, stray)
    return stray


@inline
def is_sunk(world: World, index: int) -> bool:
    return world.solver.strays[index].listed and world.solver.strays[index].is_sunk


@kernel
def make_due(world: World, index: int) -> Stray:
    """A row's record, if it is to be moved after this round."""
    stray = stray_of(world, index)
    if not stray.is_due:
        stray.is_due = True
        world.solver.held.append(index)
    return stray


@inline
def _note(world: World, index: int, deviation: Vec, swing: float) -> None:
    """`deviation` and `swing` are how far the response has moved it, and turned its outline."""
    move, calm, swung = move_of(world, index), world.grid.calm, swung_by(world, index)
    if swung + swing == 0.0 and max(dot(move, move), dot(deviation, deviation)) <= calm * calm:
        return
    reach = max(length(move) + swung, length(deviation) + swing)
    if reach > calm and flags_of(world, index) & (DYNAMIC | VOID) == DYNAMIC:
        stray = stray_of(world, index)
        stray.reach = max(stray.reach, reach)


@inline
def _note_sunk(world: World) -> bool:
    """List the bodies that may have begun deep in each other. False if there are none."""
    found = False
    for contact in world.contacts.current:
        depth = (contact.overlap - contact.speed * world.step.dt) / SUNK_DEPTH
        if depth > world.grid.thinnest:
            a, b = row_of(world, contact.row), row_of(world, contact.other_row)
            if a.flags & b.flags & DYNAMIC and depth > slow_move_between(a, b):
                stray_of(world, contact.row).is_sunk = found = True
                stray_of(world, contact.other_row).is_sunk = True
    return found


@inline
def list_strays(world: World) -> bool:
    """False if none is in a pair that may have to be swept."""
    solver = world.solver
    for number in range(1, len(solver.bodies)):
        index = solver.bodies[number].row
        _note(world, index, row_of(world, index).position - solver.starts[number].position, 0.0)
    for number in range(1, len(world.rigid.bodies)):
        body = world.rigid.bodies[number]
        if flags_of(world, body.row) & ROTATES:
            swung = abs(body.turn) * row_of(world, body.row).shape.swing
            _note(world, body.row, body.shift, swung)
    for plan in world.plans.items:
        _note(world, plan.row, plan.position - plan.given_position, 0.0)
    for meeting in world.plans.meetings:
        _note(world, meeting.a, ZERO, 0.0)
        _note(world, meeting.b, ZERO, 0.0)
    wanted = _note_sunk(world)
    for index in solver.strayed:
        solver.strays[index].round = 0
        wanted |= solver.strays[index].reach > world.grid.thinnest
    return wanted


@inline
def _pay_rest(world: World, index: int, given: Vec, moved: Vec) -> None:
    """Spin pays for the height that a body's speed along gravity hasn't. What is left is a debt."""
    row, gravity = row_of(world, index), gravity_of(world, index)
    age = gravity * (0.5 * world.step.dt)
    before, after = given + age, row.velocity + age
    owed = 0.5 * row.mass * (dot(after, after) - dot(before, before) - 2.0 * dot(gravity, moved))
    if owed > 0.0 and row.flags & ROTATES:
        spin, per_energy = detail_of(world, index).spin, 2.0 * inverse_inertia_of(world, index)
        square = spin * spin - owed * per_energy
        set_spin(world, index, math.copysign(math.sqrt(max(square, 0.0)), spin))
        owed = max(-square, 0.0) / per_energy
    world.solver.strays[index].debt += owed


@kernel
def place_stray(world: World, index: int, pivot: Vec, angle: float) -> None:
    note_held(world, index)
    if flags_of(world, index) & ROTATES:
        first = len(world.undo.angles)
        place_turned(world, index, pivot, angle)
        update_turns(world, first)
    else:
        row_of(world, index).position = pivot


@kernel
def _put(world: World, index: int, pivot: Vec, angle: float) -> None:
    """Its speeds pay for the height."""
    row, moved = row_of(world, index), pivot - pivot_of(world, index)
    place_stray(world, index, pivot, angle)
    if not row.flags & WALKS:
        given, row.velocity = row.velocity, velocity_once_moved(world, index, row.velocity, moved)
        _pay_rest(world, index, given, moved)


@kernel
def move_stray(world: World, index: int, move: Vec, turn: float) -> Vec:
    """As far as terrain allows. It gives the move that it has made."""
    start, angle = pivot_of(world, index), detail_of(world, index).angle
    pivot, turned = start + move, angle + turn
    low, high = motion_corners(world, index, 0.0)
    if has_terrain(world, low + lower(move, ZERO), high + upper(move, ZERO)):
        filter = body_filter(world, index, TERRAIN, 0, 0)
        pivot, turned = turn_and_slide(world, filter, index, start, angle, move, turn)
    _put(world, index, pivot, turned)
    return pivot - start


@kernel
def drift_by(world: World, index: int) -> float:
    """The furthest that any moving terrain beside a body's path goes in the step."""
    low, high = motion_corners(world, index, 0.0)
    reach = 0.5 * max(high.x - low.x, high.y - low.y)
    return drift_near(world, (low + high) * 0.5, reach, world.solver.found)


@kernel
def return_stray(world: World, index: int) -> bool:
    """Put a body back at its start. The straight way there may cut a corner that it went round.

    False, with nothing done, if terrain is there now or may have swept past.
    """
    pivot = pivot_of(world, index) - move_of(world, index)
    angle = detail_of(world, index).angle - turned_by(world, index)
    low, high = motion_corners(world, index, 0.0)
    if has_terrain(world, low, high):
        if drift_by(world, index) > 0.0:
            return False
        pose_probe(world, index, pivot, angle)
        if not is_zero(push_out(world, body_filter(world, index, TERRAIN, 0, 0))):
            return False
    _put(world, index, pivot, angle)
    return True
