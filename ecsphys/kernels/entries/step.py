"""The stages of a step. Each that can pass a limit returns the kind of fault, or 0."""

from ..base.decorators import entry, inline, kernel
from ..base.vectors import ZERO, boxes_meet
from ..broad.pairs import find_pairs, finish_pairs, forget_redirected, pair_redirected, withdraw_met
from ..broad.proxies import marks_of
from ..broad.update import mark_stale, rebuild_movers, refresh_grid
from ..contacts.late import merge_late_contacts, start_late_contacts
from ..contacts.pair_tests import collide_pairs
from ..contacts.persistence import flag_ignored, merge_contacts, start_contacts, unmerge_contacts
from ..contacts.retracting import retract_carried_hits, retract_missed_hits
from ..contacts.screening import screen_contacts
from ..contacts.terrain import collide_halted, collide_terrain, halt_in_the_open
from ..contacts.twins import fold_twins, mark_twins
from ..continuous.kerbs import sweep_if_clipped
from ..continuous.leaning import report_leaning
from ..continuous.ledges import pass_ledge
from ..continuous.meetings import (
    passes_anything,
    plan_halted,
    report_held,
    report_meetings,
    sweep_pairs,
)
from ..continuous.plans import list_characters, plan_bodies, plan_characters, plan_projectiles
from ..continuous.rebounds import report_rebounds
from ..continuous.starting import drop_plan
from ..continuous.swinging import report_swung_sensors
from ..continuous.trains import report_trains
from ..dynamics.align import align_bodies
from ..dynamics.bodies import clear_voided, flag_jointed
from ..dynamics.carrying import carry_children
from ..dynamics.conserving import conserve_energy
from ..dynamics.constraints import prepare_constraints
from ..dynamics.crush import mark_crushed, mark_crushed_rigid
from ..dynamics.damage import clear_events, deal_damage
from ..dynamics.footing import rehome
from ..dynamics.holding import hold_strays
from ..dynamics.immersion import end_immersions, immerse_bodies
from ..dynamics.integration import cap_speeds, forget_forces, integrate
from ..dynamics.lodged import ease_lodged_pairs
from ..dynamics.planned import carry_out_plans, end_preview, preview_plan, shove_targets
from ..dynamics.projectiles import age_projectiles, retire_projectiles
from ..dynamics.projection import solve
from ..dynamics.rattles import end_rattles
from ..dynamics.riding import carry_characters
from ..dynamics.rigid_bodies import place_rigid_bodies
from ..dynamics.solver_bodies import place_bodies, start_solver, take_depenetrations
from ..dynamics.stuck import slow_held_pairs
from ..dynamics.undo import forget_last_turns, forget_undo, keep_last_turns, undo_step
from ..rigid.joints.forces import finish_joints, forget_breaks
from ..rigid.joints.frames import fix_new_joints
from ..rigid.substeps import gather_rigid, solve_rigid
from ..search.filter import LOOK_BACK
from ..search.piercing import stop_piercing
from ..sleep.falling import fall_asleep
from ..sleep.waking import (
    catch_up,
    forget_late,
    wake_adjusted,
    wake_ignored,
    wake_in_moving_media,
    wake_in_the_way,
    wake_joined,
    wake_touched,
)
from ..state.bodies import ALIGNS, FOLLOWS, WALKS
from ..state.fault import clear_fault
from ..state.grid import EDITED, HALTED, MOVED, REDIRECTED
from ..state.rows import row_of
from ..state.world import World

TALLEST_STACK = 32
"""Of characters on each other, that the lowest carries."""


@entry
def begin_step(world: World, dt: float) -> None:
    step = world.step
    step.dt, step.moved, step.detected = dt, False, False
    mark_stale(world, MOVED)
    step.responded = False
    rehome(world)
    clear_events(world)
    forget_breaks(world)
    forget_forces(world)
    end_immersions(world)
    forget_late(world)
    forget_undo(world)


@entry
def abort_step(world: World) -> None:
    """Take back an unfinished step, to the bit. After a finished one it does nothing."""
    step = world.step
    undo_step(world)
    end_immersions(world)
    carry_children(world, False)
    stop_piercing(world)
    forget_late(world)
    if step.detected:
        unmerge_contacts(world)
        clear_events(world)
    step.moved = step.detected = world.output.indexed = False
    mark_stale(world, MOVED)
    clear_fault(world.fault)


@inline
def _begin_joints(world: World) -> None:
    """Before anything has moved."""
    if len(world.inputs.joints) or len(world.bodies.jointed):
        fix_new_joints(world)
        flag_jointed(world)
        wake_joined(world)
        mark_stale(world, MOVED)


@entry
def move_bodies(world: World) -> int:
    _begin_joints(world)
    if len(world.inputs.media) and world.step.dt > 0.0:
        wake_in_moving_media(world)
        immerse_bodies(world)
    forget_last_turns(world)
    world.step.moved = True
    mark_stale(world, MOVED)
    integrate(world)
    carry_children(world, True)
    return world.fault.kind


@entry
def update_grid(world: World) -> None:
    rebuild_movers(world)


@entry
def broad_phase(world: World) -> int:
    find_pairs(world)
    return world.fault.kind


@inline
def _preview_from(world: World, first: int) -> None:
    for number in range(first, len(world.plans.items)):
        preview_plan(world, world.plans.items[number])
    if first < len(world.plans.items) and world.families.followers:
        carry_children(world, False)


@inline
def _place_characters(world: World) -> None:
    """Plan them, from the foot of each stack upwards."""
    list_characters(world)
    for level in range(1, TALLEST_STACK + 1):
        first = len(world.plans.items)
        some_wait = plan_characters(world, level == TALLEST_STACK)
        _preview_from(world, first)
        pair_redirected(world)
        if not some_wait:
            return


