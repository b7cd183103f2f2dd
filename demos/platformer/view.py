"""Draws the platformer, reads its keys, and keeps the camera on the hero."""

import math

import arcade
import esper
from arcade import key

from ecsphys import Shape, Transform, Vec2
from ecsphys.arcade import ShapeRenderer, SpriteSyncSystem

from ..backdrop import Backdrop
from ..scene import BAR, HEIGHT, WIDTH
from ..view import FONT, GREEN, NIGHT, ORANGE, RED, STONE, TEAL, VIOLET, WHITE, YELLOW, View
from .actor import Actor, Effects
from .art import Art
from .hero import Controls
from .rope import Rope
from .scene import PlatformerScene
from .things import Picture, Role

ZOOM = 1.25
"""It makes a cell a whole number of pixels, so that no seams show between tiles."""
LOOK_AHEAD = Vec2(70, 50)
CAMERA_RATE = 4.5
"""The camera's lag shrinks by a factor of e this many times a second."""

LEFT, RIGHT = (key.LEFT, key.A), (key.RIGHT, key.D)
UP, DOWN, JUMP = (key.UP, key.W), (key.DOWN, key.S), (key.SPACE, key.Z)

COLORS = {
    Role.SOLID: STONE,
    Role.ONE_WAY: TEAL,
    Role.MOVER: VIOLET,
    Role.CRATE: ORANGE,
    Role.COIN: YELLOW,
    Role.LOOP: TEAL,
    Role.ROPE: ORANGE,
    Role.LADDER: (*GREEN, 130),
    Role.HAZARD: (*RED, 130),
}
"""For whatever has no sprite."""
CLEAR = (0, 0, 0, 0)


class PlatformerView(View[PlatformerScene]):
    keys = (
        ("← → or A D", "run"),
        ("Space", "jump, also off walls and the rope"),
        ("↑ or W", "climb"),
        ("↓ or S", "climb down, or drop through a platform"),
    )

    def setup(self) -> None:
        scene = self.scene
        self._backdrop, self._art = Backdrop(), Art(scene.stage)
        self._actor, self._effects = Actor(scene), Effects()
        SpriteSyncSystem.install()
        scene.notice = scene.notice or self._art.trouble
        self.renderer = ShapeRenderer(
            scene.physics, color=CLEAR, static_color=CLEAR, sensor_color=CLEAR, tile_color=CLEAR
        )
        for entity in filter(esper.entity_exists, self._art.bare):
            role = scene.stage.roles[entity]
            # arcade's map paints its water in a tile layer, and marks the danger apart from it.
            if role is not Role.HAZARD or scene.options.map is not None:
                self.renderer.set_color(entity, COLORS.get(role))
        self._banner = arcade.Text(
            "Every coin! Press R to play again",
            WIDTH / 2,
            HEIGHT - BAR - 60,
            WHITE,
            22,
            font_name=FONT,
            bold=True,
            anchor_x="center",
            anchor_y="center",
        )
        self._tapped = False
        self.camera.zoom = ZOOM
        self._focus = self._wanted_focus()
        self._aim()

    def on_key_press(self, key: int) -> None:
        # A tap can begin and end between two steps.
        self._tapped |= key in JUMP

    def control(self) -> None:
        run = self.pressed(*RIGHT) - self.pressed(*LEFT)
        climb = self.pressed(*UP) - self.pressed(*DOWN)
        self.scene.steer(Controls(run, climb, self._tapped or self.pressed(*JUMP)))
        self._tapped = False

    def update(self) -> None:
        scene = self.scene
        self._actor.update()
        self._art.animate(scene.frame * scene.dt, scene.dt)
        for event in scene.events:
            self._effects.add(event)
        self._effects.update(scene.dt)
        self._focus += (self._wanted_focus() - self._focus) * -math.expm1(-CAMERA_RATE * scene.dt)
        self._aim()

    def _wanted_focus(self) -> Vec2:
        """Ahead of the hero, but showing nothing outside the stage between the two bars."""
        scene = self.scene
        left, bottom, right, top = scene.stage.bounds
        across, up = WIDTH / 2 / ZOOM, (HEIGHT / 2 - BAR) / ZOOM
        x = scene.place.x + LOOK_AHEAD.x * scene.state.facing
        # Looking down in a long fall makes up for the lag, which would hide the landing.
        y = scene.place.y + LOOK_AHEAD.y + min(scene.body.vy + 600, 0) * 0.4
        x = min(max(x, left + across), right - across)
        narrow = right - left < 2 * across
        return Vec2((left + right) / 2 if narrow else x, max(min(y, top + 64 - up), bottom + up))

    def _aim(self) -> None:
        self.camera.position = (
            round(self._focus.x * ZOOM) / ZOOM,
            round(self._focus.y * ZOOM) / ZOOM,
        )

    def draw(self) -> None:
        scene = self.scene
        left, bottom, _, _ = scene.stage.bounds
        corner = self._focus - Vec2(WIDTH / 2, HEIGHT / 2 - BAR) / ZOOM
        self._backdrop.draw((corner - Vec2(left, bottom)) * ZOOM, scene.frame * scene.dt)
        for sprites in self._art.behind:
            sprites.draw()
        self._draw_belts_and_ropes()
        self.renderer.draw()
        arcade.draw_sprite(self._actor.sprite)
        for sprites in self._art.in_front:
            sprites.draw()
        self._effects.draw()
        arcade.draw_lbwh_rectangle_filled(corner.x - 1, bottom - BAR, WIDTH, BAR, NIGHT)

    def _draw_belts_and_ropes(self) -> None:
        scene, arrows = self.scene, []
        for _, (rope, knot) in esper.get_components(Rope, Transform):
            arcade.draw_line(*rope.top, *knot.position, ORANGE, 5)
        for _, (picture, place, shape) in esper.get_components(Picture, Transform, Shape):
            if speed := shape.surface_speed:
                width, tip = picture.width * picture.copies - 24, math.copysign(7, speed)
                for number in range(2 * picture.copies):
                    run = number * width / (2 * picture.copies) + speed * scene.frame * scene.dt
                    x, y = place.x - width / 2 + run % width, place.y + 16
                    arrows += [(x - tip, y + 9), (x + tip, y), (x + tip, y), (x - tip, y - 9)]
        if arrows:
            arcade.draw_lines(arrows, YELLOW, 4)

    def draw_screen(self) -> None:
        if self.scene.won:
            box = arcade.XYWH(self._banner.x, self._banner.y, self._banner.content_width + 48, 56)
            arcade.draw_rect_filled(box, (*NIGHT, 200))
            self._banner.draw()
