"""The narrow phase: from pairs to contacts. The test is chosen by the two kinds of shape."""

import math

from .borders import push_straight
from .broad import fetch_ahead, find_pairs, pair_redirected
from .merge import merge_contacts
from .pieces import place_part, witness
from .plans import exchange, plan_bodies, plan_projectiles
from .records import (
    BOX,
    CIRCLE,
    DYNAMIC,
    IGNORED,
    NEAR,
    REDIRECTED,
    REPORTED,
    SENSOR,
    SOLID,
    TERRAIN,
    TILES,
    VOID,
)
from .report import add_contact
from .runtime import Vec, entry, inline, kernel, lower, upper
from .scene import gather, gather_listed, is_ignored, list_nearby, move_origin, set_body
from .separation import circle_gap, separation, upright_box_gap
from .tolerances import EPSILON, EPSILON_PER_PIXEL, GATHER_MARGIN, MARGIN
from .touch import touch_gathered
from .vectors import UP, ZERO, dot, heading, is_zero, length, rotate
from .world import World

_GOLDEN_ANGLE = math.pi * (3.0 - math.sqrt(5.0))


@inline
def _record(world: World, a: int, b: int, depth: float, normal: Vec, point: Vec) -> None:
    roles = world.rows[a].flags | world.rows[b].flags
    solid = SOLID if world.rows[a].flags & world.rows[b].flags & DYNAMIC else 0
    if depth > max(EPSILON, (abs(point.x) + abs(point.y)) * EPSILON_PER_PIXEL):
        add_contact(world, a, b, normal, point, depth, REPORTED | solid)
    elif not roles & SENSOR:
        add_contact(world, a, b, normal, point, depth, NEAR | solid)


@kernel
def _parting(world: World, a: int, b: int) -> Vec:
    """A direction for two shapes on one spot: up for neighbouring ids, and spread for a crowd."""
    apart = world.details[a].entity - world.details[b].entity
    return rotate(UP, heading((abs(apart) - 1) * _GOLDEN_ANGLE)) * math.copysign(1.0, -apart)


@inline
def _centre(world: World, index: int) -> Vec:
    row = world.rows[index]
    if is_zero(row.form.centre):
        return row.position
    return row.position + rotate(row.form.centre, world.details[index].turn)


@inline
def _meet_circles(world: World, a: int, b: int) -> None:
    centre, radius = _centre(world, b), world.rows[b].form.half.x
    between, radii = _centre(world, a) - centre, world.rows[a].form.half.x + radius
    if dot(between, between) <= (radii + MARGIN) * (radii + MARGIN):
        depth, normal = circle_gap(between, radii)
        if is_zero(between):
            normal = _parting(world, a, b)
        _record(world, a, b, depth, normal, centre + normal * (radius - 0.5 * depth))


@kernel
def _meet_upright_boxes(world: World, a: int, b: int) -> None:
    centre_a, centre_b = _centre(world, a), _centre(world, b)
    half_a, half_b = world.rows[a].form.half, world.rows[b].form.half
    between = centre_a - centre_b
    depth, normal = upright_box_gap(
        _parting(world, a, b) * 1e-12 if is_zero(between) else between, half_a + half_b
    )
    shared = half_a + half_b - upper(between, -between)
    # Boxes that meet only corner to corner, as in a wall of crates, don't hold each other.
    if depth >= -MARGIN and max(shared.x, shared.y) > EPSILON:
        low = upper(centre_a - half_a, centre_b - half_b)
        high = lower(centre_a + half_a, centre_b + half_b)
        _record(world, a, b, depth, normal, (low + high) * 0.5)


@kernel
def _meet_convex(world: World, a: int, b: int) -> None:
    scene, first, second = world.scene, world.rows[a], world.rows[b]
    move_origin(scene, first.position)
    scene.own.clear()
    scene.others.clear()
    scene.vertices.clear()
    at = second.position - first.position
    own = place_part(scene, scene.own, first.form, 0, ZERO, world.details[a].turn)
    other = place_part(scene, scene.others, second.form, 0, at, world.details[b].turn)
    shift = _parting(world, a, b) * 1e-12 if is_zero(at) else ZERO
    gap = separation(scene, own, other, 0, shift, MARGIN)
    if gap.depth >= -MARGIN:
        point = witness(scene, own, other, ZERO, gap.normal, 0.0) - gap.normal * (0.5 * gap.depth)
        _record(world, a, b, gap.depth, gap.normal, first.position + point)


