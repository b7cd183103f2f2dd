"""Turns contacts into the solver's links, and the bodies in them into its movers."""

from .character import floor_cosine, up_of
from .materials import bounce_of, friction_of, resting_speed, speed_at_touch
from .records import (
    CIRCLE,
    DEEPEST,
    DYNAMIC,
    IGNORED,
    REPORTED,
    SOLID,
    TERRAIN,
    VOID,
    WALKS,
    Contact,
    Row,
)
from .rows import gravity_of, move_of, surface_velocity, traits_of
from .runtime import Vec, inline, kernel, prefetch
from .scene import may_meet_terrain, set_body
from .sweep import sweep
from .tolerances import CEILING, LOOK_AHEAD, MARGIN, OVER_RELAXATION
from .vectors import ZERO, dot, is_zero, length, perpendicular, unit
from .world import Link, World


@inline
def mover_of(world: World, index: int) -> int:
    """A dynamic body's place in the solver. It is given one when it first needs it."""
    row = world.rows[index]
    if row.slot == 0:
        row.slot = len(world.solving)
        mover, origin = world.solving.push(), world.origins.push()
        mover.velocity = origin.velocity = row.velocity
        mover.shift = origin.escape = ZERO
        mover.inverse_mass, mover.row, mover.links = 1.0 / world.details[index].mass, index, 0
        origin.crushed = origin.light = origin.looked_back = False
    return row.slot


@kernel
def start_solving(world: World) -> None:
    """Empty the solver but for mover 0, which stands for all terrain."""
    world.solving.resize(1)
    world.origins.resize(1)
    ground = world.solving[0]
    ground.velocity = ground.shift = ZERO
    ground.inverse_mass, ground.links, world.origins[0].light = 0.0, 0, False


@kernel
def _character_normal(world: World, index: int, normal: Vec, pushed: bool) -> Vec:
    """A floor only holds a character up. While it has one, a steep surface only holds it back."""
    walker, up = traits_of(world, index).walker, up_of(world, index)
    upness = dot(normal, up)
    if upness >= floor_cosine(walker) and not is_zero(up):
        return up
    if pushed:
        walker.stance.on_ceiling |= upness <= CEILING
        walker.stance.on_wall |= upness > CEILING
    return unit(normal - up * upness) if walker.stance.on_floor and upness > 0.0 else normal


@kernel
def _suit_characters(world: World, link: Link, a: int, b: int, pushed: bool) -> None:
    normal = link.normal
    if world.rows[a].flags & WALKS:
        link.normal = _character_normal(world, a, normal, pushed)
    if world.rows[b].flags & WALKS:
        theirs = -_character_normal(world, b, -normal, pushed)
        link.normal = theirs if dot(link.normal, normal) >= dot(theirs, normal) else link.normal
    link.overlap /= max(dot(link.normal, normal), 0.1)


@inline
def _follow_arc(world: World, link: Link, contact: Contact, closing: float) -> None:
    """Keep a body's angular momentum about the centre of a concave arc as it is pushed back in.

    Dropping only its outward speed, step after step, would drain a ball in a half-pipe.
    """
    tangent, mover = perpendicular(link.normal), world.solving[link.a]
    strayed = min(link.overlap, closing * world.dt, 0.25 * contact.bend)
    gain = tangent * ((dot(mover.velocity, tangent) - link.conveyor) * strayed / contact.bend)
    mover.velocity += gain
    world.origins[link.a].velocity += gain


@inline
def _face_as_at_start(world: World, link: Link, a: Row, b: Row) -> None:
    """Give two circles that began the step together the normal that they had then.

    The solver may take their motion back. Along the later normal, that would let a crowd that is
    driven together sink a little deeper in every step.
    """
    radii = a.form.half.x + b.form.half.x
    between = link.normal * (radii - link.overlap)
    before = between - (a.velocity - b.velocity) * world.dt
    distance = length(before)
    if world.moved and distance <= radii + MARGIN and dot(before, link.normal) > 0.5 * distance:
        link.normal = before / distance
        link.overlap = radii - dot(between, link.normal)


