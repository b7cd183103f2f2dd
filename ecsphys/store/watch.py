"""Learns which entities have changed. Only this and `census.py` touch esper's private state.

esper has no hooks, and scanning a world for replaced components takes longer than a step. But it
tells a per-type set of every addition, replacement and removal. `HookedWatch` swaps those sets for
ones that take notes, so a change costs the same in a world of any size. If esper's insides are not
as expected, `ScanningWatch` gets the same answers, slowly, from the public API.
"""

import contextlib
import functools
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from threading import get_ident
from types import FrameType
from typing import Any

import esper

from ..components import (
    Body,
    Character,
    Contact,
    Damage,
    GridCell,
    Health,
    Projectile,
    Shape,
    TileMap,
    Transform,
)
from ..components.joints import JOINTS
from ..components.lock import LOCK

_GIVEN = (Contact, GridCell)
WATCHED = (Transform, Shape, TileMap, Body, Health, Damage, Projectile, Character, *JOINTS, *_GIVEN)

_LOOK = -1  # not an entity: it only makes `changed` true
_FEW_NOTES = 256
_NOTHING: Mapping[type, Any] = {}


@contextlib.contextmanager
def visiting(name: str) -> Iterator[None]:
    """Make an esper world current for a while."""
    current = esper.current_world
    esper.switch_world(name)
    try:
        yield
    finally:
        esper.switch_world(current)


def id_counter() -> object:
    """What gives out the current world's ids. `clear_database` and `physics.load` replace it."""
    counter = INCOMING.get() or getattr(esper, "_entity_count", None)
    return getattr(counter, "origin", counter)  # one that is wound back is still the same


class Loaded:
    """The `id_counter` of a world that has come from a save."""


INCOMING: ContextVar[Loaded | None] = ContextVar("incoming", default=None)
"""Set while a save is unpickled, whose components belong to the world that it will make."""


LOOP_CODE = getattr(esper.process, "__code__", None)
_LOOPS = {"process", "timed_process"}
_ESPER = vars(esper)


def loop_running(system: esper.Processor, caller: FrameType | None) -> FrameType | None:
    """The call of `esper.process` whose turn has come to a system, or None if it is run by hand."""
    frame = caller
    while frame is not None:
        if frame.f_globals is _ESPER and frame.f_code.co_name in _LOOPS:
            direct = frame is caller or any(each is system for each in frame.f_locals.values())
            return frame if direct else None
        frame = frame.f_back
    return None


def is_running(call: FrameType, thread: int) -> bool:
    """Whether a call on some thread has yet to return or raise."""
    frame = sys._getframe(1) if thread == get_ident() else sys._current_frames().get(thread)
    while frame is not None and frame is not call:
        frame = frame.f_back
    return frame is not None


def _is_another(thread: int | None) -> bool:
    """Whether a thread is alive, and isn't the caller's."""
    if thread is None or thread == get_ident():
        return False
    return any(each.ident == thread for each in threading.enumerate())


class Watch:
    """The esper world that was current when this was made."""

    def __init__(self) -> None:
        self.name = esper.current_world
        # A name can be deleted and used again. This dict is public, and belongs to one world.
        self.registry = esper.event_registry
        self.changed: set[int] = {_LOOK}
        """True whenever `take` may have something to tell."""
        self.taken: set[int] = set()
        """What `take` has told, until `finish`. A sync that is cut short is told it again."""
        self.stepper: int | None = None
        """The thread that last stepped the world."""
        self.is_visitor = False
        """Whether, at the last `take`, another thread may have been changing the world."""
        self._processors: list[Any] = getattr(esper, "_processors", [])

    def runs_before(self, system: esper.Processor, other: esper.Processor) -> bool:
        """Whether both are in the world, in that order."""
        places = {id(each): place for place, each in enumerate(self._processors)}
        if id(system) in places and id(other) in places:
            return places[id(system)] < places[id(other)]
        return system.priority > other.priority

    @contextlib.contextmanager
    def visit(self) -> Iterator[bool]:
        """Make this world current for a while. It yields False if the world has been deleted."""
        if esper.event_registry is self.registry or self.name not in esper.list_worlds():
            yield esper.event_registry is self.registry
            return
        with visiting(self.name):
            yield esper.event_registry is self.registry

    def reach(self) -> contextlib.AbstractContextManager[bool]:
        """As `visit`, but only as far as this watch's own methods need it."""
        return self.visit()

    def was_cleared(self) -> bool:
        """Whether `clear_database` has run since the last `start_afresh`."""
        return False

    def start_afresh(self) -> None:
        """Note that the store has forgotten the cleared world."""

    def take(self, stepping: bool = False) -> list[int]:
        """The entities that may have changed since the last `finish`, ascending."""
        raise NotImplementedError

    def finish(self) -> None:
        """Note that all that `take` told has been taken in."""
        self.taken = set()

    def components(self, entity: int) -> Mapping[type, Any]:
        """An entity's components by type. A deleted one has none, even if esper still lists it."""
        raise NotImplementedError

    def give(self, entity: int, component: Any) -> None:
        """Add one of the plugin's own components, which is no news."""
        raise NotImplementedError

    def _drain(self) -> list[int]:
        # Each call is atomic, so a note that another thread adds meanwhile isn't lost.
        noted = self.changed.copy()
        noted.discard(_LOOK)
        self.changed.add(_LOOK)
        self.taken |= noted
        self.changed -= noted
        return sorted(self.taken)


