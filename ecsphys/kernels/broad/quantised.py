"""Quantised bounds: a byte for each side, so that one instruction compares dozens of sides.

A side is counted in steps of a fraction of a cell, modulo 256. The bytes are left, bottom, ~right
and ~top, and left + ~right is negative just where left ≤ right. Of two bounds that meet, neither
of them over `WIDEST`, that sum can't overflow. So they always pass, as do a few that don't meet.
"""

from ..base.columns import Ints, negative_sums, swapped_halves
from ..base.decorators import inline
from ..base.octets import Octets, top_bits

WIDEST = 63
"""In steps."""

OctetSides = tuple[Octets, Octets, Octets, Octets]
"""Thirty-two bounds, with a column for each of the four bytes."""


@inline
def step_bits(loose: bool) -> int:
    """Of the steps in a cell. A loose shape is never cut down, so it must be within `WIDEST`."""
    return 5 if loose else 6


@inline
def quantised(left: int, bottom: int, right: int, top: int) -> int:
    return left & 255 | (bottom & 255) << 8 | (~right & 255) << 16 | (~top & 255) << 24


@inline
def eight_quantised(left: Ints, bottom: Ints, right: Ints, top: Ints) -> Ints:
    return (left & 255 | (bottom & 255) << 8 | (right & 255) << 16 | top << 24) ^ -1 << 16


@inline
def may_meet(a: Ints, b: Ints) -> int:
    return negative_sums(swapped_halves(a), b)


@inline
def columns_meet(a: OctetSides, b: OctetSides) -> int:
    return top_bits(a[0] + b[2] & a[1] + b[3] & b[0] + a[2] & b[1] + a[3])