@kernel
def _meet_unions(world: World, a: int, b: int) -> None:
    """The general case: several pieces, a tile map or a one-way shape."""
    first, second = world.rows[a], world.rows[b]
    if first.form.kind == TILES or (
        first.form.one_way and not second.form.one_way and second.form.kind != TILES
    ):
        a, b, first, second = b, a, second, first
    if first.form.kind == TILES:
        return
    scene = world.scene
    set_body(world, a, first.position)
    scene.only, scene.two_way = b, first.flags & SENSOR != 0
    scene.rough = second.flags & SENSOR != 0 and second.form.kind == TILES
    scene.look_back = 0.0 if (first.flags | second.flags) & REDIRECTED else 1.0
    complete = gather(world, ZERO, GATHER_MARGIN)
    touch_gathered(world, complete, SOLID if first.flags & second.flags & DYNAMIC else 0)


@kernel
def _meet_pairs(world: World) -> None:
    for number in range(len(world.pairs)):
        fetch_ahead(world, number)
        a, b = world.pairs[number].a, world.pairs[number].b
        # Grids list a pair either way round. Rounding must not depend on which.
        swap = (a ^ b) * (world.details[a].entity > world.details[b].entity)
        a, b = a ^ swap, b ^ swap
        if len(world.ignored) and is_ignored(
            world, world.details[a].entity, world.details[b].entity
        ):
            continue
        first, second = world.rows[a].form, world.rows[b].form
        if first.one_way | second.one_way:
            _meet_unions(world, a, b)
        elif first.kind == CIRCLE and second.kind == CIRCLE:
            _meet_circles(world, a, b)
        elif len(first.parts) != 1 or len(second.parts) != 1:
            _meet_unions(world, a, b)
        elif (
            first.kind == BOX
            and second.kind == BOX
            and world.details[a].angle == 0.0
            and world.details[b].angle == 0.0
        ):
            _meet_upright_boxes(world, a, b)
        else:
            _meet_convex(world, a, b)


@kernel
def _meet_terrain(world: World, index: int, pressed: Vec, look_back: float) -> None:
    """A dynamic body meets all the static and kinematic shapes near it as one solid."""
    scene = world.scene
    set_body(world, index, world.rows[index].position)
    scene.wanted, scene.pressed, scene.look_back = TERRAIN, pressed, look_back
    list_nearby(world, ZERO, GATHER_MARGIN)
    settled, escape, crushed = False, ZERO, False
    if len(world.sorted) == 1 and world.rows[world.sorted[0].index].form.kind == TILES:
        settled, escape = push_straight(world, world.sorted[0].index, GATHER_MARGIN)
        if not settled and not is_zero(escape):
            margin = length(escape) + GATHER_MARGIN
            settled, escape = push_straight(world, world.sorted[0].index, margin)
    if not settled:
        escape, crushed = touch_gathered(world, gather_listed(world, ZERO, GATHER_MARGIN), SOLID)
    if crushed or not is_zero(escape):
        footing = world.footings.push()
        footing.row, footing.escape, footing.crushed = index, escape, crushed


@inline
def _keep_settled_contacts(world: World) -> None:
    """A second search can't find again what the game ignored, deleted or teleported."""
    for contact in world.contacts:
        void = (world.rows[contact.row].flags | world.rows[contact.other_row].flags) & VOID
        if contact.flags & REPORTED and (void or contact.flags & IGNORED):
            world.fresh.append(contact)
            world.fresh[len(world.fresh) - 1].flags = REPORTED | IGNORED


@entry
def find_contacts(world: World, again: bool) -> None:
    """Find this step's contacts. `again` repeats that, without the pairs that are now ignored."""
    world.fresh.clear()
    world.plans.clear()
    world.footings.clear()
    if again:
        _keep_settled_contacts(world)
    else:
        for index in world.voided:
            world.rows[index].flags &= ~VOID
        world.voided.clear()
    if again or not world.paired:
        find_pairs(world)
    if world.fault:
        return
    plan_bodies(world)
    bodies_planned = len(world.plans)
    for plan in world.plans:
        exchange(world, plan)
    pair_redirected(world)
    plan_projectiles(world)
    if not world.fault:
        _meet_pairs(world)
        for number in range(bodies_planned):
            _meet_terrain(world, world.plans[number].row, world.plans[number].pressed, 0.0)
        for index in world.grounded:
            if not world.rows[index].flags & REDIRECTED:
                _meet_terrain(world, index, ZERO, 1.0)
    for number in range(bodies_planned):
        exchange(world, world.plans[number])
        world.rows[world.plans[number].row].flags &= ~REDIRECTED
    world.paired = False
    if not world.fault:
        merge_contacts(world, again)
        world.detected = True
