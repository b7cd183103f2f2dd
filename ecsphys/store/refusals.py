"""Why an entity can't be given a row."""

from collections.abc import Mapping
from typing import Any

from ..components import Body, Character, Damage, Health, Projectile, Shape, TileMap, Transform
from ..components.joints import JOINTS
from ..kernels.state.character import CharacterRecord
from ..kernels.state.joints import JointRecord
from ..kernels.state.shapes import ShapeRecord
from ..kernels.state.traits import DamageRecord, HealthRecord, ProjectileRecord
from .tables import Tables, map_error
from .watch import WATCHED

_RECORDS: dict[type, type] = {
    Shape: ShapeRecord,
    TileMap: ShapeRecord,
    Health: HealthRecord,
    Damage: DamageRecord,
    Projectile: ProjectileRecord,
    Character: CharacterRecord,
} | dict.fromkeys(JOINTS, JointRecord)
_KINDS = frozenset(WATCHED)
RARER = _KINDS - {Transform, Body, Shape}


def check_kinds(entity: int, components: Mapping[type, Any]) -> None:
    """Each component must be what it is attached as, and have been made by its constructor."""
    for kind, component in components.items():
        if kind not in _KINDS:
            continue
        if type(component) is not kind and (
            not isinstance(component, kind) or getattr(component, "_builtin", None) is not kind
        ):
            raise TypeError(
                f"entity {entity}'s {kind.__name__} is of the class {type(component).__name__}; "
                "remove that type_alias"
            )
        if kind in _RECORDS:
            made = type(getattr(component, "_record", None)) is _RECORDS[kind]
        else:
            made = (kind is not Transform and kind is not Body) or hasattr(component, "_table")
        if not made:
            way_out = f"have its __init__ call {kind.__name__}.__init__"
            raise TypeError(
                f"entity {entity}'s {type(component).__name__} was never initialised; "
                + ("make it with Shape.circle or the like" if kind is Shape else way_out)
            )


def explained(error: Exception, entity: int, components: Mapping[type, Any]) -> Exception:
    """Plain components aren't checked until one has failed. This gives the clearer error."""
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
    """Also has the shape work out its centroid and moment, for the kernels."""
    if Character in components:
        raise ValueError(
            f"entity {entity} has a Character, which stays upright, and a Body with rotates=True; "
            "remove one of the two"
        )
    moment = components[Shape].moment if Shape in components else 0.0
    if inertia is None and not moment and TileMap not in components:
        raise ValueError(
            f"entity {entity} has a Body with rotates=True, but no Shape to give it an inertia; "
            "add one, or set Body.inertia"
        )


def shared_error(entity: int, kind: str, holder: Tables, row: int) -> ValueError:
    other, world = int(holder.entities[row]), holder.owner.watch.name
    return ValueError(
        f"entity {entity} shares its {kind} with entity {other} of world {world!r}; "
        f"give each its own, for example with copy.copy({kind.lower()})"
    )
