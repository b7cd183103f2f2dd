"""Makes an encounter's manifolds those of the present poses, and carries their loads over."""

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.limits import FAR, MAX_PIECES_MET
from ..base.memory import Vec
from ..base.tolerances import SAME_SURFACE
from ..base.vectors import ZERO, both, cross, dot, length, perpendicular, rotate, unrotate
from ..geometry.placement import probe_pivot
from ..search.depenetration import find_way_out
from ..search.filter import Filter, body_filter, frozen_at, pair_filter
from ..search.neighbourhood import deepest_pair, drift_near, gather, has_terrain
from ..search.squeeze import depenetrate
from ..state.bodies import TERRAIN
from ..state.parts import is_circle
from ..state.rigid import Encounter, Manifold, Patch, PatchPoint, RigidBody
from ..state.rows import detail_of, row_of, slop_of
from ..state.shapes import NO_TILE, ShapeRecord
from ..state.world import World
from .batches import open_manifold, place_manifold
from .bodies import body_of, slot_of
from .contact import load_of, point_of, separation_of, speed_of
from .islands import island_of
from .loads import bank_total
from .manifolds import Spot, add_manifold, give_load, set_excess_aside, shape_manifold
from .origins import is_unannounced, note_origins, take_loads
from .patches import find_patches

LONGEST_REACH = 4.0
"""No terrain is looked for beyond this many of a body's own sizes."""
NEARNESS = 0.01
"""The most that distance counts against a patch, beside the cosine of its normal."""


@inline
def track_manifold(world: World, encounter: Encounter, number: int, row: int) -> None:
    rigid = world.rigid
    rigid.sources.resize(len(rigid.manifolds))
    source, rigid.manifolds[number].tracked = rigid.sources[number], True
    source.next, encounter.first, source.split = encounter.first, number, False
    first, each = source.first, rigid.manifolds[number]
    first.own_part, first.other_part = rigid.bodies[each.a].row, row
    first.point, first.contact, source.speed, source.faster = ZERO, each.contact, 0.0, 0
    first.column, first.tile_row, source.rolls, source.taken = NO_TILE, NO_TILE, False, False


@inline
def _size_of(shape: ShapeRecord) -> float:
    return length(shape.centre - shape.centroid) + length(shape.half)


@kernel
def next_move(world: World, each: Encounter) -> float:
    """How far the two may close in one substep."""
    rigid, a, b = world.rigid, world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    swinging = abs(a.spin) * rigid.tracks[each.a].swing + abs(b.spin) * rigid.tracks[each.b].swing
    return (length(a.velocity - b.velocity) + swinging) * rigid.h + each.drift / rigid.substeps


@inline
def _clearance(world: World, each: Encounter, gap: float, margin: float) -> float:
    """Two that are far apart need no new manifolds until they could have closed the gap."""
    return gap - margin - next_move(world, each) * (each.ahead > 0.0)


@inline
def _note_clearance(world: World, each: Encounter, looked: float) -> None:
    each.clearance = _clearance(
        world, each, min(-deepest_pair(world)[0], looked), world.probe.margin
    )


@kernel
def _reach(world: World, each: Encounter, substeps: float) -> float:
    """How far the two may close in some substeps, and within their leeway."""
    shape = row_of(world, world.rigid.bodies[each.a].row).shape
    # Parting may move a body by up to a slow move too, and a push may set it off or turn it back.
    ahead = next_move(world, each) * substeps
    island = island_of(world.rigid, each.a)
    ahead += shape.slow_move * island.overlapped + 2.0 * island.pushed * world.step.dt * each.pinned
    return (
        each.leeway + shape.margin + min(ahead, FAR if each.b else LONGEST_REACH * _size_of(shape))
    )


@inline
def _shift_of(body: RigidBody, each: Encounter) -> Vec:
    """Where an encounter takes a body to be."""
    return ZERO if each.pinned else body.shift + body.velocity * each.ahead


@inline
def _turn_of(body: RigidBody, each: Encounter) -> float:
    return 0.0 if each.pinned else body.turn + body.spin * each.ahead


@inline
def _pose(world: World, body: RigidBody, each: Encounter) -> None:
    turn = rotate(detail_of(world, body.row).turn, heading(_turn_of(body, each)))
    probe_pivot(world, body.row, body.centroid + _shift_of(body, each), turn)


