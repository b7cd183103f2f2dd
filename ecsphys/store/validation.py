"""Checks that an entity's components suit one another, before it is given a row."""

from collections.abc import Mapping
from typing import Any

from ..components import Body, Character, Projectile, Shape, TileMap, Transform
from .hooks import READOUTS, TRACKED
from .tables import Tables, map_error

_VIEWS = (Transform, Body)


def check_kinds(entity: int, components: Mapping[type, Any]) -> None:
    """Raise unless each ecsphys component is initialised and of the type it is attached as."""
    for kind, component in components.items():
        if kind not in TRACKED:
            continue
        if type(component) is not kind and (
            not isinstance(component, kind) or getattr(component, "_builtin", None) is not kind
        ):
            raise TypeError(
                f"entity {entity}'s {kind.__name__} is of the class {type(component).__name__}; "
                "remove that type_alias"
            )
        if kind not in READOUTS and not hasattr(
            component, "_table" if kind in _VIEWS else "_address"
        ):
            way_out = f"have its __init__ call {kind.__name__}.__init__"
            raise TypeError(
                f"entity {entity}'s {type(component).__name__} was never initialised; "
                + ("make it with Shape.circle or the like" if kind is Shape else way_out)
            )


def explained(error: Exception, entity: int, components: Mapping[type, Any]) -> Exception:
    """Return a clearer error than a sync's own if `check_kinds` finds one, or else `error`."""
    try:
        check_kinds(entity, components)
    except TypeError as clearer:
        return clearer
    return error


def check_map(entity: int, components: Mapping[type, Any]) -> None:
    transform, body = components[Transform], components.get(Body)
    if Shape in components:
        raise ValueError(
            f"entity {entity} has both a Shape and a TileMap; give each its own entity"
        )
    if Projectile in components:
        raise ValueError(f"entity {entity} is a TileMap; a Projectile needs a Shape instead")
    if body is not None and body.rotates:
        raise map_error(entity, "rotates", True)
    if transform.angle:
        raise map_error(entity, "angle", transform.angle)
    if body is not None and (body.spin or not body.kinematic):
        raise map_error(entity, "spin" if body.spin else "kinematic", body.spin)


def check_rotating(entity: int, components: Mapping[type, Any], inertia: float | None) -> None:
    """Check a rotating body, and have its shape work out its centroid and moment.

    `inertia` is the value that the body is about to be given, or None to use its current one.
    """
    if Character in components:
        raise ValueError(
            f"entity {entity} has a Character, which stays upright, and a Body with rotates=True; "
            "remove one of the two"
        )
    moment = components[Shape]._mass_properties().moment if Shape in components else 0.0
    if moment or TileMap in components:
        return
    if not (components[Body].inertia if inertia is None else inertia):
        raise ValueError(
            f"entity {entity} has a Body with rotates=True, but no Shape to give it an inertia; "
            "add one, or set Body.inertia"
        )


def shared_error(entity: int, kind: str, holder: Tables, row: int) -> ValueError:
    holder.write_staged()
    other, world = int(holder.entities[row]), holder.owner.tracker.name
    return ValueError(
        f"entity {entity} shares its {kind} with entity {other} of world {world!r}; "
        f"give each its own, for example with copy.copy({kind.lower()})"
    )
