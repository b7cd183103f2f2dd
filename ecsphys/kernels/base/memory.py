"""The memory that Python and the kernels share.

A struct is declared once, as a class with annotated fields. That gives ctypes its layout, NumPy
its record dtype, and Numba a pointer type (see `compiler/lowering`). So a kernel is handed the
world as one machine word, where each array of a tuple would cost seven and a reference count.
"""

import ctypes
import math
from collections.abc import Iterator
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    TypeAlias,
    TypeVar,
    cast,
    get_args,
    get_origin,
)

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
S = TypeVar("S", bound="Struct")

# Narrow fields save memory. Kernels see them widened to 64 bits.
Int32: TypeAlias = Annotated[int, ctypes.c_int32]
UInt8: TypeAlias = Annotated[int, ctypes.c_uint8]
Float32: TypeAlias = Annotated[float, ctypes.c_float]
Ref: TypeAlias = Annotated[T, ctypes.c_uint64]
"""The address of a struct that lives elsewhere, in 64 bits on every platform."""


class Struct(ctypes.Structure):
    """Base of the records declared with `@struct`."""

    streamed = False
    """Whether its tables outgrow the cache, so that a kernel's loop over one fetches ahead."""


class Vec(ctypes.Structure):
    """A 2D vector. In a kernel it is a value in one SIMD register, with arithmetic."""

    _fields_ = (("x", ctypes.c_double), ("y", ctypes.c_double))
    x: float
    y: float

    if TYPE_CHECKING:

        def __add__(self, other: "Vec") -> "Vec": ...
        def __sub__(self, other: "Vec") -> "Vec": ...
        def __mul__(self, factor: float) -> "Vec": ...
        def __truediv__(self, divisor: float) -> "Vec": ...
        def __neg__(self) -> "Vec": ...
        def __abs__(self) -> "Vec": ...


def lower(a: Vec, b: Vec) -> Vec:
    """The lesser of each coordinate."""
    return Vec(min(a.x, b.x), min(a.y, b.y))


def upper(a: Vec, b: Vec) -> Vec:
    """The greater of each coordinate."""
    return Vec(max(a.x, b.x), max(a.y, b.y))


def floors(a: Vec) -> tuple[int, int]:
    """The floor of each coordinate. It alone is not clamped, so both must be within ±2⁶³."""
    return math.floor(a.x), math.floor(a.y)


def same_bits(a: Vec, b: Vec) -> bool:
    """Unlike `==`, it tells 0.0 from -0.0."""
    return bytes(a) == bytes(b)


def polynomial(coefficients: tuple[float, ...], x: T) -> T:
    """By Horner's rule, highest power first. In a kernel it is unrolled, and x may be lanes."""
    value: Any = coefficients[0]
    for coefficient in coefficients[1:]:
        value = value * x + coefficient
    return cast(T, value)


_first_byte: Any = ctypes.c_char.from_buffer


class Array(ctypes.Structure, Generic[T]):
    """A pointer to a NumPy array of Python's. Whoever sets it keeps that array alive."""

    _fields_: ClassVar[Any] = (("address", ctypes.c_uint64), ("count", ctypes.c_int64))
    address: int
    count: int

    def point_at(self, array: NDArray[Any]) -> None:
        """Point at the items of a contiguous array."""
        is_plain = array.size and array.flags.writeable  # `array.ctypes` takes four times as long
        self.address = ctypes.addressof(_first_byte(array)) if is_plain else array.ctypes.data
        self.count = len(array)

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, item: T) -> None: ...
        def __iter__(self) -> Iterator[T]: ...


class Table(Array[T]):
    """A list that a kernel can grow, so that no stage has to be run again after an overflow.

    Growing may move the items: don't hold one across a `push` or `resize` of its own table.
    Python only ever reads copies.
    """

    _fields_ = (("capacity", ctypes.c_int64),)
    capacity: int

    def copy(self, dtype: np.dtype[Any]) -> NDArray[Any]:
        """The items, as a read-only array of their own."""
        return np.frombuffer(self.raw(dtype.itemsize), dtype)

    def raw(self, item_size: int) -> bytes:
        """The items' bytes."""
        return ctypes.string_at(self.address, self.count * item_size)

    if TYPE_CHECKING:

        def push(self) -> T:
            """Add a struct with unset fields, and return it."""

        def append(self, item: T) -> None:
            """Add a copy of `item`."""

        def resize(self, count: int) -> None:
            """Keep the first `count` items, adding unset ones if there are fewer."""

        def swap(self, other: "Table[T]") -> None:
            """Exchange all the items with another table's, without copying them."""

        def clear(self) -> None:
            """Drop the items and keep the memory."""


def point_into(array: Array[T], items: Array[T], first: int, count: int) -> None:
    """In a kernel, point an array at a run of another's items."""


def prefetch(item: Struct) -> None:
    """In a kernel, start to fetch all of a struct that a later turn of the loop will need."""


def prefetch_item(table: Array[T], index: int) -> None:
    """The same for a number in a table."""


def prefetch_later(item: Struct) -> None:
    """The same for as much memory, some way on in the struct's table. There need be none."""


_PLAIN: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


def storage(annotation: Any) -> Any:
    """The ctypes type that holds a field or item with this annotation."""
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[1]
    return get_origin(annotation) or _PLAIN.get(annotation, annotation)


def struct(cls: type[S]) -> type[S]:
    """Lay a class out from its annotations."""
    cls._fields_ = [(name, storage(kind)) for name, kind in cls.__annotations__.items()]
    return cls
