"""Replaces an entity by the pieces of its shape."""

import copy
import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import esper

from .. import checks
from ..components import Body, ChildOf, Joint, Shape, Transform
from ..components.base import Component
from ..kernels.base.limits import MAX_SPEED
from ..vector import Point, Vec2
from ..vector import distance as between
from .hooks import READOUTS
from .pairwise import distance
from .store import Store

_MADE_ANEW = (Transform, Shape, Body, ChildOf, *READOUTS)
_DOT = Shape.circle(0.001)


def _size(shape: Shape, by_area: bool) -> float:
    """A shape with no area weighs by its length."""
    if by_area:
        return shape.area or math.ulp(1.0)
    return math.fsum(between(points[0], points[-1]) for points, _ in shape.pieces)


def _copied(component: Any) -> Any:
    """What may be a sprite or the like is shared."""
    is_value = isinstance(component, Component) or dataclasses.is_dataclass(component)
    return copy.copy(component) if is_value else component


def _part_of(body: Body, share: float, velocity: Vec2) -> Body:
    own, density = copy.copy(body), body.density
    own.mass = max(body.mass * share, 1 / checks.LARGEST)
    own.density, own.inertia, own.center_of_mass = density, None, None
    own.velocity = checks.pair("a piece's velocity", velocity, MAX_SPEED)
    own._force_x, own._force_y, own._torque = body._force_x * share, body._force_y * share, 0.0
    return own


def _pieces(owned: Mapping[type, Any], shapes: list[Shape]) -> list[dict[type, Any]]:
    """Each one's components. Its `Transform` is at its centroid."""
    place, body, link = owned[Transform], owned.get(Body), owned.get(ChildOf)
    sizes = [_size(shape, owned[Shape].area > 0) for shape in shapes]
    shares = [size / math.fsum(sizes) for size in sizes]
    # Round pieces are polygons now, so momentum is kept only about their own common centroid.
    middle = sum((s.centroid * share for s, share in zip(shapes, shares, strict=True)), Vec2(0, 0))
    pieces = []
    for shape, share in zip(shapes, shares, strict=True):
        kept = (k for k in owned if k not in _MADE_ANEW and not isinstance(owned[k], Joint))
        piece, at = {kind: _copied(owned[kind]) for kind in kept}, shape.centroid
        x, y = place.to_world(at)
        piece[Transform] = Transform(x, y, place.angle)
        piece[Shape] = shape.replace(offset=-at)
        if link is not None:
            offset = link.offset + at.rotated(link.angle)
            piece[ChildOf] = ChildOf(link.parent, offset, link.angle, mass=link.mass * share)
        if body is not None:
            velocity = body.velocity
            if body.rotates or body.kinematic:
                velocity = body.velocity_at(place.to_world(at + owned[Shape].centroid - middle))
            piece[Body] = _part_of(body, share, velocity)
        pieces.append(piece)
    return pieces


def _nearest(pieces: list[dict[type, Any]], place: Transform) -> int:
    gaps = [distance(_DOT, place, each[Shape], each[Transform]).distance for each in pieces]
    return gaps.index(min(gaps))


def split(store: Store, entity: int, a: Point, b: Point) -> list[int]:
    """The store is synced, and its world is current."""
    ends, components = (checks.point("a", a), checks.point("b", b)), store.tracker.components
    owned = dict(components(entity))
    if Shape not in owned or Transform not in owned:
        raise ValueError(
            f"entity {entity} is deleted, or lacks a Shape and a Transform; split only an entity "
            "that has both, and use carve on a PixelMap"
        )
    if not (shapes := owned[Shape].split(*map(owned[Transform].to_local, ends))):
        return []
    pieces, adopted = _pieces(owned, shapes), []
    for child in sorted(store.families.children.get(entity, ())):
        link = components(child)[ChildOf]
        number = _nearest(pieces, Transform(*owned[Transform].to_world(link.offset)))
        adopted.append((child, link, number))
    made: list[int] = []
    parents = (pieces[number] for number in sorted({number for _, _, number in adopted}))
    moved = [(piece, piece[Body].velocity) for piece in parents if Body in piece]

    def replace() -> None:
        while len(made) < len(pieces):
            made.append(esper.create_entity())
        for new, piece in zip(made, pieces, strict=True):
            for kind, component in piece.items():
                esper.add_component(new, component, type_alias=kind)
        for child, link, number in adopted:
            offset = link.offset - shapes[number].centroid
            esper.add_component(child, ChildOf(made[number], offset, link.angle, mass=link.mass))
        esper.delete_entity(entity, immediate=True)
        for piece, velocity in moved:
            # Its children have moved its centroid, but its points keep their velocities.
            body, place = piece[Body], piece[Transform].position
            body.velocity = velocity + (body.velocity - body.velocity_at(place))

    store.run_atomically_with_syncs(replace)
    return made
