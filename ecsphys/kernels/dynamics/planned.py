"""Moves bodies to where their plans take them: for a while in detection, and then for good."""

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.vectors import cross, is_zero
from ..state.bodies import DYNAMIC, PROJECTILE, ROTATES, VOID, WALKS
from ..state.contacts import IGNORED, SHOVES, SOLID
from ..state.plans import Plan
from ..state.rows import (
    centroid_of,
    check_limits,
    check_spin,
    detail_of,
    flags_of,
    inverse_inertia_of,
    row_of,
    traits_of,
    walker_plan,
)
from ..state.world import World
from .integration import turn_about_centroid
from .solver_bodies import solver_body_of
from .traction import pay_floors
from .undo import note_body, note_character, set_spin


@inline
def preview_plan(world: World, plan: Plan) -> None:
    """Put a body at its planned place, so that its other contacts are found there."""
    row = row_of(world, plan.row)
    row.position, row.velocity = plan.position, plan.velocity
    if plan.angle != plan.given_angle:
        detail_of(world, plan.row).turn = heading(plan.angle)


@inline
def end_preview(world: World, plan: Plan) -> None:
    row = row_of(world, plan.row)
    row.position, row.velocity = plan.given_position, plan.given_velocity
    if plan.angle != plan.given_angle:
        detail_of(world, plan.row).turn = heading(plan.given_angle)


@kernel
def carry_out_plans(world: World) -> None:
    for plan in world.plans.items:
        row = row_of(world, plan.row)
        if row.flags & VOID:
            continue
        note_body(world, plan.row)
        row.position = plan.position
        if plan.angle != plan.given_angle and row.flags & ROTATES:
            turn_about_centroid(world, plan.row, plan.angle)
        # A velocity that the game has set since the plan was made stands.
        if is_zero(row.velocity - plan.given_velocity):
            row.velocity = plan.velocity
        if plan.spent and row.flags & PROJECTILE:
            world.events.spent.append(plan.row)
        if row.flags & WALKS and plan.walks:
            note_character(world, plan.row)
            traits_of(world, plan.row).character.state = plan.state
    pay_floors(world)
    for plan in world.plans.items:
        if walker_plan(world, plan.row) >= 0:
            number = solver_body_of(world, plan.row)
            world.solver.bodies[number].velocity += plan.floor_velocity + plan.rammed
            world.solver.starts[number].velocity += plan.floor_velocity + plan.rammed
            world.solver.bodies[number].inverse_mass /= plan.resistance


@kernel
def shove_targets(world: World) -> None:
    """Give each body that stopped a projectile its share of the impulse."""
    for contact in world.contacts.current:
        if contact.flags & (SHOVES | IGNORED | SOLID) == SHOVES:
            hit_is_entity = flags_of(world, contact.row) & DYNAMIC != 0
            index = contact.row if hit_is_entity else contact.other_row
            row = row_of(world, index)
            if row.flags & (DYNAMIC | VOID) == DYNAMIC:
                change = contact.normal_impulse / row.mass
                note_body(world, index)
                row.velocity += contact.normal * (change if hit_is_entity else -change)
                check_limits(world, index, row.position, row.velocity)
                if row.flags & ROTATES:
                    impulse = contact.normal * (
                        contact.normal_impulse * (1.0 if hit_is_entity else -1.0)
                    )
                    torque = cross(contact.point - centroid_of(world, index), impulse)
                    spin = detail_of(world, index).spin + torque * inverse_inertia_of(world, index)
                    set_spin(world, index, spin)
                    check_spin(world, index)
