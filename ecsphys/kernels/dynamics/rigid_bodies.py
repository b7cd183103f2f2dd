"""Writes the rigid solver's answers back, with terrain having the last word."""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.vectors import ZERO, is_zero, rotate
from ..continuous.turning import pose_probe, push_out
from ..search.filter import body_filter
from ..search.neighbourhood import may_meet_terrain, swings_near_anything
from ..state.bodies import FALLS, ROTATES, TERRAIN, WALKS
from ..state.rigid import RigidBody
from ..state.rows import check_limits, check_spin, detail_of, flags_of, is_solid, row_of
from ..state.world import World
from .integration import turn_about_centroid
from .solver_bodies import solver_body_of
from .undo import note_body, set_bare_angle, set_spin, update_turns


@inline
def place_turned(world: World, index: int, centroid: Vec, angle: float) -> None:
    """Its move and its turn stay those of the whole step. `update_turns` must follow."""
    row, detail = row_of(world, index), detail_of(world, index)
    if is_zero(row.shape.centroid):
        detail.turned += angle - detail.angle
        set_bare_angle(world, index, angle)
        row.position = centroid
    else:
        turn_about_centroid(world, index, angle)
        row.position = centroid - rotate(row.shape.centroid, detail.turn)


@kernel
def _way_out(world: World, body: RigidBody, angle: float, swings: bool) -> Vec:
    """Of the terrain, from where the solver has put a body."""
    index = body.row
    near = may_meet_terrain(world, index, body.shift) or (
        swings and swings_near_anything(world, index, body.shift)
    )
    if not (near and is_solid(world, index)):
        return ZERO
    pose_probe(world, index, body.centroid + body.shift, angle)
    return push_out(world, body_filter(world, index, TERRAIN, 0, 0))


@kernel
def _place_rotating(world: World, body: RigidBody) -> None:
    index, row = body.row, row_of(world, body.row)
    angle = detail_of(world, index).angle + body.turn
    swings = abs(body.turn) * row.shape.swing >= 0.5 * row.shape.margin
    centroid = body.centroid + body.shift + _way_out(world, body, angle, swings)
    note_body(world, index)
    place_turned(world, index, centroid, angle)
    set_spin(world, index, body.spin)
    row.velocity = body.velocity
    check_limits(world, index, row.position, row.velocity)
    check_spin(world, index)


@kernel
def place_rigid_bodies(world: World) -> None:
    """Those that don't rotate are handed to the projection solver's own last stage."""
    turned = len(world.undo.angles)
    for number in range(1, len(world.rigid.bodies)):
        body = world.rigid.bodies[number]
        if flags_of(world, body.row) & ROTATES:
            _place_rotating(world, body)
        elif flags_of(world, body.row) & FALLS:
            slot = solver_body_of(world, body.row)
            plain = world.solver.bodies[slot]
            plain.velocity, plain.shift = body.velocity, body.shift
            if world.rigid.tracks[number].joined and not flags_of(world, body.row) & WALKS:
                # A slide from where its contacts were found might stop short, and open its joints.
                plain.shift += _way_out(world, body, detail_of(world, body.row).angle, False)
                world.solver.starts[slot].safe = plain.shift
    update_turns(world, turned)