@kernel
def _find_terrain_patches(world: World, each: Encounter) -> None:
    """A body that is deeper in terrain than a soft contact leaves it is first moved out."""
    rigid, body, shift, crushed = world.rigid, world.rigid.bodies[each.a], ZERO, False
    shape, left = row_of(world, body.row).shape, rigid.substeps * (1.0 - rigid.time)
    if len(world.grid.driven):
        around = _size_of(shape) + _reach(world, each, left)
        each.drift = drift_near(world, body.centroid + body.shift, around, rigid.found)
    earlier = 0.0 if each.pinned else 1.0 - rigid.time - each.ahead / world.step.dt
    filter = frozen_at(body_filter(world, body.row, TERRAIN, 0, 0), earlier)
    reach = _reach(world, each, left if each.pinned else 1.0)
    # A body in the open looks as far as it could go in the rest of the step.
    looked = (
        reach
        if rigid.tracks[each.a].on_terrain or each.first >= 0
        else _reach(world, each, max(left, 1.0))
    )
    at = body.centroid + _shift_of(body, each)
    half = both(2.0 * (_size_of(shape) + looked) + length(shape.centroid))
    if len(world.grid.driven) == 0 and not has_terrain(world, at - half, at + half):
        rigid.patches.clear()
        each.clearance = _clearance(world, each, looked, shape.margin)
        return
    _pose(world, body, each)
    gather(world, filter, ZERO, looked, MAX_PIECES_MET)
    _note_clearance(world, each, looked)
    if deepest_pair(world)[0] > slop_of(shape) + world.probe.flat:
        shift, crushed = depenetrate(world, filter)
        if not each.pinned and each.ahead == 0.0:
            body.shift, shift = body.shift + shift, ZERO
            island_of(rigid, each.a).freed = True
            _pose(world, body, each)
        gather(world, filter, shift, reach, MAX_PIECES_MET)
    seconds = 0.0 if each.pinned else rigid.h - each.ahead
    find_patches(world, shift, body.velocity, seconds, reach, crushed)


@inline
def _way_apart(world: World, filter: Filter, reach: float) -> Vec:
    """For two shapes that are deep in each other, if either has several pieces."""
    probe = world.probe
    several = len(probe.own) > 1 or len(row_of(world, filter.only).shape.pieces) > 1
    if not several or deepest_pair(world)[0] <= slop_of(row_of(world, probe.row).shape):
        return ZERO
    found, shift = find_way_out(world, filter, FAR)
    gather(world, filter, shift if found else ZERO, reach, MAX_PIECES_MET)
    return shift if found else ZERO


@kernel
def _find_pair_patches(world: World, each: Encounter, frame: Vec) -> None:
    """In b's frame, which has turned by `frame`, so that b can stay where its row has it."""
    a, b = world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    velocity = unrotate(a.velocity - b.velocity, frame)
    between = (a.centroid - b.centroid) + (_shift_of(a, each) - _shift_of(b, each))
    turn = rotate(detail_of(world, a.row).turn, heading(_turn_of(a, each) - _turn_of(b, each)))
    probe_pivot(world, a.row, b.centroid + unrotate(between, frame), turn)
    filter, reach = (
        pair_filter(b.row, 0),
        _reach(world, each, world.rigid.substeps if each.pinned else 1.0),
    )
    gather(world, filter, ZERO, reach, MAX_PIECES_MET)
    _note_clearance(world, each, reach)
    seconds = 0.0 if each.pinned else world.rigid.h - each.ahead
    find_patches(world, _way_apart(world, filter, reach), velocity, seconds, reach, False)


@inline
def _arm_of(world: World, each: Encounter, point: PatchPoint) -> Vec:
    """From the centroid of an encounter's first body, in the probe's frame."""
    body, turn = world.rigid.bodies[each.a], world.probe.turn
    centroid = (
        rotate(row_of(world, body.row).shape.centroid, turn) if body.inverse_inertia else ZERO
    )
    return point.own - centroid


@kernel
def _hand_on(world: World, encounter: Encounter, each: Manifold, which: int, frame: Vec) -> None:
    """Give a point's load to the patch that is on the same surface, and nearest to it."""
    patches, point, found, best = world.rigid.patches, point_of(each, which), -1, -FAR
    for number in range(len(patches)):
        patch = patches[number]
        cosine = dot(each.normal, rotate(patch.normal, frame))
        last = patch.second if patch.second.separation < FAR else patch.first
        one = cross(_arm_of(world, encounter, patch.first), patch.normal) - point.arm_a
        two = cross(_arm_of(world, encounter, last), patch.normal) - point.arm_a
        apart = max(min(one, two), -max(one, two), 0.0)
        score = cosine + (each.b == slot_of(world.rigid, patch.row))
        score -= NEARNESS * apart / (apart + encounter.leeway)
        if cosine > SAME_SURFACE and score > best:
            found, best = number, score
    if found >= 0:
        patch, share = patches[found], point.impulse / load_of(each)
        patch.load, patch.before = patch.load + point.impulse, each.normal
        patch.arm += (point.arm_a - patch.arm) * (point.impulse / patch.load)
        patch.tangent += each.tangent_impulse * share
        patch.rolling += each.rolling_impulse * share


@inline
def _spare_manifold(world: World, encounter: Encounter, row: int) -> int:
    """The earliest that no patch has taken, so that the passes keep their order."""
    rigid, number, found = world.rigid, encounter.first, -1
    while number >= 0:
        source = rigid.sources[number]
        found, number = found if source.taken else number, source.next
    if found < 0:
        found = add_manifold(world, encounter.a, encounter.b)
        track_manifold(world, encounter, found, row)
        place_manifold(rigid, found)
    rigid.sources[found].taken = True
    return found


