"""Puts an event's handlers in the order in which they were set.

esper keeps them in a set of weak references, whose order follows their addresses and so differs
between processes. Importing this module makes esper use references that are numbered.
"""

import itertools
import weakref
from collections.abc import Iterable
from typing import Any

import esper

_serials = itertools.count()


class _Reference(weakref.ref):  # type: ignore[type-arg]
    __slots__ = ("serial",)

    def __init__(self, *arguments: Any) -> None:
        self.serial = next(_serials)


class _MethodReference(weakref.WeakMethod):  # type: ignore[type-arg]
    __slots__ = ("serial",)

    def __init__(self, *arguments: Any) -> None:
        self.serial = next(_serials)


vars(esper).update(_ref=_Reference, _WeakMethod=_MethodReference)


def _rank(reference: Any) -> tuple[int, str]:
    """Handlers that were set before ecsphys was imported come first, by name."""
    if (serial := getattr(reference, "serial", -1)) >= 0:
        return serial, ""
    handler = reference()
    return serial, f"{getattr(handler, '__module__', '')}.{getattr(handler, '__qualname__', '')}"


def in_order(references: Iterable[Any]) -> list[Any]:
    return sorted(references, key=_rank)
