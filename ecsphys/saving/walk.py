"""The one walk over a game's values, which snapshots, checksums and saves share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .forms import ATOMS, Kind, kind_for

Parts = tuple[Any, Kind, Sequence[Any], dict[str, Any]]
"""A value, its kind, its items and its fields."""

_NO_FIELDS: dict[str, Any] = {}


def parts_of(value: Any) -> Parts | None:
    """Take a value apart, or return None if it isn't data."""
    if (kind := kind_for(value)) is None:
        return None
    has_fields = kind.has_dict or kind.slots or kind.names
    return value, kind, kind.form.items(value), kind.fields(value) if has_fields else _NO_FIELDS


def walk(
    roots: Iterable[Any],
    without: tuple[type, ...] = (),
    take_apart: Callable[[Any], Parts | None] = parts_of,
) -> dict[int, Parts]:
    """Take apart all the data that can be reached from some values, and return it by `id`.

    Each value is visited once, so what is shared stays shared, and cycles end. It doesn't recurse,
    so a linked list may have any length.
    """
    found: dict[int, Parts] = {}
    stack = list(roots)
    while stack:
        value = stack.pop()
        if type(value) in ATOMS or id(value) in found:
            continue
        if (without and issubclass(type(value), without)) or (parts := take_apart(value)) is None:
            continue
        found[id(value)] = parts
        if parts[1].form.holds_values:
            stack += parts[2]
        stack += parts[3].values()
    return found


def put_back(captured: Iterable[Parts]) -> None:
    """Write the parts that a walk found back into their values. It is safe to repeat."""
    hashing = []
    for value, kind, items, fields in captured:
        if fields is not _NO_FIELDS:
            kind.put_fields(value, fields)
        if (put := kind.form.put) is None:
            continue
        if kind.form.name in ("dict", "set"):
            hashing.append((put, value, items))
        else:
            put(value, items)
    for put, value, items in hashing:  # last, since a key's hash may depend on its fields
        put(value, items)