@kernel
def _collide_halted(world: World) -> None:
    """A body whose flight another has ended meets terrain and sensors only as far as that."""
    for index in world.plans.halted:
        if not passes_anything(world, index):
            halt_in_the_open(world, index)
            continue
        plan = plan_halted(world, index)
        preview_plan(world, plan)
        collide_halted(world, index, plan.given_position - plan.position)
        end_preview(world, plan)
        drop_plan(world)


@kernel
def _collide(world: World, again: bool) -> None:
    """Make the plans, and find the fresh contacts."""
    start_contacts(world, again)
    if again or not world.pairs.current:
        find_pairs(world)
    if world.fault.kind:
        return
    plans, fresh = world.plans.items, world.contacts.fresh
    forget_redirected(world)
    _place_characters(world)
    characters = len(plans)
    sweep_pairs(world)
    if len(world.plans.meetings):
        withdraw_met(world)
    plan_bodies(world)
    bodies_planned = len(plans)
    if not world.fault.kind:
        _preview_from(world, characters)
        pair_redirected(world)
        plan_projectiles(world)
    if not world.fault.kind:
        report_meetings(world)
        report_held(world, again)
        report_leaning(world, again)
        collide_pairs(world)
        if characters and world.step.responding:
            report_trains(world)
        if world.grid.spinning:
            report_swung_sensors(world)
        first_terrain = len(fresh)
        for number in range(bodies_planned):
            collide_terrain(world, plans[number].row, plans[number].pressed, 0)
        for index in world.pairs.near_terrain:
            if not marks_of(world, index) & (REDIRECTED | HALTED):
                first = len(fresh)
                collide_terrain(world, index, ZERO, LOOK_BACK)
                if not pass_ledge(world, index, first):
                    sweep_if_clipped(world, index, first)
        _collide_halted(world)
        on_terrain = len(fresh) - first_terrain
        if world.step.responding:
            screen_contacts(world, first_terrain)
        report_rebounds(world, again, len(fresh) - on_terrain)
    for plan in plans:
        end_preview(world, plan)
    finish_pairs(world)


@kernel
def _detect(world: World, again: bool) -> None:
    """Find this step's contacts. `again` repeats that, without the pairs that are now ignored."""
    if len(world.bodies.sleepers):
        wake_in_the_way(world)
    while True:
        if catch_up(world) or again:
            carry_children(world, False)
        _collide(world, again)
        if world.fault.kind:
            return
        if len(world.bodies.sleepers) == 0 or not wake_touched(world):
            break
    merge_contacts(world, again)
    if world.families.union_count:
        mark_twins(world)
    world.step.detected, world.output.indexed = True, False


@entry
def find_contacts(world: World, responding: bool) -> int:
    world.step.responding = responding
    clear_voided(world)
    if not world.step.moved:
        _begin_joints(world)
    _detect(world, False)
    return world.fault.kind


@entry
def respond(world: World, hurting: bool) -> int:
    """Finish the step. Without `hurting`, no entity has health or damage."""
    world.step.has_ignored |= len(world.inputs.ignored) > 0
    ignoring = len(world.inputs.ignored) > 0 and flag_ignored(world)
    if ignoring:
        wake_ignored(world)
    # Plans have used the materials that the pairs had.
    adjusting = len(world.inputs.adjusted) > 0 and (
        wake_adjusted(world) or len(world.plans.items) > 0
    )
    if ignoring or adjusting:
        _detect(world, True)
        if world.fault.kind:
            return world.fault.kind
    refresh_grid(world, EDITED)
    start_late_contacts(world)
    start_solver(world)
    carry_out_plans(world)
    if len(world.grid.projectiles):
        shove_targets(world)
    take_depenetrations(world)
    gather_rigid(world)
    prepare_constraints(world)
    solve(world)
    if len(world.rigid.bodies) > 1:
        solve_rigid(world)
        place_rigid_bodies(world)
    carry_characters(world)
    flags = place_bodies(world)
    may_crush = flags & WALKS != 0 and len(world.grid.driven) > 0
    if may_crush:
        mark_crushed(world)
    if not world.fault.kind:
        hold_strays(world)
    merge_late_contacts(world)
    if may_crush and len(world.rigid.bodies) > 1:
        mark_crushed_rigid(world)
    if world.families.union_count:
        fold_twins(world)
    world.output.indexed = False
    slow_held_pairs(world)
    ease_lodged_pairs(world)
    conserve_energy(world)
    end_rattles(world)
    if flags & ALIGNS:
        align_bodies(world)
    cap_speeds(world)
    carry_children(world, False)
    retract_carried_hits(world)
    retract_missed_hits(world)
    mark_stale(world, MOVED)
    if world.fault.kind:
        return world.fault.kind
    if hurting:
        deal_damage(world)
    retire_projectiles(world)
    if len(world.grid.projectiles):
        age_projectiles(world)
    finish_joints(world)
    forget_forces(world)
    keep_last_turns(world)
    forget_undo(world)
    if world.settings.sleep and world.step.moved:
        fall_asleep(world)
        if world.families.followers:
            carry_children(world, False)
    end_immersions(world)
    step, world.output.impulses_listed = world.step, False
    step.responded = True
    step.last_dt, step.moved, step.detected = step.dt, False, False
    return 0


@entry
def find_strays(world: World) -> int:
    """List in `output.entities` the bodies that are outside `Config.bounds`, and count them."""
    low, high, found = world.settings.low, world.settings.high, world.output.entities
    found.clear()
    for index in world.bodies.movers:
        row = row_of(world, index)
        if not (boxes_meet(row.position, row.position, low, high) or row.flags & FOLLOWS):
            found.append(row.entity)
    return len(found)
