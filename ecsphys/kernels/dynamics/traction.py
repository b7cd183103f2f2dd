"""Gives a dynamic floor the reaction to each change in its character's sideways velocity.

A character changes speed at once. A floor that is free to move takes the reaction at once too. One
that something grips takes it only as fast as feet could give it, so that a crate stays where it is
while a raft on rollers slides back.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.tolerances import TINY
from ..base.vectors import cross, dot, length
from ..contacts.materials import contact_material
from ..continuous.character import up_of
from ..continuous.floors import is_light
from ..state.bodies import JOINTED, ROTATES, WALKS
from ..state.contacts import DEEPEST, ECHO, IGNORED, SOLID
from ..state.parts import body_row
from ..state.plans import Plan
from ..state.rows import (
    centroid_of,
    check_limits,
    check_spin,
    detail_of,
    flags_of,
    gravity_of,
    inverse_inertia_of,
    row_of,
    traits_of,
    walker_plan,
)
from ..state.world import World
from .pushes import is_movable
from .solver_bodies import solver_body_of
from .undo import note_body, set_spin

FOOT_FRICTION = 0.5

LONGEST_DEBT = 1.0
"""What feet couldn't give in this many seconds goes to whatever grips the floor.

It would grow for as long as a character resisted a push, and fling a floor that came loose.
"""


@inline
def _sideways(world: World, plan: Plan) -> Vec:
    up, velocity = up_of(world, plan.row), plan.velocity + plan.floor_velocity
    return velocity - up * dot(velocity, up)


@kernel
def _is_gripped(world: World, floor: int, up: Vec) -> bool:
    """Whether a body has a joint, or rests on something with friction."""
    gripped = flags_of(world, floor) & JOINTED != 0
    for contact in world.contacts.current:
        if contact.flags & SOLID and (contact.row == floor) | (contact.other_row == floor):
            below = dot(contact.normal, up if contact.row == floor else -up) > 0.0
            gripped |= below and contact_material(world, contact).friction > 0.0
    return gripped


@inline
def _add_weight(world: World, plan: Plan, floor: int) -> None:
    """Give the floor the part of a character's weight that its mass in the solvers leaves out."""
    own, row = row_of(world, plan.row), row_of(world, floor)
    impulse = gravity_of(world, plan.row) * (own.mass * (1.0 - plan.resistance) * world.step.dt)
    row.velocity += impulse / row.mass
    if row.flags & ROTATES:
        torque = cross(own.position + plan.state.floor_point - centroid_of(world, floor), impulse)
        set_spin(
            world, floor, detail_of(world, floor).spin + torque * inverse_inertia_of(world, floor)
        )
        check_spin(world, floor)


@inline
def _pay(world: World, plan: Plan, floor: int) -> None:
    state, row = traits_of(world, plan.row).character.state, row_of(world, floor)
    ratio = row_of(world, plan.row).mass / row.mass
    owed = _sideways(world, plan) - state.paid_velocity
    change = owed / (1.0 + ratio)
    most = FOOT_FRICTION * length(gravity_of(world, plan.row)) * world.step.dt
    matters = length(change) > most or is_light(world, plan.row, floor)
    if matters and _is_gripped(world, floor, up_of(world, plan.row)):
        change *= most / max(length(change), most, TINY)
        most_owed = most * (LONGEST_DEBT / world.step.dt)
        state.paid_velocity += owed * max(1.0 - most_owed / max(length(owed), TINY), 0.0)
    else:
        state.recoil = length(change) * ratio
    state.paid_velocity += change
    note_body(world, floor)
    row.velocity -= change * ratio
    if plan.resistance != 1.0:
        _add_weight(world, plan, floor)
    check_limits(world, floor, row.position, row.velocity)
    if not row.flags & ROTATES:
        # It has this velocity for the whole step, as it would in the rigid solver.
        number = solver_body_of(world, floor)
        world.solver.bodies[number].velocity = world.solver.starts[number].velocity = row.velocity
        world.solver.bodies[number].shift -= change * (ratio * world.step.dt)


@inline
def _is_debris(world: World, index: int, floor: int) -> bool:
    """The reaction to a step would shoot such a floor away."""
    is_small = length(row_of(world, floor).shape.half) < length(row_of(world, index).shape.half)
    return is_small and is_light(world, index, floor)


@inline
def _owes(world: World, plan: Plan) -> bool:
    """What terrain takes from a character that runs into it is no business of the floor's."""
    state = plan.state
    if not state.on_floor or (state.on_wall and not state.pushing):
        return False
    floor = body_row(world, state.floor_row)
    is_body = is_movable(world, floor) and not flags_of(world, floor) & WALKS
    return is_body and not _is_debris(world, plan.row, floor)


@kernel
def pay_floors(world: World) -> None:
    """Before any solver has the floors, and in the order of the contacts."""
    owing = False
    for plan in world.plans.items:
        if walker_plan(world, plan.row) >= 0:
            if _owes(world, plan):
                owing = True
            else:
                traits_of(world, plan.row).character.state.paid_velocity = _sideways(world, plan)
    if not owing:
        return
    for contact in world.contacts.current:
        if contact.flags & (DEEPEST | IGNORED | ECHO) != DEEPEST:
            continue
        for index, other in ((contact.row, contact.other_row), (contact.other_row, contact.row)):
            number = walker_plan(world, index)
            if number >= 0:
                plan = world.plans.items[number]
                if body_row(world, plan.state.floor_row) == other and _owes(world, plan):
                    _pay(world, plan, other)
