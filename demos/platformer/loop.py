"""A loop to run round. Its two lower quarters cross, so only one is solid at a time."""

import dataclasses

import esper

from ecsphys import ALL, Body, Character, Shape, Tile, TileMap, Transform, Vec2

from .hero import RUN_SPEED, SHAPE, Hero
from .things import LOOP_LEFT, LOOP_RIGHT, Role, Stage

CLING_SPEED = 0.7 * RUN_SPEED
_RIGHTWARDS, _LEFTWARDS = SHAPE.replace(mask=ALL ^ LOOP_LEFT), SHAPE.replace(mask=ALL ^ LOOP_RIGHT)
"""The hero's shapes, by the way in which she goes into the loop."""


@dataclasses.dataclass
class Loop:
    centre: Vec2
    radius: float


def add_loop(stage: Stage, foot: Vec2, radius: float) -> None:
    centre = foot + Vec2(0, radius)
    arch = TileMap([[Tile.CONCAVE_TL, Tile.CONCAVE_TR]], radius)
    stage.add(Role.LOOP, centre - Vec2(radius, 0), arch, Loop(centre, radius))
    left = TileMap([[Tile.CONCAVE_BL]], radius, layer=LOOP_LEFT)
    stage.add(Role.LOOP, foot - Vec2(radius, 0), left)
    stage.add(Role.LOOP, foot, TileMap([[Tile.CONCAVE_BR]], radius, layer=LOOP_RIGHT))


class LoopSystem(esper.Processor):
    """Opens the way in, and at the top the way out. She clings only here, so crests hold her."""

    def process(self, dt: float) -> None:
        for entity, (_, place, body, character) in esper.get_components(
            Hero, Transform, Body, Character
        ):
            shape = esper.component_for_entity(entity, Shape)
            character.cling_speed, wanted = None, shape
            for _, loop in esper.get_component(Loop):
                offset, normal = place.position - loop.centre, character.floor_normal
                if abs(offset.x) > loop.radius + SHAPE.pieces[0].radius:
                    wanted = _RIGHTWARDS if offset.x < 0 else _LEFTWARDS
                elif offset.y < loop.radius:
                    character.cling_speed = CLING_SPEED
                    if normal is not None and normal.y < -0.5:
                        wanted = _LEFTWARDS if body.vx > 0 else _RIGHTWARDS
            if wanted is not shape:
                esper.add_component(entity, wanted)
