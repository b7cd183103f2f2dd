"""Watches the bodies that move far: their manifolds follow them, and terrain stops them."""

from ..base.decorators import inline, kernel
from ..base.vectors import both, dot, length
from ..contacts.materials import gentle_speed
from ..continuous.turning import turn_and_slide
from ..search.filter import body_filter, frozen_at
from ..search.neighbourhood import has_terrain
from ..state.bodies import DYNAMIC, STATIC, TERRAIN, WALKS
from ..state.rows import detail_of, flags_of, is_solid, row_of, slice_length
from ..state.world import World
from .batches import close_batches
from .encounters import add_encounter, leeway_of, refresh_encounter, track_manifold
from .islands import island_of


@kernel
def set_calm_speeds(world: World) -> None:
    """On an island that is watched for hits, any body that could hit hard is lively."""
    rigid, dt = world.rigid, world.step.dt
    rigid.lively.clear()
    for number in range(1, len(rigid.bodies)):
        body, island = rigid.bodies[number], island_of(rigid, number)
        if body.inverse_mass > 0.0:
            shape = row_of(world, body.row).shape
            body.calm = leeway_of(world, number) / dt
            if island.small or island.bouncy:
                body.calm = min(body.calm, max(gentle_speed(world, body.row), shape.margin / dt))


@inline
def _track_simple(world: World) -> None:
    """Give an encounter to each simple manifold of a lively body."""
    rigid = world.rigid
    for number in range(len(rigid.seeds)):
        each = rigid.manifolds[number]
        if (rigid.bodies[each.a].lively | rigid.bodies[each.b].lively) and not each.tracked:
            place = add_encounter(world, each.a, each.b)
            track_manifold(world, rigid.encounters[place], number, rigid.bodies[each.b].row)


@inline
def mark_pose(world: World, number: int) -> None:
    body, track = world.rigid.bodies[number], world.rigid.tracks[number]
    track.last_shift, track.last_turn = body.shift, body.turn


@kernel
def note_lively(world: World) -> None:
    """Before the first substep, and then before each moves the bodies."""
    rigid, known = world.rigid, len(world.rigid.lively)
    for number in range(1, len(rigid.bodies)):
        body = rigid.bodies[number]
        room = body.calm - abs(body.spin) * rigid.tracks[number].swing
        if ((room < 0.0) | (dot(body.velocity, body.velocity) > room * room)) and not body.lively:
            body.lively = island_of(rigid, number).lively = True
            rigid.lively.append(number)
            mark_pose(world, number)
    if len(rigid.lively) > known:
        _track_simple(world)
    for place in range(known, len(rigid.lively)):
        number = rigid.lively[place]
        if (
            rigid.tracks[number].encounter < 0
            and flags_of(world, rigid.bodies[number].row) & DYNAMIC
        ):
            encounter = add_encounter(world, number, 0)
            refresh_encounter(world, rigid.encounters[encounter])
    close_batches(rigid)


@kernel
def guard_body(world: World, number: int) -> None:
    """Sweep a body against terrain from its marked pose, where its manifolds can't be trusted.

    It keeps its speed, and hits what has stopped it once its manifolds are next found.
    """
    rigid, body, track = world.rigid, world.rigid.bodies[number], world.rigid.tracks[number]
    index, path, turn = body.row, body.shift - track.last_shift, body.turn - track.last_turn
    shape, travel = row_of(world, index).shape, length(path) + abs(turn) * track.swing
    trusted = travel <= 2.0 * slice_length(shape) and not track.guarded and track.encounter >= 0
    if trusted or not is_solid(world, index) or flags_of(world, index) & WALKS:
        return
    start, size = body.centroid + track.last_shift, length(shape.centre - shape.centroid)
    reach = both(size + length(shape.half) + length(shape.centroid)) + abs(path)
    if not has_terrain(world, start - reach, start + reach):
        return
    drift = (
        rigid.encounters[track.encounter].drift / rigid.substeps if track.encounter >= 0 else 0.0
    )
    roles = TERRAIN if drift <= slice_length(shape) else STATIC
    filter = frozen_at(body_filter(world, index, roles, 0, 0), 1.0 - rigid.time)
    angle = detail_of(world, index).angle + track.last_turn
    centroid, turned = turn_and_slide(world, filter, index, start, angle, path, turn)
    if (
        length(centroid - (start + path)) + abs(turned - (angle + turn)) * track.swing
        > shape.margin
    ):
        body.shift, body.turn = centroid - body.centroid, track.last_turn + (turned - angle)
