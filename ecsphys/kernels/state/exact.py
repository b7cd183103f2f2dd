"""What the exact solver works on. Written by `rigid`."""

from ..base.lanes import Lanes
from ..base.memory import Int32, Struct, Table, struct


@struct
class Block(Struct):
    """Three columns of a 3×3 matrix."""

    first: Lanes
    second: Lanes
    third: Lanes


@struct
class Node(Struct):
    """A body in the exact solver. Three lanes hold its x, its y and its turning."""

    mass: Lanes
    start: Lanes
    value: Lanes
    step: Lanes  # first the force that is left over, and then Newton's step
    own: Block  # on the diagonal. Once it is factorised, it has 1 / D and then L.
    body: int


@struct
class Condition(Struct):
    """along_a · value_a + along_b · value_b is to be `target`, by an impulse within two bounds."""

    along_a: Lanes
    along_b: Lanes
    a: Int32
    b: Int32
    block: Int32  # that couples the two
    side: Int32  # 0 while it is taken to be within its bounds, and else -1 or 1
    source: Int32  # the manifold, joint, axis or push that it comes from
    part: Int32  # of that
    target: float
    stiffness: float
    low: float
    high: float
    given: float  # the impulse that the start values hold already
    impulse: float
    centre: float  # the impulse that it has when it is just met
    wanted: float  # the impulse, but for its bounds
    slope: float  # of its left side along the step


@struct
class Grip(Struct):
    """Friction: a condition's bounds are ± `friction` times the impulses of one or two others."""

    condition: Int32
    first_normal: Int32
    last_normal: Int32
    friction: float
    short: float  # by how much the bound fell short of that in the last round
    weight: float  # the share of the shortfall that a round makes up


@struct
class Link(Struct):
    """One of a node's neighbours."""

    node: Int32
    next: Int32  # or -1


@struct
class Graph(Struct):
    """Which nodes share a condition, while an order of elimination is being found."""

    heads: Table[Int32]  # by node: its first link, or -1
    degrees: Table[Int32]  # by node, or -1 once it is eliminated
    links: Table[Link]
    queue: Table[Int32]


@struct
class Column(Struct):
    """The elimination of one node. Its partners are the later nodes that it is coupled to."""

    node: Int32
    first: Int32  # of its partners, counted from the layout's first. Each has a block.
    count: Int32
    rank: Int32  # the place among the columns of the node that has this column's number, from 1


@struct
class Layout(Struct):
    """Where one system's part of each table in `Patterns` begins."""

    column: Int32
    partner: Int32
    update: Int32
    last_update: Int32
    blocks: Int32  # how many partners it has


@struct
class Patterns(Struct):
    """The sparsity of some systems' factors."""

    columns: Table[Column]
    partners: Table[Int32]
    updates: Table[Int32]  # the block of each pair of a column's partners


@struct
class System(Struct):
    """Node 0 stands for all that the solver can't move."""

    nodes: Table[Node]
    conditions: Table[Condition]
    grips: Table[Grip]
    blocks: Table[Block]  # a column's three lanes are its partner's
    graph: Graph
    patterns: Patterns
    layout: Layout
    afresh: bool  # where loads could be shared in many ways, the given ones have no say
    mass: float
    inertia: float
    lightest: float  # the least mass
    error: float  # by which the latest answer misses its worst condition
