"""Builds components from the tables of a save, which may hold anything.

It runs no code that the tables choose, other than that of the classes in `types`, the defaults of
new fields, and the `__hash__` and `__eq__` of what is used as a key.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NewType

from .. import checks
from ..components import Motor, Shape, Spring
from ..kernels.base.limits import MAX_ID
from ..store.entity_table import Owned
from ..vector import Vec2
from . import making
from .classes import Classes, spelled
from .container import MAX_BYTES, MAX_VALUES
from .encoding import Tables, Unsavable
from .forms import ATOMS
from .layouts import Layout

MAX_NESTING = 100
"""How deeply a key, or the state of one of our components, may be nested."""

MOST_COLLISIONS = 1000
_UNMADE: Any = object()


class Decoder:
    """Makes each value in two moves, so that values can hold each other.

    A value that can change first *exists*, empty. It is *finished* once it has its parts. One that
    can't change comes to exist as it is finished. A value that needs another *waits* for it.
    """

    def __init__(self, tables: Tables, classes: Classes, trial: bool = False) -> None:
        """A `trial` only checks the tables, and runs none of the game's code that it can avoid."""
        self._tables, self._classes, self._trial = tables, classes, trial
        self._layouts = [Layout(each, classes) for each in tables.layouts]
        count = len(tables.values)
        self._made: list[Any] = [_UNMADE] * count
        self._entered, self._finished = bytearray(count), bytearray(count)
        self._waiting: defaultdict[int, list[tuple[int, Iterator[int]]]] = defaultdict(list)
        self._costs: dict[int, tuple[int, int]] = {}
        """The work and the depth of hashing each value that is hashed by its parts."""
        self._work, self._bytes = 2 * MAX_VALUES, 2 * MAX_BYTES
        self._cut_blobs()

    def _layout_of(self, place: int) -> Layout:
        entry = self._tables.values[place]
        if type(entry) is not list or type(entry[0]) is not int or entry[0] < 0:
            raise ValueError(f"value {place} is damaged")
        return self._layouts[entry[0]]

    def _cut_blobs(self) -> None:
        start, blobs = 0, self._tables.blobs
        for place, entry in enumerate(self._tables.values):
            layout = self._layout_of(place)
            if layout.cls is bytes and layout.form == "bytes":
                if not 0 <= checks.whole("a length", entry[1]) <= len(blobs) - start:
                    raise ValueError(f"value {place} is longer than the file")
                self._made[place], start = blobs[start : start + entry[1]], start + entry[1]
                self._entered[place] = self._finished[place] = True

    def _places(self, references: list[Any]) -> list[int]:
        places = []
        for each in references:
            if type(each) not in ATOMS:
                is_valid = type(each) is list and len(each) == 1 and type(each[0]) is int
                if not is_valid or not 0 <= each[0] < len(self._made):
                    raise ValueError(f"{checks.shown(each)} is neither a value nor its index")
                places.append(each[0])
        return places

    def _value(self, reference: Any) -> Any:
        return self._made[reference[0]] if type(reference) is list else reference

    def entities(self) -> dict[int, Owned]:
        found: dict[int, Owned] = {}
        kinds: dict[str, type] = {}
        for entity, *pairs in self._tables.entities:
            if checks.count("an entity's id", entity, MAX_ID) in found:
                raise ValueError(f"it has entity {entity} twice")
            for place in self._places(pairs[1::2]):
                self._build(place)
            for name in pairs[::2]:
                if name not in kinds:
                    kinds[name] = self._classes.find(checks.instance("a class's name", name, str))
                    if not issubclass(type(kinds[name]), type | NewType):
                        raise ValueError(f"{spelled(name)} is not a class")
            found[entity] = {
                kinds[name]: self._value(each)
                for name, each in zip(pairs[::2], pairs[1::2], strict=True)
            }
        return found

    def _build(self, root: int) -> None:
        """Finish a value and all that it leads to, the innermost first."""
        stack, place = [root], root
        try:
            while stack:
                place = stack.pop()
                if place < 0:
                    place = ~place
                    self._finish_when_ready(place)
                elif not self._entered[place]:
                    self._entered[place] = True
                    layout, entry = self._layout_of(place), self._tables.values[place]
                    items = entry[1 + len(layout.fields) :]
                    self._made[place] = making.empty(layout, items, _UNMADE, self._trial)
                    stack += [~place, *reversed(self._places(entry[1:]))]
            if self._waiting:
                place = next(iter(self._waiting))
                raise ValueError("it holds itself in a way that can't be rebuilt")
        except (Unsavable, MemoryError):
            raise
        except Exception as error:
            raise Unsavable(place, _explained(error)) from error

    def _needs(self, place: int) -> Iterator[int]:
        """Yield, one at a time, each value that must be finished before this one can be."""
        layout, entry = self._layout_of(place), self._tables.values[place]
        items = entry[1 + len(layout.fields) :]
        for each in self._places(entry[1:]):
            is_needed = layout.hashes_parts and self._layout_of(each).hashes_parts
            if self._made[each] is _UNMADE or (is_needed and not self._finished[each]):
                yield each
        is_filled_by_code = layout.form in ("stored", "rebuilt")
        for each in self._places(items if is_filled_by_code else layout.keys_among(items)):
            if not self._finished[each] and (is_filled_by_code or self._layout_of(each).has_hash):
                yield each

    def _finish_when_ready(self, first: int) -> None:
        ready = [(first, self._needs(first))]
        while ready:
            place, needs = ready.pop()
            if (needed := next(needs, None)) is not None:
                self._waiting[needed].append((place, needs))
                continue
            try:
                self._finish(place)
            except MemoryError:
                raise
            except Exception as error:
                raise Unsavable(place, _explained(error)) from error
            self._finished[place] = True
            ready += self._waiting.pop(place, ())

    def _finish(self, place: int) -> None:
        layout, entry = self._layout_of(place), self._tables.values[place]
        parts = list(map(self._value, entry[1:]))
        count = len(layout.fields)
        fields, items = dict(zip(layout.fields, parts[:count], strict=True)), parts[count:]
        if layout.hashes_parts:
            costs = [self._costs.get(each, (1, 0)) for each in self._places(entry[1:])]
            work = min(len(parts) + sum(each for each, _ in costs), 2 * MAX_VALUES + 1)
            self._costs[place] = work, 1 + max((depth for _, depth in costs), default=0)
        if keys := layout.keys_among(entry[1 + count :]):
            self._check_keys(keys)
        if layout.form == "stored" and layout.has_plain_state:
            self._check_plain(fields, MAX_NESTING)
        elif layout.form in making.FROM_PLAIN_ITEMS:
            self._check_plain(items, MAX_NESTING)
        self._made[place] = making.finish(layout, self._made[place], items, fields, self._trial)

    def _spend(self, work: int, size: int = 0) -> None:
        """Count what a value costs each time that it is used, since a small file can repeat it."""
        self._work, self._bytes = self._work - work, self._bytes - size
        if self._work < 0 or self._bytes < 0:
            raise ValueError("it repeats its parts so often that it is past the limits on size")

    def _check_keys(self, keys: list[Any]) -> None:
        """Refuse keys whose hashing would overflow the stack, or take for ever."""
        for each in self._places(keys):
            work, depth = self._costs.get(each, (1, 0))
            self._spend(work)
            if depth > MAX_NESTING:
                raise ValueError(f"it has a key that is nested over {MAX_NESTING} deep")
        if len(keys) > MOST_COLLISIONS:
            hashes = sorted(hash(self._value(each)) for each in keys)
            if any(a == b for a, b in zip(hashes, hashes[MOST_COLLISIONS:], strict=False)):
                raise ValueError(f"it has over {MOST_COLLISIONS:,} keys with the same hash")

    def _check_plain(self, value: Any, depth: int) -> None:
        """Refuse all but built-in data, since our own code will iterate and convert it."""
        cls = type(value)
        if cls in (dict, list, tuple, Vec2):
            if not depth:
                raise ValueError(f"it is nested over {MAX_NESTING} deep")
            self._spend(len(value))
            for each in (*value, *value.values()) if cls is dict else value:
                if type(each) not in ATOMS:
                    self._check_plain(each, depth - 1)
        elif cls is bytes:
            self._spend(0, len(value))
        elif cls is Shape:
            self._spend(sum(len(piece.points) for piece in value.pieces))
        elif cls not in (Motor, Spring):
            raise ValueError(f"it has a {cls.__name__} where only plain data can be")


def _explained(error: Exception) -> str:
    is_clear = isinstance(error, ValueError | TypeError)
    return str(error) if is_clear else f"it is damaged ({type(error).__name__}: {error})"
