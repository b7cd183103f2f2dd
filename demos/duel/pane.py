"""Draws the fight as one peer sees it."""

import math

import arcade
import esper
from pyglet.graphics import Batch

from ecsphys import Disabled, Health, Transform, Vec2
from ecsphys.arcade import DebugOverlay, ShapeRenderer

from ..view import FONT, NIGHT, WHITE, YELLOW
from .arena import SIZE
from .game import BURST, REELING, RELOAD, Game
from .parts import COLORS, CRATE, FULL_HEALTH, NAMES, STEEL, Burst, Crate, Fighter, Shot

SLAT = (132, 88, 50)
HEALTH_BAR, HEALTH_Y = 220, SIZE.y - 26
TITLE_FRAMES = 50


class Pane:
    """It keeps nothing by entity id, so a rollback leaves it nothing to undo."""

    def __init__(self, game: Game, viewport: arcade.Rect, scenery: arcade.Texture) -> None:
        self._game, self._scenery = game, scenery
        self.camera = arcade.Camera2D(viewport, position=SIZE / 2)
        self.overlay = DebugOverlay(game.physics)
        self._renderer = ShapeRenderer(game.physics, tile_color=(0, 0, 0, 0))  # in the scenery
        self._batch = Batch()
        self._score, self._banner = self._label(HEALTH_Y, 18), self._label(SIZE.y * 0.72, 26)

    def _label(self, y: float, size: int) -> arcade.Text:
        label = arcade.Text("", SIZE.x / 2, y, WHITE, size, font_name=FONT, batch=self._batch)
        label.anchor_x, label.anchor_y, label.bold = "center", "center", True
        return label

    def draw(self) -> None:
        with self.camera.activate(), self._game.physics.visit():
            arcade.draw_texture_rect(self._scenery, arcade.LBWH(0, 0, *SIZE))
            _draw_trails()
            self._renderer.draw()
            _draw_slats()
            for side, entity in enumerate(self._game.fighters):
                _draw_health(side, esper.component_for_entity(entity, Health).points)
                if not esper.has_component(entity, Disabled):
                    _draw_fighter(entity)
            _draw_bursts()
            self._draw_words()

    def _draw_words(self) -> None:
        match = self._game.match
        if match.ended_at is None:
            banner = f"Round {match.round}" if match.age < TITLE_FRAMES else ""
        else:
            banner = "A draw" if match.winner is None else f"{NAMES[match.winner]} wins"
        self._score.text, self._banner.text = f"{match.wins[0]} : {match.wins[1]}", banner
        self._batch.draw()


def _draw_trails() -> None:
    ends: list[Vec2] = []
    for _, (shot, at) in esper.get_components(Shot, Transform):
        ends += [at.position, at.position - (shot.heading * 20, 0)]
    if ends:
        arcade.draw_lines(ends, (*YELLOW, 110), 4)


def _draw_slats() -> None:
    a, b, c, d = (corner * 0.84 for corner in CRATE.outlines[0].points)
    places = (at for _, (_, at) in esper.get_components(Crate, Transform))
    if ends := [at.to_world(end) for at in places for end in (a, b, b, c, c, d, d, a, a, c)]:
        arcade.draw_lines(ends, SLAT, 2.5)


def _draw_fighter(entity: int) -> None:
    fighter = esper.component_for_entity(entity, Fighter)
    place = esper.component_for_entity(entity, Transform).position
    recoil = 5 * fighter.reload / RELOAD

    def on(x: float, y: float) -> Vec2:
        return place + Vec2(fighter.facing * x, y)

    arcade.draw_line(*on(-2, 14), *on(9, 14), NIGHT, 6)
    arcade.draw_line(*on(3, 14), *on(7, 14), WHITE, 3)
    arcade.draw_line(*on(2 - recoil, -1), *on(23 - recoil, -1), STEEL, 6)
    arcade.draw_circle_filled(*on(3 - recoil, -4), 4, NIGHT, num_segments=12)
    if fighter.reload > RELOAD - 3:
        arcade.draw_circle_filled(*on(24, -1), 7, YELLOW, num_segments=12)
    if fighter.reeling:
        arcade.draw_ellipse_filled(*place, 30, 46, (*WHITE, 190 * fighter.reeling // REELING))


def _draw_health(side: int, points: float) -> None:
    way = 1 if side else -1
    start = SIZE.x / 2 + way * 70
    for share, color in ((1, (*NIGHT, 200)), (points / FULL_HEALTH, COLORS[side])):
        if share:
            arcade.draw_line(start, HEALTH_Y, start + way * HEALTH_BAR * share, HEALTH_Y, color, 12)


def _draw_bursts() -> None:
    for _, burst in sorted(esper.get_component(Burst)):
        spent = burst.age / BURST
        rays = [Vec2(burst.radius, 0).rotated(n * math.tau / 9) for n in range(9)]
        ends = [burst.place + ray * far for ray in rays for far in (spent, 0.4 + 0.7 * spent)]
        arcade.draw_lines(ends, (*burst.color, int(255 * (1 - spent * spent))), 3)
