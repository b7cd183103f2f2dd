"""The hero's sprite, under arcade."""

import math

import arcade
import esper

from ecsphys.arcade import SpriteLink

from .hero import HEIGHT, SHAPE
from .scene import PlatformerScene

_IMAGES = ":resources:images/animated_characters/female_adventurer/femaleAdventurer_{}.png"
_POSES = ("idle", "jump", "fall", "climb0", "climb1", *(f"walk{n}" for n in range(8)))
_SCALE = 0.62
_STRIDE, _RUNG = 17.0, 26.0
"""Pixels of travel for each picture of a walk, and of a climb."""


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
