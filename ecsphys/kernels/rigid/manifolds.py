"""Makes the rigid solver's constraint for one surface.

With n the normal, r each body's arm to a point, and x and θ its shift and turn, that point has

    separation  s = s_found + n · (xa - xb) + θa (ra × n) - θb (rb × n)
    speed       u = n · (va - vb) + ωa (ra × n) - ωb (rb × n)
    mass        m = 1 / (1/ma + 1/mb + (ra × n)² / Ia + (rb × n)² / Ib)
"""

import math
from typing import NamedTuple

from ..base.decorators import inline, wide
from ..base.limits import FAR
from ..base.memory import Vec, prefetch_later
from ..base.tolerances import DULL, FLAT, MARGIN, PUSH_OUT_SPEED
from ..base.vectors import ZERO, cross, dot, is_zero, length, perpendicular, rotate
from ..contacts.materials import material_of
from ..contacts.records import clear_load
from ..continuous.character import character_normal
from ..geometry.clipping import ClipPoint, clip
from ..geometry.placement import place_pair
from ..state.bodies import ROTATES, WALKS
from ..state.contacts import ContactRecord
from ..state.parts import body_row, is_circle
from ..state.rigid import Foot, Manifold, ManifoldPoint, ManifoldSeed, Rigid, RigidBody
from ..state.rows import detail_of, flags_of, row_of
from ..state.shapes import CIRCLE
from ..state.world import World
from .batches import colour_manifold
from .contact import CONTACT_CYCLES, contact_softness, load_of, point_of, separation_of
from .islands import is_churning, island_of, note_manifold

SECOND_POINT = 4.0
"""A second point counts if its gap is within this many margins of the first's."""

RESTING_DEPTH = 0.04
"""The share of a margin by which bodies may overlap beyond what their load explains."""

KEPT_LOAD = 0.75
"""The share of its load that a deeper overlap keeps, so that the stress in a jam dies away."""


class Spot(NamedTuple):
    """A point of a manifold, from each body's centroid to its own surface."""

    arm_a: Vec
    arm_b: Vec
    separation: float  # where contacts were found, or FAR for no point


@inline
def _give(a: RigidBody, b: RigidBody, turning_a: float, turning_b: float) -> float:
    """Each of the last two is the product of two arms."""
    turning = a.inverse_inertia * turning_a + b.inverse_inertia * turning_b
    return a.inverse_mass + b.inverse_mass + turning


@inline
def _set_point(point: ManifoldPoint, spot: Spot, normal: Vec, a: RigidBody, b: RigidBody) -> None:
    arm_a, arm_b = cross(spot.arm_a, normal), cross(spot.arm_b, normal)
    point.arm_a, point.arm_b, point.separation = arm_a, arm_b, spot.separation
    point.effective_mass = 1.0 / _give(a, b, arm_a * arm_a, arm_b * arm_b)
    point.impulse = point.excess = 0.0


@inline
def _rolling_limit(world: World, each: Manifold, a: int, b: int, rolling: float) -> float:
    """The radius is the distance to the centroid of a ball, or else of the smaller body."""
    own, other = row_of(world, a), row_of(world, b)
    first = abs(each.tangent_arm_a) if own.flags & ROTATES else FAR
    second = abs(each.tangent_arm_b) if other.flags & ROTATES else FAR
    radius = min(first, second)
    if (
        rolling > 0.0
        and max(first, second) < FAR
        and is_circle(own.shape) != is_circle(other.shape)
    ):
        radius = first if is_circle(own.shape) else second
    return rolling * radius if radius < FAR else 0.0


@inline
def add_manifold(world: World, a: int, b: int) -> int:
    """A new one between two bodies, with no points yet. It gives its number."""
    rigid, group = world.rigid, world.rigid.tracks[a].group
    each, island = rigid.manifolds.push(), island_of(rigid, a)
    each.owned = group >= 0 and (island.whole or b == 0)
    if each.owned:
        owner = world.joints.groups[group]
        each.next_owned, owner.first_manifold = owner.first_manifold, len(rigid.manifolds) - 1
    each.a, each.b, each.count, each.contact, each.tracked, each.total = a, b, 0, -1, False, ZERO
    each.next, island.first_manifold = island.first_manifold, len(rigid.manifolds) - 1
    return island.first_manifold