class _Notes:
    """The entities that esper has changed, for a store that may never come to read them."""

    __slots__ = ("changed", "dead", "entities", "knows", "latest", "room", "writer")

    def __init__(self, changed: set[int], knows: Callable[[int], bool]) -> None:
        self.changed, self.entities, self.knows = changed, esper._entities, knows
        self.latest, self.room = _LOOK, _FEW_NOTES
        self.writer: int | None = None
        self.dead: set[int] = set()

    def prune(self) -> None:
        """Forget the entities that have come and gone unseen."""
        with LOCK:
            gone = self.changed.difference(self.entities, (_LOOK, self.latest))
            self.changed.difference_update([each for each in gone if not self.knows(each)])
            self.room = 2 * len(self.changed) + _FEW_NOTES


class _Noting(set[int]):
    """A set of entities that notes those which pass through it."""

    __slots__ = ("notes",)

    def __init__(self, members: Iterable[int], notes: _Notes) -> None:
        super().__init__(members)
        self.notes = notes

    def add(self, entity: int) -> None:
        notes = self.notes
        notes.latest, notes.writer = entity, get_ident()
        notes.changed.add(entity)
        set.add(self, entity)
        if len(notes.changed) > notes.room:
            notes.prune()

    def __reduce__(self) -> tuple[Any, ...]:
        return set, (list(self),)


class _Dead(_Noting):
    """esper empties this last of all in `clear_database`."""

    __slots__ = ("emptied",)
    emptied: Callable[[], None]

    def clear(self) -> None:
        set.clear(self)
        self.emptied()


class _Members(_Noting):
    """esper throws a type's set away if it is false just after a `discard`. Then this never is."""

    __slots__ = ("shrunk",)

    def __init__(self, members: Iterable[int], notes: _Notes) -> None:
        super().__init__(members, notes)
        self.shrunk = False

    def discard(self, entity: Any) -> None:
        notes = self.notes
        if entity not in notes.dead:  # or else its going has been noted
            notes.latest, notes.writer = entity, get_ident()
            notes.changed.add(entity)
        set.discard(self, entity)
        self.shrunk = True

    def __bool__(self) -> bool:
        if self.shrunk:
            self.shrunk = False
            return True
        return any(True for _ in self)


class _Everyone:
    """Stands in for the set of a type that the plugin gives to every shape.

    Listing its members only when a game asks for them saves 42 bytes an entity for each such type.
    """

    def __init__(self, kind: type, notes: _Notes) -> None:
        self.kind, self.notes, self.shrunk = kind, notes, False

    def add(self, entity: int) -> None:
        notes = self.notes
        notes.latest, notes.writer = entity, get_ident()
        notes.changed.add(entity)
        if len(notes.changed) > notes.room:
            notes.prune()

    def discard(self, entity: int) -> None:
        notes = self.notes
        if entity not in notes.dead:
            notes.latest, notes.writer = entity, get_ident()
            notes.changed.add(entity)
        self.shrunk = True

    __bool__ = _Members.__bool__

    def __len__(self) -> int:
        """Too many, perhaps. esper only uses it to choose the smallest set to walk."""
        return len(self.notes.entities)

    def __iter__(self) -> Iterator[int]:
        return (entity for entity, owned in self.notes.entities.items() if self.kind in owned)

    def __reduce__(self) -> tuple[Any, ...]:
        return set, (list(self),)


