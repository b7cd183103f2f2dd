"""Eight neighbouring items of a table at once. A test gives a bit for each, the first lowest."""

from typing import TYPE_CHECKING

from .bounds import FourBounds
from .memory import Float32, Int32, T, Table

EIGHT = 8


class Floats:
    """Eight `Float32`s. A plain float beside them is rounded, and counts for each."""

    if TYPE_CHECKING:

        def __add__(self, other: "Floats | float") -> "Floats": ...
        def __mul__(self, other: "Floats | float") -> "Floats": ...
        def __le__(self, other: "Floats") -> int: ...


class Ints:
    """Eight `Int32`s, which wrap round. A plain int beside them counts for each."""

    if TYPE_CHECKING:

        def __add__(self, other: "Ints | int") -> "Ints": ...
        def __sub__(self, other: "Ints | int") -> "Ints": ...
        def __mul__(self, other: "Ints | int") -> "Ints": ...
        def __and__(self, other: "Ints | int") -> "Ints": ...
        def __or__(self, other: "Ints | int") -> "Ints": ...
        def __xor__(self, other: "Ints | int") -> "Ints": ...
        def __lshift__(self, other: int) -> "Ints": ...
        def __rshift__(self, other: int) -> "Ints": ...
        def __gt__(self, other: "Ints | int") -> int: ...


Sides = tuple[Floats, Floats, Floats, Floats]
"""The lefts, bottoms, rights and tops of eight bounds."""


def floats_from(column: Table[Float32], first: int) -> Floats:
    raise NotImplementedError("only kernels can call this")


def floats_of(value: float) -> Floats:
    raise NotImplementedError("only kernels can call this")


def ints_from(column: Table[Int32], first: int) -> Ints:
    raise NotImplementedError("only kernels can call this")


def ints_of(value: int) -> Ints:
    raise NotImplementedError("only kernels can call this")


def write_eight(column: Table[T], first: int, items: Floats | Ints) -> None:
    raise NotImplementedError("only kernels can call this")


def sides_of(first: FourBounds, second: FourBounds) -> Sides:
    raise NotImplementedError("only kernels can call this")


def floored_ints(values: Floats) -> Ints:
    """They are not clamped, so they must fit."""
    raise NotImplementedError("only kernels can call this")


def floored_sums(a: Floats, b: Floats, scale: float) -> Ints:
    """The same for (a + b) × scale, worked out in float64."""
    raise NotImplementedError("only kernels can call this")


def negative_sums(a: Ints, b: Ints) -> int:
    """Where all four bytes are negative, after adding a's to b's with no carry between them."""
    raise NotImplementedError("only kernels can call this")


def swapped_halves(items: Ints) -> Ints:
    raise NotImplementedError("only kernels can call this")


def same_tags(items: Table[T], first: int, second: int, bits: int) -> int:
    """Where two runs of eight agree in some bits. An item is two `Int32`s, its tag first."""
    raise NotImplementedError("only kernels can call this")


def lowest_bit(bits: int) -> int:
    """Its place, counted from 0."""
    raise NotImplementedError("only kernels can call this")


def count_bits(bits: int) -> int:
    raise NotImplementedError("only kernels can call this")
