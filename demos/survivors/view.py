"""Draws the survivors demo, and takes its keys."""

import math

import esper

from ecsphys import Hit, Vec2
from ecsphys.viewer import Pen

from ..scene import BAR, HEIGHT, WIDTH
from ..style import BLUE, GREEN, GREY, NIGHT, PANEL, RED, STONE, TEAL, WHITE, YELLOW, Color
from ..view import View
from .effects import Effects, draw_glow
from .parts import CELL, FULL_HEALTH, HERO, HERO_RADIUS, SHOT, SIZE, Breed
from .scene import BLAST_RELOAD, SurvivorsScene

ZOOMS = (0.3, 0.45, 0.67, 1.0, 1.5, 2.2)
SLOW_MOTION, FLINCH = 0.25, 0.12
FLOOR_LINE: Color = (26, 31, 47)


class SurvivorsView(View[SurvivorsScene]):
    interpolates = True
    keys = (
        ("WASD or arrows", "run"),
        ("Space", "blast"),
        ("Shift", "slow motion"),
        ("Wheel, Q, E", "zoom"),
    )

    def setup(self) -> None:
        self.effects = Effects()
        self._hurt_at = -math.inf
        esper.set_handler("slain", self._on_slain)
        esper.set_handler("blast", self._on_blast)
        esper.set_handler("damage", self._on_damage)

    def _on_slain(self, place: Vec2, breed: Breed) -> None:
        self.effects.burst(self.seconds, place, breed.radius, breed.color)

    def _on_blast(self, place: Vec2) -> None:
        self.effects.wave(self.seconds, place)

    def _on_damage(self, hit: Hit, amount: float) -> None:
        if hit.entity == self.scene.entity:
            self._hurt_at = self.seconds

    def animate(self, seconds: float) -> None:
        self.time_scale = SLOW_MOTION if self.pressed("shift") else 1.0

    def control(self) -> None:
        self.scene.hero.heading = Vec2(
            self.pressed("d", "right") - self.pressed("a", "left"),
            self.pressed("s", "down") - self.pressed("w", "up"),
        )
        if self.pressed("space"):
            self.scene.blast()

    def on_key_press(self, key: str) -> None:
        if key == "space":
            self.scene.blast()  # a tap may be over before the next step
        elif key in ("q", "e"):
            self.on_mouse_scroll(1 if key == "e" else -1)

    def on_mouse_scroll(self, clicks: float) -> None:
        wanted = ZOOMS.index(self.camera.zoom) + (clicks > 0) - (clicks < 0)
        self.camera.zoom = ZOOMS[min(max(wanted, 0), len(ZOOMS) - 1)]

    def update(self) -> None:
        hurt = RED if self.seconds - self._hurt_at < FLINCH else None
        self.renderer.set_color(self.scene.entity, hurt if self.scene.hero.alive else GREY)

    def draw(self, pen: Pen) -> None:
        physics, fraction = self.scene.physics, 1.0 if self.fraction is None else self.fraction
        place = Vec2(*physics.bodies(HERO, fraction=fraction).position[0].tolist())
        self.camera.look_at(place)
        for x in range(0, int(SIZE.x), 2 * CELL):
            pen.box((x, 0), (1 / self.camera.zoom, SIZE.y), FLOOR_LINE)
        for y in range(0, int(SIZE.y), 2 * CELL):
            pen.box((0, y), (SIZE.x, 1 / self.camera.zoom), FLOOR_LINE)
        draw_glow(pen, place, 230, BLUE, 70)
        pen.world(self.renderer, fraction)
        for shot in physics.bodies(SHOT, fraction=fraction).position.tolist():
            draw_glow(pen, Vec2(*shot), 24, YELLOW, 160)
        self.effects.draw(pen, self.seconds - (1 - fraction) * self.scene.dt)
        if self.scene.hero.alive:
            self._draw_hero(pen, place)

    def _draw_hero(self, pen: Pen, place: Vec2) -> None:
        hero = self.scene.hero
        visor = place + hero.heading.normalized() * HERO_RADIUS * 0.3
        pen.disc(visor, HERO_RADIUS * 0.55, NIGHT)
        pen.disc(visor, HERO_RADIUS * 0.35, BLUE)
        corner, ready = place + Vec2(-22, HERO_RADIUS + 7), 1 - hero.blast_reload / BLAST_RELOAD
        _draw_bar(pen, corner, (44, 5), hero.health.points / FULL_HEALTH, GREEN)
        _draw_bar(pen, corner + Vec2(0, 7), (44, 3), ready, BLUE if ready == 1 else GREY)

    def draw_screen(self, pen: Pen) -> None:
        _draw_bar(pen, Vec2(0, BAR), (WIDTH, 4), self.scene.hero.progress % 1, TEAL)
        if not self.scene.hero.alive:
            x, top = WIDTH / 2, HEIGHT // 5
            pen.box((0, top), (WIDTH, 120), PANEL)
            pen.text("Overrun", (x, top + 60), RED, 44, align="center", bold=True)
            advice = f"{self.scene.slain:,} slain. Press R to try again."
            pen.text(advice, (x, top + 98), WHITE, 17, align="center")


def _draw_bar(pen: Pen, corner: Vec2, size: tuple[int, int], share: float, color: Color) -> None:
    pen.box(corner, size, STONE)
    pen.box(corner, (size[0] * share, size[1]), color)
