"""What stands in for the dict of an entity's components, once it has a shape in the world.

A `Bundle`, from the native module, is two thirds the size of that dict, and makes the entity's
`Contact` and `GridCell` only when they are first asked for. It never changes, so its copy is itself
and a census shares it. When esper writes to one, a dict takes its place, and stays.
"""

from collections.abc import Mapping
from typing import Any

from ... import native
from ..packing import slot_offset
from .base import GIVEN


def set_up_bundles() -> None:
    class Bundle(native.Bundle, Mapping[type, Any]):
        __slots__ = ()

        def items(self) -> Any:
            return self.as_dict().items()

        def __repr__(self) -> str:
            return repr(self.as_dict())

        def __reduce__(self) -> tuple[Any, ...]:
            return dict, (), None, None, iter(self.items())

    slots = (slot_offset(GIVEN[0], name) for name in ("_source", "_value"))
    native.place_bundles((Bundle, *GIVEN, *slots))
