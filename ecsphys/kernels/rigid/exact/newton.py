"""Finds the values v, such as velocities, that meet a system's conditions.

They are the nearest to the start v₀ in the norm that masses weigh. Each condition is a very stiff
spring with a bounded impulse:

    λ(v) = clamp(centre + K (target - J v), low, high)        M (v - v₀) = Jᵀ (λ(v) - given)

That is the minimum of a convex function, which Newton's method with an exact line search finds
whatever the masses are. The minimum is unique, so a symmetric problem has a symmetric answer, and
conditions may repeat or contradict each other. Each round works the bounds of friction out again.
"""

import math

from ...base.decorators import inline, kernel, wide
from ...base.lanes import Lanes, spread
from ...base.limits import FAR
from ...state.exact import Condition, Grip, Layout, Node, System
from .blocks import add_product, dot3, solve_blocks
from .ordering import UNLIMITED, block_of, drop_layout, lay_out, link_nodes, rank_of, start_graph
from .system import STIFFNESS

MAX_NEWTON_STEPS, MAX_LINE_STEPS = 40, 24

BOLD_STEPS = 6
"""From a good guess, this many steps are taken whole, and change many conditions' sides at once."""

WEDGED = 0.9
"""Friction that takes back more than this share of what its load does is left to the rounds."""

NEAR_BOUND = 0.9
"""A guess with this share of its bound is taken to be at it."""

AT_BOUND = 0.1
"""The share of the slack within which an impulse is only just past its bound."""

ROUNDING_SHARE = 1e-14
"""Of a value, that rounding may have changed."""

GRIP_PRECISION, GUESSED_GRIP_PRECISION = 1e-3, 0.05
"""The share by which a bound of friction may still be changing when the rounds end.

The second is for a system that is solved in every substep, each of which is one more round.
"""


@inline
def left_side(each: Condition, a: Lanes, b: Lanes) -> float:
    total = each.along_a * a + each.along_b * b
    return total[0] + total[1] + total[2]


@inline
def _bounded(each: Condition, wanted: float) -> float:
    return min(max(wanted, each.low), each.high)


@inline
def _side_of(each: Condition, wanted: float) -> int:
    return -1 if wanted <= each.low else int(wanted >= each.high)


@inline
def _on_its_side(each: Condition, wanted: float) -> float:
    return wanted if each.side == 0 else each.high if each.side > 0 else each.low


@inline
def _place(system: System, each: Condition) -> None:
    """Give it its block. Its node a is then never 0, and is the earlier of the two."""
    patterns, layout, a, b = system.patterns, system.layout, each.a, each.b
    if a == 0 or (b != 0 and rank_of(patterns, layout, b) < rank_of(patterns, layout, a)):
        each.a, each.b, each.along_a, each.along_b = b, a, each.along_b, each.along_a
    each.block = block_of(patterns, layout, each.a, each.b) if each.b else 0


@inline
def _assemble(system: System, bold: bool, slack: float) -> None:
    """The matrix M + Jᵀ K J of the free conditions, and the force that is left over.

    One that only rounding keeps at a bound is free, since no step could be short enough to free it.
    """
    nodes = system.nodes
    for block in system.blocks:
        block.first = block.second = block.third = spread(0.0)
    for number in range(1, len(nodes)):
        node = nodes[number]
        node.step = node.mass * (node.start - node.value)
        node.own.first = node.mass * Lanes(1.0, 0.0, 0.0, 0.0)
        node.own.second = node.mass * Lanes(0.0, 1.0, 0.0, 0.0)
        node.own.third = node.mass * Lanes(0.0, 0.0, 1.0, 0.0)
    for each in system.conditions:
        a, b, along_a, along_b = nodes[each.a], nodes[each.b], each.along_a, each.along_b
        each.wanted = each.centre + each.stiffness * (
            each.target - left_side(each, a.value, b.value)
        )
        if not bold:
            beyond = abs(each.wanted - _bounded(each, each.wanted))
            is_free = beyond < AT_BOUND * slack and each.low < each.high
            each.side = 0 if is_free else _side_of(each, each.wanted)
        push = _on_its_side(each, each.wanted) - each.given
        a.step += along_a * push
        b.step += along_b * push
        if each.side == 0:
            add_product(a.own, along_a * each.stiffness, along_a)
            if each.b:
                add_product(b.own, along_b * each.stiffness, along_b)
                add_product(system.blocks[each.block], along_b * each.stiffness, along_a)
    nodes[0].step = spread(0.0)


