"""Hashes a world's state, to the same number in every process and on every platform.

Values are hashed by what they hold. Which of them are the same object is left out, since equal
tuples or shapes may be shared in one process and not in another.
"""

import ctypes
import functools
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..components import Body, Contact, GridCell, Shape, Transform
from ..components.base import Recorded
from ..components.combat import Damage
from ..components.maps import Map
from ..components.view import IN_ROW, View, path_of
from ..kernels.state.bodies import SavedRow
from ..kernels.state.contacts import ContactRecord
from ..packing import scalars
from ..store.rows import VIEWS
from .classes import per_class
from .engine import FLIGHT
from .forms import ATOMS, COMPONENT, GENERIC_ARGUMENTS, Form, Kind
from .state import OF_THE_MACHINE, State
from .walk import Parts, walk

_ROUNDS_ON_CYCLES = 4
_SAID_BY_TEXT = ("fractions", "decimal", "datetime", "uuid")
"""The modules whose values never change, so that a snapshot needs only a reference."""
_BY_VALUE = Kind(Form("value", tuple))
_ROWS = ("row", "other_row", "state.floor_row")
"""The fields whose numbers differ between two worlds that are the same."""

_DETAILS = [path_of(name) for name in (*Transform._declared, *Body._declared) if name not in IN_ROW]
_OF_A_ROW = (
    *("seconds", "island", "drift.x", "drift.y", "swung", "record.entity"),
    *(f"record.{name}.{axis}" for name in ("position", "velocity") for axis in "xy"),
    *(f"record.detail.{name}" for name in _DETAILS),
    *(f"record.traits.{name}" for name in FLIGHT),
)


@per_class
def _meaningful(struct: type) -> NDArray[np.intp]:
    """The offsets of the bytes of a struct that are state, and not padding, addresses or rows."""
    fields = [each for each in scalars(struct) if each[0] not in _ROWS]
    fields = [each for each in fields if struct is not SavedRow or each[0] in _OF_A_ROW]
    return np.array([at + n for _, at, kind in fields for n in range(ctypes.sizeof(kind))], np.intp)


def _table(data: bytes, struct: Any) -> NDArray[np.uint8]:
    records = np.frombuffer(data, np.uint8).reshape(-1, ctypes.sizeof(struct))
    return records.take(_meaningful(struct), axis=1)


def _hashed(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=8).digest()


def _value_of(component: Any, captured: Any) -> Any:
    """What one of our components held, given what it captured."""
    if isinstance(component, Shape):
        return _hashed(ascii(Shape.__repr__(component)).encode())
    if captured is None:
        return None
    if isinstance(component, View):
        return component._format.unpack(captured)
    if isinstance(component, Map):
        return component._value_of(captured)
    if isinstance(component, Damage):
        record, victims = captured
        return _table(record, component._record_type).tobytes(), victims
    assert isinstance(component, Recorded)
    return _table(captured, component._record_type).tobytes()


def _without_caches(parts: Parts) -> Parts:
    """One peer may have read a cached property that the other hasn't."""
    if cached := _cached_properties(type(parts[0])) & parts[3].keys():
        return *parts[:3], {name: each for name, each in parts[3].items() if name not in cached}
    return parts


@per_class
def _cached_properties(cls: type) -> frozenset[str]:
    members = (each for base in cls.__mro__ for each in vars(base).items())
    cached = (name for name, each in members if isinstance(each, functools.cached_property))
    return frozenset({*cached, GENERIC_ARGUMENTS})


def _plain(item: Any) -> Any:
    """An item that has no parts, in a form whose `repr` is whole and the same everywhere."""
    if isinstance(item, dict):
        return {name: _plain(each) for name, each in item.items()}
    if isinstance(item, bytes):
        return _hashed(item)
    return item.tolist() if hasattr(item, "tolist") else item