@inline
def _spot(world: World, each: Encounter, b: int, point: PatchPoint, frame: Vec) -> Spot:
    """With the separation that it has now."""
    other = world.rigid.bodies[b]
    pivot = other.centroid if each.b else other.centroid + _shift_of(other, each)
    arm_a, arm_b = _arm_of(world, each, point), world.probe.origin - pivot + point.other
    return Spot(rotate(arm_a, frame), rotate(arm_b, frame), point.separation)


@inline
def _keep_speed_round_arc(body: RigidBody, before: Vec, after: Vec) -> None:
    """Dropping only its outward speed, at every turn of the normal, would drain a rolling ball."""
    lost = cross(before, body.velocity) - cross(after, body.velocity)
    body.velocity += perpendicular(after) * lost


@inline
def _rebase(world: World, encounter: Encounter, each: Manifold, pinched: bool) -> None:
    """Make separations count from where contacts were found, as shifts and turns do."""
    a, b = world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    for point in (each.first, each.second):
        now = separation_of(each, point, a, b) + speed_of(each, point, a, b) * encounter.ahead
        if pinched or not encounter.pinned:
            point.separation += point.separation - now
        elif encounter.b == 0:
            # A plan has freed the body already, and its velocity doesn't lead back to its start.
            point.separation -= min(now, 0.0)


@kernel
def _apply_patch(world: World, encounter: Encounter, patch: Patch, frame: Vec) -> None:
    rigid, index = world.rigid, world.rigid.bodies[encounter.a].row
    b = 0 if patch.pinched else body_of(world, patch.row)
    number = _spare_manifold(world, encounter, patch.row)
    each, source, normal = (
        rigid.manifolds[number],
        rigid.sources[number],
        rotate(patch.normal, frame),
    )
    note_origins(world, source, patch, normal)
    each.b, each.contact = b, source.first.contact
    first, second = (
        _spot(world, encounter, b, patch.first, frame),
        _spot(world, encounter, b, patch.second, frame),
    )
    shape_manifold(world, each, patch.first.own_part, patch.first.other_part, normal, first, second)
    _rebase(world, encounter, each, patch.pinched)
    own, other, shape = rigid.bodies[each.a], rigid.bodies[b], row_of(world, index).shape
    touching = min(first.separation, second.separation) <= shape.margin
    if patch.load > 0.0:
        give_load(each, patch.load, patch.arm, patch.tangent, patch.rolling)
    elif touching and not rigid.batched:
        take_loads(world, each, source)
    if patch.pinched or (patch.on_arc and load_of(each) > 0.0):
        each.bounce = 0.0
    if patch.on_arc and patch.load > 0.0 and is_circle(shape):
        _keep_speed_round_arc(own, patch.before, normal)
    island_of(rigid, each.a).pinched |= patch.pinched
    set_excess_aside(
        rigid,
        each,
        min(shape.margin, row_of(world, patch.row).shape.margin) if encounter.b else shape.margin,
    )
    source.rolls = patch.rolls
    one, two = speed_of(each, each.first, own, other), speed_of(each, each.second, own, other)
    source.speed, source.time = max(-one, -two, 0.0), rigid.time
    source.faster = two < one and each.count == 2


@inline
def _retire(each: Manifold) -> None:
    each.count, each.contact, each.friction, each.bounce, each.rolling_limit = 0, -1, 0.0, 0.0, 0.0
    each.first.impulse = each.second.impulse = each.first.effective_mass = 0.0
    each.tangent_impulse = each.rolling_impulse = 0.0


@kernel
def refresh_encounter(world: World, encounter: Encounter) -> None:
    """Make its manifolds those of the present poses. Their batches are left open."""
    rigid = world.rigid
    frame = heading(_turn_of(rigid.bodies[encounter.b], encounter))
    if encounter.b:
        _find_pair_patches(world, encounter, frame)
    else:
        _find_terrain_patches(world, encounter)
    number = encounter.first
    while number >= 0:
        open_manifold(rigid, number)
        bank_total(world, number)
        each = rigid.manifolds[number]
        for which in range(each.count):
            if point_of(each, which).impulse > 0.0:
                _hand_on(world, encounter, each, which, frame)
        rigid.sources[number].taken, number = False, rigid.sources[number].next
    for patch in rigid.patches:
        if encounter.b == 0 and is_unannounced(world, patch.first.own_part, patch.first.other_part):
            rigid.tracks[encounter.a].guarded = True
        else:
            _apply_patch(world, encounter, patch, frame)
    number = encounter.first
    while number >= 0:
        if not rigid.sources[number].taken:
            _retire(rigid.manifolds[number])
        number = rigid.sources[number].next
    a, b = rigid.bodies[encounter.a], rigid.bodies[encounter.b]
    encounter.shift, encounter.turn_a, encounter.turn_b = a.shift - b.shift, a.turn, b.turn
    encounter.time = rigid.time
