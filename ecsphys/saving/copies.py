"""Copies a component's data, and shares what can't change or isn't data, such as a texture."""

import copy
from typing import Any

from ..components import Shape
from ..components.base import Component
from .forms import ATOMS, OBJECT
from .walk import Parts, walk


def _can_change(parts: Parts) -> bool:
    value, kind, _, _ = parts
    if kind.form is not OBJECT:
        return kind.form.put is not None
    return not getattr(getattr(value, "__dataclass_params__", None), "frozen", False)


def copies_of(component: Any, count: int) -> list[Any]:
    if isinstance(component, Component) and not isinstance(component, Shape):
        return component._copies(count)
    data = walk([component], (Shape,))
    if not any(map(_can_change, data.values())):
        return [component] * count
    _, kind, _, fields = data[id(component)]
    if len(data) == 1 and kind.form is OBJECT:
        made = [object.__new__(type(component)) for _ in range(count)]
        for each in made:
            kind.put_fields(each, fields)
        return made
    inside = (
        value
        for _, kind, items, fields in data.values()
        for value in (*(items if kind.form.holds_values else ()), *fields.values())
    )
    shared = {id(each): each for each in inside if type(each) not in ATOMS and id(each) not in data}
    return [copy.deepcopy(component, dict(shared)) for _ in range(count)]