@inline
def _is_full_step(system: System, slack: float) -> bool:
    """Whether no condition reaches or leaves a bound on the way, so that the step is exact.

    It also chooses the sides for a bold step. One that leaves a bound is free before it is at the
    other, or stiff friction would jump between the two.
    """
    nodes, straight = system.nodes, True
    for each in system.conditions:
        each.slope = left_side(each, nodes[each.a].step, nodes[each.b].step)
        wanted = each.wanted - each.stiffness * each.slope
        each.impulse = _bounded(each, _on_its_side(each, wanted))
        if abs(_bounded(each, wanted) - _on_its_side(each, wanted)) > slack:
            straight, each.side = False, 0 if each.side else _side_of(each, wanted)
    return straight


@inline
def _split(system: System, low: float, high: float) -> float:
    """A share between two, at which some friction sticks if any does.

    It sticks over so little of the step that halving would never find the place.
    """
    middle = best = 0.5 * (low + high)
    nearest = high - middle
    for each in system.conditions:
        if each.low < each.high and each.high - each.low < FAR and each.slope != 0.0:
            share = (each.wanted - 0.5 * (each.low + each.high)) / (each.stiffness * each.slope)
            if low < share < high and abs(share - middle) < nearest:
                best, nearest = share, abs(share - middle)
    return best


@inline
def _line_search(system: System) -> float:
    """The share of the step at which the function stops falling. Its slope is piecewise linear."""
    start = curvature = 0.0
    for number in range(1, len(system.nodes)):
        node = system.nodes[number]
        start += dot3(node.mass * (node.value - node.start), node.step)
        curvature += dot3(node.mass * node.step, node.step)
    share, low, high = 1.0, 0.0, FAR
    for _ in range(MAX_LINE_STEPS):
        slope, rate = start + share * curvature, curvature
        for each in system.conditions:
            wanted = each.wanted - share * each.stiffness * each.slope
            slope -= (_bounded(each, wanted) - each.given) * each.slope
            rate += each.stiffness * each.slope * each.slope * (_side_of(each, wanted) == 0)
        low, high = (share, high) if slope < 0.0 else (low, share)
        better = share - slope / rate
        if not abs(better - share) > ROUNDING_SHARE * 100.0 * share:
            break
        share = better if low < better < high else _split(system, low, high)
    return share


@wide
def _minimise(system: System, slack: float, bold_steps: int) -> bool:
    for number in range(MAX_NEWTON_STEPS):
        _assemble(system, number < bold_steps, slack)
        solve_blocks(system)
        done = _is_full_step(system, slack)
        share = 1.0 if done or number < bold_steps else _line_search(system)
        for place in range(1, len(system.nodes)):
            system.nodes[place].value += system.nodes[place].step * share
        if done:
            return True
    return False


@inline
def _move_bounds(each: Condition, grip: Grip, most: float, slack: float) -> None:
    """In a wedge, friction relieves the very loads that bound it, and the rounds would see-saw.

    So once a bound has overshot, it moves as the secant method would move it.
    """
    short = most - each.high
    if short * grip.short < 0.0:
        grip.weight *= grip.short / (grip.short - short)
    elif abs(short) > 0.5 * abs(grip.short):
        grip.weight = min(1.5 * grip.weight, 1.0)
    each.high += grip.weight * short
    grip.short = short if abs(short) > slack else 0.0  # rounding has no side to overshoot from
    each.low = -each.high


@kernel
def _bound_friction(system: System, guessed: bool, slack: float, first: bool) -> bool:
    """By the latest impulses. False if that changes nothing that counts.

    A `guessed` system takes back no friction that it has given. Under a great strain, the least
    share of that would fling a body.
    """
    conditions, changed = system.conditions, False
    precision = GUESSED_GRIP_PRECISION if guessed else GRIP_PRECISION
    for grip in system.grips:
        each, load = conditions[grip.condition], conditions[grip.first_normal].impulse
        load += conditions[grip.last_normal].impulse * (grip.last_normal != grip.first_normal)
        most = max(grip.friction * load, abs(each.given) * guessed)
        slips = abs(each.impulse) >= min(most, each.high)
        changed |= slips and abs(most - each.high) > precision * most + slack
        _move_bounds(each, grip, most, slack)
        grip.short = 0.0 if first else grip.short
    return changed


@inline
def _move_centres(system: System) -> None:
    """To the impulses, which takes the springs' give away."""
    system.error = 0.0
    for each in system.conditions:
        system.error = max(system.error, abs(each.impulse - each.centre) / each.stiffness)
        each.centre = each.impulse


