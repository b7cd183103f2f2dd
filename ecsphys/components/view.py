"""The base of `Transform` and `Body`.

Copying them in and out of the arrays would cost more than the whole step. So while one is attached
to an entity that the plugin knows, it is a view of that entity's row. Before and after, it holds
its values in a list.
"""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar, dataclass_transform

from ..kernels.state.bodies import ASLEEP
from .base import Component
from .lock import LOCK

FIELDS: list[str] = []
"""The fields of all the views, in the order of their columns."""

RARE: dict[str, Any] = {}
"""The last of those, with their defaults. They take no room in a world that never sets one."""

DECLARED: dict[str, tuple[type["View"], "Field"]] = {}
"""The class and the declaration of each."""

TELEPORTING: set[int] = set()
"""The columns that say where an entity is."""


class Columns(Protocol):
    """The arrays behind attached views."""

    columns: list[Any]
    """One for each of `FIELDS`, indexed by row."""

    changes: dict[int, int]
    maps: dict[int, int]
    unsettled: bool
    """Whether a step or a sync is under way, or has been cut short."""

    sleeps: bool
    """Whether bodies may be asleep."""

    flags: Any
    owner: Any

    def wake(self, row: int) -> None:
        """Have the next sync wake a row."""

    def settle(self) -> None:
        """Take back or finish whatever has been cut short."""

    def rewrite(self, row: int, first: int, values: list[Any]) -> None:
        """Set all of a view's fields, from the column `first` on."""

    def write(self, row: int, column: int, value: Any) -> None:
        """Set a field that other data depends on."""


class View(Component):
    __slots__ = ("_row", "_table")
    _table: Columns | None
    _row: Any  # the row's index, or the values themselves
    _declared: ClassVar[tuple[str, ...]]
    """Its `_names`, and then the private ones."""

    def _values(self) -> dict[str, Any]:
        return {name: getattr(self._builtin, name).__get__(self) for name in self._declared}

    def _state(self) -> dict[str, Any]:
        values = self._values().items()
        return {name: value for name, value in values if name not in RARE or value != RARE[name]}

    def _arguments(self) -> dict[str, Any]:
        return {name: value for name, value in self._state().items() if name[0] != "_"}

    def _needs_format_2(self) -> bool:
        return not RARE.keys().isdisjoint(self._state())

    def _restore(self, state: dict[str, Any]) -> None:
        private = {
            name: state.pop(name) for name in self._declared if name[0] == "_" and name in state
        }
        super()._restore(state)
        for name, value in private.items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in self._arguments())
        return f"{type(self).__name__}({', '.join(shown)})"

    def _vet(self, values: dict[str, Any]) -> None:
        """Raise if new values for all the fields don't suit one another, or the entity."""

    def _vet_write(self, name: str, value: Any) -> None:
        """The same for one field that is declared `vetted`."""

    def _settled_table(self) -> Columns | None:
        """The arrays that it views, once they can be trusted. The caller holds the lock."""
        if self._table is not None and self._table.unsettled:
            self._table.settle()
        return self._table

    def _reset(self, values: list[Any]) -> None:
        """Set every field of a view that has been made before."""
        with LOCK:
            if (table := self._settled_table()) is None:
                self._row = values
            else:
                table.rewrite(self._row, FIELDS.index(self._names[0]), values)


V = TypeVar("V", bound=View)


class Field(NamedTuple):
    check: Callable[[str, Any], Any]
    doc: str
    default: Any
    kw_only: bool
    plain: bool
    teleports: bool
    rare: bool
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
    rare: bool = False,
    vetted: bool = False,
    init: bool = True,
) -> Any:
    """Declare a field of a view. Nothing is derived from a `plain` one, so a write only wakes it.

    A private one has `init=False`, and comes last.
    """
    return Field(check, doc, default, kw_only, plain, teleports, rare, vetted, init)


