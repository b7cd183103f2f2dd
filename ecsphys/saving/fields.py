"""Converts the kernels' records to and from named plain values, independent of their layout.

A field that a save lacks keeps its default. A saved field that this release doesn't know raises
`ValueError`.
"""

import ctypes
from collections.abc import Container, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernels.state import contacts
from ..results import Hit
from ..store.contacts import CONTACT
from ..store.snapshot import Flights
from ..store.snapshots import FLIGHT, UNFLOWN
from ..vector import Vec2

_FLAGS = {
    name.lower(): bit
    for name, bit in vars(contacts).items()
    if name.isupper() and isinstance(bit, int) and bit.bit_count() == 1
}
_UNSAVED = ("row", "other_row", "flags")
_RETIRED = {"push_speed"}
"""The fields that older saves hold, and that the solvers now work out afresh in each step."""


def _require_known(names: Iterable[str], known: Container[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"it has the unknown field {name!r}; upgrade ecsphys")


def _numbers(record: Any, prefix: str = "") -> Iterator[tuple[str, tuple[Any, str]]]:
    """Each number's dotted name, with the struct that holds it and its name there."""
    for name, _ in record._fields_:
        if isinstance(part := getattr(record, name), ctypes.Structure):
            yield from _numbers(part, f"{prefix}{name}.")
        else:
            yield prefix + name, (record, name)


def of_record(record: Any, omit: Container[str] = ()) -> dict[str, Any]:
    return {name: getattr(*place) for name, place in _numbers(record) if name not in omit}


def into_record(record: Any, fields: dict[str, Any]) -> None:
    places = dict(_numbers(record))
    _require_known(fields.keys() - _RETIRED, places)
    for name in fields.keys() - _RETIRED:
        setattr(*places[name], fields[name])


def _columns(array: NDArray[Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    for name in array.dtype.names or ():
        if array[name].dtype.names:
            yield from _columns(array[name], f"{prefix}{name}.")
        elif prefix + name not in _UNSAVED:
            yield prefix + name, array[name]


def of_contacts(records: NDArray[Any]) -> dict[str, Any]:
    """Convert contacts to a list of values for each field, and a list of indices for each flag."""
    flagged = {name: np.flatnonzero(records["flags"] & bit) for name, bit in _FLAGS.items()}
    return {
        "columns": {name: column.tolist() for name, column in _columns(records)},
        "flags": {name: places.tolist() for name, places in flagged.items() if len(places)},
    }


def as_contacts(saved: dict[str, Any]) -> NDArray[Any]:
    records = np.zeros(len(saved["columns"]["entity"]), CONTACT)
    columns = dict(_columns(records))
    _require_known(saved["columns"], columns)
    _require_known(saved["flags"], _FLAGS)
    for name, values in saved["columns"].items():
        columns[name][:] = values
    for name, places in saved["flags"].items():
        records["flags"][places] |= _FLAGS[name]
    return records


def of_flights(flights: Flights) -> list[dict[str, Any]]:
    return [
        {"entity": entity, **dict(zip(FLIGHT, flight, strict=True))}
        for entity, flight in flights.items()
    ]


def as_flights(saved: list[dict[str, Any]]) -> Flights:
    for each in saved:
        _require_known(each, ("entity", *FLIGHT))
    return {each["entity"]: tuple(map(each.get, FLIGHT, UNFLOWN)) for each in saved}


def of_event(event: tuple[Any, ...]) -> list[Any]:
    return [each._asdict() if isinstance(each, Hit) else each for each in event]


def as_event(saved: list[Any]) -> tuple[Any, ...]:
    return tuple(_as_hit(each) if isinstance(each, dict) else each for each in saved)


def _as_hit(saved: dict[str, Any]) -> Hit:
    pairs: dict[str, Any] = {name: Vec2(*saved[name]) for name in ("normal", "point")}
    pairs["tile"] = saved["tile"] and tuple(saved["tile"])
    return Hit(**saved | pairs)
