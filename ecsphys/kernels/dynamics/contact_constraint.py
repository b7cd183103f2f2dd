"""Prepares one contact's constraint. Bodies a and b have moved already, and overlap by d.

With n the normal from b to a, t its tangent, and u = (va - vb) · n, the solver finds impulses with

    u ≥ target_speed,  λn ≥ 0      effective mass m = 1 / (1/ma + 1/mb)
    |λt| ≤ μ λn                    aiming (va - vb) · t at target_tangent_speed

Terrain is solver body 0, which stands still. Its true speed along n, `carried`, is added to the
targets instead.
"""

import math

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tolerances import CEILING, FLAT, MARGIN, MIN_REDIRECTION, ROUNDING_SPEED
from ..base.vectors import ZERO, dot, is_zero, length, perpendicular
from ..contacts.materials import SIDEWAYS, contact_material, resting_speed, restitution_speed
from ..contacts.records import lifts_freely
from ..continuous.character import character_normal, floor_cosine, up_of
from ..state.bodies import DYNAMIC, IMMERSED, TUNED, WALKS, Row
from ..state.contacts import LEANING, NEAR, PINCHED, REPORTED, ContactRecord
from ..state.rows import (
    flags_of,
    gravity_between,
    gravity_of,
    margin_between,
    parted_by,
    plan_number,
    row_of,
    surface_velocity,
    traits_of,
)
from ..state.solver import ContactConstraint
from ..state.world import World
from .circles import is_between_circles

ARC_STRAY = 0.25
"""The share of its path's radius that a body is taken to have strayed from an arc, at most."""

ALONE = 0.999
"""The cosine within which a way out is along a normal."""

HAIR = 1e-4
"""The share of a margin that is no gap where there is a load. Closing it would take the stress out
of a wedge that only friction holds."""

ARC_HAIR = 0.1
"""The most that an arc's curve may add to that."""

OVER_RELAXATION = 1.7
"""Resting contacts overshoot by this in early passes, which damps the swaying of deep piles."""


@inline
def set_mass(each: ContactConstraint, inverse_mass: float, margin: float) -> None:
    each.effective_mass = 1.0 / inverse_mass
    each.rounding = each.effective_mass * margin * (ROUNDING_SPEED / MARGIN)


@inline
def rows_of(world: World, each: ContactConstraint) -> tuple[Row, Row]:
    """Those whose sizes set its tolerances. On terrain, both are its one body's."""
    bodies = world.solver.bodies
    return row_of(world, bodies[each.a].row), row_of(world, bodies[each.b or each.a].row)


@inline
def _note_push(world: World, index: int, normal: Vec) -> None:
    if flags_of(world, index) & WALKS:
        character, up = traits_of(world, index).character, up_of(world, index)
        upness = dot(normal, up)
        if upness < floor_cosine(character) or is_zero(up):
            character.state.on_ceiling |= upness <= CEILING
            character.state.on_wall |= upness > CEILING


@kernel
def note_pushes(world: World, a: int, b: int, normal: Vec) -> None:
    """Another body that a character touches is a wall or a ceiling to it, unless it is a floor."""
    _note_push(world, a, normal)
    _note_push(world, b, -normal)


@kernel
def _suit_characters(world: World, constraint: ContactConstraint, a: int, b: int) -> None:
    """Give it the normal n' that a character wants, and the overlap along that: d / (n' · n)."""
    normal = constraint.normal
    if constraint.touching and constraint.b != 0:
        note_pushes(world, a, b, normal)
    constraint.normal = character_normal(world, a, b, normal)
    constraint.overlap /= max(dot(constraint.normal, normal), MIN_REDIRECTION)
    constraint.friction = constraint.tangent_impulse = 0.0


@inline
def _aim_at_touch(
    constraint: ContactConstraint,
    relative: Vec,
    carried: float,
    closing: float,
    dt: float,
    least: float,
    hair: float,
) -> None:
    """The bodies may close the gap s that they had at the start of the step, and no more.

    s / dt = closing - d / dt, so the target is u ≥ carried - max(s / dt, 0). Two that fall
    together close only once one is stopped, so they are taken to close at `least` or more. A gap of
    under a `hair` is none.
    """
    gap = closing - constraint.overlap / dt
    target = carried - (gap if gap * dt > hair else 0.0)
    constraint.target_speed, constraint.restitution_speed = target, carried
    constraint.target_tangent_speed = constraint.tangent_speed
    if constraint.friction > 0.0 and target < carried:
        # Friction can't take back the part of the step that came before the touch.
        sliding = dot(relative, perpendicular(constraint.normal)) - constraint.tangent_speed
        constraint.target_tangent_speed += sliding * min(
            (carried - target) / max(closing, least), 1.0
        )


