"""The rules: the teams take turns, and a turn ends when its grenade has gone off."""

import dataclasses
import math

import esper

from ecsphys import Body, Character, Config, Contact, DistanceJoint, Health, Shape, Transform, Vec2
from ecsphys.drawing import Tint

from ..scene import HEIGHT, WIDTH, Scene
from . import parts
from .bot import choose_throw
from .island import SEA_LEVEL, island
from .parts import GROUND, NAMES, Grenade, Rock, Trooper

WALK, JUMP, SWING, GRIP = 85, 270, 260, 0.25
"""`GRIP` is the share of the way to its chosen speed that a trooper on foot gains in a step."""
AIM_SPEED, CHARGE_SECONDS, FASTEST_THROW = 1.3, 1.2, 800
ROPE, SHORTEST_ROPE, REEL = 420, 24, 130
CRATER, BLAST, IMPULSE, HARM = 44, 95, 750, 55
TOUCHED_FUSE, AFTERMATH, THINKING = 0.06, 1.3, 0.5
"""In seconds: a grenade's fuse once it has touched something, and the waits between turns."""
SMALLEST_ROCK, WINDIEST = 120, 70


@dataclasses.dataclass
class Controls:
    across: int = 0
    up: int = 0
    charging: bool = False


class ArtilleryScene(Scene):
    """It sends the esper event "blast"(place) for the view."""

    config = Config(gravity=(0, -600), sleep=True, bounds=(-200, -100, WIDTH + 200, math.inf))

    def build(self) -> None:
        self.ground = island(self.random, GROUND)
        esper.create_entity(Transform(), self.ground, Tint(0, 0, 0, 0))
        self.sea, self.wind = parts.spawn_sea(), parts.spawn_wind()
        self.teams = [
            [parts.spawn_trooper(self._above(side * x, 16), team) for x in (300, 420, 200)]
            for team, side in enumerate((-1, 1))
        ]
        for side in (-1, 1):
            for x in (250, 360):
                parts.spawn_rock(
                    self._above(side * x, 26), self.random.uniform(17, 23), self.random
                )
            for x in (24, 545, 590):
                parts.spawn_crate(
                    Vec2(WIDTH / 2 + side * x, SEA_LEVEL + 40), self.random.uniform(-1, 1)
                )
        self.controls, self.team = Controls(), 1
        self.rope: DistanceJoint | None = None
        self.dug, self._rope_entity = 0.0, 0
        self._begin_turn()
        esper.set_handler("death", self._remove)
        esper.set_handler("out_of_bounds", self._remove)

    def _above(self, x: float, height: float) -> Vec2:
        """The ground, at some distance from the middle."""
        hit = self.physics.raycast((WIDTH / 2 + x, 0.6 * HEIGHT), (WIDTH / 2 + x, 0), mask=GROUND)
        assert hit is not None, "the island has a sea bed"
        return hit.point + Vec2(0, height)

    @property
    def active(self) -> int | None:
        """The trooper whose turn it is, until it has thrown."""
        return self._active if self._wait is None and esper.entity_exists(self._active) else None

    @property
    def winner(self) -> str | None:
        standing = [name for name, team in zip(NAMES, self.teams, strict=True) if team]
        return None if len(standing) == 2 else [*standing, "Nobody"][0]

    def _begin_turn(self) -> None:
        self.team = 1 - self.team
        team = self.teams[self.team]
        team.append(team.pop(0))
        self._active, self.charge, self._age = team[-1], 0.0, 0.0
        self._wait: float | None = None
        self._plan: Vec2 | None = None
        self.wind.acceleration = Vec2(self.random.uniform(-WINDIEST, WINDIEST), 0)

    def _remove(self, entity: int) -> None:
        for team in self.teams:
            if entity in team:
                team.remove(entity)
        if entity == self._active:
            self._let_go()
        esper.delete_entity(entity)

    def jump(self) -> None:
        if self.active and not self.team:
            character = esper.component_for_entity(self.active, Character)
            swims = any(
                h.other == self.sea for h in esper.component_for_entity(self.active, Contact)
            )
            if character.on_floor or swims or self.rope:
                self._let_go()
                character.jump(JUMP)

    def toggle_rope(self) -> None:
        """Fire the rope along the aim, or let go of it."""
        if self.rope or self.active is None or self.team:
            self._let_go()
            return
        here = esper.component_for_entity(self.active, Transform).position
        aim = esper.component_for_entity(self.active, Trooper).aim
        if hit := self.physics.raycast(here, here + aim * ROPE, mask=GROUND):
            limits = 0, max(hit.distance, SHORTEST_ROPE)
            self.rope = DistanceJoint(None, self.active, hit.point, here, limits=limits)
            self._rope_entity = esper.create_entity(self.rope)

    def _let_go(self) -> None:
        if self.rope:
            esper.delete_entity(self._rope_entity)
        self.rope = None

    def _steer(self, entity: int, controls: Controls) -> None:
        trooper = esper.component_for_entity(entity, Trooper)
        trooper.facing = controls.across or trooper.facing
        if self.rope and self.rope.limits:
            esper.component_for_entity(entity, Body).vx += controls.across * SWING * self.dt
            length = self.rope.limits[1] - controls.up * REEL * self.dt
            self.rope.limits = 0, min(max(length, SHORTEST_ROPE), ROPE)
        else:
            elevation = trooper.elevation + controls.up * AIM_SPEED * self.dt
            trooper.elevation = min(max(elevation, -1.2), math.pi / 2)
        if controls.charging and self.charge < 1:
            self.charge = min(self.charge + self.dt / CHARGE_SECONDS, 1)
        elif self.charge:
            here = esper.component_for_entity(entity, Transform).position
            parts.spawn_grenade(
                here + trooper.aim * 20, trooper.aim * (self.charge * FASTEST_THROW)
            )
            self.charge, self._wait = 0.0, AFTERMATH

    def _walk(self, walker: int | None, across: int) -> None:
        """Those on foot or afloat come to their chosen speed. Those in the air keep theirs."""
        for entity, (_, body, character) in esper.get_components(Trooper, Body, Character):
            wanted = across * WALK if entity == walker else 0
            if character.on_floor or (wanted and not self.rope):
                body.vx += (wanted - body.vx) * (GRIP if character.on_floor else GRIP / 8)

    def _bot(self, entity: int) -> Controls:
        trooper = esper.component_for_entity(entity, Trooper)
        if self._age < THINKING or not self.teams[1 - self.team]:
            return Controls()
        if self._plan is None:
            here = esper.component_for_entity(entity, Transform).position
            enemy = self.random.choice(self.teams[1 - self.team])
            target = esper.component_for_entity(enemy, Transform).position
            pull = self.wind.acceleration + self.physics.config.gravity
            self._plan = choose_throw(self.physics, here, target, pull, FASTEST_THROW, self.random)
            trooper.facing = 1 if self._plan.x > 0 else -1
        error = Vec2(abs(self._plan.x), self._plan.y).angle - trooper.elevation
        if abs(error) > AIM_SPEED * self.dt:
            return Controls(up=1 if error > 0 else -1)
        return Controls(charging=self.charge * FASTEST_THROW < self._plan.length - 12)

    def _burn_fuses(self) -> None:
        for entity, (grenade, contact, at) in esper.get_components(Grenade, Contact, Transform):
            grenade.fuse -= self.dt
            if any(self.physics.impulse(hit).length for hit in contact):
                grenade.fuse = min(grenade.fuse, TOUCHED_FUSE)
            if grenade.fuse <= 0:
                place = at.position
                esper.delete_entity(entity, immediate=True)
                self.blast(place)

    def blast(self, place: Vec2) -> None:
        self.dug += self.ground.carve(Shape.circle(CRATER), Transform(*place))
        if self.rope and (self.rope.anchors[0] - place).length < CRATER:
            self._let_go()
        for entity in self.physics.overlapping(Shape.circle(CRATER + 10), Transform(*place)):
            found = esper.try_components(entity, Rock, Shape, Transform)
            if found and found[1].area > SMALLEST_ROCK:
                middle = found[2].to_world(found[1].centroid)
                way = (middle - place).rotated(self.random.uniform(-0.5, 0.5))
                self.physics.split(entity, middle, middle + (way if way.length > 1 else (1, 0)))
        for entity in self.physics.explode(place, BLAST, IMPULSE):
            if health := esper.try_component(entity, Health):
                away = (esper.component_for_entity(entity, Transform).position - place).length
                health.points -= HARM * min(max(1.3 * (1 - away / BLAST), 0), 1)
                esper.component_for_entity(entity, Character).jump(max(250 - 2 * away, 1))
                if not health.points:
                    self._remove(entity)
            elif (body := esper.component_for_entity(entity, Body)).velocity.length > 500:
                body.velocity = body.velocity.normalized() * 500  # or chips would fly for ever
        esper.dispatch_event("blast", place)

    def step(self) -> None:
        self._age += self.dt
        active = self.active
        controls = self._bot(active) if active and self.team else self.controls
        self._walk(active, controls.across)
        if active:
            self._steer(active, controls)
        super().step()
        self._burn_fuses()
        if self.active is None and not esper.get_component(Grenade):
            self._wait = (AFTERMATH if self._wait is None else self._wait) - self.dt
            if self._wait <= 0 and not self.winner:
                self._let_go()
                self._begin_turn()

    def autoplay(self) -> None:
        self.controls = self._bot(self.active) if self.active and not self.team else Controls()

    def status(self) -> str:
        turn = f"{self.winner} wins" if self.winner else f"{NAMES[self.team]} to throw"
        left = "   ".join(f"{n} {len(team)}" for n, team in zip(NAMES, self.teams, strict=True))
        return f"{turn}   {left}   wind {self.wind.acceleration.x:+.0f}   dug {self.dug:,.0f} px²"
