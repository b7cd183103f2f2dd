"""The rules of the fight. They know nothing of the network: the same buttons give the same game."""

import math
import random
from collections.abc import Sequence

import esper

from ecsphys import Body, Character, ChildOf, Damage, Disabled, Hit, Physics, Transform, Vec2

from ..style import YELLOW
from . import arena, parts
from .arena import FLOOR, SIZE
from .parts import COLORS, CRATE_SIDE, GUARD, WOOD, Burst, Buttons, Crate, Fighter, Match, Shot

RUN, GRIP, JUMP = 210, 0.3, 570
"""`GRIP` is the share of the way to its chosen speed that a fighter gains in a frame."""
SHOT_SPEED, SPREAD, KNOCKBACK = 620, 35, Vec2(240, 200)
RELOAD, REELING, BURST, CRATE_PERIOD, INTERVAL = 20, 12, 18, 75, 100
"""In frames. `INTERVAL` is the wait between rounds."""
CUT, SLASH, SLASH_ARC, SLASH_DAMAGE = 8, 30, 2.6, 20
"""A sword cuts through its arc in `CUT` frames, and is back on guard after `SLASH`."""
HEADSHOT = 1.6
"""How many times as far a hit on the head throws a fighter."""
MOST_CRATES, TOSS = 9, 260
"""`TOSS` is the upward impulse with which a shot sets a crate tumbling."""


