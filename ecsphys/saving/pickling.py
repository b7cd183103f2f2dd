"""Pickles every entity's components together, so that shared objects stay shared."""

import contextvars
import io
import pickle
from collections.abc import Iterable
from typing import Any

from .. import checks
from ..components import Contact, GridCell
from ..store.entity_table import Owned
from ..store.worlds import INCOMING, Loaded

_PROTOCOL = 5


class _Pickler(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        """Save an attached `Contact` or `GridCell` empty. Once loaded, it reads the new world."""
        if type(thing) in (Contact, GridCell) and thing._source is not None:
            return type(thing), ()
        return NotImplemented


def _dumps(thing: object) -> bytes:
    _Pickler(buffer := io.BytesIO(), _PROTOCOL).dump(thing)
    return buffer.getvalue()


def checked_types(without: Any) -> tuple[type, ...]:
    kinds = tuple(without) if isinstance(without, Iterable) else None
    if kinds is None or not all(isinstance(kind, type) for kind in kinds):
        raise TypeError(f"without must be a list of component types, not {checks.shown(without)}")
    return kinds


def dump(entities: dict[int, Owned], without: tuple[type, ...]) -> bytes:
    kept = {
        entity: {
            kind: each
            for kind, each in owned.items()
            if kind not in without and not isinstance(each, without)
        }
        for entity, owned in entities.items()
    }
    try:
        return _dumps(kept)
    except Exception as error:
        raise _explained(kept, error) from error


def _explained(entities: dict[int, Owned], error: Exception) -> TypeError:
    tried = set()
    for entity, owned in entities.items():
        for kind, component in owned.items():
            try:
                if (kind, id(component)) not in tried:
                    tried.add((kind, id(component)))
                    _dumps((kind, component))
            except Exception as own:
                name = type(component).__name__
                return TypeError(
                    f"entity {entity}'s {name} can't be pickled ({own}), so nothing was saved; "
                    f"give it a __getstate__, or leave it out with without=[{name}]"
                )
    return TypeError(f"the components can't be pickled together ({error}), so nothing was saved")


def load(pickled: bytes, name: str, origin: Loaded) -> dict[int, Owned]:
    context = contextvars.copy_context()
    context.run(INCOMING.set, origin)
    try:
        entities: dict[int, Owned] = context.run(pickle.loads, pickled)
    except Exception as error:
        raise ValueError(
            f"{name} holds a component that can't be unpickled ({type(error).__name__}: {error}); "
            "its class must have the module and the name that it was saved with, and accept its "
            "saved state"
        ) from error
    return entities
