"""Solves a few bodies' constraints all at once, where passes over them would take too long.

It finds the values v, such as velocities, that are nearest to the start v₀ in the norm that masses
weigh, and that meet the conditions. Each condition is a very stiff spring with a bounded impulse:

    λ(v) = clamp(centre + K (target - J v), low, high)        M (v - v₀) = Jᵀ (λ(v) - given)

That is the minimum of a convex function, which Newton's method with an exact line search finds
whatever the masses are. The minimum is unique, so a symmetric problem has a symmetric answer. Each
round then moves the centres to the impulses, which takes the springs' give away, and works the
bounds of friction out again.
"""

from ..base.decorators import inline, kernel, wide
from ..base.lanes import Lanes, spread
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.vectors import ZERO
from ..state.rigid import Condition, Node, Rigid, System

STIFFNESS = 1e5
"""K, in multiples of the mass of all the bodies."""

MAX_NEWTON_STEPS, MAX_LINE_STEPS = 40, 24

ROUNDING_SHARE = 1e-14
"""Of a value, that rounding may have changed."""

GRIP_PRECISION = 1e-3
"""The share by which a bound of friction may still be changing when the rounds end."""


@inline
def _dot(a: Lanes, b: Lanes) -> float:
    product = a * b
    return product[0] + product[1] + product[2]


@inline
def start_system(system: System) -> None:
    system.nodes.resize(1)
    system.conditions.clear()
    system.nodes[0].value = system.nodes[0].step = spread(0.0)
    system.nodes[0].mass = spread(FAR)
    system.mass, system.inertia, system.lightest = 0.0, 0.0, FAR


@inline
def push_node(
    system: System, body: int, mass: float, inertia: float, velocity: Vec, spin: float
) -> int:
    """An inertia of 0 is for a body that doesn't turn. It gives the node's number."""
    node = system.nodes.push()
    node.body, node.first = body, len(system.nodes) - 1
    node.mass = Lanes(mass, mass, inertia or mass, mass)
    node.start = Lanes(velocity.x, velocity.y, spin if inertia else 0.0, 0.0)
    system.mass, system.inertia = system.mass + mass, system.inertia + inertia
    system.lightest = min(system.lightest, mass)
    return node.first


@inline
def push_condition(
    system: System, a: int, b: int, way: Vec, arm_a: float, arm_b: float
) -> Condition:
    """One that can only push node a along a way, and b back. `aim_condition` must follow."""
    each = system.conditions.push()
    each.a, each.b = a, b
    each.along_a, each.along_b = Lanes(way.x, way.y, arm_a, 0.0), -Lanes(way.x, way.y, arm_b, 0.0)
    each.stiffness, each.low, each.high = STIFFNESS * system.mass, 0.0, FAR
    each.given = each.grip = 0.0
    if b:
        later = system.nodes[max(a, b)]
        later.first = min(later.first, a, b)
    return each


@inline
def aim_condition(each: Condition, target: float, given: float, most: float) -> None:
    each.target, each.given, each.high = target, given, most


@inline
def grip_condition(each: Condition, grip: float, first: int, last: int) -> None:
    """Make it friction, which is bounded by the impulses of one or two other conditions."""
    each.grip, each.first_normal, each.last_normal = grip, first, last
    each.high, each.short, each.weight = 0.0, 0.0, 1.0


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
def _left_side(each: Condition, a: Lanes, b: Lanes) -> float:
    return _dot(each.along_a, a) + _dot(each.along_b, b)


@inline
def _bounded(each: Condition, wanted: float) -> float:
    return min(max(wanted, each.low), each.high)


@inline
def _is_free(each: Condition, wanted: float) -> bool:
    return (each.low < wanted) & (wanted < each.high)


