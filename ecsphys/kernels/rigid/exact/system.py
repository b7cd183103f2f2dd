"""States a problem for the exact solver: first all its nodes, and then its conditions."""

from ...base.decorators import inline
from ...base.lanes import Lanes, spread
from ...base.limits import FAR
from ...base.memory import Vec
from ...base.vectors import ZERO
from ...state.exact import Condition, System
from ...state.rigid import Rigid

STIFFNESS = 1e5
"""Of a condition, in multiples of the mass of all the bodies."""

# Condition.part
FIRST_POINT, SECOND_POINT, FRICTION, ROLLING, PUSH, LEVELLING = range(6)
POINT_X, POINT_Y, LOCK, SPRING, MOTOR, LOWER, UPPER, SWAY = range(6, 14)


@inline
def start_system(system: System) -> None:
    system.nodes.resize(1)
    system.conditions.clear()
    system.grips.clear()
    system.afresh = False
    system.nodes[0].start = system.nodes[0].value = system.nodes[0].step = spread(0.0)
    system.nodes[0].mass = spread(FAR)
    system.mass, system.inertia, system.lightest = 0.0, 0.0, FAR


@inline
def push_node(
    system: System, body: int, mass: float, inertia: float, velocity: Vec, spin: float
) -> int:
    """An inertia of 0 is for a body that doesn't turn. It gives the node's number."""
    node = system.nodes.push()
    node.body, node.mass = body, Lanes(mass, mass, inertia or mass, mass)
    node.start = Lanes(velocity.x, velocity.y, spin if inertia else 0.0, 0.0)
    system.mass, system.inertia = system.mass + mass, system.inertia + inertia
    system.lightest = min(system.lightest, mass)
    return len(system.nodes) - 1


@inline
def push_row(system: System, a: int, b: int, along_a: Lanes, along_b: Lanes) -> Condition:
    """A condition that can only push. Either node may be 0. It needs a target."""
    each = system.conditions.push()
    each.a, each.b, each.along_a, each.along_b = a, b, along_a, along_b
    each.stiffness, each.low, each.high = STIFFNESS * system.mass, 0.0, FAR
    each.given = each.impulse = each.centre = 0.0
    return each


@inline
def push_condition(
    system: System, a: int, b: int, way: Vec, arm_a: float, arm_b: float
) -> Condition:
    """One that can only push node a along a way, and b back."""
    along_a, along_b = Lanes(way.x, way.y, arm_a, 0.0), -Lanes(way.x, way.y, arm_b, 0.0)
    return push_row(system, a, b, along_a, along_b)


@inline
def aim_condition(each: Condition, target: float, given: float, most: float) -> None:
    each.target, each.given, each.high = target, given, most


@inline
def grip_latest(system: System, friction: float, first: int, last: int) -> None:
    """Make the latest condition friction, which the impulses of one or two others bound."""
    grip, latest = system.grips.push(), len(system.conditions) - 1
    grip.condition, grip.friction, grip.first_normal, grip.last_normal = (
        latest,
        friction,
        first,
        last,
    )
    system.conditions[latest].high, grip.short, grip.weight = 0.0, 0.0, 1.0


@inline
def add_node(rigid: Rigid, number: int, moving: bool) -> None:
    """For a rigid body. Its start is its velocity if it is `moving`, and otherwise 0."""
    body = rigid.bodies[number]
    inertia = 1.0 / body.inverse_inertia if body.inverse_inertia > 0.0 else 0.0
    velocity, spin = (body.velocity, body.spin) if moving else (ZERO, 0.0)
    rigid.tracks[number].node = push_node(
        rigid.system, number, 1.0 / body.inverse_mass, inertia, velocity, spin
    )


@inline
def add_condition(rigid: Rigid, a: int, b: int, way: Vec, arm_a: float, arm_b: float) -> Condition:
    """Between two rigid bodies."""
    arm_a = arm_a if rigid.bodies[a].inverse_inertia else 0.0
    arm_b = arm_b if rigid.bodies[b].inverse_inertia else 0.0
    return push_condition(
        rigid.system, rigid.tracks[a].node, rigid.tracks[b].node, way, arm_a, arm_b
    )


@inline
def move_start(system: System, node: int, change: Vec) -> None:
    system.nodes[node].start += Lanes(change.x, change.y, 0.0, 0.0)
