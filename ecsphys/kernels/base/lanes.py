"""Four numbers, or four vectors, that a kernel works on at once.

Each lane is a float64 and each operation is one that IEEE 754 fixes. So a lane gets the bits that
a plain float would, whether the processor takes the four in one instruction or in several. Only
`@inline` kernels take or give lanes: the two copies of a `@wide` one pass them differently.
"""

import ctypes
from typing import TYPE_CHECKING, TypeVar

from .decorators import inline
from .memory import Vec

LANES = 4


class Mask:
    """A comparison's answer in each lane."""

    if TYPE_CHECKING:

        def __and__(self, other: "Mask") -> "Mask": ...
        def __or__(self, other: "Mask") -> "Mask": ...
        def __invert__(self) -> "Mask": ...


class Lanes(ctypes.Structure):
    """Four floats. A plain float beside them in a sum or a comparison counts in every lane."""

    _fields_ = tuple((f"lane{number}", ctypes.c_double) for number in range(LANES))

    if TYPE_CHECKING:

        def __add__(self, other: "Lanes | float") -> "Lanes": ...
        def __sub__(self, other: "Lanes | float") -> "Lanes": ...
        def __mul__(self, other: "Lanes | float") -> "Lanes": ...
        def __truediv__(self, other: "Lanes | float") -> "Lanes": ...
        def __radd__(self, other: float) -> "Lanes": ...
        def __rsub__(self, other: float) -> "Lanes": ...
        def __rmul__(self, other: float) -> "Lanes": ...
        def __rtruediv__(self, other: float) -> "Lanes": ...
        def __lt__(self, other: "Lanes | float") -> Mask: ...
        def __le__(self, other: "Lanes | float") -> Mask: ...
        def __gt__(self, other: "Lanes | float") -> Mask: ...
        def __ge__(self, other: "Lanes | float") -> Mask: ...
        def __eq__(self, other: "Lanes | float") -> Mask: ...  # type: ignore[override]
        def __neg__(self) -> "Lanes": ...
        def __abs__(self) -> "Lanes": ...
        def __getitem__(self, lane: int) -> float: ...


class VecLanes(ctypes.Structure):
    """Four vectors."""

    _fields_ = (("x", Lanes), ("y", Lanes))
    x: Lanes
    y: Lanes

    if TYPE_CHECKING:

        def __add__(self, other: "VecLanes") -> "VecLanes": ...
        def __sub__(self, other: "VecLanes") -> "VecLanes": ...
        def __mul__(self, factor: Lanes | float) -> "VecLanes": ...
        def __neg__(self) -> "VecLanes": ...
        def __getitem__(self, lane: int) -> Vec: ...


L = TypeVar("L", Lanes, VecLanes)


def where(mask: Mask, yes: L, no: L) -> L:
    """In each lane, one or the other."""
    raise NotImplementedError("only kernels can call this")


def bits_of(mask: Mask) -> int:
    """A bit for each lane that passed."""
    raise NotImplementedError("only kernels can call this")


def roots(squares: Lanes) -> Lanes:
    raise NotImplementedError("only kernels can call this")


def floored(values: Lanes) -> Lanes:
    raise NotImplementedError("only kernels can call this")


def four(first: Vec, second: Vec, third: Vec, fourth: Vec) -> VecLanes:
    raise NotImplementedError("only kernels can call this")


@inline
def spread(value: float) -> Lanes:
    return Lanes(value, value, value, value)


@inline
def least(a: Lanes, b: Lanes) -> Lanes:
    """As with `min`, the second wins only if it is strictly less."""
    return where(b < a, b, a)


@inline
def greatest(a: Lanes, b: Lanes) -> Lanes:
    return where(b > a, b, a)


@inline
def dots(a: VecLanes, b: VecLanes) -> Lanes:
    return a.x * b.x + a.y * b.y


@inline
def crosses(a: VecLanes, b: VecLanes) -> Lanes:
    return a.x * b.y - a.y * b.x


@inline
def perpendiculars(a: VecLanes) -> VecLanes:
    return VecLanes(-a.y, a.x)


@inline
def rotated(a: VecLanes, turn: VecLanes) -> VecLanes:
    return VecLanes(a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x)
