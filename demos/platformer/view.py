"""Draws the platformer, reads its keys, and keeps the camera on the hero."""

import math
from typing import TYPE_CHECKING

import esper

from ecsphys import Shape, Transform, Vec2
from ecsphys.viewer import Pen, ShapeRenderer

from ..backdrop import Backdrop
from ..effects import draw_banner
from ..scene import BAR, HEIGHT, WIDTH
from ..style import CLEAR, GREEN, NIGHT, ORANGE, RED, STONE, TEAL, VIOLET, WHITE, YELLOW
from ..view import View
from .hero import HEIGHT as TALL
from .hero import Controls
from .rope import Rope
from .scene import PlatformerScene
from .specks import Specks
from .things import Picture, Role

if TYPE_CHECKING:
    from .art import Art

ZOOM = 1.25
"""It makes a cell a whole number of pixels, so that no seams show between tiles."""
LOOK_AHEAD = Vec2(70, 50)
CAMERA_RATE = 4.5
"""The camera's lag shrinks by a factor of e this many times a second."""

LEFT, RIGHT = ("left", "a"), ("right", "d")
UP, DOWN, JUMP = ("up", "w"), ("down", "s"), ("space", "z")

COLORS = {
    Role.SOLID: STONE,
    Role.BELT: NIGHT,
    Role.ICE: WHITE,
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


class PlatformerView(View[PlatformerScene]):
    keys = (
        ("← → or A D", "run"),
        ("Space", "jump, also off walls and the rope"),
        ("↑ or W", "climb"),
        ("↓ or S", "climb down, or drop through a platform"),
    )

    def setup(self) -> None:
        scene = self.scene
        self._backdrop, self._specks = Backdrop(), Specks()
        self.renderer = ShapeRenderer(
            scene.physics, color=CLEAR, static_color=CLEAR, sensor_color=CLEAR, tile_color=CLEAR
        )
        self.art: Art | None = None
        """The sprites. Only arcade has them, so elsewhere everything is drawn as shapes."""
        if self.library == "arcade":
            from . import art

            self.art = art.Art(scene)
            scene.notice = scene.notice or self.art.trouble
        for entity in filter(esper.entity_exists, self.art.bare if self.art else scene.stage.roles):
            role = scene.stage.roles[entity]
            # arcade's map paints its water in a tile layer, and marks the danger apart from it.
            if role is not Role.HAZARD or scene.options.map is not None or not self.art:
                self.renderer.set_color(entity, COLORS.get(role))
        self._tapped = False
        self.camera.zoom = ZOOM
        self._focus = self._wanted_focus()
        self._aim()

    def on_key_press(self, key: str) -> None:
        # A tap can begin and end between two steps.
        self._tapped |= key in JUMP

    def control(self) -> None:
        run = self.pressed(*RIGHT) - self.pressed(*LEFT)
        climb = self.pressed(*UP) - self.pressed(*DOWN)
        self.scene.steer(Controls(run, climb, self._tapped or self.pressed(*JUMP)))
        self._tapped = False

    def update(self) -> None:
        scene = self.scene
        if self.art:
            self.art.animate(self.seconds, scene.dt)
        for event in scene.events:
            self._specks.add(event, self.seconds)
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
        self.camera.look_at(
            (
                round(self._focus.x * ZOOM) / ZOOM,
                round(self._focus.y * ZOOM) / ZOOM,
            )
        )

    def draw(self, pen: Pen) -> None:
        scene = self.scene
        left, bottom, _, _ = scene.stage.bounds
        corner = self._focus - Vec2(WIDTH / 2, HEIGHT / 2 - BAR) / ZOOM
        self._backdrop.draw(pen, (corner - Vec2(left, bottom)) * ZOOM, scene.frame * scene.dt)
        if self.art:
            self.art.camera.position, self.art.camera.zoom = self.camera.center, ZOOM
            self.art.draw(pen, in_front=False)
        self._draw_belts_and_ropes(pen)
        pen.world(self.renderer)
        self.art.draw(pen, in_front=True) if self.art else self._draw_hero(pen)
        self._specks.draw(pen, self.seconds)
        pen.box((corner.x - 1, bottom - BAR), (WIDTH, BAR), NIGHT)

    def _draw_hero(self, pen: Pen) -> None:
        scene, head = self.scene, self.scene.place.position + Vec2(0, TALL / 2 - 15)
        hip = head - (0, TALL - 38)
        stride = math.sin(scene.place.x / 14) * min(abs(scene.body.vx) / 25, 12)
        for side in (-1, 1):
            pen.line(hip, hip + Vec2(side * (4 + stride), -19), NIGHT, 8)
        pen.line(head - (0, 18), hip, RED, 26)
        pen.disc(head, 15, (246, 198, 160))
        pen.line(head + Vec2(-9, 10), head + Vec2(9, 10), (92, 52, 36), 13)
        for x in (1, 9):
            pen.disc(head + Vec2(x * scene.state.facing, -1), 2, NIGHT)

    def _draw_belts_and_ropes(self, pen: Pen) -> None:
        scene, arrows = self.scene, []
        for _, (rope, knot) in esper.get_components(Rope, Transform):
            pen.line(rope.top, knot.position, ORANGE, 5)
        for _, (picture, place, shape) in esper.get_components(Picture, Transform, Shape):
            if speed := shape.surface_speed:
                width, tip = picture.width * picture.copies - 24, math.copysign(7, speed)
                for number in range(2 * picture.copies):
                    run = number * width / (2 * picture.copies) + speed * scene.frame * scene.dt
                    x, y = place.x - width / 2 + run % width, place.y + 16
                    arrows += [(x - tip, y + 9), (x + tip, y), (x + tip, y), (x - tip, y - 9)]
        if arrows:
            pen.lines(arrows, YELLOW, 4)

    def draw_screen(self, pen: Pen) -> None:
        if self.scene.won:
            draw_banner(pen, "Every coin! Press R to play again")
