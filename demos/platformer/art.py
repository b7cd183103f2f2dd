"""Finds an arcade sprite for each part of a stage, and links those that can move or go."""

import itertools
import math
import warnings

import arcade
import esper
from PIL import Image

from ecsphys import Shape, Vec2
from ecsphys.arcade import SpriteLink, SpriteSyncSystem
from ecsphys.viewer import Pen

from .actor import Actor
from .scene import PlatformerScene
from .things import TILE, Picture, Role, Stage

Sprites = arcade.SpriteList[arcade.Sprite]

_LIVELY = (Role.COIN, Role.MOVER, Role.CRATE)
_COIN_SPIN = 3.2
_WIDEST = 2048  # pixels of a texture
_CAVE_SHADE = (115, 105, 110, 255)


def _texture(picture: Picture) -> arcade.Texture:
    image = arcade.load_image(f":resources:images/tiles/{picture.name}.png")
    if picture.copies * image.width > _WIDEST:
        image = image.resize((TILE, TILE))
    strip = Image.new("RGBA", (image.width * picture.copies, image.height * picture.rows))
    for copy, row in itertools.product(range(picture.copies), range(picture.rows)):
        strip.paste(image, (copy * image.width, row * image.height))
    return arcade.Texture(strip)


def _cave_walls(stage: Stage) -> Sprites:
    sprites = Sprites()
    for left, bottom, right, top in stage.caves:
        texture = _texture(Picture("grassCenter", copies=round((right - left) / TILE)))
        for row in range(round((top - bottom) / TILE)):
            place = (left + right) / 2, bottom + (row + 0.5) * TILE
            sprites.append(arcade.Sprite(texture, TILE / texture.height, *place))
    sprites.color = _CAVE_SHADE
    return sprites


class Art:
    """A stage's sprites, in the layers that go behind the hero and those in front."""

    def __init__(self, scene: PlatformerScene) -> None:
        stage, self.camera = scene.stage, arcade.Camera2D()
        self.behind = [_cave_walls(stage)]
        self.in_front: list[Sprites] = []
        self.bare = set(stage.roles)
        """The entities that no sprite shows."""
        self.trouble = ""
        """Why the map has no sprites, if arcade couldn't load it."""
        self._animated: list[arcade.Sprite] = []
        self._spinning: list[tuple[arcade.Sprite, float]] = []
        for name, sprites in self._load(stage).items():
            (self.in_front if "foreground" in name.lower() else self.behind).append(sprites)
            self._animated += [s for s in sprites if isinstance(s, arcade.TextureAnimationSprite)]
            self._match(stage, name, sprites)
        self.behind.append(self._extras())
        self._actor = Actor(scene)
        SpriteSyncSystem.install()

    def _load(self, stage: Stage) -> dict[str, Sprites]:
        if stage.path is None:
            return {}
        try:
            with warnings.catch_warnings(action="ignore"):
                return arcade.load_tilemap(stage.path, stage.scale).sprite_lists
        except Exception as error:  # arcade has no error type of its own for a map that it refuses
            reason = str(error).strip().partition("\n")[0].partition(". ")[0]
            self.trouble = f"drawn as shapes, since arcade can't load it: {reason:.70}"
            return {}

    def _match(self, stage: Stage, name: str, sprites: Sprites) -> None:
        """Pair a layer's objects with its sprites, by where they are."""
        assert stage.level is not None
        sprite_at = {(round(s.center_x), round(s.center_y)): s for s in sprites}
        # arcade knows a layer by its own name, without its groups.
        for layer in stage.level.layers:
            if layer != name and not layer.endswith(f"/{name}"):
                continue
            objects = stage.level.find(layer=f"/{layer}")
            owned = {entity for item in objects for entity in item.entities}
            self.bare -= set(stage.level.entities_in(f"/{layer}")) - owned
            for item in objects:
                x, y = round(item.center.x), round(item.center.y)
                near = ((x + i, y + j) for i in (0, -1, 1) for j in (0, -1, 1))
                sprite = next((sprite_at.pop(at) for at in near if at in sprite_at), None)
                if sprite is not None and item.entities:
                    self.bare -= set(item.entities)
                    self._link(stage, item.entities[0], sprite)

    def _link(self, stage: Stage, entity: int, sprite: arcade.Sprite) -> None:
        role = stage.roles.get(entity)
        if role is None or not esper.entity_exists(entity):
            sprite.remove_from_sprite_lists()
        elif role in _LIVELY:
            esper.add_component(entity, SpriteLink(sprite, rotate=False))
            if role is Role.COIN and esper.component_for_entity(entity, Shape).kind == "circle":
                self._spinning.append((sprite, sprite.scale_x))

    def _extras(self) -> Sprites:
        sprites = Sprites()
        for entity, picture in sorted(esper.get_component(Picture)):
            texture = _texture(picture)
            sprites.append(arcade.Sprite(texture, picture.width * picture.copies / texture.width))
            esper.add_component(entity, SpriteLink(sprites[-1], offset=Vec2(0, picture.rise)))
            self.bare.discard(entity)
        return sprites

    def animate(self, seconds: float, dt: float) -> None:
        self._actor.update()
        for sprite in self._animated:
            sprite.update_animation(dt)
        for sprite, scale in self._spinning:
            turn = _COIN_SPIN * seconds + sprite.center_x / 90
            sprite.scale_x = scale * max(abs(math.cos(turn)), 0.15)

    def draw(self, pen: Pen, in_front: bool) -> None:
        pen.flush()
        with self.camera.activate():
            if in_front:
                arcade.draw_sprite(self._actor.sprite)
            for sprites in self.in_front if in_front else self.behind:
                sprites.draw()
