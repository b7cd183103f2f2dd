"""Hands the rigid solver's impulses back to the contacts."""

from ..base.decorators import inline, kernel
from ..base.memory import prefetch_later
from ..base.tolerances import DULL
from ..base.vectors import ZERO, is_zero, length, perpendicular
from ..contacts.late import report_harder, report_late
from ..contacts.materials import gentle_speed
from ..contacts.records import add_cell_contact, add_load, describe_hit, flag_contact
from ..state.bodies import RIGID, WALKS
from ..state.contacts import (
    ADRIFT,
    CHASED,
    LEANING,
    NEAR,
    REPORTED,
    SOLID,
    STOPPED,
    STRUCK,
    SWEPT,
    ContactRecord,
)
from ..state.rigid import Manifold, Origin, Rigid, RigidBody, RigidIsland, Source
from ..state.rows import entity_of, flags_of, is_afloat
from ..state.world import World
from .batches import read_impulses
from .contact import STILL, load_of, point_of, speed_of
from .flight import is_brushing
from .islands import island_of
from .manifolds import RESTING_DEPTH
from .origins import bearer_of

NO_LOAD = 1e-7
"""A load under this share of a weight is rounding, as on a wall that a body falls flush along."""

HARDER = 1.5
"""A hit that is this many times as fast as the one that detection has found is another hit."""

STOPPING = 0.25
"""A point has hit if its manifold has taken this share of its closing speed."""


@inline
def pressure_arm(each: Manifold) -> float:
    """r × n of the sum of the two points' impulses."""
    first, second, load = each.first, each.second, load_of(each)
    return (first.impulse * first.arm_a + second.impulse * second.arm_a) / load if load else 0.0


@inline
def _has_hit(world: World, each: Manifold) -> bool:
    least = max(gentle_speed(world, world.rigid.bodies[each.a].row), each.flat * STILL)
    return each.total.x > 2.0 * least * each.first.effective_mass


@inline
def _has_stopped(world: World, each: Manifold) -> bool:
    """A hit leaves no load to start from, and yet its two bodies may now lean on each other."""
    a, b = world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    parting = min(speed_of(each, each.first, a, b), speed_of(each, each.second, a, b))
    return parting * world.step.dt < RESTING_DEPTH * island_of(world.rigid, each.a).margin


@inline
def _note_outcome(world: World, each: Manifold, contact: ContactRecord) -> None:
    if each.total.x > 0.0 and island_of(world.rigid, each.a).lively and _has_stopped(world, each):
        flag_contact(contact, STOPPED)
    if each.total.x > 0.0 and each.bounce >= DULL:
        flag_contact(contact, CHASED)


@kernel
def _report(world: World, each: Manifold, number: int) -> None:
    contact = world.contacts.current[number]
    if each.total.x > 0.0:
        flag_contact(contact, STRUCK)
    leans = contact.flags & LEANING != 0 and each.total.x > 0.0
    if not contact.flags & REPORTED and (leans or _has_hit(world, each)):
        report_late(world.contacts, contact)


@inline
def _depth_of(world: World, source: Source) -> float:
    return source.speed * world.step.dt * (1.0 - source.time)


@inline
def _report_hardest(world: World, each: Manifold, source: Source, contact: ContactRecord) -> None:
    """A plank that topples has one contact, which detection finds at the end that it stands on."""
    a, b = world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    if source.speed > HARDER * contact.speed + gentle_speed(world, a.row):
        point, lost = point_of(each, source.faster), STOPPING * source.speed
        is_stopped = speed_of(each, point, a, b) > lost - source.speed
        if is_stopped and each.total.x > lost * point.effective_mass and contact.flags & REPORTED:
            at = (source.second if source.faster else source.first).point
            report_harder(world.contacts, contact, source.speed, _depth_of(world, source), at)


@inline
def _add_late(world: World, number: int, origin: Origin, flags: int) -> ContactRecord:
    each, source = world.rigid.manifolds[number], world.rigid.sources[number]
    own, other, column, row = origin.own_part, origin.other_part, origin.column, origin.tile_row
    contact = add_cell_contact(world, own, other, column, row, each.normal, origin.point)
    flag_contact(contact, flags)
    describe_hit(contact, source.speed, _depth_of(world, source), source.time)
    return contact


@inline
def _share_of(each: Manifold, source: Source, which: int) -> float:
    """That of one of a tracked manifold's two origins, in its impulses."""
    second = source.lean if source.split else 0.0
    if source.split and each.count == 2 and load_of(each) > 0.0:
        second = each.second.impulse / load_of(each)
    return second if which else 1.0 - second


