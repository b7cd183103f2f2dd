"""Checks that an entity's components suit one another, before it is given a row."""

from collections.abc import Mapping
from typing import Any

from ..components import Body, Character, Disabled, Projectile, Shape, TileMap, Transform
from ..components.joints import JOINTS
from .hooks import READOUTS, TRACKED
from .tables import Tables, map_error

_VIEWS = (Transform, Body)


def check_kinds(entity: int, components: Mapping[type, Any]) -> None:
    """Raise unless each ecsphys component is initialised and of the type it is attached as."""
    for kind, component in components.items():
        if kind not in TRACKED:
            continue
        if type(component) is not kind and (
            not issubclass(type(component), kind)
            or getattr(component, "_builtin", None) is not kind
        ):
            raise TypeError(
                f"entity {entity}'s {kind.__name__} is of the class {type(component).__name__}; "
                "remove that type_alias"
            )
        if kind not in (*READOUTS, Disabled) and not hasattr(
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
    """Check a rotating body.

    `inertia` is the value that the body is about to be given, or None to use its current one.
    """
    if Character in components:
        raise ValueError(
            f"entity {entity} has a Character, which stays upright, and a Body with rotates=True; "
            "remove one of the two"
        )
    moment = components[Shape].moment if Shape in components else 0.0
    if moment or TileMap in components:
        return
    if not (components[Body].inertia if inertia is None else inertia):
        raise ValueError(
            f"entity {entity} has a Body with rotates=True, but no Shape to give it an inertia; "
            "add one, or set Body.inertia"
        )


def check_world(entities: Mapping[int, Mapping[type, Any]]) -> None:
    """Raise if a sync would refuse any of a world's entities, other than for a joint's lost end."""
    joints = []
    for entity, components in entities.items():
        check_kinds(entity, components)
        joints += [(entity, components[kind]) for kind in JOINTS if kind in components]
    ends = {end for _, joint in joints for end in (joint.a, joint.b)}
    owned = joints
    for entity, components in entities.items():
        is_solid = not components.keys().isdisjoint((Shape, TileMap, Body))
        if Transform in components and Disabled not in components and (is_solid or entity in ends):
            owned += [(entity, components[k]) for k in (*_VIEWS, Character) if k in components]
            if TileMap in components:
                check_map(entity, components)
            if Body in components and components[Body]._own("rotates"):
                check_rotating(entity, components, None)
    owners: dict[int, int] = {}
    for entity, component in owned:
        if (other := owners.setdefault(id(component), entity)) != entity:
            raise ValueError(
                f"entity {entity} shares its {type(component).__name__} with entity {other}"
            )


def shared_error(entity: int, kind: str, holder: Tables, row: int) -> ValueError:
    holder.write_staged()
    other, world = int(holder.entities[row]), holder.owner.tracker.name
    return ValueError(
        f"entity {entity} shares its {kind} with entity {other} of world {world!r}; "
        f"give each its own, for example with copy.copy({kind.lower()})"
    )
