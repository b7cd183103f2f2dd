"""Checks that an entity's components suit one another, before it is given a row."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..components import Body, Character, Disabled, Projectile, Shape, Transform
from ..components.child import ChildOf
from ..components.joints import JOINTS
from ..errors import LimitError
from ..kernels.base.limits import MAX_NESTING
from ..kernels.state.bodies import HAS_HAD_PARTS
from .hooks import MEDIA, READOUTS, SHAPES, TRACKED
from .tables import Tables, map_error

_VIEWS = (Transform, Body)
ComponentsOf = Callable[[int], Mapping[type, Any]]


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
    first, *others = (kind.__name__ for kind in SHAPES if kind in components)
    if others:
        raise ValueError(
            f"entity {entity} has both a {first} and a {others[0]}; give each its own entity"
        )
    if Projectile in components:
        raise ValueError(f"entity {entity} is a {first}; a Projectile needs a Shape instead")
    if body is not None and body.rotates:
        raise map_error(entity, first, "rotates", True)
    if transform.angle:
        raise map_error(entity, first, "angle", transform.angle)
    if body is not None and (body.spin or not body.kinematic):
        raise map_error(entity, first, "spin" if body.spin else "kinematic", body.spin)


def _is_map(components: Mapping[type, Any]) -> bool:
    return not components.keys().isdisjoint(SHAPES[1:])


def check_medium(entity: int, components: Mapping[type, Any]) -> None:
    check_kinds(entity, components)
    if not any(components[kind].sensor for kind in SHAPES if kind in components):
        name = next(kind.__name__ for kind in MEDIA if kind in components)
        raise ValueError(
            f"entity {entity} has a {name}, but no sensor for it to fill; give its shape or map "
            "sensor=True, or move it to a child that has one"
        )


def check_rotating(
    entity: int, components: Mapping[type, Any], inertia: float | None, is_parent: bool
) -> None:
    """Check a rotating body.

    `inertia` is the value that the body is about to be given, or None to use its current one.
    """
    if Character in components:
        raise ValueError(
            f"entity {entity} has a Character, which stays upright, and a Body with rotates=True; "
            "remove one of the two"
        )
    moment = components[Shape].moment if Shape in components else 0.0
    # One that has lost its last part only stops turning.
    if moment or is_parent or _is_map(components) or components[Body]._given & HAS_HAD_PARTS:
        return
    if not (components[Body].inertia if inertia is None else inertia):
        raise ValueError(
            f"entity {entity} has a Body with rotates=True, but no Shape to give it an inertia; "
            "add one or a child that has one, or set Body.inertia"
        )


def _is_solid(components: Mapping[type, Any]) -> bool:
    return Shape in components and not components[Shape].sensor


def _check_union(root: int, child: int, components_of: ComponentsOf) -> None:
    own = components_of(root)
    if Body in own and Shape in own and own[Shape].sensor and _is_solid(components_of(child)):
        raise ValueError(
            f"entity {root} has a Body and a sensor Shape, so entity {child} can't be a solid part "
            "of it; move that sensor to a child of its own"
        )


def check_root(
    entity: int, components_of: ComponentsOf, below: Callable[[], Iterable[int]]
) -> None:
    """`below` gives its descendants."""
    own = components_of(entity)
    for child in sorted(below()) if Body in own and Shape in own and own[Shape].sensor else ():
        _check_union(entity, child, components_of)


def check_child(entity: int, components_of: ComponentsOf, exists: Callable[[int], bool]) -> None:
    own = components_of(entity)
    if Body in own:
        raise ValueError(
            f"entity {entity} has both a ChildOf and a Body; remove the Body, since a child moves "
            "with its parent, or join the two with a WeldJoint"
        )
    if _is_map(own):
        raise ValueError(
            f"entity {entity} is a map, which can't be a child; make it the parent instead"
        )
    if not exists(parent := own[ChildOf]._record.parent):
        raise ValueError(
            f"entity {entity} is a ChildOf entity {parent}, which doesn't exist; make the parent "
            "first, or remove the ChildOf"
        )
    if components_of(parent).keys().isdisjoint((Transform, ChildOf)):
        raise ValueError(
            f"entity {entity} is a ChildOf entity {parent}, which has no Transform; give it one"
        )
    line = [entity, parent]
    while line[-1] not in line[:-1] and (link := components_of(line[-1]).get(ChildOf)) is not None:
        if len(line) > MAX_NESTING:
            raise LimitError(
                f"entity {entity} has over {MAX_NESTING} parents above it, which is the limit; "
                "make it a child of one that is nearer to the root"
            )
        line.append(link._record.parent)
    if line[-1] in line[:-1]:
        raise ValueError(
            f"entity {entity}'s parents form a cycle, {' → '.join(map(str, line))}; remove the "
            "ChildOf of the one that is to be the root"
        )
    _check_union(line[-1], entity, components_of)


def check_world(entities: Mapping[int, Mapping[type, Any]]) -> None:
    """Raise if a sync would refuse any of a world's entities, other than for a joint's lost end."""
    joints = []
    for entity, components in entities.items():
        check_kinds(entity, components)
        joints += [(entity, components[kind]) for kind in JOINTS if kind in components]
    links = {entity: owned[ChildOf] for entity, owned in entities.items() if ChildOf in owned}
    for entity in links:
        check_child(entity, lambda each: entities.get(each, {}), entities.__contains__)
    parents = {link._own("parent") for link in links.values()}
    ends = {end for _, joint in joints for end in (joint.a, joint.b)}
    owned = [*joints, *links.items()]
    for entity, components in entities.items():
        is_solid = not components.keys().isdisjoint((*SHAPES, Body))
        has_row = is_solid or entity in ends or entity in parents or entity in links
        if Transform in components and Disabled not in components and has_row:
            owned += [(entity, components[k]) for k in (*_VIEWS, Character) if k in components]
            if _is_map(components):
                check_map(entity, components)
            if not components.keys().isdisjoint(MEDIA):
                check_medium(entity, components)
            if Body in components and components[Body]._own("rotates"):
                check_rotating(entity, components, None, entity in parents)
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
