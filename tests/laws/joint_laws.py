"""The laws of joints."""

import math
from dataclasses import replace

import numpy as np

from ecsphys import Vec2
from tests.laws.chaos import require_steady
from tests.laws.generator import FLOOR, random_body, random_room, scatter, some, some_scale
from tests.laws.mechanisms import random_mechanism
from tests.laws.scenes import Scene, Thing, Tie, path_of, playing, shape_of


def gap_of(tie, joint):
    """How far a joint's anchors are from where it holds them, in pixels."""
    start, end = joint.anchors
    if tie.kind in ("hinge", "weld"):
        return (end - start).length
    if tie.kind in ("rod", "rope", "pulley") and not tie.hertz:
        stretch = joint.distance - joint.length
        return abs(stretch) if tie.kind == "rod" else stretch / max(tie.ratio, 1)
    if tie.kind in ("slider", "wheel"):
        (lower, upper), along = joint.limits, joint.translation
        across = math.sqrt(max((end - start).length ** 2 - along**2, 0))
        return max(across, lower - along, along - upper)
    return 0


class JointsHold:
    """No gap is over 0.25 px, however many joints share a body."""

    HALF = 240

    def make(self, rng):
        walls, speed = random_room(rng, self.HALF), rng.choice([0, 0, 300, 1200, 2500])
        things, ties = random_mechanism(rng, len(walls), (0, 260), speed, rng.random() < 0.3)
        thrown = [random_body(rng, speed=speed) for _ in range(rng.choice([0, 0, 1, 3]))]
        thrown = scatter(rng, thrown, (-self.HALF, self.HALF), (60, 2 * self.HALF), things)
        return Scene((*walls, *things, *thrown), rng.choice([0, 900, 900]), 1.5, ties=tuple(ties))

    def check(self, scene):
        with playing(scene) as game:
            for step in range(round(scene.seconds * 60)):
                game.step()
                for number, gap in enumerate(map(gap_of, scene.ties, game.joints)):
                    if gap > 0.25:
                        return f"joint {number} has a gap of {gap:.2f} px in step {step}"
        return None


def _area(form):
    return math.pi * form[1] ** 2 if form[0] == "circle" else form[1] * form[2]


class WeldedIsWhole:
    """Welded parts sag, swing and bounce as their compound does, within 1 px and 2% of its way."""

    def make(self, rng):
        parts, x, material = (
            [],
            0,
            {"bounce": rng.choice([0, 0.5, 0.9]), "friction": some(rng, 0, 1)},
        )
        for _ in range(rng.randint(2, 8)):
            form = rng.choice(
                [("circle", some(rng, 5, 12)), ("box", some(rng, 10, 30), some(rng, 8, 24))]
            )
            width = 2 * form[1] if form[0] == "circle" else form[1]
            parts.append((form, (round(x + width / 2, 3), some(rng, -3, 3))))
            x += width + 0.5
        whole = Thing(
            ("compound", *parts), 0, x + some(rng, 20, 150), some(rng, -3.14, 3.14), "rotating"
        )
        whole = replace(whole, mass=some_scale(rng, 1, 300), **material)
        hold = rng.choice([None, None, "hinge", "weld"])
        if hold is None:
            whole = replace(
                whole, vx=some(rng, -300, 300), vy=some(rng, -600, 0), spin=some(rng, -3, 3)
            )
        ties = (Tie(hold, None, 1, ((whole.x, whole.y),)),) if hold else ()
        return Scene((FLOOR, whole), 900, 1, ties=ties)

    def _in_parts(self, scene):
        *terrain, whole = scene.things
        parts, first = whole.form[1:], len(terrain)
        centroid, area = shape_of(whole.form).centroid, sum(_area(form) for form, _ in parts)
        things = []
        for form, offset in parts:
            at = Vec2(*offset).rotated(whole.angle) + Vec2(whole.x, whole.y)
            turning = (Vec2(*offset) - centroid).rotated(whole.angle).perpendicular() * whole.spin
            moved = {"x": at.x, "y": at.y, "vx": whole.vx + turning.x, "vy": whole.vy + turning.y}
            things.append(replace(whole, form=form, mass=whole.mass * _area(form) / area, **moved))
        welds = [Tie("weld", first + n - 1, first + n, ((t.x, t.y),)) for n, t in enumerate(things)]
        return replace(scene, things=(*terrain, *things), ties=(*scene.ties, *welds[1:]))

    def check(self, scene):
        parted, path = self._in_parts(scene), path_of(scene)
        form = scene.things[-1].form
        arms = np.array([complex(*(Vec2(*at) - shape_of(form).centroid)) for _, at in form[1:]])
        wanted = path[..., 0] + 1j * path[..., 1] + arms * np.exp(1j * path[..., 2])
        found = path_of(parted)
        apart = abs(found[..., 0] + 1j * found[..., 1] - wanted).max()
        allowed = 1 + 0.02 * abs(np.diff(wanted, axis=0)).sum(axis=0).max()
        if apart > allowed:
            require_steady(scene, path, 0.02, 0.2 * allowed)
            return f"a part is {apart:.2f} px from its place in the whole, and may be {allowed:.2f}"
        return None