@inline
def shape_manifold(
    world: World, each: Manifold, part: int, other_part: int, normal: Vec, first: Spot, second: Spot
) -> None:
    """Give a manifold between two parts its points and its materials, with no impulses."""
    own, other = world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    a, b = body_row(world, part), body_row(world, other_part)
    each.friction, each.bounce, rolling, belt = material_of(world, part, other_part)
    if (flags_of(world, a) | flags_of(world, b)) & WALKS:
        normal, each.friction, each.bounce = character_normal(world, a, b, normal), 0.0, 0.0
    if 0.0 < each.bounce < DULL and is_churning(island_of(world.rigid, each.a)):
        each.bounce = 0.0
    nearer = second if second.separation < first.separation else first
    paired = second.separation < FAR and own.inverse_inertia + other.inverse_inertia > 0.0
    each.normal, each.count = normal, 1 + paired
    each.flat = row_of(world, a).shape.margin * (FLAT / MARGIN)
    _set_point(each.first, first if paired else nearer, normal, own, other)
    _set_point(each.second, second if paired else nearer, normal, own, other)
    one, two = each.first, each.second
    each.coupling = _give(own, other, one.arm_a * two.arm_a, one.arm_b * two.arm_b)
    arm_a, arm_b = dot(nearer.arm_a, normal), dot(nearer.arm_b, normal)
    each.tangent_arm_a, each.tangent_arm_b = arm_a, arm_b
    each.tangent_mass = 1.0 / _give(own, other, arm_a * arm_a, arm_b * arm_b)
    each.tangent_speed = 0.0 - belt
    each.rolling_limit = _rolling_limit(world, each, a, b, rolling)
    each.tangent_impulse = each.rolling_impulse = 0.0
    note_manifold(world.rigid, each)


@inline
def give_load(each: Manifold, load: float, arm: float, tangent: float, rolling: float) -> None:
    """Pieces have no lasting names, so an earlier push is shared between the points by its arm."""
    share = 0.0
    if each.second.arm_a != each.first.arm_a:
        share = (arm - each.first.arm_a) / (each.second.arm_a - each.first.arm_a)
        share = min(max(share, 0.0), 1.0)
    each.first.impulse, each.second.impulse = load * (1.0 - share), load * share
    each.tangent_impulse = tangent if each.friction > 0.0 else 0.0
    each.rolling_impulse = rolling if each.rolling_limit > 0.0 else 0.0


@inline
def take_load(each: Manifold, contact: ContactRecord, substeps: int) -> None:
    """The warm start, from the last step."""
    tangent, rolling = contact.tangent_impulse / substeps, contact.rolling_impulse / substeps
    give_load(each, contact.normal_impulse / substeps, contact.pressure_arm, tangent, rolling)
    clear_load(contact)


@inline
def set_excess_aside(rigid: Rigid, each: Manifold, margin: float) -> None:
    """Hide from the spring any overlap that its load doesn't explain, so that it gives no speed.

    Impulses λ sink a point by (K λ) / (h ω²). A group of joints parts its own manifolds. Any other
    parting can't move a jointed body, so two such keep the spring, with a limit on its speed. So do
    the pairs that press on one, or in a heap that churns, which sink too fast to be parted.
    """
    a, b, island = rigid.bodies[each.a], rigid.bodies[each.b], island_of(rigid, each.a)
    for number in range(each.count):
        point, other = point_of(each, number), point_of(each, 1 - number)
        depth = -separation_of(each, point, a, b)
        if depth <= RESTING_DEPTH * margin:
            if depth > 0.0 and is_zero(a.kick) and not (each.owned or load_of(each) > 0.0):
                point.separation += depth  # it is too slight to part, and no weight explains it
            continue
        if each.owned:
            island.overlapped = True
            continue
        joined = int(rigid.tracks[each.a].joined) + int(rigid.tracks[each.b].joined)
        if joined == 2 or ((joined or is_churning(island)) and load_of(each) > 0.0):
            fastest = PUSH_OUT_SPEED * margin / MARGIN
            point.separation += max(depth - fastest / contact_softness(rigid.h).rate, 0.0)
            continue
        speed = point.impulse / point.effective_mass + other.impulse * each.coupling
        cycle = math.tau * CONTACT_CYCLES
        sunk = (
            0.0 if island.small and island.uneven else max(speed, 0.0) * rigid.h / (cycle * cycle)
        )
        if depth > 2.0 * sunk + RESTING_DEPTH * margin:
            excess = depth - KEPT_LOAD * sunk
            point.excess, island.overlapped, island.parts = point.excess + excess, True, True
            point.separation += excess


