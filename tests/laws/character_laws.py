"""The laws of characters among dynamic bodies."""

import random

import esper
import numpy as np

from ecsphys import Character, collide
from tests.laws.chaos import require_steady
from tests.laws.generator import FLOOR, some
from tests.laws.scenes import Scene, Thing, path_of, playing


class QueuesAreAlike:
    """Characters and crates in a row stay out of each other, and end alike at any rate.

    That is within 5% of the fastest walk. A first touch may also be late by one long step.
    """

    WIDTH, DEEPEST, HERTZ = 28, 1.5, (60, 30, 240)

    def make(self, rng):
        x, things, width = 0, [], self.WIDTH
        form = rng.choice([("box", width, 60), ("capsule", width / 2, 60)])
        for number in range(rng.randint(2, 5)):
            role = rng.choice(["character"] * 3 + ["plain", "rotating"]) if number else "character"
            mass, walk = rng.choice([1, 1, 1, 3, 20]), rng.choice([60, 180, 300])
            if role == "character":
                walk *= rng.choice([1, 0, -1, -1]) if number else 1
                things.append(Thing(form, x, 30, role=role, mass=mass, walk=walk))
            else:
                things.append(Thing(("box", width, width), x, width / 2, role=role, mass=mass))
            x += width + rng.choice([0, 0, rng.uniform(0, 30)])
        walls = [Thing(("box", 40, 400), x - width / 2 + 20, 100)] * (rng.random() < 0.3)
        return Scene((FLOOR, *walls, *things))

    def _play(self, scene, hertz):
        """Where the bodies end, and the deepest that two neighbours get."""
        with playing(scene) as game:
            deepest, placed = 0, list(zip(game.shapes, game.places, strict=True))
            for _ in range(round(scene.seconds * hertz)):
                game.step(1 / hertz)
                xs = game.poses()[:, 0]
                for number in np.flatnonzero(np.diff(xs) < self.WIDTH - self.DEEPEST):
                    overlap = collide(*placed[number], *placed[number + 1])
                    deepest = max(deepest, overlap.depth if overlap else 0)
        return xs, deepest

    def check(self, scene):
        runs = {hertz: self._play(scene, hertz) for hertz in self.HERTZ}
        fastest = max(abs(thing.walk) for thing in scene.things)
        allowed = fastest * (0.05 * scene.seconds + 1 / min(self.HERTZ)) + 0.1
        for hertz, (xs, depth) in runs.items():
            if depth > self.DEEPEST:
                return f"two are {depth:.1f} px deep in each other at {hertz} Hz"
            if (apart := abs(xs - runs[60][0]).max()) > allowed:
                require_steady(scene, path_of(scene), 0.25, 0.2 * allowed)
                return f"at {hertz} Hz a body ends {apart:.1f} px off, and may by {allowed:.1f}"
        return None


class NothingFlingsAHero:
    """A hero who runs and jumps among loose bodies never gets three times as fast as a jump.

    It may land on a ball, which shoots out and carries it at twice its own speed.
    """

    RUN, JUMP = 250, 500

    def make(self, rng):
        walls = [Thing(("box", 100, 3000), x, 1400) for x in (-350, 350)]
        loose = []
        for number in range(rng.randint(2, 9)):
            size = rng.choice([4, 8, 16, 30])
            form = rng.choice([("circle", size), ("box", 2 * size, 2 * size), ("box", 100, 6)])
            role, mass = rng.choice(["rotating"] * 4 + ["plain"]), rng.choice([0.3, 1, 5, 20, 70])
            loose.append(Thing(form, some(rng, -230, 230), 35 + 65 * number, role=role, mass=mass))
        # It lands last. Its walk, which the check replaces, is the seed of what it does.
        form = rng.choice([("capsule", 15, 60), ("box", 24, 50)])
        hero = Thing(form, 0, 1000, role="character", mass=70, walk=rng.random())
        return Scene((FLOOR, *walls, *loose, hero), 1000, 6)

    def fastest(self, scene):
        """Of the hero, sideways or upwards."""
        hero, fastest = scene.things[-1], 0
        rng = random.Random(hero.walk)
        hertz = rng.choice([30, 60, 60, 240])
        with playing(scene) as game:
            body, place = game.bodies[-1], game.places[-1]
            character = esper.component_for_entity(game.entities[-1], Character)
            character.step_height = rng.choice([0, 12])
            game.walkers.pop()
            for _ in range(2 * hertz):
                place.position, body.velocity = (hero.x, hero.y), (0, 0)
                game.step(1 / hertz)
            place.y, body.vy = 260, 0
            for _ in range(round(2 * scene.seconds)):
                vx = rng.choice([0, self.RUN, -self.RUN, self.RUN, -self.RUN])
                if rng.random() < 0.3 and character.on_floor:
                    character.jump(self.JUMP)
                for _ in range(hertz // 2):
                    body.vx, before = vx, place.x
                    game.step(1 / hertz)
                    fastest = max(fastest, abs(place.x - before) * hertz, body.vy)
        return fastest

    def check(self, scene):
        speed = self.fastest(scene) if scene.things[-1].role == "character" else 0
        return f"the hero gets to {speed:.0f} px/s" if speed > 3 * self.JUMP else None
