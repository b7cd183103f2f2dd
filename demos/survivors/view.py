"""Draws the survivors demo with pygame, and takes its keys."""

import math

import esper
import pygame

from ecsphys import Hit, Vec2

from ..pygame_window.hud import load_font
from ..pygame_window.view import PygameView
from ..scene import BAR, HEIGHT, WIDTH
from ..style import BLUE, GREEN, GREY, NIGHT, PANEL, RED, STONE, TEAL, WHITE, Color
from .effects import Effects, draw_glow
from .parts import CELL, FULL_HEALTH, HERO, HERO_RADIUS, SHOT, SIZE, Breed
from .scene import BLAST_RELOAD, SurvivorsScene

ZOOMS = (0.3, 0.45, 0.67, 1.0, 1.5, 2.2)
SLOW_MOTION, FLINCH = 0.25, 0.12
FLOOR_LINE: Color = (26, 31, 47)


class SurvivorsView(PygameView[SurvivorsScene]):
    keys = (
        ("WASD or arrows", "run"),
        ("Space", "blast"),
        ("Shift", "slow motion"),
        ("Wheel, Q, E", "zoom"),
    )

    def setup(self) -> None:
        self.effects = Effects()
        self._large, self._small = load_font(44, bold=True), load_font(17)
        self._hurt_at = -math.inf
        esper.set_handler("slain", self._on_slain)
        esper.set_handler("blast", self._on_blast)
        esper.set_handler("damage", self._on_damage)

    @property
    def _now(self) -> float:
        return self.scene.frame * self.scene.dt

    def _on_slain(self, place: Vec2, breed: Breed) -> None:
        self.effects.burst(self._now, place, breed.radius, breed.color)

    def _on_blast(self, place: Vec2) -> None:
        self.effects.wave(self._now, place)

    def _on_damage(self, hit: Hit, amount: float) -> None:
        if hit.entity == self.scene.entity:
            self._hurt_at = self._now

    def time_scale(self) -> float:
        return SLOW_MOTION if self.pressed(pygame.K_LSHIFT, pygame.K_RSHIFT) else 1.0

    def control(self) -> None:
        self.scene.hero.heading = Vec2(
            self.pressed(pygame.K_d, pygame.K_RIGHT) - self.pressed(pygame.K_a, pygame.K_LEFT),
            self.pressed(pygame.K_s, pygame.K_DOWN) - self.pressed(pygame.K_w, pygame.K_UP),
        )
        if self.pressed(pygame.K_SPACE):
            self.scene.blast()

    def on_key_press(self, key: int) -> None:
        if key == pygame.K_SPACE:
            self.scene.blast()  # a tap may be over before the next step
        elif key in (pygame.K_q, pygame.K_e):
            self.on_mouse_scroll(1 if key == pygame.K_e else -1)

    def on_mouse_scroll(self, clicks: float) -> None:
        wanted = ZOOMS.index(self.camera.zoom) + (clicks > 0) - (clicks < 0)
        self.camera.zoom = ZOOMS[min(max(wanted, 0), len(ZOOMS) - 1)]

    def update(self) -> None:
        hurt = RED if self._now - self._hurt_at < FLINCH else None
        self.renderer.set_color(self.scene.entity, hurt if self.scene.hero.alive else GREY)

    def draw(self, fraction: float) -> None:
        physics, camera = self.scene.physics, self.camera
        place = Vec2(*physics.bodies(HERO, fraction=fraction).position[0].tolist())
        camera.look_at(place)
        self._draw_floor()
        draw_glow(camera, place, 230, (22, 44, 66))
        self.renderer.draw(camera, fraction)
        for shot in physics.bodies(SHOT, fraction=fraction).position.tolist():
            draw_glow(camera, Vec2(*shot), 24, (150, 105, 30))
        self.effects.draw(camera, self._now - (1 - fraction) * self.scene.dt)
        if self.scene.hero.alive:
            self._draw_hero(camera.to_screen(place))

    def _draw_floor(self) -> None:
        for x in range(0, int(SIZE.x), 2 * CELL):
            self.screen.fill(FLOOR_LINE, (self.camera.to_screen((x, 0)).x // 1, 0, 1, HEIGHT))
        for y in range(0, int(SIZE.y), 2 * CELL):
            self.screen.fill(FLOOR_LINE, (0, self.camera.to_screen((0, y)).y // 1, WIDTH, 1))

    def _draw_hero(self, centre: Vec2) -> None:
        hero, radius = self.scene.hero, HERO_RADIUS * self.camera.zoom
        visor = centre + hero.heading.normalized() * radius * 0.3
        pygame.draw.aacircle(self.screen, NIGHT, visor, radius * 0.55)
        pygame.draw.aacircle(self.screen, BLUE, visor, radius * 0.35)
        left, top = centre.x - 22, centre.y + radius + 7
        self._bar((left, top, 44, 5), hero.health.points / FULL_HEALTH, GREEN)
        ready = 1 - hero.blast_reload / BLAST_RELOAD
        self._bar((left, top + 7, 44, 3), ready, BLUE if ready == 1 else GREY)

    def _bar(self, box: tuple[float, float, float, float], share: float, color: Color) -> None:
        whole = pygame.Rect([round(side) for side in box])
        pygame.draw.rect(self.screen, STONE, whole)
        pygame.draw.rect(self.screen, color, (*whole.topleft, whole.width * share, whole.height))

    def draw_screen(self) -> None:
        self._bar((0, BAR, WIDTH, 4), self.scene.hero.progress % 1, TEAL)
        if self.scene.hero.alive:
            return
        banner = pygame.Surface((WIDTH, 120), pygame.SRCALPHA)
        banner.fill(PANEL)
        advice = f"{self.scene.slain:,} slain. Press R to try again."
        for font, text, color, y in (
            (self._large, "Overrun", RED, 44),
            (self._small, advice, WHITE, 92),
        ):
            words = font.render(text, True, color)
            banner.blit(words, words.get_rect(center=(WIDTH // 2, y)))
        self.screen.blit(banner, (0, HEIGHT // 5))