@inline
def _first_column(system: System, row: int) -> int:
    return 3 * (system.nodes[row // 3 + 1].first - 1)


@inline
def _lay_out(system: System) -> None:
    size, count = 3 * (len(system.nodes) - 1), 0
    system.offsets.resize(size)
    system.vector.resize(size)
    for row in range(size):
        system.offsets[row] = count - _first_column(system, row)
        count += row + 1 - _first_column(system, row)
    system.matrix.resize(count)


@inline
def _add_block(system: System, a: int, b: int, along_a: Lanes, along_b: Lanes) -> None:
    """Add the outer product to the block of two nodes. a is not before b."""
    for row in range(3):
        start = system.offsets[3 * (a - 1) + row] + 3 * (b - 1)
        for column in range(row + 1 if a == b else 3):
            system.matrix[start + column] += along_a[row] * along_b[column]


@inline
def _assemble(system: System) -> None:
    """The matrix M + Jᵀ K J of the free conditions, and the force that is left over."""
    nodes, matrix = system.nodes, system.matrix
    for place in range(len(matrix)):
        matrix[place] = 0.0
    for number in range(1, len(nodes)):
        node = nodes[number]
        node.step = node.mass * (node.start - node.value)
        for lane in range(3):
            row = 3 * (number - 1) + lane
            matrix[system.offsets[row] + row] = node.mass[lane]
    for each in system.conditions:
        a, b = nodes[each.a], nodes[each.b]
        short = each.target - _left_side(each, a.value, b.value)
        each.wanted = each.centre + each.stiffness * short
        push = _bounded(each, each.wanted) - each.given
        a.step += each.along_a * push
        b.step += each.along_b * push
        if _is_free(each, each.wanted):
            _add_block(system, each.a, each.a, each.along_a * each.stiffness, each.along_a)
            if each.b:
                _add_block(system, each.b, each.b, each.along_b * each.stiffness, each.along_b)
                if each.a > each.b:
                    _add_block(system, each.a, each.b, each.along_a * each.stiffness, each.along_b)
                else:
                    _add_block(system, each.b, each.a, each.along_b * each.stiffness, each.along_a)
    nodes[0].step = spread(0.0)


@inline
def _factorise(system: System) -> None:
    """L D Lᵀ in place, with 1 / D on the diagonal. No true pivot is less than its own mass."""
    matrix, offsets = system.matrix, system.offsets
    for row in range(len(offsets)):
        first, own = _first_column(system, row), offsets[row]
        for column in range(first, row):
            value, theirs = matrix[own + column], offsets[column]
            for earlier in range(max(first, _first_column(system, column)), column):
                value -= matrix[own + earlier] * matrix[theirs + earlier]
            matrix[own + column] = value
        pivot = matrix[own + row]
        for column in range(first, row):
            factor = matrix[own + column] * matrix[offsets[column] + column]
            pivot, matrix[own + column] = pivot - matrix[own + column] * factor, factor
        matrix[own + row] = 1.0 / max(pivot, system.nodes[row // 3 + 1].mass[row % 3])


@inline
def _substitute(system: System) -> None:
    """Turn the nodes' forces into their steps."""
    matrix, offsets, vector = system.matrix, system.offsets, system.vector
    for row in range(len(vector)):
        value = system.nodes[row // 3 + 1].step[row % 3]
        for column in range(_first_column(system, row), row):
            value -= matrix[offsets[row] + column] * vector[column]
        vector[row] = value
    for row in range(len(vector)):
        vector[row] *= matrix[offsets[row] + row]
    for row in range(len(vector) - 1, -1, -1):
        for column in range(_first_column(system, row), row):
            vector[column] -= matrix[offsets[row] + column] * vector[row]
    for number in range(1, len(system.nodes)):
        first = 3 * (number - 1)
        system.nodes[number].step = Lanes(vector[first], vector[first + 1], vector[first + 2], 0.0)


@inline
def _is_full_step(system: System, slack: float) -> bool:
    """Whether no condition reaches or leaves a bound on the way, so that the step is exact."""
    nodes, straight = system.nodes, True
    for each in system.conditions:
        each.slope = _left_side(each, nodes[each.a].step, nodes[each.b].step)
        wanted = each.wanted - each.stiffness * each.slope
        each.impulse = _bounded(each, wanted)
        expected = wanted if _is_free(each, each.wanted) else _bounded(each, each.wanted)
        straight &= abs(each.impulse - expected) <= slack
    return straight


@inline
def _line_search(system: System) -> float:
    """The share of the step at which the function stops falling. Its slope is piecewise linear."""
    start = curvature = 0.0
    for number in range(1, len(system.nodes)):
        node = system.nodes[number]
        start += _dot(node.mass * (node.value - node.start), node.step)
        curvature += _dot(node.mass * node.step, node.step)
    share, low, high = 1.0, 0.0, FAR
    for _ in range(MAX_LINE_STEPS):
        slope, rate = start + share * curvature, curvature
        for each in system.conditions:
            wanted = each.wanted - share * each.stiffness * each.slope
            slope -= (_bounded(each, wanted) - each.given) * each.slope
            rate += each.stiffness * each.slope * each.slope * _is_free(each, wanted)
        low, high = (share, high) if slope < 0.0 else (low, share)
        better = share - slope / rate
        if not abs(better - share) > ROUNDING_SHARE * 100.0 * share:
            break
        share = better if low < better < high else 0.5 * (low + high)
    return share


@wide
def _minimise(system: System, slack: float) -> bool:
    for _ in range(MAX_NEWTON_STEPS):
        _assemble(system)
        _factorise(system)
        _substitute(system)
        done = _is_full_step(system, slack)
        share = 1.0 if done else _line_search(system)
        for number in range(1, len(system.nodes)):
            system.nodes[number].value += system.nodes[number].step * share
        if done:
            return True
    return False


@inline
def _move_bounds(each: Condition, most: float) -> None:
    """In a wedge, friction relieves the very loads that bound it, and the rounds would see-saw.

    So once a bound has overshot, it moves as the secant method would move it.
    """
    short = most - each.high
    if short * each.short < 0.0:
        each.weight *= each.short / (each.short - short)
    elif abs(short) > 0.5 * abs(each.short):
        each.weight = min(1.5 * each.weight, 1.0)
    each.high, each.short = each.high + each.weight * short, short
    each.low = -each.high


@inline
def _next_round(system: System, precision: float, slack: float) -> bool:
    """Move the centres and the bounds of friction. False if that changes nothing that counts."""
    conditions, changed, system.error = system.conditions, False, 0.0
    for each in conditions:
        system.error = max(system.error, abs(each.impulse - each.centre) / each.stiffness)
        if each.grip > 0.0:
            load = conditions[each.first_normal].impulse
            load += conditions[each.last_normal].impulse * (each.last_normal != each.first_normal)
            most = each.grip * load
            slips = abs(each.impulse) >= min(most, each.high)
            changed |= slips and abs(most - each.high) > GRIP_PRECISION * most + slack
            _move_bounds(each, most)
        each.centre = each.impulse
    return changed or system.error > precision


@inline
def _solve_single(system: System) -> None:
    each, system.error = system.conditions[0], 0.0
    a, b = system.nodes[each.a], system.nodes[each.b]
    per_a, per_b = each.along_a / a.mass, each.along_b / b.mass
    give = _left_side(each, per_a, per_b)
    short = each.target - _left_side(each, a.value, b.value)
    each.impulse = _bounded(each, each.given + short / give)
    a.value += per_a * (each.impulse - each.given)
    b.value += per_b * (each.impulse - each.given)


@inline
def _largest(node: Node) -> float:
    return abs(node.start[0]) + abs(node.start[1])


@kernel
def solve_system(system: System, precision: float, rounds: int) -> bool:
    """Give each node its value and each condition its impulse. False if that has failed."""
    size = 0.0
    for number in range(1, len(system.nodes)):
        node = system.nodes[number]
        node.value, size = node.start, max(size, _largest(node))
    for each in system.conditions:
        each.impulse = each.centre = each.given
        size = max(
            size,
            min(
                abs(each.target),
                abs(_left_side(each, system.nodes[each.a].value, system.nodes[each.b].value)),
            ),
        )
    if len(system.conditions) == 1:
        _solve_single(system)
        return True
    slack = precision * system.lightest + ROUNDING_SHARE * STIFFNESS * system.mass * size
    _lay_out(system)
    _next_round(system, precision, slack)
    for each in system.conditions:
        each.short = 0.0
    for _ in range(rounds):
        if not _minimise(system, slack):
            return False
        if not _next_round(system, precision, slack):
            break
    return True