@inline
def _add_link(world: World, number: int, a: int, b: int, normal: Vec) -> None:
    contact, first, second = world.contacts[number], world.rows[a], world.rows[b]
    anchored = not second.flags & DYNAMIC
    bounce, lively = bounce_of(first.form, second.form), 0.0
    if bounce > 0.0:
        lively = max(
            resting_speed(gravity_of(world, a), world.dt),
            resting_speed(gravity_of(world, b), world.dt),
        )
        # Bodies that will bounce when they meet must not be slowed before they do.
        if (
            not contact.flags & REPORTED
            and abs(dot(first.velocity - second.velocity, normal)) >= lively
        ):
            return
    link = world.anchors.push() if anchored else world.links.push()
    link.a, link.b = mover_of(world, a), 0 if anchored else mover_of(world, b)
    link.contact, link.normal, link.overlap = number, normal, contact.overlap
    link.impulse, link.rub, link.touching = (
        contact.impulse,
        contact.rub,
        contact.flags & REPORTED != 0,
    )
    link.friction, link.nudge = friction_of(first.form, second.form), contact.nudge
    if not anchored and bounce == 0.0 and first.form.kind == CIRCLE and second.form.kind == CIRCLE:
        _face_as_at_start(world, link, first, second)
    walking = (first.flags | second.flags) & WALKS != 0
    if walking:
        _suit_characters(world, link, a, b, link.touching and not anchored)
        link.friction = bounce = link.rub = 0.0
    own, other = world.solving[link.a], world.solving[link.b]
    own.links += 1
    other.links += 1
    link.mass = 1.0 / (own.inverse_mass + other.inverse_mass)
    surface = surface_velocity(world, b, contact.point) if anchored else ZERO
    link.conveyor = dot(surface, perpendicular(link.normal))
    carried = dot(surface, link.normal)
    closing = carried - dot(own.velocity - other.velocity, link.normal)
    # The bodies may close the gap that they had at the start of the step, and no more.
    link.target = carried - max(closing - link.overlap / world.dt, 0.0)
    link.rebound, link.bounces, link.slip = carried, False, link.conveyor
    if link.friction > 0.0 and link.target < carried and closing > 0.0:
        # Friction can't take back the part of the step that came before the touch.
        sliding = dot(own.velocity - other.velocity, perpendicular(link.normal)) - link.conveyor
        link.slip += sliding * min((carried - link.target) / closing, 1.0)
    if walking and anchored:
        # The character's own rules have dealt with its speed. This only resists other bodies.
        link.target, link.rebound = min(link.target, carried - closing), carried - max(closing, 0.0)
    if bounce > 0.0 and link.touching:
        link.bounces = abs(closing) > lively
        if link.bounces:
            link.friction = link.impulse = link.rub = 0.0
            # Letting a parting pair be turned round as well keeps the energy of elastic clusters.
            link.rebound += bounce * closing
        if link.bounces and closing > 0.0:
            pull = dot(gravity_of(world, b) - gravity_of(world, a), link.normal)
            depth = min(max(link.overlap, 0.0), closing * world.dt)
            speed = bounce * speed_at_touch(closing, pull, depth, world.dt) + 0.5 * pull * world.dt
            link.rebound = carried + max(speed, 0.0)
    link.haste = OVER_RELAXATION if link.impulse > 0.0 else 1.0
    on_arc = contact.bend > 0.0 and contact.flags & DEEPEST != 0 and anchored
    if on_arc and link.overlap > 0.0 and closing > 0.0 and not link.bounces and not walking:
        _follow_arc(world, link, contact, closing)


@kernel
def _link_wall_behind(world: World, number: int) -> None:
    """Link a body to the terrain that it has just stepped away from, if any.

    A crowd may push it back there. With no link, the solver would count on room that the wall
    then denies, and the crowd would sink together step by step.
    """
    scene, mover = world.scene, world.solving[number]
    back = -move_of(world, mover.row)
    back += unit(back) * MARGIN
    if not may_meet_terrain(world, mover.row, back):
        return
    set_body(world, mover.row, world.rows[mover.row].position)
    scene.wanted = scene.blocking = TERRAIN
    stop = sweep(world, ZERO, back, 0.0)
    if stop < 0:
        return
    wall = scene.strikes[stop]
    gap = -dot(back, wall.normal) * wall.when
    if gap > MARGIN:
        link = world.links.push()
        link.a, link.b, link.contact, link.normal, link.overlap = number, 0, -1, wall.normal, -gap
        link.mass, link.haste = 1.0 / mover.inverse_mass, 1.0
        link.impulse = link.nudge = link.rub = link.friction = link.slip = link.conveyor = 0.0
        link.touching = link.bounces = False
        link.target = dot(mover.velocity, wall.normal) - gap / world.dt
        link.rebound = dot(
            surface_velocity(world, wall.row, scene.origin + wall.point), wall.normal
        )


@inline
def _link_walls_behind(world: World) -> None:
    for number in range(len(world.links)):
        for side in range(2):
            index = world.links[number].b if side else world.links[number].a
            if (
                world.links[number].b == 0
                or world.links[number].bounces
                or world.origins[index].looked_back
            ):
                continue
            world.origins[index].looked_back = True
            if length(move_of(world, world.solving[index].row)) > MARGIN:
                _link_wall_behind(world, index)


@kernel
def link_contacts(world: World) -> None:
    """Fill `links`, terrain last so that it has the last word, and `lone_links`.

    A link whose bodies have no other needs only one pass, and most of a lively scene is like that.
    """
    world.links.clear()
    world.anchors.clear()
    world.lone_links.clear()
    for number in range(len(world.contacts)):
        later = world.contacts[min(number + LOOK_AHEAD, len(world.contacts) - 1)]
        for index in (later.row, later.other_row):
            prefetch(world.rows[index])
            prefetch(world.details[index])
        contact = world.contacts[number]
        a, b = contact.row, contact.other_row
        flags = world.rows[a].flags | world.rows[b].flags
        if contact.flags & (SOLID | IGNORED) != SOLID or flags & VOID or not flags & DYNAMIC:
            continue
        turned = not world.rows[a].flags & DYNAMIC
        _add_link(
            world,
            number,
            b if turned else a,
            a if turned else b,
            contact.normal * (1.0 - 2.0 * turned),
        )
    for link in world.anchors:
        world.links.append(link)
    world.solving[0].links = 1
    kept = 0
    for number in range(len(world.links)):
        link = world.links[number]
        if world.solving[link.a].links + world.solving[link.b].links == 2:
            link.nudge = 0.0
            world.lone_links.append(link)
        else:
            if kept != number:
                world.links[kept] = link
            kept += 1
    world.links.resize(kept)
    _link_walls_behind(world)
