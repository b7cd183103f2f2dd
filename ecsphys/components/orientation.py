"""Finds the current esper world's `Config`, for code that runs outside a step."""

import weakref
from typing import Protocol

import esper

from ..config import Config


class Configured(Protocol):
    config: Config


_by_world: "weakref.WeakValueDictionary[int, Configured]" = weakref.WeakValueDictionary()
_DEFAULT = Config()


def govern_current_world(owner: Configured) -> None:
    """Make `owner.config` the settings of the current world.

    Worlds are keyed by the `id` of their event registry. The owner keeps that registry alive, so
    the `id` can't be reused.
    """
    _by_world[id(esper.event_registry)] = owner


def current_config() -> Config:
    """The `Config` of the current world's `Physics`, or the defaults if the world has none."""
    owner = _by_world.get(id(esper.event_registry))
    return _DEFAULT if owner is None else owner.config


def is_y_down() -> bool:
    return current_config().y_down