@inline
def _speed_at_touch(
    constraint: ContactConstraint, closing: float, gravity: Vec, dt: float
) -> float:
    """A body goes on gaining speed until the step ends, and a long step must not make it bounce."""
    depth = min(max(constraint.overlap, 0.0), closing * dt)
    return restitution_speed(1.0, closing, dot(gravity, constraint.normal), depth, dt)


@inline
def _aim_at_bounce(
    world: World,
    constraint: ContactConstraint,
    bounce: float,
    closing: float,
    gravity: Vec,
    speed: float,
) -> None:
    """Newton's law, u = carried + e × closing, with what `gravity` adds between the two.

    A body that clips a corner is lifted by more than it has closed, and pays for that height too.
    Any depth beyond its whole move, at `speed`, was there before.
    """
    dt = world.step.dt
    constraint.friction = constraint.normal_impulse = constraint.tangent_impulse = 0.0
    if closing > 0.0:
        pull = dot(gravity, constraint.normal)
        depth = min(max(constraint.overlap, 0.0), max(closing, speed) * dt)
        parting = restitution_speed(bounce, closing, pull, depth, dt) + 0.5 * pull * dt
        constraint.restitution_speed += max(parting, 0.0)
    elif bounce >= 1.0:
        # Letting a parting pair be turned round as well keeps the energy of elastic clusters.
        constraint.restitution_speed += bounce * closing


@inline
def _gap_of_arc(contact: ContactRecord, move: float, margin: float) -> float:
    """An arc curves away from its tangent, so a body that rests on it seems to begin with a gap."""
    return min(0.5 * move * move / contact.arc_radius, ARC_HAIR * margin)


@inline
def _frees_alone(world: World, constraint: ContactConstraint) -> bool:
    """Whether a body's way out of terrain is along this one normal."""
    return constraint.overlap > ALONE * length(world.solver.starts[constraint.a].depenetration)


@inline
def _follow_arc(
    world: World, constraint: ContactConstraint, contact: ContactRecord, closing: float
) -> None:
    """Keep a body's angular momentum about the centre of a concave arc as it is pushed back in.

    From radius r + d to r, its speed along the arc grows by the share d / r. Dropping only its
    outward speed, step after step, would drain a ball in a half-pipe. One that has only just
    reached the arc has strayed by less than d, so it gets no more than its whole speed. One
    that friction will stop gets none, or it would creep uphill.
    """
    tangent, body = perpendicular(constraint.normal), world.solver.bodies[constraint.a]
    strayed = min(constraint.overlap, closing * world.step.dt, ARC_STRAY * contact.arc_radius)
    along = dot(body.velocity, tangent) - constraint.tangent_speed
    strayed *= abs(along) > constraint.friction * closing
    speed = min(abs(along) * (1.0 + strayed / contact.arc_radius), length(Vec(along, closing)))
    gain = tangent * (math.copysign(speed, along) - along)
    body.velocity += gain
    world.solver.starts[constraint.a].velocity += gain


@inline
def _pressing_gravity(world: World, contact: ContactRecord, usual: float, bounce: float) -> float:
    """The strongest that may hold two bodies together. An elastic puck can't rest on a wall."""
    a, b = contact.row, contact.other_row
    if (flags_of(world, a) | flags_of(world, b)) & (TUNED | WALKS | IMMERSED):
        return gravity_between(world, a, b)
    along = max(abs(dot(world.settings.gravity, contact.normal)), SIDEWAYS * usual)
    return min(along, usual) if bounce >= 1.0 else usual


@inline
def _is_touching(contact: ContactRecord) -> bool:
    """In a nook of terrain, the game may be told of other surfaces than those that hold a body."""
    return (contact.flags & REPORTED != 0) | ((contact.flags & NEAR == 0) & (contact.overlap > 0.0))


@inline
def needs_constraint(world: World, contact: ContactRecord, gravity: float) -> bool:
    """Terrain has a contact wherever the freed body rests on it, however far its move has ended."""
    first, second = row_of(world, contact.row), row_of(world, contact.other_row)
    margin, dt = margin_between(first, second), world.step.dt
    if contact.flags & LEANING or not first.flags & second.flags & DYNAMIC:
        return True
    if contact.overlap < -margin:
        return False
    bounce = contact_material(world, contact).bounce
    if _is_touching(contact) or bounce <= 0.0:
        return True
    # Two that are flying at each other bounce in the next step.
    speed = abs(dot(first.velocity - second.velocity, contact.normal))
    gravity = _pressing_gravity(world, contact, gravity, bounce)
    return speed * dt <= margin or speed <= resting_speed(gravity, dt, bounce)


