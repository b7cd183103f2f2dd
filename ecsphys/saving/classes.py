"""Says whose a class is, and finds the classes that a save names without importing anything."""

import functools
import importlib
import sys
from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from types import ModuleType, SimpleNamespace
from typing import Any, TypeVar, cast

from .. import checks

T = TypeVar("T")

_LIBRARIES = frozenset({"ecsphys", "esper", "numpy", "arcade", "pyglet", "pygame", "PIL", "pymunk"})
"""The packages whose objects, such as sprites, are not a game's data."""

_NOT_DATA = ("Physics", "Snapshot", "LimitError", "LevelError")
_UNEXPORTED = {"Tint": ("drawing.colors", "Tint"), "LevelMark": ("levels.level", "_Member")}
"""The names that saves have for classes that `ecsphys` doesn't export, and where those are."""

STANDARD: tuple[type, ...] = (
    *(bool, int, float, complex, str, bytes, bytearray, range, object, SimpleNamespace),
    *(tuple, list, dict, set, frozenset, deque, OrderedDict, defaultdict, Counter),
    *(UserDict, UserList, ChainMap),
)
"""The classes of the standard library that any save may name."""


def per_class(function: Callable[[type], T]) -> Callable[[type], T]:
    """Cache what a function finds out about a class."""
    return cast(Callable[[type], T], functools.lru_cache(maxsize=4096)(function))


def _package_of(cls: type) -> str:
    return str(cls.__module__).partition(".")[0]


def is_the_games(cls: type) -> bool:
    """Whether a class comes from neither the standard library nor one of `_LIBRARIES`."""
    package = _package_of(cls)
    return package not in _LIBRARIES and package not in sys.stdlib_module_names


def _ours(name: str) -> type | None:
    """Find one of our own classes that hold data, by the name that saves have for it."""
    root = importlib.import_module("..", __package__)
    if name in _UNEXPORTED:
        module, attribute = _UNEXPORTED[name]
        found = getattr(importlib.import_module(f"..{module}", __package__), attribute)
    else:
        found = getattr(root, name) if name in root.__all__ else None
    is_data = isinstance(found, type) and name not in _NOT_DATA and not name.endswith("System")
    return found if is_data else None


def our_name(module: str, name: str) -> str | None:
    """The name that saves have for the ecsphys class with that module and name, if it is data."""
    if module.partition(".")[0] != "ecsphys":
        return None
    renamed = (each for each, (_, attribute) in _UNEXPORTED.items() if attribute == name)
    return name if _ours(name := next(renamed, name)) else None


@per_class
def is_ours(cls: type) -> bool:
    name = our_name(str(cls.__module__), cls.__qualname__)
    return name is not None and _ours(name) is cls


def name_of(cls: Any) -> str:
    """How a save names a class: its module, a colon, and its name there."""
    if is_ours(cls):
        return f"ecsphys:{our_name(cls.__module__, cls.__qualname__)}"
    return f"{cls.__module__}:{cls.__qualname__}"


def spelled(name: str) -> str:
    """A class's name in a save, as a game spells it."""
    return name[:200].replace(":", ".")


def checked_classes(label: str, given: Any) -> tuple[type, ...]:
    if type(given) is tuple and not given:
        return ()
    listed = tuple(given) if isinstance(given, Iterable) and not isinstance(given, type) else None
    if listed is None or not all(isinstance(each, type) for each in listed):
        raise TypeError(f"{label} must be a list of classes, not {checks.shown(given)}")
    return listed


class Classes:
    """The classes that one save or load may use. `types` is the argument of that name."""

    def __init__(self, types: Any) -> None:
        renamed = dict(types) if isinstance(types, Mapping) else {}
        if not all(isinstance(name, str) and callable(each) for name, each in renamed.items()):
            raise TypeError(
                f'types must map old names to classes, as in {{"game.Old": New}}, not '
                f"{checks.shown(types)}"
            )
        self.listed = [*renamed.values()] if renamed else [*checked_classes("types", types)]
        self._given = {spelled(name_of(c)): c for c in self.listed if isinstance(c, type)} | renamed

    def given(self, name: str) -> Any:
        """What `types` has for a name, or None."""
        return self._given.get(spelled(name), self._given.get(name.partition(":")[2]))

    def is_listed(self, cls: Any) -> bool:
        return any(cls is each for each in self.listed)

    def find(self, name: str) -> Any:
        """Look a name up among the modules that are imported, running none of their code."""
        module, _, path = name.partition(":")
        found = _ours(path) if module == "ecsphys" else self.given(name)
        if found is None and module.partition(".")[0] != "ecsphys":
            found = sys.modules.get(module)
            for part in path.split("."):
                if issubclass(type(found), ModuleType):  # `vars` would make a lazy one load
                    found = object.__getattribute__(found, "__dict__").get(part)
                else:
                    found = vars(found).get(part) if issubclass(type(found), type) else None
        if found is None:
            raise ValueError(
                f"the class {spelled(name)} is not in any module that has been imported; import "
                f'it first, or say which class it is with types={{"{spelled(name)}": TheClass}}'
            )
        return found

    def find_class(self, name: str) -> type:
        """Find a class whose instances a save may hold, or raise."""
        found = self.find(name)
        if not issubclass(type(found), type):
            raise ValueError(
                f"{spelled(name)} is not a class, and a save can't hold or call a function"
            )
        cls: type = found
        if not self.is_listed(cls) and cls not in STANDARD and not is_ours(cls):
            is_a_vector = issubclass(cls, tuple) and _package_of(cls) in ("arcade", "pyglet")
            if not is_the_games(cls) and not is_a_vector:
                raise needs_listing(cls, "is not one of the game's classes")
            if any("__del__" in vars(base) for base in cls.__mro__):
                raise needs_listing(cls, "has a __del__")
        return cls


def needs_listing(cls: Any, reason: str) -> ValueError:
    return ValueError(
        f"{spelled(name_of(cls))} {reason}; if its code may run on whatever a file holds, pass "
        f"types=[{cls.__name__}] to both save and load"
    )
