"""Draws the fight as one peer sees it."""

import math

import esper

from ecsphys import Disabled, Health, Transform, Vec2
from ecsphys.viewer import Camera, DebugOverlay, Pen, ShapeRenderer, Sketch

from ..style import CLEAR, NIGHT, WHITE, YELLOW
from .arena import SIZE
from .game import BURST, REELING, RELOAD, Game
from .parts import COLORS, CRATE, FULL_HEALTH, NAMES, STEEL, Burst, Crate, Fighter, Shot

SLAT = (132, 88, 50)
HEALTH_BAR, HEALTH_Y = 220, SIZE.y - 26
TITLE_FRAMES = 50


class Pane:
    """It keeps nothing by entity id, so a rollback leaves it nothing to undo."""

    def __init__(self, game: Game, camera: Camera, scenery: Sketch) -> None:
        self._game, self.camera, self._scenery = game, camera, scenery
        camera.look_at(SIZE / 2)
        self.overlay = DebugOverlay(game.physics)
        self._renderer = ShapeRenderer(game.physics, tile_color=CLEAR)  # it is in the scenery

    def draw(self, pen: Pen) -> None:
        with pen.through(self.camera), self._game.physics.visit():
            pen.add(self._scenery)
            _draw_trails(pen)
            pen.world(self._renderer)
            _draw_slats(pen)
            for side, entity in enumerate(self._game.fighters):
                _draw_health(pen, side, esper.component_for_entity(entity, Health).points)
                if not esper.has_component(entity, Disabled):
                    _draw_fighter(pen, entity)
            _draw_bursts(pen)
            self._draw_words(pen)

    def _draw_words(self, pen: Pen) -> None:
        match = self._game.match
        if match.ended_at is None:
            banner = f"Round {match.round}" if match.age < TITLE_FRAMES else ""
        else:
            banner = "A draw" if match.winner is None else f"{NAMES[match.winner]} wins"
        score = f"{match.wins[0]} : {match.wins[1]}"
        for words, y, size in ((score, HEALTH_Y - 9, 24), (banner, SIZE.y * 0.7, 34)):
            pen.text(words, (SIZE.x / 2, y), WHITE, size, align="center", bold=True)


def _draw_trails(pen: Pen) -> None:
    ends: list[Vec2] = []
    for _, (shot, at) in esper.get_components(Shot, Transform):
        ends += [at.position, at.position - (shot.heading * 20, 0)]
    if ends:
        pen.lines(ends, (*YELLOW, 110), 4)


def _draw_slats(pen: Pen) -> None:
    a, b, c, d = (corner * 0.84 for corner in CRATE.outlines[0].points)
    places = (at for _, (_, at) in esper.get_components(Crate, Transform))
    if ends := [at.to_world(end) for at in places for end in (a, b, b, c, c, d, d, a, a, c)]:
        pen.lines(ends, SLAT, 2.5)


def _draw_fighter(pen: Pen, entity: int) -> None:
    fighter = esper.component_for_entity(entity, Fighter)
    place = esper.component_for_entity(entity, Transform).position
    recoil = 5 * fighter.reload / RELOAD

    def on(x: float, y: float) -> Vec2:
        return place + Vec2(fighter.facing * x, y)

    pen.line(on(-2, 14), on(9, 14), NIGHT, 6)
    pen.line(on(3, 14), on(7, 14), WHITE, 3)
    pen.line(on(2 - recoil, -1), on(23 - recoil, -1), STEEL, 6)
    pen.disc(on(3 - recoil, -4), 4, NIGHT)
    if fighter.reload > RELOAD - 3:
        pen.disc(on(24, -1), 7, YELLOW)
    if fighter.reeling:
        pen.line(on(0, -8), on(0, 8), (*WHITE, 190 * fighter.reeling // REELING), 30)


def _draw_health(pen: Pen, side: int, points: float) -> None:
    way = 1 if side else -1
    start = SIZE.x / 2 + way * 70
    for share, color in ((1, (*NIGHT, 200)), (points / FULL_HEALTH, COLORS[side])):
        if share:
            pen.line((start, HEALTH_Y), (start + way * HEALTH_BAR * share, HEALTH_Y), color, 12)


def _draw_bursts(pen: Pen) -> None:
    for _, burst in sorted(esper.get_component(Burst)):
        spent = burst.age / BURST
        rays = [Vec2(burst.radius, 0).rotated(n * math.tau / 9) for n in range(9)]
        ends = [burst.place + ray * far for ray in rays for far in (spent, 0.4 + 0.7 * spent)]
        pen.lines(ends, (*burst.color, int(255 * (1 - spent * spent))), 3)
