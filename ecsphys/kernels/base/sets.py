"""Disjoint sets, as a table with each member's parent."""

from .decorators import inline
from .memory import Int32, Table


@inline
def find_root(parents: Table[Int32], member: int) -> int:
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member


@inline
def join(parents: Table[Int32], a: int, b: int) -> None:
    """The lesser root wins, so a member's parent is never after it."""
    first, second = find_root(parents, a), find_root(parents, b)
    parents[max(first, second)] = min(first, second)
