"""The response: carries out the plans, solves the contacts, and lets terrain have the last word."""

from .align import align_bodies
from .character import up_of
from .damage import deal_damage
from .flight import fly
from .links import link_contacts, mover_of, start_solving
from .records import (
    ALIGNS,
    DYNAMIC,
    IGNORED,
    PROJECTILE,
    ROLES,
    SHOVES,
    SOLID,
    STATIC,
    SWEPT,
    TERRAIN,
    VOID,
    WALKS,
)
from .rows import traits_of
from .runtime import Vec, entry, kernel, prefetch
from .scene import is_ignored, may_meet_terrain, set_body
from .shelves import file_movers
from .solver import solve
from .tolerances import EPSILON, LOOK_AHEAD
from .vectors import dot, is_zero
from .world import Origin, World


@entry
def mark_ignored(world: World) -> bool:
    """Flag the ignored pairs. True if one has shaped other contacts, which must be found again."""
    again = False
    for contact in world.contacts:
        if is_ignored(world, contact.entity, contact.other):
            contact.flags |= IGNORED
            roles = world.rows[contact.row].flags | world.rows[contact.other_row].flags
            again |= contact.flags & SWEPT != 0 or (roles & TERRAIN != 0 and roles & DYNAMIC != 0)
    return again


@kernel
def _carry_out_plans(world: World) -> None:
    for plan in world.plans:
        row = world.rows[plan.row]
        if row.flags & VOID:
            continue
        row.position = plan.position
        # A velocity that the game has set since the plan was made stands.
        if is_zero(row.velocity - plan.given_velocity):
            row.velocity = plan.velocity
        if plan.spent and row.flags & PROJECTILE:
            world.spent.append(plan.row)
        if row.flags & WALKS and plan.walks:
            traits_of(world, plan.row).walker.stance = plan.stance
            number = mover_of(world, plan.row)
            world.solving[number].velocity += plan.floor_velocity
            world.origins[number].velocity += plan.floor_velocity


@kernel
def _shove_targets(world: World) -> None:
    for contact in world.contacts:
        if contact.flags & (SHOVES | IGNORED | SOLID) == SHOVES:
            hit_is_entity = world.rows[contact.row].flags & DYNAMIC != 0
            index = contact.row if hit_is_entity else contact.other_row
            if world.rows[index].flags & (DYNAMIC | VOID) == DYNAMIC:
                change = contact.impulse / world.details[index].mass
                world.rows[index].velocity += contact.normal * (
                    change if hit_is_entity else -change
                )


@kernel
def _slide(world: World, index: int, origin: Origin, shift: Vec) -> Vec:
    """Go from the nearest free place towards the solver's, as far as the terrain allows."""
    set_body(world, index, world.rows[index].position)
    scene = world.scene
    scene.wanted = scene.blocking = STATIC if origin.crushed else TERRAIN
    scene.reporting = False
    return fly(world, origin.escape, shift - origin.escape, 1.0, False).at


@kernel
def _place_movers(world: World) -> bool:
    """Write the solver's answers back. True if any of these bodies asks to be aligned."""
    flags = 0
    for number in range(1, len(world.solving)):
        later = world.solving[min(number + LOOK_AHEAD, len(world.solving) - 1)].row
        prefetch(world.rows[later])
        prefetch(world.filings[later])
        mover, origin = world.solving[number], world.origins[number]
        row, shift = world.rows[mover.row], mover.shift
        if dot(shift - origin.escape, shift - origin.escape) <= EPSILON * EPSILON:
            shift = origin.escape
        elif may_meet_terrain(world, mover.row, shift):
            shift = _slide(world, mover.row, origin, shift)
        row.position += shift
        row.slot, flags = 0, flags | row.flags
        if not row.flags & WALKS:
            row.velocity = mover.velocity
            continue
        stance, up = traits_of(world, mover.row).walker.stance, up_of(world, mover.row)
        change = mover.velocity - origin.velocity
        row.velocity += change - up * dot(change, up) if stance.on_floor else change
        stance.crushed |= origin.crushed
    return flags & ALIGNS != 0


@entry
def respond(world: World, hurting: bool) -> None:
    """Finish the step. Without `hurting`, no entity has health or damage."""
    if world.changed_since_filed:
        file_movers(world)
    start_solving(world)
    _carry_out_plans(world)
    if len(world.projectiles):
        _shove_targets(world)
    for footing in world.footings:
        if world.rows[footing.row].flags & (DYNAMIC | VOID) == DYNAMIC:
            number = mover_of(world, footing.row)
            origin = world.origins[number]
            origin.escape, origin.crushed = footing.escape, footing.crushed
    link_contacts(world)
    solve(world)
    if _place_movers(world):
        align_bodies(world)
    if hurting:
        deal_damage(world)
    for number in range(len(world.spent)):
        index = world.spent[number]
        world.rows[index].flags &= ~ROLES
        traits_of(world, index).spent = True
        world.spent[number] = world.details[index].entity
    world.last_dt = world.dt
    world.filed = world.moved = world.detected = False
