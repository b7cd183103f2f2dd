"""Solves a system's matrix for its nodes' forces, by a sparse L D Lᵀ with blocks of 3×3."""

from ...base.decorators import inline
from ...base.lanes import Lanes
from ...state.exact import Block, Column, Node, System


@inline
def dot3(a: Lanes, b: Lanes) -> float:
    product = a * b
    return product[0] + product[1] + product[2]


@inline
def add_product(block: Block, down: Lanes, across: Lanes) -> None:
    block.first += down * across[0]
    block.second += down * across[1]
    block.third += down * across[2]


@inline
def _take_product(block: Block, down: Block, across: Block, pivots: Lanes) -> None:
    """Subtract down D⁻¹ acrossᵀ."""
    p, q, r = down.first, down.second, down.third
    x, y, z = across.first * pivots[0], across.second * pivots[1], across.third * pivots[2]
    block.first -= p * x[0] + q * y[0] + r * z[0]
    block.second -= p * x[1] + q * y[1] + r * z[1]
    block.third -= p * x[2] + q * y[2] + r * z[2]


@inline
def _factorise_node(node: Node) -> tuple[Lanes, Lanes]:
    """It gives 1 / D, and the three entries of L. No true pivot is less than its own mass."""
    p, q, r, mass = node.own.first, node.own.second, node.own.third, node.mass
    first = 1.0 / max(p[0], mass[0])
    yx, zx = p[1] * first, p[2] * first
    second, coupled = 1.0 / max(q[1] - yx * p[1], mass[1]), q[2] - zx * p[1]
    zy = coupled * second
    third = 1.0 / max(r[2] - zx * p[2] - zy * coupled, mass[2])
    return Lanes(first, second, third, 0.0), Lanes(yx, zx, zy, 0.0)


@inline
def _eliminate(system: System, column: Column) -> None:
    """Fold a node's row and its force into those of its partners."""
    node, partners = system.nodes[column.node], system.patterns.partners
    pivots, lower = _factorise_node(node)
    x = node.step[0]
    y = node.step[1] - lower[0] * x
    force = Lanes(x, y, node.step[2] - lower[1] * x - lower[2] * y, 0.0) * pivots
    node.own.first, node.own.second, node.step = pivots, lower, force
    for place in range(column.first, column.first + column.count):
        block, other = system.blocks[place], system.nodes[partners[system.layout.partner + place]]
        block.second -= block.first * lower[0]
        block.third -= block.first * lower[1] + block.second * lower[2]
        other.step -= block.first * force[0] + block.second * force[1] + block.third * force[2]
        _take_product(other.own, block, block, pivots)


@inline
def _substitute(system: System, column: Column) -> None:
    node, partners = system.nodes[column.node], system.patterns.partners
    x, y, z, pivots, lower = (
        node.step[0],
        node.step[1],
        node.step[2],
        node.own.first,
        node.own.second,
    )
    for place in range(column.first, column.first + column.count):
        block, step = (
            system.blocks[place],
            system.nodes[partners[system.layout.partner + place]].step,
        )
        x -= dot3(block.first, step) * pivots[0]
        y -= dot3(block.second, step) * pivots[1]
        z -= dot3(block.third, step) * pivots[2]
    y -= lower[2] * z
    node.step = Lanes(x - lower[1] * z - lower[0] * y, y, z, 0.0)


@inline
def solve_blocks(system: System) -> None:
    """Turn each node's `step` from a force into the step. It uses the matrix up."""
    patterns, blocks, layout = system.patterns, system.blocks, system.layout
    first, stop, update = layout.column, layout.column + len(system.nodes) - 1, layout.last_update
    for number in range(first, stop):
        column = patterns.columns[number]
        _eliminate(system, column)
        for one in range(column.first + column.count - 1, column.first, -1):
            for two in range(one - 1, column.first - 1, -1):
                pivots = system.nodes[column.node].own.first
                _take_product(blocks[patterns.updates[update]], blocks[one], blocks[two], pivots)
                update -= 1
    for number in range(stop - 1, first - 1, -1):
        _substitute(system, patterns.columns[number])
