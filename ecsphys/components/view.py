"""The base of `Transform` and `Body`.

Copying them in and out of the arrays would cost more than the whole step. So while one is attached
to an entity that the plugin knows, it is a view of that entity's row. Before and after, it holds
its values as bytes, laid out as its part of the kernels' `RowRecord`.
"""

import struct
from collections.abc import Callable
from operator import itemgetter
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar, dataclass_transform

from ..kernels.state.bodies import ASLEEP, RowRecord
from ..packing import layout, offset_of
from .base import Component
from .lock import LOCK

FIELDS: list[str] = []
"""The fields of all the views, in the order of their columns."""

DECLARED: dict[str, tuple[type["View"], "Field"]] = {}
"""The class and the declaration of each field, by the field's name."""

TELEPORTING: set[int] = set()
"""The columns that hold an entity's position. Writing to one is a teleport."""


IN_ROW = {
    "x": "position.x",
    "y": "position.y",
    "vx": "velocity.x",
    "vy": "velocity.y",
}
"""The fields of views that are in `Row`, with their paths there. The rest are in `Detail`."""


def path_of(name: str) -> str:
    """Where a field of a view is, in its `Row` or its `Detail`."""
    return IN_ROW.get(name, name.lstrip("_"))


def _record_path(name: str) -> str:
    return path_of(name) if name in IN_ROW else f"detail.{path_of(name)}"


class Columns(Protocol):
    """The arrays behind attached views."""

    columns: list[Any]
    """One array for each name in `FIELDS`, indexed by row."""

    changes: dict[int, int]
    maps: dict[int, int]
    in_progress: bool
    """Whether a step or a sync is under way, or has been interrupted."""

    sleeps: bool
    """Whether bodies may be asleep."""

    flags: Any
    owner: Any

    def wake(self, row: int) -> None:
        """Have the next sync wake a row."""

    def recover(self) -> None:
        """Undo or finish any step, sync or write that has been interrupted."""

    def rewrite(self, row: int, first: int, values: tuple[Any, ...]) -> None:
        """Set all of a view's fields, from the column `first` on."""

    def write(self, row: int, column: int, value: Any) -> None:
        """Set a field that other data depends on."""


class View(Component):
    __slots__ = ("_row", "_table")
    _table: Columns | None
    _row: Any  # the row's index, or the bytes of its values
    _declared: ClassVar[tuple[str, ...]]
    """The names of all the view's fields: those in `_names`, and then the private ones."""
    _span: ClassVar[slice]
    """The bytes of a `RowRecord` that hold this view's fields."""
    _offsets: ClassVar[dict[str, int]]
    """The offset of each field within `_span`, in ascending order."""
    _format: ClassVar[struct.Struct]

    def _unpacked(self) -> dict[str, Any]:
        return dict(zip(self._offsets, self._format.unpack(self._row), strict=True))

    def _pack(self, values: dict[str, Any]) -> None:
        self._row = self._format.pack(*map(values.__getitem__, self._offsets))

    @classmethod
    def _holding(cls, rows: list[bytes]) -> list[Any]:
        """A detached view for each of some packed values."""
        made = [object.__new__(cls) for _ in rows]
        for each, row in zip(made, rows, strict=True):
            each._table, each._row = None, row
        return made

    def _values(self) -> tuple[Any, ...]:
        """The view's fields as they are stored, in the order of `_declared`."""
        with LOCK:
            if (table := self._recovered_table()) is None:
                return tuple(map(self._unpacked().__getitem__, self._declared))
            first = FIELDS.index(self._declared[0])
            return tuple(each[self._row] for each in table.columns[first:][: len(self._declared)])

    def _state(self) -> dict[str, Any]:
        return {name: self._own(name) for name in self._declared}

    def _restore(self, state: dict[str, Any]) -> None:
        private = {
            name: state.pop(name) for name in self._declared if name[0] == "_" and name in state
        }
        super()._restore(state)
        for name, value in private.items():
            setattr(self, name, value)

    def _capture(self) -> Any:
        """While it is attached, its values are in its row, which a snapshot saves with the rest."""
        return self._row if getattr(self, "_table", self) is None else None

    def _put_back(self, captured: Any) -> None:
        if captured is not None and self._table is None:
            self._row = captured

    def _vet(self, values: tuple[Any, ...]) -> None:
        """Raise if the proposed values of the view's fields conflict with one another."""

    def _vet_attached(self, values: tuple[Any, ...]) -> None:
        """Raise if the proposed values conflict with the entity's other components."""

    def _recovered_table(self) -> Columns | None:
        """Return the arrays behind the view, or None if it is detached.

        Any interrupted work on them is dealt with first. The caller holds the lock.
        """
        if self._table is not None and self._table.in_progress:
            self._table.recover()
        return self._table

    def _reset(self, values: tuple[Any, ...]) -> None:
        """Set every field of a view that is already initialised."""
        with LOCK:
            if (table := self._recovered_table()) is None:
                self._pack(dict(zip(self._declared, values, strict=True)))
            else:
                self._vet_attached(values)
                table.rewrite(self._row, FIELDS.index(self._names[0]), values)


V = TypeVar("V", bound=View)


class Field(NamedTuple):
    check: Callable[[str, Any], Any]
    doc: str
    default: Any
    kw_only: bool
    plain: bool
    teleports: bool
    vetted: bool
    init: bool


def field(
    check: Callable[[str, Any], Any],
    doc: str,
    *,
    default: Any,
    kw_only: bool = False,
    plain: bool = False,
    teleports: bool = False,
    vetted: bool = False,
    init: bool = True,
) -> Any:
    """Declare a field of a view.

    The kernels derive nothing from a `plain` field, so a write to one only wakes the body. A field
    whose default is None stores None as 0. A private field has `init=False`, and comes last.
    """
    return Field(check, doc, default, kw_only, plain, teleports, vetted, init)


