"""Compares eight neighbouring items of a table at once. Each answer is a bit, the first lowest."""

from typing import TYPE_CHECKING

from .memory import Float32, T, Table, Vec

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


def write_columns(
    lefts: Table[Float32],
    bottoms: Table[Float32],
    rights: Table[Float32],
    tops: Table[Float32],
    first: int,
    bounds: tuple[Vec, Vec, Vec, Vec],
) -> None:
    """Set four items of each column, from what `read_bounds` gave for four structs."""


def lowest_bit(bits: int) -> int:
    """Its place, counted from 0."""
    raise NotImplementedError("only kernels can call this")
