"""Compares eight neighbouring items of a table at once. Each answer is a bit, the first lowest."""

from typing import TYPE_CHECKING

from .memory import Float32, T, Table

EIGHT = 8


class Eight:
    """Eight `Float32`s."""

    if TYPE_CHECKING:

        def __le__(self, other: "Eight") -> int: ...


def eight_from(column: Table[Float32], first: int) -> Eight:
    raise NotImplementedError("only kernels can call this")


def eight_of(value: float) -> Eight:
    raise NotImplementedError("only kernels can call this")


def same_tags(items: Table[T], first: int, second: int, bits: int) -> int:
    """Where two runs of eight agree in some bits. An item is two `Int32`s, its tag first."""
    raise NotImplementedError("only kernels can call this")


def lowest_bit(bits: int) -> int:
    """Its place, counted from 0."""
    raise NotImplementedError("only kernels can call this")
