"""Bounds in one register: the `Float32` left, bottom, right and top that a struct starts with."""

from .memory import Struct, Vec


class Bounds:
    """Four `Float32`s."""


FourBounds = tuple[Bounds, Bounds, Bounds, Bounds]


def read_bounds(source: Struct) -> Bounds:
    raise NotImplementedError("only kernels can call this")


def write_bounds(target: Struct, bounds: Bounds) -> None:
    raise NotImplementedError("only kernels can call this")


def round_bounds(low: Vec, high: Vec) -> Bounds:
    """To the nearest, so bounds that meet still do."""
    raise NotImplementedError("only kernels can call this")


def corners_of(bounds: Bounds) -> tuple[Vec, Vec]:
    """The low and the high."""
    raise NotImplementedError("only kernels can call this")


def same_bounds(a: Bounds, b: Bounds) -> bool:
    """To the bit."""
    raise NotImplementedError("only kernels can call this")


def bounds_meet(a: Bounds, b: Bounds) -> bool:
    """It is one vector comparison with no branch, which Numba would not make of four."""
    raise NotImplementedError("only kernels can call this")
