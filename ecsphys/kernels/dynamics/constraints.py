"""Makes the solver's lists of constraints from the step's contacts."""

from ..base.decorators import inline, kernel, wide
from ..base.limits import FAR
from ..base.memory import Vec, prefetch, prefetch_later
from ..base.tolerances import SAME_NORMAL
from ..base.tuning import LOOK_AHEAD
from ..base.vectors import ZERO, both, dot, is_zero, length, unit
from ..broad.proxies import marks_of
from ..contacts.materials import resting_speed
from ..contacts.records import add_cell_contact, clear_load, flag_contact
from ..geometry.placement import probe_body
from ..rigid.bodies import is_rigid, is_solved
from ..rigid.bracing import old_depth
from ..search.filter import body_filter
from ..search.neighbourhood import may_meet_terrain, stays_in_clearing
from ..search.sweep import sweep
from ..state.bodies import DYNAMIC, IMMERSED, TERRAIN, TUNED, WALKS
from ..state.contacts import NEAR, PINCHED, REPORTED, SOLID, SPARE, ContactRecord, find_pair
from ..state.grid import NEAR_TERRAIN
from ..state.plans import OFF_TERRAIN
from ..state.rows import (
    entity_of,
    flags_of,
    gravity_of,
    is_past_cache,
    move_of,
    row_of,
    start_of,
    surface_velocity,
)
from ..state.search import SweepHit
from ..state.solver import ContactConstraint
from ..state.world import World
from .circles import face_circles, is_between_circles
from .contact_constraint import fill_constraint, needs_constraint, note_pushes, set_mass
from .pushes import list_pushes
from .solver_bodies import solver_body_of, solver_clearing

SQUEEZED_RATIO = 3.1
"""A body gives way by nearly all of its overlap with one of over this many times its mass."""

MOST_WALLS, LEAST_SLANT = 8, 1.0 / 64.0
"""How many walls a body may be led along, and the squared sine below which one barely leads it."""


@inline
def _add_wall(
    world: World, number: int, wall: SweepHit, gap: float, elastic: bool, bouncy: bool
) -> None:
    body, constraint = world.solver.bodies[number], world.solver.constraints.push()
    at = world.probe.origin + wall.point
    constraint.a, constraint.b, constraint.contact = number, 0, -1
    constraint.normal, constraint.overlap = wall.normal, -gap
    set_mass(constraint, body.inverse_mass, world.probe.margin)
    constraint.over_relaxation = 1.0
    constraint.normal_impulse = constraint.tangent_impulse = constraint.position_impulse = 0.0
    constraint.friction = constraint.target_tangent_speed = constraint.tangent_speed = 0.0
    constraint.touching, constraint.bounces, constraint.most = False, False, FAR
    constraint.target_speed = dot(body.velocity, wall.normal) - gap / world.step.dt
    carried = dot(surface_velocity(world, wall.row, at), wall.normal)
    resting = resting_speed(length(gravity_of(world, body.row)), world.step.dt, 1.0)
    elastic |= bouncy and carried - dot(body.velocity, wall.normal) > resting
    constraint.elastic = elastic
    constraint.restitution_speed = -FAR if elastic else carried
    if dot(gravity_of(world, body.row), wall.normal) > 0.0:
        # It may be held there for good, as a float is under a crate, and must be able to sleep.
        column, row = wall.column, wall.tile_row
        contact = add_cell_contact(world, wall.own_part, wall.part, column, row, wall.normal, at)
        flag_contact(contact, SOLID | NEAR)
        constraint.contact = -1 - len(world.contacts.fresh)


@inline
def _has_contact(world: World, wall: SweepHit) -> bool:
    """A near wall may have none, if the body can reach it only by sliding along another."""
    own, contacts, found = entity_of(world, wall.own_part), world.contacts.current, False
    start, stop = find_pair(contacts, own, entity_of(world, wall.part))
    for number in range(start, stop):
        contact = contacts[number]
        cosine = dot(contact.normal, wall.normal if contact.entity == own else -wall.normal)
        found |= contact.flags & SOLID != 0 and cosine > SAME_NORMAL
    return found