class HookedWatch(Watch):
    """It never switches worlds, which would pull the current one from under another thread.

    esper calls a hook before it makes its change. So if another thread made the latest note, that
    change may be still to come: the note is kept until that thread's next, or the next step.
    """

    def __init__(self, knows: Callable[[int], bool] = lambda entity: True) -> None:
        super().__init__()
        self._entities, self._by_type = esper._entities, esper._components
        self._caches = esper._get_component_cache, esper._get_components_cache
        self._notes, self._cleared, self._unsure = _Notes(self.changed, knows), False, _LOOK
        self._dead = self._notes.dead = _Dead(esper._dead_entities, self._notes)
        self._dead.emptied = self._hook_again
        self._hook()
        esper._dead_entities = self._dead

    def _hook(self) -> None:
        for kind in WATCHED:
            if kind in _GIVEN:
                self._by_type[kind] = _Everyone(kind, self._notes)  # type: ignore[assignment]
                continue
            members = self._by_type[kind] = _Members(self._by_type.get(kind, ()), self._notes)
            self.changed.update(members)
        self._first_hook = self._by_type[WATCHED[0]]

    def _is_unhooked(self) -> bool:
        return self._by_type.get(WATCHED[0]) is not self._first_hook

    def _hook_again(self) -> None:
        if self._is_unhooked():
            with LOCK:
                self.changed.add(_LOOK)
                self._cleared = True
                self._hook()

    def reach(self) -> contextlib.AbstractContextManager[bool]:
        exists = esper.event_registry is self.registry or any(
            part is self.registry for part in esper._context_map.get(self.name, ())
        )
        return contextlib.nullcontext(exists)

    def was_cleared(self) -> bool:
        return self._cleared or self._is_unhooked()

    def start_afresh(self) -> None:
        self._hook_again()
        self._cleared = False

    def take(self, stepping: bool = False) -> list[int]:
        entities, notes = self._drain(), self._notes
        self.is_visitor = not stepping and _is_another(notes.writer)
        self._unsure = notes.latest
        if stepping:
            notes.writer = None
        return entities

    def finish(self) -> None:
        self.taken = set()
        if self.is_visitor:
            self.changed.add(self._unsure)
        else:
            self.changed.discard(_LOOK)

    def components(self, entity: int) -> Mapping[type, Any]:
        found = _NOTHING if entity in self._dead else self._entities.get(entity, _NOTHING)
        return dict(found) if self.is_visitor else found

    def give(self, entity: int, component: Any) -> None:
        if self._caches[0] or self._caches[1]:
            for cache in self._caches:
                cache.clear()
        self._entities[entity][type(component)] = component


class ScanningWatch(Watch):
    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[int, Mapping[type, Any]] = {}

    def reach(self) -> contextlib.AbstractContextManager[bool]:
        if _is_another(self.stepper):
            raise RuntimeError(
                "with this version of esper, only the thread that steps a world can query it; "
                "ask from that thread"
            )
        return self.visit()

    def was_cleared(self) -> bool:
        """It shows only once an id is in use again, with neither its old place nor its cells."""
        if esper.event_registry is not self.registry:
            return False
        for entity, then in self._seen.items():
            if GridCell in then and esper.entity_exists(entity):
                now = self.components(entity)
                return all(now.get(kind) is not then.get(kind) for kind in (Transform, GridCell))
        return False

    def start_afresh(self) -> None:
        self._seen.clear()

    def give(self, entity: int, component: Any) -> None:
        esper.add_component(entity, component)
        self._seen[entity] = self.components(entity)

    def take(self, stepping: bool = False) -> list[int]:
        entities = {entity for kind in WATCHED for entity, _ in esper.get_component(kind)}
        for entity in entities | self._seen.keys():
            now, then = self.components(entity), self._seen.get(entity, _NOTHING)
            if any(now.get(kind) is not then.get(kind) for kind in WATCHED):
                self.changed.add(entity)
            if now:
                self._seen[entity] = now
            else:
                self._seen.pop(entity, None)
        return self._drain()

    def components(self, entity: int) -> Mapping[type, Any]:
        if not esper.entity_exists(entity):
            return _NOTHING
        found = ((kind, esper.try_component(entity, kind)) for kind in WATCHED)
        return {kind: component for kind, component in found if component is not None}


def _try_hooks(elsewhere: str) -> bool:
    watch = HookedWatch()
    entity, transform = esper.create_entity(Body()), Transform()
    told = []

    def listen() -> None:
        told.append(watch.take())
        watch.finish()

    listen()
    esper.add_component(entity, transform)
    listen()
    esper.get_component(Contact)  # `give` must drop what this caches
    watch.give(entity, contact := Contact())
    found = watch.components(entity)[Transform] is transform
    found &= esper.get_components(Contact, Transform) == [(entity, (contact, transform))]
    found &= esper.get_component(Contact) == [(entity, contact)]
    with visiting(elsewhere), watch.reach() as exists:
        found &= exists  # the hooks must also outlast a switch of worlds
    changes: list[tuple[Callable[..., object], object]] = [
        (esper.add_component, Transform()),
        (esper.remove_component, Body),
        (esper.add_component, Body()),
        (esper.try_remove_component, Body),
        (esper.delete_entity, False),
    ]
    for change, argument in changes:
        change(entity, argument)
        listen()
    gone = not watch.components(entity)
    esper.clear_database()
    return told == [[entity]] * 7 and found and gone and bool(watch.changed) and watch.was_cleared()


@functools.cache
def hooks_work() -> bool:
    """Put this version of esper through every kind of change, in a world made for that."""
    current, name = esper.current_world, "ecsphys: trying esper"
    try:
        with visiting(name):
            work = _try_hooks(current)
    except (AttributeError, KeyError, TypeError):
        work = False
    finally:
        if name in esper.list_worlds():
            esper.delete_world(name)
    if not work:
        warnings.warn(
            f"ecsphys can't hook esper {getattr(esper, '__version__', '')}, so it will scan every "
            "entity for changes, which is far slower; install esper 3.9, or upgrade ecsphys",
            RuntimeWarning,
            stacklevel=5,
        )
    return work


def watch_current_world(knows: Callable[[int], bool]) -> Watch:
    """`knows` says whether the store must be told of an entity's deletion."""
    return HookedWatch(knows) if hooks_work() else ScanningWatch()