class Composite(NamedTuple):
    """See `composite`."""


def composite(*, default: None, kw_only: bool) -> Any:
    """Declare a setting that private fields store. The class then gives it a property."""
    return Composite()


def _attribute(cls: type[View], name: str, declared: Field, column: int) -> property:
    label, unpack = f"{cls.__name__}.{name}", cls._format.unpack
    own, place = cls._declared.index(name), [*cls._offsets].index(name)
    check, plain, teleports = declared.check, declared.plain, declared.teleports

    def read(self: View) -> Any:
        table = self._table
        if table is None:
            return unpack(self._row)[place]
        if not table.in_progress:
            # With no call since `_table` was read, no other thread can have run.
            return table.columns[column][self._row]
        with LOCK:
            table = self._recovered_table()
            return unpack(self._row)[place] if table is None else table.columns[column][self._row]

    def write(self: View, value: Any) -> None:
        # Check first, since converting a number may run the game's code.
        value = check(label, value)
        table = self._table
        if (
            table is not None
            and not table.in_progress
            and self._row not in table.maps
            and not (table.sleeps and table.flags[self._row] & ASLEEP)
        ):
            # This is `table.write` inlined, since a call could let another thread run.
            if teleports or not (plain or self._row in table.changes):
                table.changes[self._row] = teleports
            table.columns[column][self._row] = value
            return
        with LOCK:
            if (table := self._recovered_table()) is None:
                self._pack(self._unpacked() | {name: value})
            elif plain and not (
                table.flags[self._row] & ASLEEP and table.columns[column][self._row] != value
            ):
                table.columns[column][self._row] = value
            else:
                table.write(self._row, column, value)

    def vet_and_write(self: View, value: Any) -> None:
        value = check(label, value)
        with LOCK:
            values = self._values()
            values = (*values[:own], value, *values[own + 1 :])
            self._vet(values)
            if self._table is not None:
                self._vet_attached(values)
            write(self, (value or None) if declared.default is None else value)

    def read_optional(self: View) -> Any:
        return read(self) or None

    getter = read_optional if declared.default is None else read
    return property(getter, vet_and_write if declared.vetted else write, doc=declared.doc)


def _constructor(cls: type[View], fields: dict[str, Field], composites: list[str]) -> Any:
    """Generate a view's `__init__` from source text, as a dataclass does.

    A loop over the fields would slow down each spawn.
    """
    public = [name for name, each in fields.items() if each.init]
    parameters = [f"{name}=default_{name}" for name in public]
    if (positional := sum(not fields[name].kw_only for name in public)) < len(public):
        parameters.insert(positional, "*")
    parameters += [f"{name}=None" for name in composites]
    # Each is checked on a spare view first, so that a bad value leaves this one as it was.
    tried = "".join(f"    if {n} is not None:\n        blank().{n} = {n}\n" for n in composites)
    given = "".join(f"    if {n} is not None:\n        self.{n} = {n}\n" for n in composites)
    checked = tried + "".join(
        f"    {name} = stored_{name} if {name} is default_{name} "
        f"else check_{name}('{cls.__name__}.{name}', {name})\n"
        for name in public
    )
    values, packed = (
        ", ".join(name if name in public else f"stored_{name}" for name in names)
        for names in (fields, cls._offsets)
    )
    vetted = [f"{name} is not stored_{name}" for name in public if fields[name].vetted]
    scope: dict[str, Any] = {"pack": cls._format.pack, "blank": cls}
    for name, each in fields.items():
        scope[f"check_{name}"], scope[f"default_{name}"] = each.check, each.default
        scope[f"stored_{name}"] = 0.0 if each.default is None else each.default
    exec(
        f"def __init__(self, {', '.join(parameters)}):\n{checked}"
        f"    if {' or '.join(vetted) or False}:\n"
        f"        self._vet(({values}))\n"
        "    if hasattr(self, '_table'):\n"
        f"        self._reset(({values}))\n"
        "    else:\n"
        f"        self._table, self._row = None, pack({packed})\n{given}",
        scope,
    )
    constructor = scope["__init__"]
    constructor.__qualname__ = f"{cls.__name__}.__init__"
    constructor.__annotations__ = {name: cls.__annotations__[name] for name in public + composites}
    return constructor


@dataclass_transform(eq_default=False, field_specifiers=(field, composite))
def view(cls: type[V]) -> type[V]:
    """Make a view's constructor, attributes and stored state from its fields."""
    fields = {name: each for name, each in vars(cls).items() if isinstance(each, Field)}
    composites = [name for name, each in vars(cls).items() if isinstance(each, Composite)]
    offsets = {name: offset_of(RowRecord, _record_path(name)) - cls._span.start for name in fields}
    cls._declared, cls._offsets = tuple(fields), dict(sorted(offsets.items(), key=itemgetter(1)))
    paths = list(map(_record_path, cls._offsets))
    cls._format = layout(RowRecord, paths, cls._span.start, cls._span.stop)
    for name, declared in fields.items():
        setattr(cls, name, _attribute(cls, name, declared, len(FIELDS)))
        if declared.teleports:
            TELEPORTING.add(len(FIELDS))
        FIELDS.append(name)
        DECLARED[name] = cls, declared
    made = {
        "__init__": _constructor(cls, fields, composites),
        "__match_args__": tuple(
            name for name, each in fields.items() if each.init and not each.kw_only
        ),
        # Pickles name the public path.
        "__module__": "ecsphys",
        "_names": (*(name for name, each in fields.items() if each.init), *composites),
    }
    for name, value in made.items():
        setattr(cls, name, value)
    return cls
