"""Draws the island, the sea and the troopers, and takes the gold team's keys."""

import itertools
import math

import esper

from ecsphys import Health, Transform, Vec2
from ecsphys.viewer import Pen

from ..backdrop import Backdrop
from ..effects import draw_banner, draw_health_bars
from ..scene import BAR, HEIGHT, WIDTH
from ..sparks import Sparks
from ..style import NIGHT, ORANGE, WHITE, YELLOW
from ..view import View
from .island import SEA_LEVEL
from .parts import COLORS, CRATE, FULL_HEALTH, Crate, Grenade, Trooper
from .scene import BLAST, CRATER, WINDIEST, ArtilleryScene, Controls
from .scenery import Scenery

SEA, FOAM, SLAT = (24, 104, 170, 150), (214, 238, 250, 210), (132, 88, 50)
FLASH_FRAMES = 18
HELMET = [Vec2(0, 6) + Vec2(11, 0).rotated(math.pi * n / 9) for n in range(10)]


class ArtilleryView(View[ArtilleryScene]):
    keys = (
        ("← →", "walk or swing"),
        ("↑ ↓", "aim or reel"),
        ("Hold Space", "throw"),
        ("Z", "jump"),
        ("X", "rope"),
    )

    def setup(self) -> None:
        self._backdrop, self._scenery = Backdrop(), Scenery(self.scene.ground)
        self._sparks, self._blasts = Sparks(), list[tuple[Vec2, int]]()
        esper.set_handler("blast", self._show_blast)

    def _show_blast(self, place: Vec2) -> None:
        self._scenery.scorch(place, CRATER)
        self._sparks.add(place, 90, 170, Vec2(0, 60))
        self._blasts = [*self._blasts[-3:], (place, self.scene.frame)]

    def control(self) -> None:
        across = self.pressed("right", "d") - self.pressed("left", "a")
        up = self.pressed("up", "w") - self.pressed("down", "s")
        self.scene.controls = Controls(across, up, self.pressed("space"))

    def on_key_press(self, key: str) -> None:
        if key == "z":
            self.scene.jump()
        elif key == "x":
            self.scene.toggle_rope()

    def update(self) -> None:
        for _, (_, at) in esper.get_components(Grenade, Transform):
            self._sparks.add(at.to_world((0, 6)), 1, 12)
        self._sparks.update(self.scene.dt)

    def draw(self, pen: Pen) -> None:
        scene, seconds = self.scene, self.seconds
        self._backdrop.draw(pen, Vec2(0, 0), seconds)
        pen.box((0, 0), (WIDTH, SEA_LEVEL), (44, 122, 176))
        self._scenery.draw(pen)
        if scene.rope:
            pen.line(scene.rope.anchors[0], scene.rope.anchors[1], (240, 224, 180), 2)
        pen.world(self.renderer)
        _draw_slats(pen)
        _draw_troopers(pen)
        _draw_sea(pen, seconds)
        if scene.active:
            self._draw_aim(pen, scene.active)
        for place, frame in self._blasts:
            if (age := (scene.frame - frame) / FLASH_FRAMES) < 1:
                fade = int(255 * (1 - age) ** 2)
                pen.disc(place, CRATER * (0.7 + 0.6 * age), (*YELLOW, fade))
                pen.ring(place, BLAST * math.sqrt(age), (*WHITE, fade), 3)
        self._sparks.draw(pen)

    def _draw_aim(self, pen: Pen, entity: int) -> None:
        place = esper.component_for_entity(entity, Transform).position
        aim = esper.component_for_entity(entity, Trooper).aim
        x, y = place + Vec2(0, 34 + 3 * math.sin(self.scene.frame / 8))
        pen.polygon([(x, y), (x - 7, y + 11), (x + 7, y + 11)], COLORS[self.scene.team])
        for dot in range(1, 9):
            is_lit = dot <= 8 * self.scene.charge + 0.5
            color = ORANGE if is_lit else (*WHITE, 170)
            pen.disc(place + aim * (14 + 8 * dot), 2 + is_lit * dot / 3, color)

    def draw_screen(self, pen: Pen) -> None:
        x, y, blow = WIDTH / 2, HEIGHT - BAR - 22, self.scene.wind.acceleration.x / WINDIEST
        pen.box((x - 92, y - 9), (184, 18), (*NIGHT, 130))
        tip = x + 78 * blow
        pen.line((x, y), (tip, y), WHITE, 5)
        pen.polygon([(tip, y - 7), (tip, y + 7), (tip + math.copysign(10, blow), y)], WHITE)
        if self.scene.winner:
            draw_banner(pen, f"{self.scene.winner} wins. R plays again.")


def _draw_slats(pen: Pen) -> None:
    a, b, c, d = (corner * 0.85 for corner in CRATE.outlines[0].points)
    places = (at for _, (_, at) in esper.get_components(Crate, Transform))
    if ends := [at.to_world(end) for at in places for end in (a, b, b, c, c, d, d, a, a, c)]:
        pen.lines(ends, SLAT, 2)


def _draw_troopers(pen: Pen) -> None:
    bars = []
    for _, (trooper, health, at) in esper.get_components(Trooper, Health, Transform):
        x, y = at.position
        pen.polygon([at.position + each for each in HELMET], (66, 88, 58))
        pen.disc((x + 4 * trooper.facing, y + 2), 3.5, WHITE)
        pen.disc((x + 5 * trooper.facing, y + 2), 1.8, NIGHT)
        bars.append((Vec2(x, y + 24), health.points / FULL_HEALTH))
    draw_health_bars(pen, bars, 26)


def _draw_sea(pen: Pen, seconds: float) -> None:
    pen.box((0, 0), (WIDTH, SEA_LEVEL), SEA)
    crests = [
        (x, SEA_LEVEL + 1.4 * math.sin(x / 21 + 2 * seconds) * math.sin(x / 57 - seconds))
        for x in range(0, WIDTH + 1, 8)
    ]
    pen.lines([end for pair in itertools.pairwise(crests) for end in pair], FOAM, 2)
