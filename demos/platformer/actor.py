"""The hero's sprite, and the dust and sparks of what she does."""

import dataclasses
import math
import random

import arcade
import esper

from ecsphys import Vec2
from ecsphys.arcade import SpriteLink

from ..view import BLUE, FONT, WHITE, YELLOW, Color
from .hero import HEIGHT, SHAPE
from .scene import Event, PlatformerScene

_IMAGES = ":resources:images/animated_characters/female_adventurer/femaleAdventurer_{}.png"
_POSES = ("idle", "jump", "fall", "climb0", "climb1", *(f"walk{n}" for n in range(8)))
_SCALE = 0.62
_STRIDE, _RUNG = 17.0, 26.0
"""Pixels of travel for each picture of a walk, and of a climb."""

_BURSTS: dict[str, tuple[Color, int, float]] = {
    "jump": (WHITE, 5, 70),
    "land": (WHITE, 9, 120),
    "coin": (YELLOW, 14, 220),
    "hurt": (BLUE, 22, 330),
    "return": (WHITE, 14, 160),
}
"""The colour, number and speed of the specks that each event throws."""
_SPECK_LIFE, _LABEL_LIFE = 0.45, 0.8


class Actor:
    def __init__(self, scene: PlatformerScene) -> None:
        self._scene = scene
        self._textures = {pose: arcade.load_texture(_IMAGES.format(pose)) for pose in _POSES}
        self.sprite = arcade.Sprite(self._textures["idle"], _SCALE)
        self._travelled = self._squash = 0.0
        self._link = SpriteLink(self.sprite, offset=(0, (self.sprite.height - HEIGHT) / 2))
        esper.add_component(scene.hero, self._link)

    def update(self) -> None:
        scene = self._scene
        self.sprite.texture = self._textures[self._pose()]
        self._squash *= math.exp(-12 * scene.dt)
        for event in scene.events:
            self._squash = {"land": 0.2, "jump": -0.16}.get(event.kind, self._squash)
        tall = self.sprite.texture.height * _SCALE
        self.sprite.scale = (
            _SCALE * (1 + self._squash) * scene.state.facing,
            _SCALE * (1 - self._squash),
        )
        # A sprite scales about its centre, and her feet must stay on the ground.
        self.sprite.center_y -= tall * self._squash / 2
        self._stand_on_curve(tall)

    def _stand_on_curve(self, tall: float) -> None:
        """In the loop only her picture turns. Its feet go where the upright capsule touches."""
        scene, normal = self._scene, self._scene.character.floor_normal
        self.sprite.angle = 0
        if normal is not None and scene.character.cling_speed is not None:
            radius = SHAPE.pieces[0].radius
            depth = radius + (HEIGHT / 2 - radius) * abs(normal.y)
            self.sprite.position = scene.place.position + normal * (tall / 2 - depth)
            self.sprite.angle = math.degrees(math.atan2(normal.x, normal.y))

    def _pose(self) -> str:
        scene, body = self._scene, self._scene.body
        if scene.state.swinging:
            return "climb0"
        if scene.state.climbing:
            self._travelled += body.velocity.length * scene.dt
            return f"climb{int(self._travelled / _RUNG) % 2}"
        if not scene.character.on_floor and (body.vy > 0 or scene.character.air_time > 0.08):
            return "jump" if body.vy > 0 else "fall"
        if abs(body.vx) < 20 and not scene.state.controls.run:
            return "idle"
        self._travelled += max(abs(body.vx), 100) * scene.dt
        return f"walk{int(self._travelled / _STRIDE) % 8}"


@dataclasses.dataclass
class _Speck:
    sprite: arcade.Sprite
    velocity: Vec2
    age: float = 0.0


@dataclasses.dataclass
class _Label:
    text: arcade.Text
    age: float = 0.0


class Effects:
    """Only for show: none of it is an entity, so a run is the same with or without a window."""

    def __init__(self) -> None:
        self._chance = random.Random(0)
        self._sprites: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self._specks: list[_Speck] = []
        self._labels: list[_Label] = []

    def add(self, event: Event) -> None:
        color, count, speed = _BURSTS[event.kind]
        arc = math.pi if event.kind in ("jump", "land", "hurt") else math.tau
        for _ in range(count):
            sprite = arcade.SpriteCircle(8, (*color, 255))
            sprite.position, sprite.scale = event.place, 0.5
            way = Vec2(self._chance.uniform(0.4, 1), 0).rotated(self._chance.uniform(0, arc))
            self._sprites.append(sprite)
            self._specks.append(_Speck(sprite, way * speed))
        if event.points:
            text = arcade.Text(
                f"+{event.points}", *event.place, YELLOW, 16, font_name=FONT, bold=True
            )
            text.anchor_x = "center"
            self._labels.append(_Label(text))

    def update(self, dt: float) -> None:
        for speck in self._specks:
            speck.age += dt
            speck.velocity *= math.exp(-4 * dt)
            speck.sprite.position = Vec2(*speck.sprite.position) + speck.velocity * dt
            speck.sprite.scale = 0.5 * max(1 - speck.age / _SPECK_LIFE, 0.01)
            if speck.age >= _SPECK_LIFE:
                speck.sprite.remove_from_sprite_lists()
        for label in self._labels:
            label.age += dt
            label.text.y += 160 * (_LABEL_LIFE - label.age) * dt
        self._specks = [speck for speck in self._specks if speck.age < _SPECK_LIFE]
        self._labels = [label for label in self._labels if label.age < _LABEL_LIFE]

    def draw(self) -> None:
        self._sprites.draw()
        for label in self._labels:
            label.text.draw()
