"""Converts the engine's state to and from named plain values, which don't depend on its layout.

A field that a save lacks keeps its default. Every number is checked before it reaches a kernel.
"""

from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..config import Config
from ..kernels.base.limits import MAX_COORDINATE, MAX_ID, MAX_LOAD, MIN_DT
from ..kernels.state import contacts
from ..kernels.state.traits import Traits
from ..results import Hit
from ..store.contacts import CONTACT
from .rows import SAVED_ROW, Rows
from .state import OF_THE_MACHINE, State

_TRAITS = np.dtype(Traits).names or ()
FLIGHT = _TRAITS[_TRAITS.index("spent") :]
"""The fields of `Traits` that say how far a projectile has got."""

_FLAGS = {
    name.lower(): bit
    for name, bit in vars(contacts).items()
    if name.isupper() and isinstance(bit, int) and bit.bit_count() == 1
}
_UNSAVED = ("row", "other_row", "flags")
_FAR = 1000 * MAX_COORDINATE
_RANGES: dict[str, tuple[float, float]] = {
    **dict.fromkeys(("entity", "other"), (1, MAX_ID)),
    **dict.fromkeys(("normal.x", "normal.y"), (-1.001, 1.001)),
    **dict.fromkeys(("point.x", "point.y", "depth", "overlap"), (-_FAR, _FAR)),
    **dict.fromkeys(("drift.x", "drift.y", "swung"), (-_FAR, _FAR)),
    **dict.fromkeys(("seconds", "age", "pierced"), (0, checks.LARGEST)),
    **dict.fromkeys(("last_root", "last_part", "earlier_root", "earlier_part"), (0, MAX_ID)),
    "time": (contacts.UNTIMED, 1),
    "island": (-1, MAX_ID),
}
"""The range of each column that has a tighter one than its type gives it."""

_EVENTS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("contact_begin", "contact_end"), (Hit,)),
    **dict.fromkeys(("death", "joint_break", "out_of_bounds"), (int,)),
    "damage": (Hit, float),
}