@inline
def _solve_single(system: System) -> None:
    each, system.error = system.conditions[0], 0.0
    a, b = system.nodes[each.a], system.nodes[each.b]
    per_a, per_b = each.along_a / a.mass, each.along_b / b.mass
    give = left_side(each, per_a, per_b)
    short = each.target - left_side(each, a.value, b.value)
    each.impulse = _bounded(each, each.given + short / give)
    a.value += per_a * (each.impulse - each.given)
    b.value += per_b * (each.impulse - each.given)


@inline
def _solve_gripped(system: System) -> bool:
    """One point with its friction, by Coulomb's law. False if it may be wedged, or is capped."""
    point, rub, friction = system.conditions[0], system.conditions[1], system.grips[0].friction
    a, b = system.nodes[point.a], system.nodes[point.b]
    point_a, point_b = point.along_a / a.mass, point.along_b / b.mass
    rub_a, rub_b = rub.along_a / a.mass, rub.along_b / b.mass
    own, coupled = left_side(point, point_a, point_b), left_side(point, rub_a, rub_b)
    sideways = left_side(rub, rub_a, rub_b)
    short = point.target - left_side(point, a.value, b.value)
    short += own * point.given + coupled * rub.given
    slip = rub.target - left_side(rub, a.value, b.value)
    slip += coupled * point.given + sideways * rub.given
    if point.high < FAR or friction * abs(coupled) > WEDGED * own:
        return False
    determinant = own * sideways - coupled * coupled
    if not determinant > 0.0:
        return False
    load = (short * sideways - slip * coupled) / determinant
    drag = (slip * own - short * coupled) / determinant
    if not abs(drag) <= friction * load:
        friction = math.copysign(friction, drag)
        load = max(short, 0.0) / (own + friction * coupled)
        drag = friction * load
    point.impulse, rub.impulse, system.error = load, drag, 0.0
    a.value += point_a * (load - point.given) + rub_a * (drag - rub.given)
    b.value += point_b * (load - point.given) + rub_b * (drag - rub.given)
    return True


@inline
def _largest(node: Node) -> float:
    return abs(node.start[0]) + abs(node.start[1])


@inline
def _start_values(system: System) -> float:
    size = 0.0
    for number in range(1, len(system.nodes)):
        node = system.nodes[number]
        node.value, size = node.start, max(size, _largest(node))
    return size


@inline
def _slack(system: System, precision: float, size: float) -> float:
    return precision * system.lightest + ROUNDING_SHARE * STIFFNESS * system.mass * size


@inline
def _lay_out_afresh(system: System) -> None:
    start_graph(system.graph, len(system.nodes) - 1)
    for each in system.conditions:
        link_nodes(system.graph, each.a, each.b)
    lay_out(system.graph, system.patterns, system.layout, UNLIMITED)
    system.blocks.resize(system.layout.blocks)
    for each in system.conditions:
        _place(system, each)


@kernel
def solve_system(system: System, precision: float, rounds: int) -> bool:
    """Give each node its value and each condition its impulse. False if that has failed."""
    size, nodes, solved = _start_values(system), system.nodes, True
    for each in system.conditions:
        each.impulse = each.centre = 0.0 if system.afresh else each.given
        now = left_side(each, nodes[each.a].value, nodes[each.b].value)
        size = max(size, min(abs(each.target), abs(now)), abs(each.given) / each.stiffness)
    if len(system.conditions) == 1:
        _solve_single(system)
        return True
    if len(system.conditions) == 2 and len(system.grips) == 1 and _solve_gripped(system):
        return True
    slack = _slack(system, precision, size)
    _lay_out_afresh(system)
    _bound_friction(system, False, slack, True)
    for _ in range(rounds):
        solved = _minimise(system, slack, 0)
        _move_centres(system)
        slipping = _bound_friction(system, False, slack, False)
        if not (solved and (slipping or system.error > precision)):
            break
    drop_layout(system.patterns, system.layout)
    return solved


@inline
def _guess_side(each: Condition) -> None:
    each.side = _side_of(each, each.impulse * (1.0 / NEAR_BOUND))


@wide
def solve_from_guess(system: System, layout: Layout, precision: float, rounds: int) -> None:
    """The same for a system that has a layout, and whose impulses and centres hold guesses.

    If it runs out of steps, the values are the best so far.
    """
    own, slack = system.layout, _slack(system, precision, _start_values(system))
    own.column, own.partner, own.last_update = layout.column, layout.partner, layout.last_update
    system.blocks.resize(layout.blocks)
    _bound_friction(system, True, slack, True)
    for each in system.conditions:
        _place(system, each)
        _guess_side(each)
    for _ in range(rounds):
        _minimise(system, slack, BOLD_STEPS)
        if not _bound_friction(system, True, slack, False):
            break
