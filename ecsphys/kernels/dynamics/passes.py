"""The projection solver's passes, which take the constraints one at a time."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Table, Vec
from ..base.vectors import dot, perpendicular
from ..state.solver import ContactConstraint, SolverBody


@inline
def impulse_of(each: ContactConstraint) -> Vec:
    """On body a."""
    return each.normal * each.normal_impulse + perpendicular(each.normal) * each.tangent_impulse


@inline
def warm_start(each: ContactConstraint, bodies: Table[SolverBody]) -> None:
    a, b = bodies[each.a], bodies[each.b]
    if each.contact < 0:
        # It has no last step. It comes after the others, so it starts from what they ask of it.
        short = each.target_speed - dot(a.velocity - b.velocity, each.normal)
        each.normal_impulse = min(max(each.effective_mass * short, 0.0), each.most)
    push = impulse_of(each)
    a.velocity += push * a.inverse_mass
    b.velocity -= push * b.inverse_mass


@inline
def relax_velocity(each: ContactConstraint, bodies: Table[SolverBody], eager: bool) -> None:
    """Projected Gauss-Seidel, with m the effective mass and ω the over-relaxation.

    λn = max(λn + ω m (target_speed - (va - vb) · n), 0)
    λt = clamp(λt + m (target_tangent_speed - (va - vb) · t), ±μ λn)
    """
    a, b = bodies[each.a], bodies[each.b]
    relative, mass = a.velocity - b.velocity, each.effective_mass
    relaxed = mass * each.over_relaxation if eager else mass
    wanted = each.normal_impulse + relaxed * (each.target_speed - dot(relative, each.normal))
    impulse = min(max(0.0, wanted), each.most)
    push = each.normal * (impulse - each.normal_impulse)
    each.normal_impulse = impulse
    if each.friction > 0.0:
        tangent, most = perpendicular(each.normal), each.friction * impulse
        slip = each.target_tangent_speed - dot(relative, tangent)
        impulse = max(-most, min(most, each.tangent_impulse + mass * slip))
        push += tangent * (impulse - each.tangent_impulse)
        each.tangent_impulse = impulse
    a.velocity += push * a.inverse_mass
    b.velocity -= push * b.inverse_mass


@inline
def keep_off_terrain(each: ContactConstraint, bodies: Table[SolverBody]) -> None:
    """Meet a constraint with terrain to the last bit, and leave its friction as it is."""
    body = bodies[each.a]
    short = each.target_speed - dot(body.velocity, each.normal)
    if short > 0.0 and each.most == FAR:
        body.velocity += each.normal * short


@inline
def relax_position(each: ContactConstraint, bodies: Table[SolverBody]) -> None:
    """The same for shifts x, against the overlap d: λp = max(λp + m (d - (xa - xb) · n), 0)."""
    a, b = bodies[each.a], bodies[each.b]
    left = each.overlap - dot(a.shift - b.shift, each.normal)
    impulse = max(0.0, each.position_impulse + each.effective_mass * left)
    push = each.normal * (impulse - each.position_impulse)
    each.position_impulse = impulse
    a.shift += push * a.inverse_mass
    b.shift -= push * b.inverse_mass


@kernel
def relax_positions(
    constraints: Table[ContactConstraint], bodies: Table[SolverBody], passes: int
) -> None:
    for _ in range(passes):
        for each in constraints:
            relax_position(each, bodies)