def _columns_of(array: NDArray[Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    for name in array.dtype.names or ():
        if array[name].dtype.names:
            yield from _columns_of(array[name], f"{prefix}{name}.")
        elif prefix + name not in _UNSAVED:
            yield prefix + name, array[name]


def _rest_columns(saved: NDArray[Any]) -> dict[str, NDArray[Any]]:
    return dict(_columns_of(saved[["seconds", "drift", "swung", "island"]]))


def described(state: State) -> dict[str, Any]:
    rows, config = state.rows, vars(state.config)
    record = rows.saved["record"]
    shots = record[record["traits"]["has_projectile"]]
    flights = zip(*(each.tolist() for each in (shots["entity"], *_flights(shots))), strict=True)
    flagged = {name: np.flatnonzero(rows.contacts["flags"] & bit) for name, bit in _FLAGS.items()}
    rests = {name: column.tolist() for name, column in _rest_columns(rows.saved).items()}
    return {
        "config": {name: value for name, value in config.items() if name not in OF_THE_MACHINE},
        "next_id": state.table.numbering.next_id,
        "deleted": sorted(map(int, state.table.dead)),
        "flights": [dict(zip(("entity", *FLIGHT), each, strict=True)) for each in flights],
        "turning": record["entity"][record["detail"]["turned"] != 0].tolist(),
        "last_dt": rows.last_dt,
        "has_ignored": rows.has_ignored,
        "contacts": {
            "columns": {name: column.tolist() for name, column in _columns_of(rows.contacts)},
            "flags": {name: places.tolist() for name, places in flagged.items() if len(places)},
        },
        "rests": rests | {"entity": record["entity"].tolist()} if state.config.sleep else None,
        "events": [
            [each._asdict() if isinstance(each, Hit) else each for each in event]
            for event in state.unsent
        ],
    }


def _flights(records: NDArray[Any]) -> list[NDArray[Any]]:
    return [records["traits"][name] for name in FLIGHT]


def _require_known(names: Iterable[str], known: Container[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"it has the unknown field {checks.shown(name)}; upgrade ecsphys")


def _column(name: str, values: Any, dtype: Any, count: int) -> NDArray[Any]:
    """Check a list of `count` numbers, and return it as an array."""
    kind = np.dtype(dtype).kind
    types: dict[str, set[type]] = {"b": {bool}, "i": {int}, "f": {int, float}}
    allowed = types[kind]
    if type(values) is not list or len(values) != count or not allowed >= set(map(type, values)):
        raise ValueError(f"its {name} is not a list of {count:,} numbers of the right type")
    if values and kind != "b":
        most = np.iinfo(dtype).max if kind == "i" else min(float(np.finfo(dtype).max), MAX_LOAD)
        low, high = _RANGES.get(name, (-most - 1, most))
        for value in (each for each in values if not low <= each <= high):
            raise ValueError(f"its {name} has {checks.shown(value)}, which is out of range")
    return np.array(values, dtype)


def _contacts(saved: dict[str, Any]) -> NDArray[Any]:
    records = np.zeros(count := len(saved["columns"]["entity"]), CONTACT)
    columns = dict(_columns_of(records))
    _require_known(saved["columns"], columns)
    _require_known(saved["flags"], _FLAGS)
    for name, values in saved["columns"].items():
        columns[name][:] = _column(name, values, columns[name].dtype, count)
    for name, places in saved["flags"].items():
        records["flags"][_column(name, places, np.int64, len(places))] |= _FLAGS[name]
    entity, other = records["entity"], records["other"]
    if (entity >= other).any() or (np.lexsort((other, entity)) != np.arange(count)).any():
        raise ValueError("its contacts are out of order")
    return records


def _hit(saved: dict[str, Any]) -> Hit:
    hit = Hit(**saved)
    return Hit(
        entity=checks.count("a hit's entity", hit.entity, MAX_ID),
        other=checks.count("a hit's other", hit.other, MAX_ID),
        normal=checks.point("a hit's normal", hit.normal),
        point=checks.point("a hit's point", hit.point, _FAR),
        depth=checks.number("a hit's depth", hit.depth, MAX_LOAD),
        speed=checks.number("a hit's speed", hit.speed, MAX_LOAD),
        began=checks.flag("a hit's began", hit.began),
        tile=None if hit.tile is None else _cell(*hit.tile),
        time=checks.at_least_zero("a hit's time", hit.time, 1),
    )


def _cell(column: Any, row: Any) -> tuple[int, int]:
    return checks.whole("a hit's column", column), checks.whole("a hit's row", row)


def _event(name: str, *arguments: Any) -> tuple[Any, ...]:
    _require_known([name], _EVENTS)
    read: dict[type, Any] = {
        Hit: _hit,
        int: lambda each: checks.count("an event's entity", each, MAX_ID),
        float: lambda each: checks.number("an event's amount", each, MAX_LOAD),
    }
    return name, *(read[kind](each) for kind, each in zip(_EVENTS[name], arguments, strict=True))


class Engine(NamedTuple):
    """The engine's state from a save, checked."""

    config: Config
    next_id: int
    dead: frozenset[int]
    rows: Rows
    """With no saved rows, since those come from the components."""
    columns: list[tuple[NDArray[np.int64], str, NDArray[Any]]]
    """The entities, the name and the values of each column that the components leave out."""
    unsent: list[tuple[Any, ...]]

    def completed(self, rows: Rows) -> Rows:
        """Add the flights and the sleep state to the rows of the loaded components."""
        saved = np.frombuffer(data := bytearray(rows.saved_bytes), rows.saved.dtype)
        record = saved["record"]
        for entities, name, values in self.columns:
            _, here, there = np.intersect1d(record["entity"], entities, return_indices=True)
            if name in FLIGHT:
                flies = record["traits"]["has_projectile"][here]
                record["traits"][name][here[flies]] = values[there[flies]]
            elif name == "turned":
                record["detail"][name][here] = values[there]
            else:
                _rest_columns(saved)[name][here] = values[there]
        return self.rows._replace(saved_bytes=bytes(data))


def checked(saved: dict[str, Any]) -> Engine:
    _require_known(saved["config"], vars(Config()))
    columns, flights = [], saved["flights"]
    for each in flights:
        _require_known(each, ("entity", *FLIGHT))
    unflown = np.zeros((), Traits)
    shots = _column("entity", [each["entity"] for each in flights], np.int64, len(flights))
    for name in FLIGHT:
        values = [each.get(name, unflown[name].item()) for each in flights]
        columns.append((shots, name, _column(name, values, unflown[name].dtype, len(shots))))
    if (rests := saved["rests"]) is not None:
        resting = _column("entity", rests["entity"], np.int64, len(rests["entity"]))
        for name, blank in _rest_columns(np.zeros(len(resting), SAVED_ROW)).items():
            values = (
                rests[name] if name in ("seconds", "island") else rests.get(name, blank.tolist())
            )
            columns.append((resting, name, _column(name, values, blank.dtype, len(resting))))
    # Between two steps, all that matters of a body's last turn is that it had one.
    turning = _column("entity", ids := saved.get("turning", []), np.int64, len(ids))
    columns.append((turning, "turned", np.full(len(turning), 1e-300)))
    last_dt = saved["last_dt"] and checks.positive("last_dt", saved["last_dt"], MIN_DT, 3600)
    has_ignored = checks.flag("has_ignored", saved.get("has_ignored", False))
    return Engine(
        Config(**saved["config"]),
        checks.count("next_id", saved["next_id"], MAX_ID),
        frozenset(_column("entity", saved["deleted"], np.int64, len(saved["deleted"])).tolist()),
        Rows(b"", _contacts(saved["contacts"]).tobytes(), True, float(last_dt), has_ignored),
        columns,
        [_event(*each) for each in saved["events"]],
    )