class _Digests:
    """The hash of each value that a walk has found."""

    def __init__(self, found: dict[int, Parts]) -> None:
        self._found, self._digests = found, dict.fromkeys(found, b"")
        holders, unknown = defaultdict(list), {}
        for key, (_, kind, items, fields) in found.items():
            held = (*items, *fields.values()) if kind.form.holds_values else fields.values()
            unknown[key] = len(children := found.keys() & map(id, held))
            for child in children:
                holders[child].append(key)
        ready = [key for key, count in unknown.items() if not count]
        for key in ready:
            self._digests[key] = self._digest(key)
            for holder in holders.get(key, ()):
                unknown[holder] -= 1
                if not unknown[holder]:
                    ready.append(holder)
        # What is left is on a cycle, or leads to one. Each round takes in one more link.
        left = [key for key, count in unknown.items() if count]
        for _ in range(_ROUNDS_ON_CYCLES):
            self._digests |= {key: self._digest(key) for key in left}
        self.of_cycles = sorted({self._digests[key] for key in left})

    def of(self, value: Any) -> Any:
        """An atom itself, the hash of data, the name of a function or a class, or else nothing."""
        if type(value) is int and value.bit_length() > 64:
            return (hex(value),)
        if type(value) in ATOMS:
            return value
        if (digest := self._digests.get(id(value))) is not None:
            return digest
        if type(value).__module__ in _SAID_BY_TEXT:
            return (str(value),)
        return (getattr(value, "__qualname__", ""),) if callable(value) else ()

    def _digest(self, key: int) -> bytes:
        value, kind, items, fields = self._found[key]
        form = kind.form
        listed = list(map(self.of if form.holds_values else _plain, items))
        if form.name in ("set", "frozenset"):
            listed = sorted(map(ascii, listed))
        named = sorted(zip(fields, map(self.of, fields.values()), strict=True))
        is_named_alike = form.name not in ("path", "scalar")
        name = (kind.cls or type(value)).__qualname__ if is_named_alike else form.name
        return _hashed(ascii((name, listed, named)).encode())


def _lone_transforms(state: State, is_solid: NDArray[np.bool_]) -> Iterator[tuple[int, bytes]]:
    """Whether a lone `Transform` has a row depends on the joints that it once had.

    So each that has one is hashed as if it hadn't. This yields its `id` and its values.
    """
    saved = state.rows.saved
    for place in np.flatnonzero(~is_solid).tolist():
        transform = state.table.entities[int(saved["record"]["entity"][place])][Transform]
        yield id(transform), VIEWS.unpack_from(state.rows.saved_bytes, place * saved.itemsize)[0]


def checksum(state: State, without: tuple[type, ...]) -> int:
    table, rows = state.table, state.rows
    details = rows.saved["record"]["detail"]
    is_solid = details["has_shape"] | details["has_body"]
    captured = {id(parts[0]): parts for parts in state.values}
    lone = dict(_lone_transforms(state, is_solid))

    def take_apart(value: Any) -> Parts | None:
        if (parts := captured.get(id(value))) is None:
            is_ours = type(value) in (Shape, Transform, Body)  # which the snapshot's walk may skip
            parts = (value, Kind(COMPONENT), (None,), {}) if is_ours else None
        if parts is None or parts[1].form is not COMPONENT:
            return parts and _without_caches(parts)
        return value, _BY_VALUE, (_value_of(value, lone.get(id(value), parts[2][0])),), parts[3]

    in_rows = table.entities.keys() - state.rowless
    held = [
        (entity, kind, each)
        for entity, owned in table.entities.items()
        for kind, each in owned.items()
        if type(each) not in (Contact, GridCell)
        and not (type(each) in (Transform, Body) and entity in in_rows and id(each) not in lone)
        and not (without and (kind in without or isinstance(each, without)))
    ]
    digests = _Digests(walk((each for *_, each in held), without, take_apart))
    summary = (
        sorted(f"{entity} {kind.__qualname__} {digests.of(each)!a}" for entity, kind, each in held),
        digests.of_cycles,
        (sorted(table.entities), sorted(map(int, table.dead))),
        [value for name, value in vars(state.config).items() if name not in OF_THE_MACHINE],
        table.is_whole and (table.numbering.next_id, rows.last_dt, rows.has_ignored),
    )
    total = hashlib.blake2b(ascii(summary).encode(), digest_size=8)
    total.update(_table(rows.saved_bytes, SavedRow)[is_solid].tobytes())
    total.update(_table(rows.contact_bytes, ContactRecord).tobytes())
    return int.from_bytes(total.digest())
