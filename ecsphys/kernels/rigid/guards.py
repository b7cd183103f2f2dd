"""Sweeps bodies against terrain within a substep, where their manifolds may have missed it."""

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.memory import Vec
from ..base.sorting import add_key, sort_keys
from ..base.vectors import both, length, rotate
from ..broad.lookup import find_in_bounds
from ..continuous.turning import pose_probe, turn_and_slide
from ..search.filter import Filter, admits, body_filter, frozen_at, with_only
from ..search.neighbourhood import has_terrain
from ..state.bodies import KINEMATIC, STATIC, TERRAIN, WALKS
from ..state.grid import DRIVEN_LAYER
from ..state.rigid import Rigid
from ..state.rows import (
    detail_of,
    entity_of,
    flags_of,
    is_solid,
    move_of,
    row_of,
    slice_length,
    spun_by,
)
from ..state.shapes import ShapeRecord
from ..state.world import World


@inline
def mark_pose(world: World, number: int) -> None:
    body, track = world.rigid.bodies[number], world.rigid.tracks[number]
    track.last_shift, track.last_turn = body.shift, body.turn


@inline
def _reach_of(shape: ShapeRecord) -> Vec:
    size = length(shape.centre - shape.centroid) + length(shape.half)
    return both(size + length(shape.centroid))


@inline
def _drift_of(rigid: Rigid, number: int) -> float:
    """How far the terrain near a body may move in a substep."""
    encounter = rigid.tracks[number].encounter
    return rigid.encounters[encounter].drift / rigid.substeps if encounter >= 0 else 0.0


@kernel
def _sweep_from(
    world: World, number: int, filter: Filter, shift: Vec, turn: float, allowed: float
) -> None:
    """To its present pose, unless terrain would make that differ by more than `allowed`."""
    body, swing = world.rigid.bodies[number], world.rigid.tracks[number].swing
    start, angle = body.centroid + shift, detail_of(world, body.row).angle + turn
    path, turning = body.shift - shift, body.turn - turn
    frozen = frozen_at(filter, 1.0 - world.rigid.time)
    centroid, turned = turn_and_slide(world, frozen, body.row, start, angle, path, turning)
    if length(centroid - (start + path)) + abs(turned - (angle + turning)) * swing > allowed:
        body.shift, body.turn = centroid - body.centroid, turn + (turned - angle)


@kernel
def guard_body(world: World, number: int, roles: int) -> None:
    """Sweep a body against terrain from its marked pose, where its manifolds can't be trusted.

    It keeps its speed, and hits what has stopped it once its manifolds are next found.
    """
    body, track = world.rigid.bodies[number], world.rigid.tracks[number]
    index, path, turn = body.row, body.shift - track.last_shift, body.turn - track.last_turn
    shape, travel = row_of(world, index).shape, length(path) + abs(turn) * track.swing
    trusted = travel <= 2.0 * slice_length(shape) and not track.guarded and track.encounter >= 0
    if trusted or not is_solid(world, index) or flags_of(world, index) & WALKS:
        return
    start, reach = body.centroid + track.last_shift, _reach_of(shape) + abs(path)
    if has_terrain(world, start - reach, start + reach):
        filter = body_filter(world, index, roles, 0, 0)
        _sweep_from(world, number, filter, track.last_shift, track.last_turn, shape.margin)


@inline
def _guard_in_frame(world: World, number: int, filter: Filter, other: int) -> None:
    """The marked pose is carried along with the kinematic body, which can then stand still."""
    rigid, body, track = world.rigid, world.rigid.bodies[number], world.rigid.tracks[number]
    move, turn = move_of(world, other) / rigid.substeps, spun_by(world, other) / rigid.substeps
    pivot = row_of(world, other).position - move_of(world, other) * (1.0 - rigid.time)
    arm = body.centroid + track.last_shift - (pivot - move)
    shift = pivot + rotate(arm, heading(turn)) - body.centroid
    allowed = 2.0 * slice_length(row_of(world, body.row).shape)
    if length(body.shift - shift) > allowed:
        turned = track.last_turn + turn * (body.inverse_inertia > 0.0)
        _sweep_from(world, number, with_only(filter, other), shift, turned, allowed)


@kernel
def _guard_from_driven(world: World, number: int, drift: float) -> None:
    rigid, body, index = world.rigid, world.rigid.bodies[number], world.rigid.bodies[number].row
    shape = row_of(world, index).shape
    at, filter = body.centroid + body.shift, body_filter(world, index, KINEMATIC, 0, 0)
    reach = _reach_of(shape) + abs(body.shift - rigid.tracks[number].last_shift)
    reach += both(drift * rigid.substeps)
    find_in_bounds(world, 1 << DRIVEN_LAYER, at - reach, at + reach, rigid.found)
    pose_probe(world, index, at, detail_of(world, index).angle + body.turn)
    rigid.drivers.items.clear()
    for other in rigid.found:
        if admits(world, filter, other) and not row_of(world, other).shape.one_way:
            add_key(rigid.drivers, entity_of(world, other), other)
    sort_keys(rigid.drivers)
    for item in rigid.drivers.items:
        _guard_in_frame(world, number, filter, item.index)


@inline
def guard_substep(world: World, number: int) -> None:
    """Kinematic bodies have moved too. Those that are fast are each taken in their own frame."""
    index, drift = world.rigid.bodies[number].row, _drift_of(world.rigid, number)
    swift = drift > slice_length(row_of(world, index).shape)
    if swift and is_solid(world, index) and not flags_of(world, index) & WALKS:
        _guard_from_driven(world, number, drift)
    guard_body(world, number, STATIC if swift else TERRAIN)
