"""Writes the rigid solver's answers back, with terrain having the last word."""

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.memory import Vec
from ..base.tolerances import MARGIN
from ..base.vectors import is_zero, length, rotate
from ..continuous.turning import pose_probe, push_out, slice_length, turn_and_slide
from ..search.filter import LOOK_BACK, body_filter
from ..search.neighbourhood import may_meet_terrain, swings_near_anything
from ..state.bodies import FALLS, ROTATES, TERRAIN
from ..state.rigid import RigidBody
from ..state.rows import check_limits, check_spin, detail_of, flags_of, is_solid, row_of
from ..state.world import World
from .solver_bodies import solver_body_of
from .undo import note_body, set_bare_angle, set_spin, update_turns


@inline
def _allowed_pose(world: World, body: RigidBody) -> tuple[Vec, float]:
    """A long way is swept, from where the body is free. A short one can't cross anything."""
    index, shape, angle = body.row, row_of(world, body.row).shape, detail_of(world, body.row).angle
    centroid, swung = body.centroid + body.shift, abs(body.turn) * shape.swing
    path, turned = body.shift - body.free, angle + body.turn
    if not is_solid(world, index):
        return centroid, turned
    filter = body_filter(world, index, TERRAIN, 0, LOOK_BACK)
    if length(path) + swung > slice_length(shape):
        if not swings_near_anything(world, index, body.shift) and is_zero(body.free):
            return centroid, turned
        start = body.centroid + body.free
        centroid, turned = turn_and_slide(world, filter, index, start, angle, path, body.turn)
    elif not may_meet_terrain(world, index, body.shift) and (
        swung < MARGIN or not swings_near_anything(world, index, body.shift)
    ):
        return centroid, turned
    pose_probe(world, index, centroid, turned)
    return centroid + push_out(world, filter), turned


@kernel
def _place_rotating(world: World, body: RigidBody) -> None:
    index, row = body.row, row_of(world, body.row)
    centroid, angle = _allowed_pose(world, body)
    note_body(world, index)
    set_bare_angle(world, index, angle)
    set_spin(world, index, body.spin)
    if not is_zero(row.shape.centroid):
        centroid -= rotate(row.shape.centroid, heading(angle))
    row.position, row.velocity = centroid, body.velocity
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
    update_turns(world, turned)