class Game:
    """One copy of the fight, in the esper world of `physics`.

    Its own attributes never change, since a snapshot holds only what is in components. No rule
    depends on the order of `esper.get_component`, which a rollback changes.
    """

    def __init__(self, physics: Physics, seed: int, dt: float) -> None:
        self.physics, self._dt = physics, dt
        self.match = Match(random.Random(seed))
        with physics.visit():
            esper.create_entity(Transform(), arena.roof())
            esper.create_entity(self.match)
            self.fighters = esper.create_entity(), esper.create_entity()
            self._start_round()
            esper.set_handler("damage", self._on_damage)
            esper.set_handler("death", self._on_death)
            esper.set_handler("out_of_bounds", _on_fall)

    def step(self, buttons: Sequence[Buttons]) -> None:
        """Play one frame, with each side's buttons."""
        with self.physics.visit():
            for entity, held in zip(self.fighters, buttons, strict=True):
                if not esper.has_component(entity, Disabled):
                    self._control(entity, held)
            self._drop_crate()
            self._age_bursts()
            esper.process(self._dt)
            self._referee()

    def _start_round(self) -> None:
        match = self.match
        match.round, match.age, match.ended_at, match.winner = match.round + 1, 0, None, None
        for entity, _ in [*esper.get_component(Crate), *esper.get_component(Shot)]:
            esper.delete_entity(entity, immediate=True)
        for side, entity in enumerate(self.fighters):
            parts.outfit_fighter(entity, side)
            if esper.has_component(entity, Disabled):
                esper.remove_component(entity, Disabled)
        for row in range(3):
            for column in range(3 - row):
                across = (column + row / 2 - 1) * (CRATE_SIDE + 2)
                parts.spawn_crate(Vec2(SIZE.x / 2 + across, FLOOR + (row + 0.5) * CRATE_SIDE))

    def _control(self, entity: int, held: Buttons) -> None:
        fighter = esper.component_for_entity(entity, Fighter)
        body = esper.component_for_entity(entity, Body)
        character = esper.component_for_entity(entity, Character)
        pressed, fighter.held = held & ~fighter.held, held
        way = (Buttons.RIGHT in held) - (Buttons.LEFT in held)
        fighter.facing = way or fighter.facing
        fighter.reload, fighter.reeling = max(fighter.reload - 1, 0), max(fighter.reeling - 1, 0)
        if not fighter.reeling:
            body.vx += (way * RUN - body.vx) * GRIP
        if Buttons.JUMP in pressed and character.on_floor:
            character.jump(JUMP)
        elif Buttons.DROP in held:
            character.drop_through()
        _wield(fighter, Buttons.SLASH in pressed)
        if Buttons.FIRE in held and not fighter.reload and not fighter.slash:
            fighter.reload = RELOAD
            place = esper.component_for_entity(entity, Transform).position
            velocity = Vec2(fighter.facing * SHOT_SPEED, self.match.dice.uniform(-SPREAD, SPREAD))
            parts.spawn_shot(entity, place + Vec2(fighter.facing * 8, 0), velocity)

    def _drop_crate(self) -> None:
        dice, is_due = self.match.dice, self.match.age % CRATE_PERIOD == CRATE_PERIOD - 1
        if is_due and len(esper.get_component(Crate)) < MOST_CRATES:
            place = Vec2(dice.uniform(60, SIZE.x - 60), SIZE.y + CRATE_SIDE)
            parts.spawn_crate(place, spin=dice.uniform(-7, 7))

    def _age_bursts(self) -> None:
        for entity, burst in esper.get_component(Burst):
            burst.age += 1
            if burst.age == BURST:
                esper.delete_entity(entity)

    def _referee(self) -> None:
        match = self.match
        match.age += 1
        standing = [not esper.has_component(entity, Disabled) for entity in self.fighters]
        if match.ended_at is None and not all(standing):
            match.ended_at = match.age
            if any(standing):
                match.winner = standing.index(True)
                match.wins[match.winner] += 1
        elif match.ended_at == match.age - INTERVAL:
            self._start_round()

    def _on_damage(self, hit: Hit, amount: float) -> None:
        victim = self.physics.root(hit.entity)
        fighter = esper.try_component(victim, Fighter)
        scale = HEADSHOT if fighter and hit.entity == fighter.head else 1
        esper.create_entity(Burst(hit.point, 16 * scale, YELLOW))
        if shot := esper.try_component(hit.other, Shot):
            heading = shot.heading
        else:
            heading = esper.component_for_entity(self.physics.root(hit.other), Fighter).facing
        body = esper.component_for_entity(victim, Body)
        if fighter:
            fighter.reeling, body.vx = REELING, heading * KNOCKBACK.x * scale
            esper.component_for_entity(victim, Character).jump(KNOCKBACK.y * scale)
            if not shot:
                _blunt(hit.other)  # or it would cut the trunk too, on its way down
        else:
            body.apply_impulse((0, TOSS), hit.point)

    def _on_death(self, entity: int) -> None:
        entity = self.physics.root(entity)
        place = esper.component_for_entity(entity, Transform).position
        if fighter := esper.try_component(entity, Fighter):
            esper.create_entity(Burst(place, 70, COLORS[fighter.side]))
            esper.add_component(entity, Disabled())
        else:
            esper.create_entity(Burst(place, 36, WOOD))
            esper.delete_entity(entity)


def _wield(fighter: Fighter, slashes: bool) -> None:
    """Swing the sword down and lift it again. It has `Damage` only on the way down."""
    fighter.slash = max(fighter.slash - 1, 0)
    if slashes and not fighter.slash:
        fighter.slash = SLASH
        esper.add_component(fighter.sword, Damage(base=SLASH_DAMAGE))
    if fighter.slash == SLASH - CUT:
        _blunt(fighter.sword)
    swung = min((SLASH + 1 - fighter.slash) / CUT, fighter.slash / (SLASH - CUT), 1)
    angle = GUARD - SLASH_ARC * swung
    hold = esper.component_for_entity(fighter.sword, ChildOf)
    hold.angle = angle if fighter.facing > 0 else math.pi - angle


def _blunt(sword: int) -> None:
    if esper.has_component(sword, Damage):
        esper.remove_component(sword, Damage)


def _on_fall(entity: int) -> None:
    """The engine has disabled it. A fighter stays that way until the next round."""
    if not esper.has_component(entity, Fighter):
        esper.delete_entity(entity)
