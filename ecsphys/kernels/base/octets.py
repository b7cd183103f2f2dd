"""Thirty-two neighbouring bytes of a table at once."""

from typing import TYPE_CHECKING

from .memory import Int32, Table, UInt8

OCTETS = 32


class Octets:
    """Thirty-two bytes, which wrap round."""

    if TYPE_CHECKING:

        def __add__(self, other: "Octets") -> "Octets": ...
        def __and__(self, other: "Octets") -> "Octets": ...


def octets_from(column: Table[UInt8], first: int) -> Octets:
    raise NotImplementedError("only kernels can call this")


def write_octets(column: Table[UInt8], first: int, octets: Octets) -> None:
    raise NotImplementedError("only kernels can call this")


def split_octets(words: Table[Int32], first: int) -> tuple[Octets, Octets, Octets, Octets]:
    """The lowest byte of each of thirty-two words, then the next, and so on."""
    raise NotImplementedError("only kernels can call this")


def top_bits(octets: Octets) -> int:
    """That of each byte, the first lowest."""
    raise NotImplementedError("only kernels can call this")
