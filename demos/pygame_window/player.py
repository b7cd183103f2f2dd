"""Plays any pygame demo in a window, with the controls that all demos share."""

import os
from collections.abc import Callable
from typing import Any

import esper
import pygame

from ecsphys import FixedStep
from ecsphys.pygame import DebugOverlay

from ..catalog import DEMOS
from ..scene import HEIGHT, READOUT_PERIOD, WIDTH, Scene
from .hud import Hud
from .view import PygameView

MOST_FRAMES_A_SECOND = 144
LONGEST_FRAME = 1 / 20
"""A machine that can't keep up slows the game, instead of falling ever further behind."""
SHORTEST_STEP = 1e-3
"""A config file may ask for steps too short to keep time with. Those come one to a frame."""


def open_window(name: str, *, visible: bool = True) -> pygame.Surface:
    """A window of the size that the demos are laid out for, or a surface that stands in for one."""
    pygame.font.init()
    if not visible:
        return pygame.Surface((WIDTH, HEIGHT))
    pygame.display.init()
    # With no display to be had, SDL falls back on a window that nobody could see or close.
    if (
        pygame.display.get_driver() in ("offscreen", "dummy")
        and "SDL_VIDEODRIVER" not in os.environ
    ):
        pygame.quit()
        raise pygame.error("there is no display")
    pygame.display.set_caption(f"ecsphys: {name}")
    return pygame.display.set_mode((WIDTH, HEIGHT))


def close_window() -> None:
    pygame.quit()


class _Hook(esper.Processor):
    """`FixedStep` only calls `esper.process`, so what goes with each step must be a processor."""

    def __init__(self, call: Callable[[], None]) -> None:
        self._call = call

    def process(self, *args: Any, **kwargs: Any) -> None:
        self._call()


class PygamePlayer:
    """Steps a scene with a `FixedStep`, draws its view between steps, and hands input to that view.

    With `frames` it takes one step a frame, so that a run repeats exactly, and stops after so many.
    The scene then plays itself until someone uses the demo's own controls.
    """

    def __init__(
        self, name: str, scene: Scene, screen: pygame.Surface, frames: int | None = None
    ) -> None:
        view_type = DEMOS[name].load_view()
        assert issubclass(view_type, PygameView), f"{name} is not drawn with pygame"
        self._view_type, self.screen = view_type, screen
        self.hud = Hud(name, view_type.keys)
        self.clock = FixedStep(max_frame_time=LONGEST_FRAME)
        self.running, self.shows_overlay = True, False
        self.autoplays = frames is not None
        self._frames_left = frames
        self._until_readout = 0.0
        self._fraction = 1.0
        self._show(scene)

    def _show(self, scene: Scene) -> None:
        self.scene = scene
        self.view: PygameView[Any] = self._view_type(scene, self.screen)
        self._overlay = DebugOverlay(scene.physics)
        esper.add_processor(_Hook(self._before_step), 1000)
        esper.add_processor(_Hook(self._after_step), -1000)

    def _before_step(self) -> None:
        if self.autoplays:
            self.scene.autoplay()
        else:
            self.view.control()

    def _after_step(self) -> None:
        self.scene.count_step()
        self.view.update()

    def step(self) -> None:
        """Take input, or autoplay, and advance the scene once."""
        esper.process(self.scene.dt)
        self._fraction = 1.0

    def reset(self) -> None:
        """Start the scene again, on the grid that is in use now."""
        held = self.view.held
        self._show(self.scene.restarted())
        self.view.held = held

    def run(self) -> None:
        """Play until someone quits, or the frames are used up."""
        timer = pygame.Clock()
        while self.running:
            seconds = timer.tick(MOST_FRAMES_A_SECOND if self._frames_left is None else 60) / 1000
            for event in pygame.event.get():
                self.handle(event)
            self.update(seconds)
            self.draw()
            pygame.display.flip()

    def update(self, seconds: float) -> None:
        self._until_readout -= seconds
        if self.clock.paused:
            return
        if self._frames_left == 0:
            self.running = False
        elif self._frames_left is not None:
            self._frames_left -= 1
            self.step()
        elif self.scene.dt < SHORTEST_STEP:
            self.step()
        else:
            self.clock.time_scale = self.view.time_scale()
            self.clock.advance(seconds)
            self._fraction = self.clock.fraction

    def draw(self) -> None:
        # The overlay's contacts are those at the end of the step.
        fraction = 1.0 if self.shows_overlay else self._fraction
        self.screen.fill(self.view.background)
        self.view.draw(fraction)
        if self.shows_overlay:
            self._overlay.draw(self.view.camera)
        self.view.draw_screen()
        if self._until_readout <= 0:
            self._until_readout = READOUT_PERIOD
            mode = f"paused at step {self.scene.frame:,}" if self.clock.paused else ""
            self.hud.show(self.scene.status(), self.scene.readout(), mode)
        self.hud.draw(self.screen)

    def save_screenshot(self, path: str) -> None:
        """Draw a frame, and write it in the format that the file's name asks for."""
        self._until_readout = 0.0
        self.draw()
        with open(path, "wb") as file:  # so that a failure is an OSError that names the file
            pygame.image.save(self.screen, file, path)

    def handle(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.QUIT:
                self.running = False
            case pygame.KEYDOWN:
                self._press(event.key)
            case pygame.KEYUP:
                self.view.held.discard(event.key)
            case pygame.WINDOWFOCUSLOST:
                self.view.held.clear()
            case pygame.MOUSEWHEEL:
                self.view.on_mouse_scroll(event.y)

    def _press(self, key: int) -> None:
        self._until_readout = 0.0
        match key:
            case pygame.K_ESCAPE:
                self.running = False
            case pygame.K_p:
                self.clock.paused = not self.clock.paused
            case pygame.K_n:
                self.clock.paused = True
                self.step()
            case pygame.K_r:
                self.reset()
            case pygame.K_g:
                self.scene.swap_grid()
            case pygame.K_o:
                self.shows_overlay = not self.shows_overlay
            case pygame.K_h:
                self.hud.shows_help = not self.hud.shows_help
            case _:
                self.autoplays = False
                self.view.held.add(key)
                self.view.on_key_press(key)
