"""What the car, its passenger and the course are made of."""

import enum

import esper

from ecsphys import Body, Shape, Transform, Vec2

GROUND, PROP, CAR, PASSENGER, CHAIN = 1, 2, 4, 8, 16
"""Layers."""


class Material(enum.Enum):
    """A component, from which the view picks a colour."""

    PAINT = enum.auto()
    RUBBER = enum.auto()
    SKIN = enum.auto()
    SHIRT = enum.auto()
    SLEEVE = enum.auto()
    DENIM = enum.auto()
    WOOD = enum.auto()
    CRATE = enum.auto()
    IRON = enum.auto()
    STEEL = enum.auto()
    BRICK = enum.auto()


def add_part(place: Vec2, shape: Shape, mass: float, material: Material) -> int:
    return esper.create_entity(Transform(*place), shape, Body(mass=mass, rotates=True), material)


def delete_all(entities: list[int]) -> None:
    for entity in entities:
        esper.delete_entity(entity, immediate=True)