@inline
def _clip_point(foot: Foot) -> ClipPoint:
    return ClipPoint(foot.across, foot.height, foot.separation)


@inline
def _reported_point(world: World, seed: ManifoldSeed, contact: ContactRecord) -> ClipPoint:
    """The contact's own point. That of a circle must be straight out from its centre."""
    row, normal = row_of(world, seed.a), seed.normal
    at = contact.point - row.position - normal * (0.5 * contact.overlap)
    if row.shape.kind == CIRCLE:
        at = rotate(row.shape.centre, detail_of(world, seed.a).turn) - normal * row.shape.half.x
    return ClipPoint(dot(at, perpendicular(normal)), dot(at, normal), -contact.overlap)


@inline
def _clip_seed(world: World, seed: ManifoldSeed, margin: float) -> tuple[ClipPoint, ClipPoint]:
    """Up to two points, relative to a's position."""
    first = second = nothing = ClipPoint(0.0, 0.0, FAR)
    if seed.clipped:
        first, second = _clip_point(seed.first), _clip_point(seed.second)
    elif row_of(world, seed.a).shape.kind != CIRCLE:
        own, other = place_pair(world, seed.a, seed.b)
        first, second = clip(world.probe, own, other, ZERO, seed.normal)
    if first.separation == FAR:
        return _reported_point(world, seed, world.contacts.current[seed.contact]), nothing
    # A capsule that stands on its end has one end of its edge right above the other.
    on_end = second.across - first.across <= row_of(world, seed.a).shape.margin * (FLAT / MARGIN)
    if on_end or abs(second.separation - first.separation) > margin:
        return second if second.separation < first.separation else first, nothing
    # The order of the points tells in the result, and a mirror would swap them.
    return (second, first) if world.probe.y_down else (first, second)


@inline
def _spot(at: ClipPoint, normal: Vec, centroid_a: Vec, centroid_b: Vec) -> Spot:
    point = perpendicular(normal) * at.across + normal * at.height
    gap = at.separation if at.separation < FAR else 0.0
    return Spot(point - centroid_a, point - normal * gap - centroid_b, at.separation)


@inline
def _add_simple(world: World, seed: ManifoldSeed) -> None:
    rigid, row, normal = world.rigid, row_of(world, seed.a), seed.normal
    number = add_manifold(world, rigid.slots[seed.a], rigid.slots[seed.b])
    each = rigid.manifolds[number]
    prefetch_later(each)
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    shape = row_of(world, seed.b).shape
    reach = abs(dot(a.shift - b.shift, normal)) + SECOND_POINT * row.shape.margin
    if (a.turn != 0.0) | (b.turn != 0.0):
        reach += abs(a.turn) * length(row.shape.half) + abs(b.turn) * length(shape.half)
    first, second = _clip_seed(world, seed, reach)
    own, other = a.centroid - row.position, b.centroid - row.position
    spots = _spot(first, normal, own, other), _spot(second, normal, own, other)
    shape_manifold(world, each, seed.a, seed.b, normal, spots[0], spots[1])
    each.contact = seed.contact
    take_load(each, world.contacts.current[seed.contact], rigid.substeps)
    set_excess_aside(rigid, each, min(row.shape.margin, shape.margin))
    colour_manifold(rigid, each)


@wide
def add_simple_manifolds(world: World) -> None:
    """One for each seed, from the poses at which contacts were found."""
    for seed in world.rigid.seeds:
        prefetch_later(seed)
        prefetch_later(world.contacts.current[seed.contact])
        _add_simple(world, seed)