def _attribute(label: str, declared: Field, own: int, column: int) -> property:
    check, plain, teleports = declared.check, declared.plain, declared.teleports
    name = label.partition(".")[2]

    def read(self: View) -> Any:
        table = self._table
        if table is None:
            return self._row[own]
        if not table.unsettled:
            # With no call since `_table` was read, no other thread can have run.
            return table.columns[column][self._row]
        with LOCK:
            table = self._settled_table()
            return self._row[own] if table is None else table.columns[column][self._row]

    def write(self: View, value: Any) -> None:
        value = check(label, value)  # first, since a number's own methods may do anything
        table = self._table
        if (
            table is not None
            and not table.unsettled
            and self._row not in table.maps
            and not (table.sleeps and table.flags[self._row] & ASLEEP)
        ):
            # `table.write`, without the call that would let another thread in.
            if teleports or not (plain or self._row in table.changes):
                table.changes[self._row] = teleports
            table.columns[column][self._row] = value
            return
        with LOCK:
            if (table := self._settled_table()) is None:
                self._row[own] = value
            elif plain and not (
                table.flags[self._row] & ASLEEP and table.columns[column][self._row] != value
            ):
                table.columns[column][self._row] = value
            else:
                table.write(self._row, column, value)

    def vet_and_write(self: View, value: Any) -> None:
        value = check(label, value)
        with LOCK:
            self._vet_write(name, value)
            write(self, value)

    return property(read, vet_and_write if declared.vetted else write, doc=declared.doc)


def _constructor(cls: type[View], fields: dict[str, Field]) -> Any:
    """Written out as source, as a dataclass's is: a loop over the fields would slow each spawn."""
    public = [name for name, each in fields.items() if each.init]
    parameters = [f"{name}=default_{name}" for name in public]
    if (positional := sum(not fields[name].kw_only for name in public)) < len(public):
        parameters.insert(positional, "*")
    values = ", ".join(
        f"{name} if {name} is default_{name} else check_{name}('{cls.__name__}.{name}', {name})"
        if name in public
        else f"default_{name}"
        for name in fields
    )
    rare_given = " or ".join(
        f"{name} is not default_{name}" for name in public if fields[name].rare
    )
    scope: dict[str, Any] = {f"check_{name}": each.check for name, each in fields.items()}
    scope |= {f"default_{name}": each.default for name, each in fields.items()}
    exec(
        f"def __init__(self, {', '.join(parameters)}):\n"
        f"    values = [{values}]\n"
        f"    if {rare_given or False}:\n"
        "        self._vet(dict(zip(self._declared, values)))\n"
        "    if hasattr(self, '_table'):\n"
        "        self._reset(values)\n"
        "    else:\n"
        "        self._table, self._row = None, values\n",
        scope,
    )
    constructor = scope["__init__"]
    constructor.__qualname__ = f"{cls.__name__}.__init__"
    constructor.__annotations__ = {name: cls.__annotations__[name] for name in public}
    return constructor


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def view(cls: type[V]) -> type[V]:
    """Make a view's constructor, attributes and stored state from its fields."""
    fields = {name: each for name, each in vars(cls).items() if isinstance(each, Field)}
    for own, (name, declared) in enumerate(fields.items()):
        setattr(cls, name, _attribute(f"{cls.__name__}.{name}", declared, own, len(FIELDS)))
        if declared.teleports:
            TELEPORTING.add(len(FIELDS))
        if declared.rare:
            RARE[name] = declared.default
        FIELDS.append(name)
        DECLARED[name] = cls, declared
    made = {
        "__init__": _constructor(cls, fields),
        "__match_args__": tuple(
            name for name, each in fields.items() if each.init and not each.kw_only
        ),
        # Pickles name the public path.
        "__module__": "ecsphys",
        "_declared": tuple(fields),
        "_names": tuple(name for name, each in fields.items() if each.init),
    }
    for name, value in made.items():
        setattr(cls, name, value)
    return cls
