"""The platformer's rules: coins to take, and places not to fall into."""

import importlib.util
import math
from collections import deque
from typing import NamedTuple

import esper

from ecsphys import Body, Character, Config, Contact, LevelError, Shape, Transform, Vec2

from ..scene import Scene
from . import hero, routes
from .hero import Controls, Hero, HeroSystem, create_hero
from .loop import LoopSystem
from .patrol import PatrolSystem
from .rope import RopeSystem
from .stages import arcade_stage, built_in_stage
from .things import HAZARD, SOLID, TILE, Coin, Crate, Role
from .tiled import load_stage

FOOTHOLDS = 20
"""The hero comes back where she stood this many grounded steps before a fall: clear of the edge."""


class Event(NamedTuple):
    """Something for a view to show."""

    kind: str
    """One of "jump", "land", "coin", "hurt" and "return"."""
    place: Vec2
    points: int = 0


class PlatformerScene(Scene):
    config = Config(gravity=(0, -hero.GRAVITY))
    takes_map = True

    def build(self) -> None:
        self.notice = ""
        """Anything that the user should know about the stage."""
        self._route = routes.wander(self)
        if self.options.map is not None:
            self.stage = load_stage(self.options.map)
        elif importlib.util.find_spec("arcade") is not None:
            self.stage, self._route = arcade_stage(), routes.tour(self)
        else:
            self.stage = built_in_stage()
            self.notice = "a built-in level, since arcade and its map are not installed"
        self.events: list[Event] = []
        """Those of the latest step."""
        self.coins = self.score = self.falls = 0
        self.all_coins = len(esper.get_component(Coin))
        self.hero = create_hero(self.stage.start or self._find_start())
        self.state = esper.component_for_entity(self.hero, Hero)
        self.place = esper.component_for_entity(self.hero, Transform)
        self.body = esper.component_for_entity(self.hero, Body)
        self.character = esper.component_for_entity(self.hero, Character)
        self._footholds = deque([self.place.position], FOOTHOLDS)
        self._build_walls()
        esper.add_processor(PatrolSystem())
        esper.add_processor(HeroSystem(self.physics, self._tell))
        esper.add_processor(LoopSystem())
        esper.add_processor(RopeSystem())

    def _find_start(self) -> Vec2:
        """The lowest safe place to stand, as far left as there is one."""
        left, bottom, right, top = self.stage.bounds
        roof = None
        for column in range(math.ceil((right - left) / TILE)):
            x, y, start = left + (column + 0.5) * TILE, top + 2 * TILE, None
            while y > bottom and (hit := self.physics.raycast((x, y), (x, bottom), mask=SOLID)):
                # Standing a little above the floor leaves room for a slope.
                feet = hit.point + Vec2(0, 2 if hit.normal.y > 0.99 else 8)
                place = Transform(x, feet.y + hero.HEIGHT / 2)
                taken = self.physics.overlapping(
                    hero.SHAPE, place, mask=SOLID | HAZARD, sensors=True
                )
                if hit.distance > 0 and hit.normal.y > 0.65 and not taken:
                    # The top of a map with a wall all round is outside it, so it comes last.
                    start, roof = (feet, roof) if feet.y < top else (start, roof or feet)
                y = hit.point.y - TILE / 2
            if start is not None:
                return start
        if roof is not None:
            return roof
        raise LevelError(
            f"{self.stage.path}: there is nowhere in the map to stand; "
            'add a point object named "start" above some ground'
        )

    def _build_walls(self) -> None:
        left, bottom, right, top = self.stage.bounds
        wall = Shape.box(TILE, top - bottom + 20 * TILE, friction=0)
        for x in (left - TILE / 2, right + TILE / 2):
            esper.create_entity(Transform(x, (bottom + top) / 2), wall)

    def _tell(self, kind: str, place: Vec2, points: int = 0) -> None:
        self.events.append(Event(kind, place, points))

    def steer(self, controls: Controls) -> None:
        """Hold these controls from now on."""
        self.state.controls = controls

    def autoplay(self) -> None:
        self.steer(next(self._route, Controls()))

    def step(self) -> None:
        self.events.clear()
        super().step()
        abyss = self.stage.bounds[1] - 2 * TILE
        hurt = self.character.crushed or self.place.y < abyss
        for hit in esper.component_for_entity(self.hero, Contact):
            hurt |= self.stage.roles.get(hit.other) is Role.HAZARD
            if esper.entity_exists(hit.other) and esper.has_component(hit.other, Coin):
                self._take(hit.other)
        if hurt:
            self._bring_back()
        else:
            self._note_foothold()
        for _, (crate, place, body) in esper.get_components(Crate, Transform, Body):
            if place.y < abyss:
                place.position, body.velocity = crate.home, (0, 0)

    def _note_foothold(self) -> None:
        floor = self.character.floor_entity
        firm = floor is not None and self.stage.roles.get(floor) in (Role.SOLID, Role.ONE_WAY)
        # Standing still must not push the older footholds out.
        if firm and (self.place.position - self._footholds[-1]).length > 2:
            self._footholds.append(self.place.position)

    def _take(self, coin: int) -> None:
        points = esper.component_for_entity(coin, Coin).points
        self.coins, self.score = self.coins + 1, self.score + points
        self._tell("coin", esper.component_for_entity(coin, Transform).position, points)
        esper.delete_entity(coin)

    def _bring_back(self) -> None:
        self.falls += 1
        self._tell("hurt", self.place.position)
        self._footholds = deque([self._footholds[0]], FOOTHOLDS)
        self.place.position, self.body.velocity = self._footholds[0], (0, 0)
        self.state.climbing = self.state.swinging = False
        self._tell("return", self.place.position)

    @property
    def won(self) -> bool:
        return 0 < self.coins == self.all_coins

    def status(self) -> str:
        parts = (
            f"coins {self.coins} of {self.all_coins}",
            f"score {self.score}",
            f"falls {self.falls}",
        )
        return "   ".join(parts) + (f"   ({self.notice})" if self.notice else "")
