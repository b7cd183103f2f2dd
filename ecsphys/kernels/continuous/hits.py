"""Turns a sweep's hits into contacts, for the plan that is being worked out."""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.tolerances import PRESSED, SAME_NORMAL
from ..base.vectors import dot, perpendicular, rotate
from ..contacts.records import add_swept_contact
from ..search.piercing import is_target, piercing_flags
from ..state.bodies import PROJECTILE, ROTATES
from ..state.contacts import PASSING, REPORTED, STARTED_INSIDE, SWEPT, ContactRecord
from ..state.rows import detail_of, flags_of, row_of, surface_velocity
from ..state.search import SweepHit
from ..state.world import World


@kernel
def report_hit(world: World, hit: SweepHit, velocity: Vec, seconds: float) -> ContactRecord:
    """Record a swept hit, as deep as the body would go in the `seconds` that are left."""
    probe, plan = world.probe, world.plans.items[len(world.plans.items) - 1]
    surface = surface_velocity(world, hit.row, probe.origin + hit.point)
    if flags_of(world, probe.row) & ROTATES:
        arm = hit.lever - rotate(row_of(world, probe.row).shape.centroid, probe.turn)
        velocity += perpendicular(arm) * detail_of(world, probe.row).spin
    speed = max(0.0, dot(surface - velocity, hit.normal))
    flags = REPORTED | SWEPT
    if hit.blocks:
        if dot(hit.normal, plan.pressed) < PRESSED:
            plan.pressed += hit.normal
    else:
        lingers = hit.depth > 0.0 and not flags_of(world, probe.row) & PROJECTILE
        flags |= PASSING | STARTED_INSIDE if lingers else PASSING
        flags |= piercing_flags(world, hit.row) if is_target(world, hit.row) else 0
    time = 1.0 - seconds / world.step.dt if world.step.dt > 0.0 else 0.0
    return add_swept_contact(world, hit, hit.depth + speed * seconds, speed, time, flags)


@kernel
def report_passed(world: World, velocity: Vec, seconds: float, sweep_seconds: float) -> None:
    """Record what the last sweep went through before it stopped."""
    for hit in world.sweep.hits:
        if not hit.blocks and hit.order <= world.sweep.limit:
            report_hit(world, hit, velocity, seconds - sweep_seconds * hit.fraction)


@inline
def report_ties(world: World, stop: SweepHit, velocity: Vec, seconds: float) -> None:
    """A body that lands across two flush shapes has hit both."""
    for hit in world.sweep.hits:
        tied = hit.blocks and hit.order <= world.sweep.limit and hit.part != stop.part
        if tied and dot(hit.normal, stop.normal) > SAME_NORMAL:
            report_hit(world, hit, velocity, seconds)
