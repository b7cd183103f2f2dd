"""Finds an order of elimination by least degree, and the blocks that it fills in.

Leaves go first, so a chain or a tree fills in nothing and takes linear time, also at a hub.
"""

from ...base.decorators import inline, kernel
from ...state.exact import Column, Graph, Layout, Patterns

UNLIMITED = 1 << 60


@inline
def start_graph(graph: Graph, nodes: int) -> None:
    """They are numbered from 1."""
    graph.heads.resize(nodes + 1)
    graph.degrees.resize(nodes + 1)
    graph.links.clear()
    for node in range(nodes + 1):
        graph.heads[node], graph.degrees[node] = -1, 0


@inline
def _are_linked(graph: Graph, a: int, b: int) -> bool:
    """A hub has many links, so the other's are searched. Dead ones are dropped on the way."""
    a, b = (a, b) if graph.degrees[a] <= graph.degrees[b] else (b, a)
    number, before = graph.heads[a], -1
    while number >= 0 and graph.links[number].node != b:
        link = graph.links[number]
        if graph.degrees[link.node] >= 0 or before < 0:
            before = number
        else:
            graph.links[before].next = link.next
        number = link.next
    return number >= 0


@inline
def _add_link(graph: Graph, owner: int, node: int) -> None:
    link = graph.links.push()
    link.node, link.next, graph.heads[owner] = node, graph.heads[owner], len(graph.links) - 1
    graph.degrees[owner] += 1


@kernel
def link_nodes(graph: Graph, a: int, b: int) -> None:
    if a and b and not _are_linked(graph, a, b):
        _add_link(graph, a, b)
        _add_link(graph, b, a)


@inline
def rank_of(patterns: Patterns, layout: Layout, node: int) -> int:
    return patterns.columns[layout.column + node - 1].rank


@inline
def block_of(patterns: Patterns, layout: Layout, earlier: int, later: int) -> int:
    block = patterns.columns[layout.column + rank_of(patterns, layout, earlier)].first
    while patterns.partners[layout.partner + block] != later:
        block += 1
    return block


@inline
def _eliminate(graph: Graph, patterns: Patterns, column: Column, most: int) -> None:
    """Its neighbours become its partners, and each other's neighbours."""
    partners, number, first = patterns.partners, graph.heads[column.node], len(patterns.partners)
    column.count, graph.degrees[column.node] = graph.degrees[column.node], -1
    while number >= 0:
        node, number = graph.links[number].node, graph.links[number].next
        if graph.degrees[node] >= 0:
            graph.degrees[node] -= 1
            partners.append(node)
    for one in range(first, len(partners)):
        for two in range(first, one):
            link_nodes(graph, partners[one], partners[two])
    for one in range(first, len(partners)):
        if graph.degrees[partners[one]] <= most:
            graph.queue.append(partners[one])


@inline
def _refill_queue(graph: Graph) -> int:
    """With the nodes of the least degree, which it gives."""
    least = UNLIMITED
    for node in range(1, len(graph.degrees)):
        least = min(least, graph.degrees[node]) if graph.degrees[node] >= 0 else least
    graph.queue.clear()
    for node in range(1, len(graph.degrees)):
        if graph.degrees[node] == least:
            graph.queue.append(node)
    return least


@inline
def _list_updates(patterns: Patterns, layout: Layout, column: Column) -> None:
    """It first sorts the partners by rank. Later columns must be sorted already."""
    partners, first = patterns.partners, layout.partner + column.first
    for done in range(first + 1, first + column.count):
        node, place = partners[done], done
        rank = rank_of(patterns, layout, node)
        while place > first and rank_of(patterns, layout, partners[place - 1]) > rank:
            partners[place], place = partners[place - 1], place - 1
        partners[place] = node
    for one in range(first, first + column.count):
        for two in range(first, one):
            patterns.updates.append(block_of(patterns, layout, partners[two], partners[one]))


@inline
def drop_layout(patterns: Patterns, layout: Layout) -> None:
    """The latest."""
    patterns.columns.resize(layout.column)
    patterns.partners.resize(layout.partner)
    patterns.updates.resize(layout.update)


@kernel
def lay_out(graph: Graph, patterns: Patterns, layout: Layout, budget: int) -> bool:
    """Add a layout. False, with none added, if more than `budget` blocks would be updated."""
    count, taken, most = len(graph.heads) - 1, 0, 0
    layout.column, layout.partner = len(patterns.columns), len(patterns.partners)
    layout.update = len(patterns.updates)
    patterns.columns.resize(layout.column + count)
    graph.queue.clear()
    for rank in range(count):
        while taken < len(graph.queue) and not 0 <= graph.degrees[graph.queue[taken]] <= most:
            taken += 1
        if taken == len(graph.queue):
            most, taken = _refill_queue(graph), 0
        column, node = patterns.columns[layout.column + rank], graph.queue[taken]
        column.node, column.first = node, len(patterns.partners) - layout.partner
        patterns.columns[layout.column + node - 1].rank = rank
        budget -= graph.degrees[node] * (graph.degrees[node] - 1) >> 1
        if budget < 0:
            drop_layout(patterns, layout)
            return False
        _eliminate(graph, patterns, column, most)
    layout.blocks = len(patterns.partners) - layout.partner
    # They are listed last first, and so the factorisation takes them from the end.
    for rank in range(count - 1, -1, -1):
        _list_updates(patterns, layout, patterns.columns[layout.column + rank])
    layout.last_update = len(patterns.updates) - 1
    return True