@kernel
def _constrain_wall_behind(
    world: World, number: int, back: Vec, elastic: bool, bouncy: bool
) -> None:
    """Constrain a body by the terrain that lies a gap s away along `back`, if any.

    A crowd may push it back there, so u ≥ v · n - s / dt. Without that, the solver would count on
    room that the wall then denies, and the crowd would sink together step by step. After an
    `elastic` bounce it keeps its speed towards the wall, and hits that in the next step. So
    does one that flies at it while it rests on a `bouncy` one.

    A slanted wall leads it on to others, until it has given way by as much or is in a notch. With
    only one side of that, it would be squirted out.
    """
    index = world.solver.bodies[number].row
    shape = row_of(world, index).shape
    margin = shape.margin
    if length(back) <= margin:
        return
    back += unit(back) * margin
    # Its move may have ended beyond the terrain, so the sweep starts from its nearest free place.
    at = world.solver.starts[number].safe
    if is_zero(at) and not may_meet_terrain(world, index, back):
        return
    probe_body(world, index, row_of(world, index).position)
    filter, free, left = body_filter(world, index, TERRAIN, TERRAIN, 0), at, back - at
    way, needed, before = unit(left), length(left), ZERO
    for _ in range(MOST_WALLS):
        stop = -1 if is_zero(left) else sweep(world, filter, at, left, 0.0)
        if stop < 0:
            return
        wall = world.sweep.hits[stop]
        at, needed = at + left * wall.fraction, needed - dot(left, way) * wall.fraction
        gap, along = -dot(at, wall.normal), way - wall.normal * dot(way, wall.normal)
        is_ahead = dot(free - at, wall.normal) > -margin
        if is_ahead and (gap > margin or not _has_contact(world, wall)):
            _add_wall(world, number, wall, gap, elastic, bouncy)
        if dot(along, before) < 0.0:
            return
        left, before = along * (needed / max(dot(along, along), LEAST_SLANT)), along
        left *= min(max(2.0 * length(shape.half), needed) / max(length(left), margin), 1.0)


@inline
def _old_overlap(world: World, number: int) -> float:
    """How deep a constraint's two bodies were, and still are. Parting them may take either far."""
    each, bodies = world.solver.constraints[number], world.solver.bodies
    a, b = bodies[each.a].row, bodies[each.b].row
    return max(old_depth(world, a, b, each.normal, each.overlap), 0.0)


@inline
def _may_have_wall(world: World, number: int, clearing: tuple[Vec, Vec]) -> bool:
    index = world.solver.bodies[number].row
    if world.plans.engagements[index] & OFF_TERRAIN or marks_of(world, index) & NEAR_TERRAIN:
        return True
    if not is_zero(world.solver.starts[number].safe):
        return True
    back, margin = -move_of(world, index), row_of(world, index).shape.margin
    if stays_in_clearing(world, index, abs(back) + both(margin), clearing):
        return False
    return may_meet_terrain(world, index, back + unit(back) * margin)


@inline
def _note_near_walls(world: World) -> None:
    """Most bodies of a heap are far from any terrain, and needn't be asked for each contact."""
    solver = world.solver
    joined, count = solver.joined, 0
    solver.near_walls.resize(len(solver.bodies))
    joined.resize(len(solver.bodies))
    for number in range(1, len(solver.bodies)):
        joined[count] = number
        count += solver.bodies[number].constraints > 0
    clearing = solver_clearing(world)
    for place in range(count):
        if is_past_cache(world):
            later = solver.bodies[joined[min(place + LOOK_AHEAD, count - 1)]].row
            prefetch(row_of(world, later))
            prefetch(start_of(world, later))
            prefetch(world.grid.proxies[later])
        solver.near_walls[joined[place]] = _may_have_wall(world, joined[place], clearing)


@inline
def _constrain_walls_behind(world: World) -> None:
    solver = world.solver
    _note_near_walls(world)
    for number in range(len(solver.constraints)):
        constraint = solver.constraints[number]
        prefetch_later(constraint)
        if (
            constraint.b == 0
            or not solver.near_walls[constraint.a] | solver.near_walls[constraint.b]
        ):
            continue
        # Adding a constraint may move the table.
        a, b, bounces, bouncy = constraint.a, constraint.b, constraint.bounces, constraint.elastic
        push = constraint.normal * max(constraint.overlap, 0.0)
        elastic = bouncy and (bounces or not constraint.touching)
        for body, way in ((a, push), (b, -push)):
            index = solver.bodies[body].row
            backed = world.plans.engagements[index] & OFF_TERRAIN != 0
            # Each bounce looks its own way, or the order of the contacts would choose the wall.
            if backed if bounces else not solver.starts[body].looked_back:
                solver.starts[body].looked_back |= not bounces
                _constrain_wall_behind(
                    world, body, way if bounces else -move_of(world, index), elastic, bouncy
                )
            if not bounces and marks_of(world, index) & NEAR_TERRAIN:
                other = solver.bodies[a + b - body].inverse_mass
                is_light = solver.bodies[body].inverse_mass > SQUEEZED_RATIO * other
                back = way if is_light else unit(way) * _old_overlap(world, number)
                _constrain_wall_behind(world, body, back, elastic, bouncy)