@kernel
def bank_total(world: World, number: int) -> None:
    """Count what a tracked manifold has given so far, before its normal changes."""
    rigid, each, source = world.rigid, world.rigid.manifolds[number], world.rigid.sources[number]
    for which in range(0 if is_zero(each.total) else 1 + source.split):
        origin, share = source.second if which else source.first, _share_of(each, source, which)
        if share == 0.0:
            continue
        given = rigid.impulses.push()
        given.entity = entity_of(world, origin.own_part)
        given.other = entity_of(world, origin.other_part)
        total = each.normal * each.total.x + perpendicular(each.normal) * each.total.y
        given.impulse = total * share
        bearer = bearer_of(world, origin, each.normal)
        if bearer >= 0:
            _note_outcome(world, each, world.contacts.current[bearer])
        if origin.contact >= 0:
            _report(world, each, origin.contact)
            if not source.split or which == source.faster:
                _report_hardest(world, each, source, world.contacts.current[origin.contact])
        elif _has_hit(world, each):
            _add_late(world, number, origin, REPORTED | SWEPT | STRUCK)
    each.total = ZERO


@inline
def _lasting_share(world: World, each: Manifold) -> float:
    """A hit in the last substep is no load for the next step to start from."""
    island = island_of(world.rigid, each.a)
    if not (island.mended and island.lively):
        return 1.0
    weight = island.mass * length(world.rigid.bodies[each.a].kick) / world.rigid.substeps
    return min(weight / load_of(each), 1.0)


@inline
def _store_load(
    world: World, each: Manifold, contact: ContactRecord, share: float, arm: float
) -> None:
    substeps = world.rigid.substeps * _lasting_share(world, each) * share
    tangent, rolling = each.tangent_impulse * substeps, each.rolling_impulse * substeps
    add_load(contact, load_of(each) * substeps, arm, tangent, rolling)
    flag_contact(contact, SOLID if island_of(world.rigid, each.a).borne else SOLID | ADRIFT)


@kernel
def _store_tracked(world: World, number: int) -> None:
    each, source = world.rigid.manifolds[number], world.rigid.sources[number]
    for which in range(1 + source.split):
        origin, share = source.second if which else source.first, _share_of(each, source, which)
        if share > 0.0:
            if origin.contact >= 0:
                contact = world.contacts.current[origin.contact]
            else:
                leans = world.rigid.bodies[each.a].borne and each.b == 0
                contact = _add_late(world, number, origin, SOLID | NEAR | leans * REPORTED)
            _store_load(world, each, contact, share, pressure_arm(each))


@inline
def _floats(world: World, each: Manifold) -> bool:
    """A fluid holds its bodies up as terrain would."""
    a, b = world.rigid.bodies[each.a].row, world.rigid.bodies[each.b].row
    return len(world.media.immersed) > 0 and (is_afloat(world, a) or is_afloat(world, b))


@inline
def _drop_rounding(rigid: Rigid, each: Manifold) -> None:
    kick = abs(rigid.bodies[each.a].kick)
    if load_of(each) < NO_LOAD * each.first.effective_mass * (kick.x + kick.y):
        each.first.impulse = each.second.impulse = 0.0


@inline
def _stays_rigid(world: World, each: Manifold) -> bool:
    """Whether it is between two bodies that this solver will take again if it bears a load."""
    a, b = world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    return b.inverse_mass > 0.0 and (flags_of(world, a.row) | flags_of(world, b.row)) & RIGID != 0


@inline
def _is_guest(world: World, island: RigidIsland, body: RigidBody) -> bool:
    """Whether a plain body is here only for a hit, and only still terrain and its like bear it."""
    is_plain = not flags_of(world, body.row) & (RIGID | WALKS)
    return is_plain and island.passive and not (island.presses or island.jointed)


@kernel
def store_loads(world: World) -> None:
    """At the end of the step. It also finds which bodies are held up."""
    rigid = world.rigid
    for number in range(len(rigid.manifolds)):
        read_impulses(rigid, number)
        each = rigid.manifolds[number]
        prefetch_later(each)
        _drop_rounding(rigid, each)
        if load_of(each) > 0.0:
            rigid.tracks[each.a].loaded = rigid.tracks[each.b].loaded = True
            island_of(rigid, each.a).presses |= _stays_rigid(world, each)
            if rigid.bodies[each.b].inverse_mass == 0.0 or _floats(world, each):
                island_of(rigid, each.a).borne = True
    for island in rigid.islands:
        island.borne |= island.anchored
    for body in rigid.bodies:
        # An elastic body that is only brushing past terrain must keep its energy to the last. So
        # must a plain one, whose own solver takes its velocity to be half a step old.
        island = rigid.islands[body.island]
        if is_brushing(body.velocity, body.kick) and (
            (island.elastic and island.bouncy) or _is_guest(world, island, body)
        ):
            island.borne = island.anchored
    for number in range(len(rigid.manifolds)):
        each = rigid.manifolds[number]
        prefetch_later(each)
        if each.tracked:
            bank_total(world, number)
            if load_of(each) > 0.0:
                _store_tracked(world, number)
        else:
            _note_outcome(world, each, world.contacts.current[each.contact])
            _report(world, each, each.contact)
            if load_of(each) > 0.0:
                contact = world.contacts.current[each.contact]
                prefetch_later(contact)
                _store_load(world, each, contact, 1.0, pressure_arm(each))
