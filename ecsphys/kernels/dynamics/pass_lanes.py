"""The projection solver's passes over all its constraints, four at a time.

Each lane gets the bits that `passes.py` would give it, and each body meets its constraints in their
own order. Those of a batch share no body, so none waits for the one before.
"""

from ..base.decorators import inline, kernel, wide
from ..base.lanes import (
    LANES,
    Lanes,
    VecLanes,
    bits_of,
    dots,
    four,
    greatest,
    least,
    perpendiculars,
    spread,
    where,
)
from ..base.limits import CALM_PASSES
from ..base.memory import Table, prefetch
from ..base.tuning import LOOK_AHEAD
from ..rigid.body_lanes import name_bodies
from ..rigid.colouring import colour_next, fill_batches, start_colouring
from ..state.rigid import FourBodies
from ..state.solver import ConstraintBatch, ContactConstraint, Solver, SolverBody


@kernel
def colour_constraints(solver: Solver) -> None:
    start_colouring(solver.colouring, len(solver.bodies))
    for each in solver.constraints:
        colour_next(solver.colouring, each.a, each.b, True, each.b != 0)
    solver.batches.resize(fill_batches(solver.colouring))


@inline
def _constraint_at(solver: Solver, place: int) -> ContactConstraint:
    number = solver.colouring.order[place]
    return solver.constraints[number] if number >= 0 else solver.idle


@inline
def _constraints_of(
    solver: Solver, number: int
) -> tuple[ContactConstraint, ContactConstraint, ContactConstraint, ContactConstraint]:
    first = LANES * number
    p, q = _constraint_at(solver, first), _constraint_at(solver, first + 1)
    return p, q, _constraint_at(solver, first + 2), _constraint_at(solver, first + 3)


@inline
def _bodies_of(
    bodies: Table[SolverBody], which: FourBodies
) -> tuple[SolverBody, SolverBody, SolverBody, SolverBody]:
    return bodies[which.first], bodies[which.second], bodies[which.third], bodies[which.fourth]


@inline
def _read(bodies: Table[SolverBody], which: FourBodies) -> tuple[VecLanes, Lanes]:
    p, q, r, s = _bodies_of(bodies, which)
    inverse_mass = Lanes(p.inverse_mass, q.inverse_mass, r.inverse_mass, s.inverse_mass)
    return four(p.velocity, q.velocity, r.velocity, s.velocity), inverse_mass


@inline
def _write(bodies: Table[SolverBody], which: FourBodies, velocity: VecLanes) -> None:
    p, q, r, s = _bodies_of(bodies, which)
    p.velocity, q.velocity = velocity[0], velocity[1]
    r.velocity, s.velocity = velocity[2], velocity[3]


@inline
def _fill_batch(solver: Solver, number: int) -> None:
    batch, (p, q, r, s) = solver.batches[number], _constraints_of(solver, number)
    name_bodies(batch.a, p.a, q.a, r.a, s.a)
    name_bodies(batch.b, p.b, q.b, r.b, s.b)
    batch.normal = four(p.normal, q.normal, r.normal, s.normal)
    batch.mass = Lanes(p.effective_mass, q.effective_mass, r.effective_mass, s.effective_mass)
    batch.over_relaxation = Lanes(
        p.over_relaxation, q.over_relaxation, r.over_relaxation, s.over_relaxation
    )
    batch.target = Lanes(p.target_speed, q.target_speed, r.target_speed, s.target_speed)
    batch.impulse = Lanes(p.normal_impulse, q.normal_impulse, r.normal_impulse, s.normal_impulse)
    batch.most = Lanes(p.most, q.most, r.most, s.most)
    friction = Lanes(p.friction, q.friction, r.friction, s.friction)
    batch.grips = bits_of(friction > 0.0) != 0
    if batch.grips:
        batch.friction = friction
        batch.tangent_target = Lanes(
            p.target_tangent_speed,
            q.target_tangent_speed,
            r.target_tangent_speed,
            s.target_tangent_speed,
        )
        batch.tangent_impulse = Lanes(
            p.tangent_impulse, q.tangent_impulse, r.tangent_impulse, s.tangent_impulse
        )


@inline
def _read_impulses(solver: Solver, number: int) -> None:
    batch, (p, q, r, s) = solver.batches[number], _constraints_of(solver, number)
    p.normal_impulse, q.normal_impulse = batch.impulse[0], batch.impulse[1]
    r.normal_impulse, s.normal_impulse = batch.impulse[2], batch.impulse[3]
    if batch.grips:
        p.tangent_impulse, q.tangent_impulse = batch.tangent_impulse[0], batch.tangent_impulse[1]
        r.tangent_impulse, s.tangent_impulse = batch.tangent_impulse[2], batch.tangent_impulse[3]


@inline
def _relax_batch(batch: ConstraintBatch, bodies: Table[SolverBody], eager: bool) -> None:
    (a, per_a), (b, per_b) = _read(bodies, batch.a), _read(bodies, batch.b)
    relative, relaxed = a - b, batch.mass * batch.over_relaxation if eager else batch.mass
    wanted = batch.impulse + relaxed * (batch.target - dots(relative, batch.normal))
    impulse = least(greatest(spread(0.0), wanted), batch.most)
    push, batch.impulse = batch.normal * (impulse - batch.impulse), impulse
    if batch.grips:
        tangent, most = perpendiculars(batch.normal), batch.friction * impulse
        slip, before = batch.tangent_target - dots(relative, tangent), batch.tangent_impulse
        impulse = greatest(-most, least(most, before + batch.mass * slip))
        push = where(batch.friction > 0.0, push + tangent * (impulse - before), push)
        batch.tangent_impulse = where(batch.friction > 0.0, impulse, before)
    _write(bodies, batch.a, a + push * per_a)
    _write(bodies, batch.b, b - push * per_b)


@wide
def relax_velocities(solver: Solver, passes: int) -> None:
    """The constraints must have been coloured."""
    count = len(solver.batches)
    for number in range(count):
        for each in _constraints_of(solver, min(number + LOOK_AHEAD // LANES, count - 1)):
            prefetch(each)
        _fill_batch(solver, number)
    for left in range(passes, 0, -1):
        for batch in solver.batches:
            _relax_batch(batch, solver.bodies, left > CALM_PASSES)
    for number in range(count):
        _read_impulses(solver, number)