@inline
def fill_constraint(
    world: World, constraint: ContactConstraint, number: int, gravity: float, plain: bool
) -> None:
    """`plain` promises two dynamic bodies, with no tuning, character or pinch."""
    solver, contact, dt = world.solver, world.contacts.current[number], world.step.dt
    a, b, normal = contact.row, contact.other_row, contact.normal
    if not plain and not flags_of(world, a) & DYNAMIC:
        a, b, normal = b, a, -normal
    first, second = row_of(world, a), row_of(world, b)
    on_terrain, touching = not plain and not second.flags & DYNAMIC, _is_touching(contact)
    friction, bounce, _, belt = contact_material(world, contact)
    constraint.a, constraint.b = first.slot, 0 if on_terrain else second.slot
    constraint.contact, constraint.touching, constraint.most = number, touching, FAR
    constraint.normal, constraint.overlap = normal, contact.overlap
    constraint.friction = friction
    solver.may_gain |= (bounce == 1.0) & (friction == 0.0)
    if on_terrain:
        solver.may_gain |= lifts_freely(contact, first.shape.margin, dt)
        if contact.overlap < 0.0 and plan_number(world, a) < 0:
            # The way back is free, though the tangent of a curve that it has passed may cut it.
            constraint.overlap = min(contact.overlap, -parted_by(world, a, b, normal))
    constraint.normal_impulse = contact.normal_impulse
    constraint.tangent_impulse = contact.tangent_impulse
    constraint.position_impulse = contact.position_impulse
    if not on_terrain and is_between_circles(world, contact):
        face = solver.faces[number]
        constraint.normal, constraint.overlap = face.normal, face.overlap
    walking = not plain and (first.flags | second.flags) & WALKS != 0
    if walking:
        _suit_characters(world, constraint, a, b)
    own, other = solver.bodies[constraint.a], solver.bodies[constraint.b]
    margin = first.shape.margin if on_terrain else margin_between(first, second)
    set_mass(constraint, own.inverse_mass + other.inverse_mass, margin)
    surface = surface_velocity(world, b, contact.point) if on_terrain else ZERO
    constraint.tangent_speed = dot(surface, perpendicular(constraint.normal)) - belt
    carried, relative = dot(surface, constraint.normal), own.velocity - other.velocity
    if not plain and contact.flags & PINCHED:
        # The kinematic body can't push it on. All that is undone is its own move into that.
        carried, bounce = min(carried, 0.0), 0.0
        constraint.overlap = 0.0 if walking else (carried - dot(relative, normal)) * dt
    closing = carried - dot(relative, constraint.normal)
    hair, least = HAIR * margin, gravity * dt + margin * (FLAT / MARGIN) / dt
    if on_terrain and contact.arc_radius > 0.0 and constraint.friction > 0.0:
        hair += _gap_of_arc(contact, least * dt, margin)
    hair *= constraint.normal_impulse > 0.0
    _aim_at_touch(constraint, relative, carried, closing, dt, least, hair)
    if walking and on_terrain:
        # The character's own rules have dealt with its speed. This only resists other bodies.
        constraint.target_speed = min(constraint.target_speed, carried - closing)
        constraint.restitution_speed = carried - max(closing, 0.0)
    constraint.bounces, constraint.elastic = False, bounce >= 1.0
    if bounce > 0.0 and not walking:
        gravity = _pressing_gravity(world, contact, gravity, bounce)
        resting = resting_speed(gravity, dt, bounce)
        pull = ZERO if plain else gravity_of(world, b) - gravity_of(world, a)
        fast = abs(closing) > resting
        if fast and touching and not plain and bounce < 1.0 and closing > 0.0:
            fast = _speed_at_touch(constraint, closing, pull, dt) > resting
        constraint.bounces = fast and touching
        if constraint.bounces:
            speed = 0.0 if plain else length(relative - surface)
            _aim_at_bounce(world, constraint, bounce, closing, pull, speed)
        leans = contact.flags & LEANING != 0 and bounce < 1.0
        if (fast or gravity == 0.0) and not (touching or leans):
            # They keep their speeds until they bounce. It only stops others pushing them together.
            constraint.restitution_speed = -FAR
    constraint.over_relaxation = OVER_RELAXATION if constraint.normal_impulse > 0.0 else 1.0
    on_arc = contact.arc_radius > 0.0 and on_terrain and not (constraint.bounces | walking)
    if on_arc and touching and closing > 0.0 and _frees_alone(world, constraint):
        _follow_arc(world, constraint, contact, closing)
