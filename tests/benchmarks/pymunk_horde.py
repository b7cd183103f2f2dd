"""The `survivors` demo's game on pymunk 7, with its batch API wherever the demo uses arrays."""

import math
import random
from collections import deque
from dataclasses import dataclass, field

import numpy as np
import pymunk
from pymunk import Vec2d, batch

from .scenes import DT

_READ = batch.BodyFields.BODY_ID | batch.BodyFields.POSITION | batch.BodyFields.VELOCITY
_HERO, _LOOT = 0.0, -1.0  # in place of an enemy's speed


@dataclass
class Shot:
    place: Vec2d
    way: Vec2d
    hits_left: int
    age: float = 0
    pierced: set = field(default_factory=set)


class Game:
    def __init__(self, rules, cell):
        self.rules, self.random, self.space = rules, random.Random(0), pymunk.Space()
        self.space.iterations = 3
        if cell:
            self.space.use_spatial_hash(cell, 10 * len(rules.enemies))
        self.bodies, self.speeds, self.shots, self.pickups = {}, {}, [], deque()
        self.read, self.written = batch.Buffer(), batch.Buffer()
        self.frame = self.slain = self.gems = self.reload = self.blast_reload = 0
        self.size, self.heading = Vec2d(*rules.size), Vec2d(0, 0)
        self._build_walls()
        self.hero = self._add(self.size / 2, _HERO, 40, rules.HERO_RADIUS, rules.HERO)
        self.hero.health = rules.FULL_HEALTH
        for breed, place in rules.enemies:
            self._spawn(rules.breeds[breed], place)

    def _build_walls(self):
        (width, height), static = self.size, self.space.static_body
        rim = [(-50, -50), (width + 50, -50), (width + 50, height + 50), (-50, height + 50)]
        walls = [pymunk.Segment(static, rim[side - 1], rim[side], 50) for side in range(4)]
        walls += [pymunk.Poly(static, outline) for outline in self.rules.walls]
        for wall in walls:
            wall.filter = pymunk.ShapeFilter(categories=self.rules.WALL)
        self.space.add(*walls)

    def _add(self, place, speed, mass=1, radius=0, layer=0):
        body = pymunk.Body(mass, math.inf)
        body.position = place
        self.space.add(body)
        if radius:
            shape = pymunk.Circle(body, radius)
            shape.filter = pymunk.ShapeFilter(categories=layer)
            self.space.add(shape)
        self.bodies[body.id], self.speeds[body.id] = body, speed
        return body

    def _remove(self, body):
        del self.bodies[body.id], self.speeds[body.id]
        self.space.remove(body, *body.shapes)

    def _spawn(self, breed, place):
        enemy = self._add(place, breed.speed, breed.mass, breed.radius, breed.layer)
        toughness = 1 + self.frame * DT / self.rules.TOUGHENING
        enemy.breed, enemy.health = breed, breed.health * toughness

    def _far_place(self):
        walls = pymunk.ShapeFilter(mask=self.rules.WALL)
        while True:
            place = Vec2d(*(self.random.uniform(20, side - 20) for side in self.size))
            far = abs(place - self.hero.position) > self.rules.OUT_OF_SIGHT
            if far and not self.space.point_query(place, 0, walls):
                return place

    def _hurt(self, enemy, points):
        enemy.health -= points
        if enemy.health > 0:
            return
        self._remove(enemy)
        self.slain += 1
        if (luck := self.random.random()) < self.rules.GEM_CHANCE:
            self.pickups.append(loot := self._add(enemy.position, _LOOT))
            loot.heals = luck < self.rules.MEDKIT_CHANCE
        if len(self.pickups) > self.rules.MOST_PICKUPS and (old := self.pickups.popleft()).space:
            self._remove(old)
        self._spawn(enemy.breed, self._far_place())

    def _steer_hero(self, ways, distances, enemies, loot):
        fear = (ways * (enemies * np.square(np.maximum(1 - distances / 130, 0)))[:, None]).sum(0)
        heading = Vec2d(*fear) * 3 + (self.size / 2 - self.hero.position) / 900
        if distances[nearest := np.where(loot, distances, np.inf).argmin()] < 400 and loot[nearest]:
            heading -= Vec2d(*ways[nearest]) * 0.6
        self.heading = self.heading * 0.9 + heading * 0.1
        return self.heading.normalized() * self.rules.RUN_SPEED

    def _fire(self, ways, distances, enemies):
        rules, level = self.rules, int(math.sqrt(1 + self.gems / 12))
        shots = min(2 + level // 2, rules.MOST_SHOTS)
        pierce = min(2 + (level - 1) // 2, rules.MOST_PIERCE)
        ranges = np.where(enemies, distances, np.inf)
        for target in np.argpartition(ranges, shots)[:shots]:
            if ranges[target] < rules.SHOT_SPEED * rules.SHOT_LIFETIME:
                self.shots.append(Shot(self.hero.position, -Vec2d(*ways[target]), pierce + 1))
                self.reload = rules.RELOAD

    def _fly(self, shot):
        """A query, since a body this fast would tunnel. False once it is used up."""
        rules = self.rules
        start, shot.place = shot.place, shot.place + shot.way * (rules.SHOT_SPEED * DT)
        meets = pymunk.ShapeFilter(mask=rules.WALL | rules.ENEMY)
        found = self.space.segment_query(start, shot.place + shot.way * 9, 2, meets)
        for hit in sorted(found, key=lambda each: each.alpha):
            if (body := hit.shape.body) is self.space.static_body:
                return False
            if body not in shot.pierced:
                shot.pierced.add(body)
                self._hurt(body, 10)
                shot.hits_left -= 1
                if not shot.hits_left:
                    return False
        shot.age += DT
        return shot.age < rules.SHOT_LIFETIME

    def _bitten(self, arbiter):
        if breed := getattr(arbiter.shapes[1].body, "breed", None):
            self.hero.health -= breed.bite * DT

    def _frame(self):
        rules = self.rules
        self.read.clear()
        batch.get_space_bodies(self.space, _READ, self.read)
        ids = np.frombuffer(self.read.int_buf(), np.uintp)
        state = np.frombuffer(self.read.float_buf()).reshape(-1, 4)
        speeds = np.array([self.speeds.get(each, math.nan) for each in ids.tolist()])
        enemies, loot = speeds > 0, speeds == _LOOT
        apart = np.array(self.hero.position) - state[:, :2]
        distances = np.sqrt(np.square(apart[:, 0]) + np.square(apart[:, 1]))
        ways, velocities = apart / np.maximum(distances, 1e-9)[:, None], state[:, 2:].copy()

        power = np.zeros(len(ids))
        if not self.blast_reload and np.count_nonzero(enemies & (distances < 150)) > 25:
            self.blast_reload = rules.BLAST_RELOAD
            power = enemies * np.maximum(1 - distances / rules.BLAST_REACH, 0)
        blasted = [(self.bodies[ids[row]], row) for row in np.flatnonzero(power)]
        for enemy, row in blasted:
            velocities[row] -= ways[row] * (rules.BLAST_IMPULSE * power[row] ** 0.5 / enemy.mass)
        self.reload, self.blast_reload = max(self.reload - DT, 0), max(self.blast_reload - DT, 0)
        if not self.reload:
            self._fire(ways, distances, enemies)

        steered = velocities + (ways * speeds[:, None] - velocities) * (rules.STEERING * DT)
        pull = np.sqrt(np.maximum(1 - distances / rules.MAGNET_REACH, 0)) * rules.MAGNET_SPEED
        velocities = np.where(enemies[:, None], steered, ways * (pull * loot)[:, None])
        velocities[speeds == _HERO] = self._steer_hero(ways, distances, enemies, loot)
        self.written.set_float_buf(velocities.ravel())
        batch.set_space_bodies(self.space, batch.BodyFields.VELOCITY, self.written)

        for each in ids[loot & (distances < rules.HERO_RADIUS + 6)].tolist():
            pickup = self.bodies[each]
            self.gems += not pickup.heals
            self.hero.health = min(self.hero.health + 20 * pickup.heals, rules.FULL_HEALTH)
            self._remove(pickup)
        for enemy, row in blasted:
            self._hurt(enemy, rules.BLAST_DAMAGE * power[row])
        self.space.step(DT)
        self.hero.each_arbiter(self._bitten)
        self.shots = [shot for shot in self.shots if self._fly(shot)]
        self.frame += 1

    def play(self, frames):
        for _ in range(frames):
            self._frame()
