"""The settings of the current esper world, for what is made or asked outside any step."""

import weakref
from typing import Protocol

import esper

from ..config import Config


class Configured(Protocol):
    config: Config


_by_world: "weakref.WeakValueDictionary[int, Configured]" = weakref.WeakValueDictionary()
_DEFAULT = Config()


def govern_current_world(owner: Configured) -> None:
    """The owner keeps the world's event registry alive, so its id stays its own."""
    _by_world[id(esper.event_registry)] = owner


def current_config() -> Config:
    """That of the current world's `Physics`, or the defaults if it has none."""
    owner = _by_world.get(id(esper.event_registry))
    return _DEFAULT if owner is None else owner.config


def is_y_down() -> bool:
    return current_config().y_down