@inline
def _fetch_rows(world: World, contact: ContactRecord) -> None:
    prefetch_later(contact)
    prefetch(row_of(world, contact.row))
    prefetch(row_of(world, contact.other_row))


@inline
def _list_constrained(world: World, gravity: float) -> None:
    """List the contacts that need a constraint, and give their bodies places in the solver."""
    solver, contacts = world.solver, world.contacts.current
    solver.constrained.clear()
    solver.circles.clear()
    for number in range(0 if world.rigid.takes_all else len(contacts)):
        if is_past_cache(world):
            _fetch_rows(world, contacts[min(number + LOOK_AHEAD, len(contacts) - 1)])
        contact = contacts[number]
        a, b = contact.row, contact.other_row
        if not is_solved(world, contact):
            continue
        on_terrain = not flags_of(world, a) & flags_of(world, b) & DYNAMIC
        body = a if flags_of(world, a) & DYNAMIC else b
        if is_rigid(world, body):
            if contact.flags & REPORTED and not on_terrain:
                note_pushes(world, a, b, contact.normal)
        elif contact.flags & SPARE:
            clear_load(contact)
        elif needs_constraint(world, contact, gravity):
            solver.constrained.append(number)
            slot = solver_body_of(world, body)
            solver.bodies[slot].constraints += 1
            if not on_terrain:
                slot = solver_body_of(world, b)
                solver.bodies[slot].constraints += 1
                if is_between_circles(world, contact):
                    solver.circles.append(number)


@kernel
def _fill_special(world: World, constraint: ContactConstraint, number: int, gravity: float) -> None:
    fill_constraint(world, constraint, number, gravity, False)


@inline
def _add_constraint(world: World, number: int, gravity: float) -> None:
    """A constraint whose bodies have no other needs one pass. Most of a lively scene is such."""
    solver, contact = world.solver, world.contacts.current[number]
    a, b = row_of(world, contact.row), row_of(world, contact.other_row)
    own = solver.bodies[a.slot if a.flags & DYNAMIC else 0]
    other = solver.bodies[b.slot if b.flags & DYNAMIC else 0]
    isolated, dynamic = own.constraints + other.constraints == 2, a.flags & b.flags & DYNAMIC != 0
    engagements = world.plans.engagements
    isolated &= (
        not dynamic or not (engagements[contact.row] | engagements[contact.other_row]) & OFF_TERRAIN
    )
    if isolated and dynamic and (a.flags | b.flags) & (TUNED | IMMERSED):
        # One may be pressing the other back on to a wall that it has just left.
        isolated = is_zero(gravity_of(world, contact.row) - gravity_of(world, contact.other_row))
    table = solver.isolated if isolated else solver.constraints if dynamic else solver.terrain
    constraint = table.push()
    prefetch_later(constraint)
    if (
        dynamic
        and not (a.flags | b.flags) & (TUNED | WALKS | IMMERSED)
        and not contact.flags & PINCHED
    ):
        # Two bodies that fall alike and touch nothing else can't be resting on each other.
        fill_constraint(world, constraint, number, 0.0 if isolated else gravity, True)
    else:
        _fill_special(world, constraint, number, gravity)
    if isolated:
        constraint.position_impulse, own.constraints, other.constraints = 0.0, 0, 0
        solver.bodies[0].constraints = 1


@wide
def prepare_constraints(world: World) -> None:
    """Fill the solver's lists. Terrain comes last, so that it has the last word in each pass."""
    solver, contacts = world.solver, world.contacts.current
    gravity = length(world.settings.gravity)
    solver.constraints.clear()
    solver.terrain.clear()
    solver.isolated.clear()
    solver.may_gain = False
    _list_constrained(world, gravity)
    face_circles(world)
    list_pushes(world)
    solver.bodies[0].constraints = 1
    for place in range(len(solver.constrained)):
        if is_past_cache(world):
            later = contacts[
                solver.constrained[min(place + LOOK_AHEAD, len(solver.constrained) - 1)]
            ]
            _fetch_rows(world, later)
        _add_constraint(world, solver.constrained[place], gravity)
    for constraint in solver.terrain:
        solver.constraints.append(constraint)
    _constrain_walls_behind(world)
    for constraint in solver.pushes:
        solver.constraints.append(constraint)
