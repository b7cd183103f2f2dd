"""Checks values where they enter. Each check returns the value in the form that is stored."""

import difflib
import math
import numbers
import operator
import reprlib
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .errors import LimitError
from .kernels.base.limits import MAX_COORDINATE, MAX_SPEED, MIN_SIZE
from .vector import Vec2

T = TypeVar("T")

ALL = (1 << 64) - 1
"""The collision mask that includes all 64 layers."""

LARGEST = 1e12
"""The limit for any number without a tighter one. It keeps products in the kernels finite."""

shown = reprlib.repr
"""A repr for a message, which stays short whatever the value is."""

_long_names = reprlib.Repr()
_long_names.maxstring = 120  # a layer's path or an LDtk iid is longer than `shown` allows


def number(name: str, value: Any, limit: float = LARGEST) -> float:
    """Check for a finite number from `-limit` to `limit`."""
    if type(value) is not float:
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value.item()
        if type(value) is not int and (
            isinstance(value, bool) or not isinstance(value, numbers.Real)
        ):
            raise TypeError(f"{name} must be a number, not {shown(value)}")
        try:
            value = float(value)
        except OverflowError:
            value = math.inf
    if -limit <= value <= limit:
        return value  # type: ignore[no-any-return]
    if not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value}")
    raise LimitError(f"{name} is {value:g}, past the limit; keep it within ±{limit:g}")


def coordinate(name: str, value: Any) -> float:
    if type(value) is float and -MAX_COORDINATE <= value <= MAX_COORDINATE:
        return value  # this runs for every spawn and write, so skip the call to `number`
    return number(name, value, MAX_COORDINATE)


def speed(name: str, value: Any) -> float:
    if type(value) is float and -MAX_SPEED <= value <= MAX_SPEED:
        return value
    return number(name, value, MAX_SPEED)


def at_least_zero(name: str, value: Any, limit: float = LARGEST) -> float:
    checked = number(name, value, limit)
    if checked < 0:
        raise ValueError(f"{name} must be 0 or more, not {checked:g}")
    return checked


def positive(name: str, value: Any, least: float = 1 / LARGEST, limit: float = LARGEST) -> float:
    checked = number(name, value, limit)
    if checked <= 0:
        raise ValueError(f"{name} must be more than 0, not {checked:g}")
    if checked < least:
        raise LimitError(f"{name} is {checked:g}, past the limit; make it at least {least:g}")
    return checked


def size(name: str, value: Any) -> float:
    return positive(name, value, MIN_SIZE, 2 * MAX_COORDINATE)


def whole(name: str, value: Any) -> int:
    try:
        if not isinstance(value, bool):
            return operator.index(value)
    except TypeError:
        pass
    raise TypeError(f"{name} must be a whole number, not {shown(value)}")


def count(name: str, value: Any, most: int) -> int:
    checked = whole(name, value)
    if not 1 <= checked <= most:
        raise ValueError(f"{name} must be from 1 to {most:,}, not {shown(checked)}")
    return checked


def bits(name: str, value: Any) -> int:
    """Check for a bit set of the 64 layers. A negative number, like `~WALLS`, is a complement."""
    checked = whole(name, value)
    if not -ALL - 1 <= checked <= ALL:
        raise ValueError(f"{name} is {shown(checked)}, but there are only 64 layers: 1 to 1 << 63")
    return checked & ALL


def signed(mask: int) -> int:
    """Convert a mask from `bits` to the signed 64-bit integer that the kernels use."""
    return mask - (mask >> 63 << 64)


def flag(name: str, value: Any) -> bool:
    if value is True or value is False or (isinstance(value, np.bool_ | int) and value in (0, 1)):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {shown(value)}")


def pair(name: str, value: Any, limit: float = MAX_COORDINATE) -> tuple[float, float]:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be two numbers, (x, y), not {shown(value)}") from None
    if type(x) is float is type(y) and -limit <= x <= limit and -limit <= y <= limit:
        return x, y
    return number(f"{name}'s x", x, limit), number(f"{name}'s y", y, limit)


def point(name: str, value: Any, limit: float = MAX_COORDINATE) -> Vec2:
    return Vec2(*pair(name, value, limit))


def points(name: str, value: Any, limit: float = MAX_COORDINATE) -> NDArray[np.float64]:
    """Check for (x, y) pairs, and return them as a contiguous array of shape (n, 2)."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must be (x, y) pairs, not {shown(value)}") from None
    if array.shape == (0,):
        return np.empty((0, 2))
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be (x, y) pairs of numbers, not {shown(value)}")
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(f"{name} must have the shape (n, 2), not {array.shape}")
    array = np.ascontiguousarray(array, np.float64)
    if not np.abs(array).max(initial=0) <= limit:
        index = int(np.argmin((np.abs(array) <= limit).all(axis=1)))
        pair(f"{name}[{index}]", array[index].tolist(), limit)
    return array


def numbers_of(name: str, value: Any, limit: float = LARGEST) -> NDArray[np.float64]:
    """Check for a list of numbers, and return a copy of shape (n,)."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must be a list of numbers, not {shown(value)}") from None
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be a list of numbers, not {shown(value)}")
    if array.ndim != 1:
        raise ValueError(f"{name} must have the shape (n,), not {array.shape}")
    array = array.astype(np.float64)
    if not np.abs(array).max(initial=0) <= limit:
        index = int(np.argmin(np.abs(array) <= limit))
        number(f"{name}[{index}]", array[index].item(), limit)
    return array


def instance(name: str, value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {shown(value)}")
    return value


def not_utf8(content: bytes, index: int) -> str:
    """Word the error for a file whose byte at `index` can't be read as text."""
    line = content.count(b"\n", 0, index) + 1
    return f"the file is not UTF-8 (byte {content[index]:#04x} on line {line}); save it as UTF-8"


def unknown(
    what: str,
    word: Any,
    known: Iterable[Any],
    *,
    meant: str = "",
    advice: str = "",
    in_file: bool = False,
) -> str:
    """Word the error for a name that isn't among those `known`, with the nearest and the choices.

    `meant` is the choice to suggest, where spelling would not find it. `advice` replaces the
    suggestion, for a name that is no misspelling. `in_file` says that the choices are what a file
    happens to hold, so the name is absent and not unknown.
    """
    problem = f"{'no' if in_file else 'unknown'} {what} {_long_names.repr(word)}"
    choices = list(dict.fromkeys(known))
    listed = ", ".join(map(repr, choices))
    if not choices:
        return f"{problem}; there are none to choose from"
    if advice:
        return f"{problem}; {advice}, or choose from {listed}"
    if not meant and isinstance(word, str):
        names = {choice.lower(): choice for choice in choices if isinstance(choice, str)}
        near = difflib.get_close_matches(word.lower(), names, 1, 0.5)
        meant = names[near[0]] if near else ""
    if not meant:
        return f"{problem}; choose from {listed}"
    question = f"{problem}; did you mean {meant!r}?"
    return question if choices == [meant] else f"{question} Choose from {listed}"


def choice(name: str, value: Any, known: tuple[str, ...]) -> str:
    """Check for one of the `known` words, ignoring case and surrounding space."""
    word = instance(name, value, str).strip().lower()
    if word not in known:
        raise ValueError(unknown(name, value, known))
    return word
