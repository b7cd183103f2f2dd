"""Scripts that play in the user's place. Each yields the controls for one step at a time."""

from collections.abc import Callable, Iterator
from typing import Protocol

import esper

from ecsphys import Body, Character, Physics, Transform, Vec2

from .hero import Controls, Hero
from .things import SOLID, TILE, Patrol, Stage

Route = Iterator[Controls]


class Played(Protocol):
    """What a script sees of the scene: its physics, and the hero's components."""

    physics: Physics
    place: Transform
    body: Body
    character: Character
    state: Hero
    stage: Stage


def _steering(scene: Played, x: float) -> float:
    return min(max((x - scene.place.x) / 40, -1.0), 1.0)


def _hold(controls: Controls, until: Callable[[], bool]) -> Route:
    while not until():
        yield controls


def _run_to(scene: Played, column: float) -> Route:
    x = column * TILE
    while abs(x - scene.place.x) > 6 or not scene.character.on_floor:
        yield Controls(run=_steering(scene, x))


def _jump_to(scene: Played, column: float) -> Route:
    yield Controls(jump=True)
    while not scene.character.on_floor:
        yield Controls(run=_steering(scene, column * TILE), jump=True)
    yield Controls()


def tour(scene: Played) -> Route:
    """Take every coin in arcade's map, by way of the lift, the ladder and the ferry. Then play."""
    lift, ferry = (
        esper.component_for_entity(entity, Transform)
        for entity in sorted(entity for entity, _ in esper.get_component(Patrol))
    )
    for column in (13.5, 15.4, 10.6, 15.7):
        yield from _run_to(scene, column)
    yield from _hold(Controls(), lambda: lift.y < 3 * TILE)
    yield from _jump_to(scene, lift.x / TILE)
    yield from _hold(Controls(), lambda: lift.y > 8.4 * TILE)
    yield from _jump_to(scene, 17.5)
    yield from _jump_to(scene, 15.3)
    yield from _run_to(scene, 13.5)
    yield from _hold(Controls(climb=1), lambda: scene.place.y > 15.8 * TILE)
    yield from _run_to(scene, 17.3)
    yield from _run_to(scene, 15)
    yield from _hold(Controls(climb=-1), lambda: scene.place.y < 14 * TILE)
    yield from _run_to(scene, 12.8)
    yield from _jump_to(scene, 10.5)
    yield from _run_to(scene, 9.3)
    yield from _hold(Controls(), lambda: 7.9 * TILE < ferry.x < 8.4 * TILE)
    yield from _run_to(scene, 8.2)
    yield from _hold(Controls(), lambda: ferry.x < 6.3 * TILE)
    yield from _run_to(scene, 2.5)
    for column in (6, 15.7):
        yield from _run_to(scene, column)
    yield from _jump_to(scene, 19.6)
    yield from playground(scene)


def playground(scene: Played) -> Route:
    """Over the belt and the ice, round the loop, up the shaft and across on the rope."""
    assert scene.stage.playground is not None
    first, character = scene.stage.playground.x / TILE, scene.character
    yield from _hold(Controls(run=1), lambda: scene.place.x > (first + 27) * TILE)
    way = 1.0
    while not (character.on_floor and scene.place.y > 7 * TILE):
        if scene.state.jump_held:
            yield Controls(run=way)
        way = character.wall_normal.x if character.wall_normal and not character.on_floor else way
        yield Controls(run=way, jump=True)
        yield Controls(run=way, jump=True)
        yield from _hold(
            Controls(run=way, jump=True),
            lambda: character.on_floor or (character.on_wall and scene.body.vy < 200),
        )
    yield from _hold(Controls(run=1), lambda: scene.place.x > (first + 30.8) * TILE)
    yield from _hold(Controls(run=1, jump=True), lambda: scene.state.swinging)
    yield from _hold(Controls(run=1), lambda: scene.place.x > (first + 36) * TILE)
    yield from _jump_to(scene, first + 41)


def wander(scene: Played) -> Route:
    """For a stage that no script knows: run, jump walls and gaps, and turn back when stuck."""
    way = 1.0
    while True:
        start = scene.place.x
        for _ in range(90):
            ahead = scene.place.position + Vec2(way * TILE / 3, 0)
            ground = scene.physics.raycast(ahead, ahead - Vec2(0, 3 * TILE), mask=SOLID)
            character = scene.character
            leap = character.on_floor and (character.on_wall or ground is None)
            rising = scene.state.jump_held and scene.body.vy > 0
            yield Controls(run=way, jump=rising or (leap and not scene.state.jump_held))
        if (scene.place.x - start) * way < TILE / 2:
            way = -way
