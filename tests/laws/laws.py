"""The laws. Each makes a scene from a `random.Random`, and checks any scene of that kind.

A check gives None if the law holds, and otherwise says what went wrong. One that compares two runs
raises `Chaotic` if a hair's change to the start would part them anyway.
"""

import math
from dataclasses import replace

import numpy as np

from ecsphys import Transform, Vec2, collide
from tests.laws import generator
from tests.laws.chaos import require_steady
from tests.laws.character_laws import NothingFlingsAHero, QueuesAreAlike
from tests.laws.crossing import Watcher, goes_round
from tests.laws.detours import checksums
from tests.laws.generator import (
    CONVEX,
    FLOOR,
    inside,
    random_body,
    random_room,
    scatter,
    some,
    some_scale,
    with_material,
)
from tests.laws.joint_laws import JointsHold, WeldedIsWhole
from tests.laws.mechanisms import LOCKING, SETTLING, tied
from tests.laws.scenes import Scene, Thing, distances, longest_way, path_of, playing, radius_of

ALL_ROLES = ("plain", "plain", "rotating", "rotating", "rotating", "character")


def some_roles(rng, roles=ALL_ROLES):
    return rng.choice([("plain",), ("rotating",), roles])


class NothingCrosses:
    """No solid passes through another, and nothing is hit through a wall."""

    HALF = 120

    def make(self, rng):
        half, roles = self.HALF, some_roles(rng)
        speed, terrain = rng.choice([300, 900, 2500]), random_room(rng, half)
        bodies = [random_body(rng, roles, speed, (4, 20)) for _ in range(rng.randint(2, 8))]
        bodies = [replace(with_material(rng, b), bullet=rng.random() < 0.1) for b in bodies]
        if rng.random() < 0.3:
            wall = rng.choice([("segment", (0, -half), (0, half), 0), ("box", 1, 2 * half)])
            terrain.append(Thing(wall, 0, half))
            sides = (-half, -1), (1, half)
            bodies = [
                b for n in (0, 1) for b in scatter(rng, bodies[n::2], sides[n], inside(half)[1])
            ]
        else:
            bodies = scatter(rng, bodies, *inside(half))
        return tied(rng, Scene((*terrain, *bodies), rng.choice([0, 900]), 0.75, room=half))

    def check(self, scene):
        parted = any(t.y == self.HALF and t.x == 0 and not t.is_dynamic for t in scene.things)
        with playing(scene) as game:
            watcher = Watcher(game)
            sides = dict(zip(game.entities, np.sign(watcher.poses[:, 0]), strict=True))
            for step in range(round(scene.seconds * 60)):
                game.step()
                pair = watcher.crossed_pair()
                if pair and not (scene.ties and goes_round(scene, step, watcher.poses)):
                    return f"bodies {pair} cross in step {step}"
                xs, ys = watcher.poses[:, 0], watcher.poses[:, 1]
                if (np.maximum(abs(xs), abs(ys - self.HALF)) > self.HALF + 1).any():
                    return f"a body leaves the room in step {step}"
                for entity, x in zip(game.entities if parted else (), xs, strict=False):
                    if x * sides[entity] < -1:
                        return f"a body crosses the wall in step {step}"
                    for hit in game.hits_of(entity):
                        if sides.get(game.physics.root(hit.other)) == -sides[entity]:
                            return f"a body is hit through the wall in step {step}"
        return None


class SeamsDontExist:
    """Terrain that is cut into flush pieces plays as the whole does, within 0.5 px in a second.

    The game is told of no hit on a seam.
    """

    def make(self, rng):
        slope, friction = rng.choice([0, 0, -1, -0.25, 0.5]), rng.choice([0, 0.1, 0.5])
        speed = rng.choice([30, 300, 300, 1200]) * rng.choice([-1, 1])
        body = random_body(rng, ALL_ROLES)
        body = with_material(rng, body, (0, 0, 0, 0.5), (0, 0.5))
        body = replace(body, x=some(rng, -40, 40) - speed / 8, vx=speed, vy=speed * slope)
        if body.role == "character":
            body = replace(body, vy=0, walk=speed)
        elif rng.random() < 0.6:
            body = replace(body, angle=math.atan(slope))
        sunk = replace(body, y=body.x * slope)
        ground = generator.whole_ground(slope)
        overlap = collide(
            sunk.shape(), Transform(sunk.x, sunk.y, sunk.angle), ground.shape(), Transform()
        )
        lift = overlap.depth * math.hypot(1, slope) + rng.choice([0, 0, some(rng, 0, 30)])
        pieces = generator.cut_ground(rng, slope, friction=friction)
        whole = replace(ground, friction=friction, x=0)
        return Scene((whole, *pieces, replace(sunk, y=sunk.y + lift)))

    def check(self, scene):
        whole = replace(scene, things=(scene.things[0], scene.things[-1]))
        path = path_of(whole)
        apart = distances(scene, path, path_of(replace(scene, things=scene.things[1:]))).max()
        if apart > 0.5:
            require_steady(whole, path, 0.002, 0.1)
            return f"the seams move the body by {apart:.2f} px"
        return _hit_on_seam(replace(scene, things=scene.things[1:]), scene.things[0])


def _hit_on_seam(scene, ground):
    (left, right, *_), end = ground.form[1], 1800
    along = (Vec2(*right) - Vec2(*left)).normalized()
    with playing(scene) as game:
        for step in range(round(scene.seconds * 60)):
            game.step()
            for hit in game.hits_of(game.entities[-1]):
                if abs(along.dot(hit.normal)) > 1e-3 and abs(hit.point.x) < end:
                    return f"it is told of a hit on a seam in step {step}, along {hit.normal}"
    return None


def _tied_alike(rng, scene):
    """With each tie mirrored."""
    twins = {
        n: scene.things.index(t if t.x == 0 else t.mirrored()) for n, t in enumerate(scene.things)
    }
    ties = tied(rng, scene, LOCKING).ties
    return replace(scene, ties=(*ties, *(tie.mirrored().renumbered(twins) for tie in ties)))


def _balanced(scene, twins):
    """How many of a path's poses come before two twins meet tip to tip, or None if none do.

    While a scene is its own mirror image, twins touch only on the axis. So a slanted normal is then
    that of a face beside two corners.
    """
    with playing(scene) as game:
        for step in range(round(scene.seconds * 60)):
            poses = game.poses()
            is_mirrored = distances(scene, poses, poses[twins] * (-1, 1, -1)).max() < 1e-3
            game.step()
            for entity, twin in zip(game.entities, twins, strict=True):
                for hit in game.hits_of(entity):
                    is_twin = game.physics.root(hit.other) == game.entities[twin]
                    if is_twin and abs(hit.normal.y) > 1e-3 and is_mirrored:
                        return step // 6 + 1
    return None


class NoSideIsFavoured:
    """A scene that is its own mirror image stays so, unless it balances on a point."""

    def make(self, rng):
        roles, speed = some_roles(rng, ("plain", "rotating")), rng.choice([0, 300, 1500])
        middle, height = [], 0
        for _ in range(rng.randint(0, 3)):
            body = random_body(rng, roles, 0, (10, 24), ("box", "plank", "circle"))
            height += radius_of(body.form) + rng.choice([1, some(rng, 1, 300)])
            middle.append(replace(body, angle=0, y=height, vy=-some(rng, 0, speed)))
            height += radius_of(body.form)
        count = rng.randint(0 if middle else 1, 2)
        right = [random_body(rng, roles, speed) for _ in range(count)]
        right = scatter(rng, right, (0, 150), (0, 150), middle)
        pegs = scatter(
            rng, [Thing(("circle", 5))] * rng.randint(0, 1), (0, 40), (0, 60), middle + right
        )
        material = with_material(rng, FLOOR, (0, 0, 0.5, 0.8))
        alike = {"friction": material.friction, "bounce": material.bounce}
        things = [replace(t, **alike) for t in (*middle, *right, *pegs)]
        things += [thing.mirrored() for thing in things[len(middle) :]]
        rng.shuffle(things)
        return _tied_alike(rng, Scene((FLOOR, *things)))

    def check(self, scene):
        bodies = [thing for thing in scene.things if thing.is_dynamic]
        centred = [t for t in scene.things if t.x == 0]
        if not all(t.mirrored() in scene.things or t in centred for t in scene.things):
            return None
        half = len(scene.ties) // 2
        if [t.mirrored().points for t in scene.ties[:half]] != [
            t.points for t in scene.ties[half:]
        ]:
            return None
        twins = [bodies.index(t if t in centred else t.mirrored()) for t in bodies]
        path = path_of(scene)
        aparts = distances(scene, path, path[:, twins] * (-1, 1, -1))
        if aparts.max(initial=0) > 1 and (apart := aparts[: _balanced(scene, twins)].max()) > 1:
            require_steady(scene, path, 0.002, 0.2)
            return f"the two halves differ by {apart:.2f} px"
        return None


class PartingGivesNoSpeed:
    """Bodies that spawn in each other separate, and then stop."""

    def make(self, rng):
        roles, count = some_roles(rng, ("plain", "rotating")), rng.randint(2, 6)
        bodies = [
            with_material(rng, random_body(rng, roles, 0, (8, 24), CONVEX)) for _ in range(count)
        ]
        bodies = [replace(b, x=some(rng, -15, 15), y=some(rng, 0, 30)) for b in bodies]
        return Scene((*[FLOOR] * rng.randint(0, 1), *bodies), 0, 3)

    def check(self, scene):
        with playing(scene) as game:
            for _ in range(round(scene.seconds * 60)):
                game.step()
            spins = [abs(body.spin) * 20 for body in game.bodies]
            if (speed := max(abs(game.velocities()).max(), *spins)) > 0.5:
                return f"a body is left with {speed:.2f} px/s"
            depths = (hit.depth for entity in game.entities for hit in game.hits_of(entity))
            if (depth := max(depths, default=0)) > 0.5:
                return f"two are still {depth:.2f} px deep in each other"
        return None


def _simple_scene(rng):
    """A few bodies that slide, land, hit or are pushed, without much chance of chaos."""
    kind, speed = rng.choice(["slide", "hit", "push", "drop"]), some_scale(rng, 100, 2500)
    first, second = (
        replace(random_body(rng, sizes=(10, 24), kinds=("box", "circle")), angle=0)
        for _ in range(2)
    )
    first, second = (
        replace(t, y=t.form[-1] / (2 if t.form[0] == "box" else 1)) for t in (first, second)
    )
    first = with_material(rng, first, (0, 0.5), (0.1, 0.3))
    if kind == "slide":
        return Scene((FLOOR, replace(first, vx=min(speed, 1500))), 900, 2)
    if kind == "drop":
        thrown = replace(first, y=some(rng, 200, 600), vx=some(rng, 0, 300))
        return Scene((FLOOR, thrown), 900, 3)
    if kind == "hit":
        aside = some(rng, -0.4, 0.4) * first.y
        flying = replace(first, x=-some(rng, 60, 60 + speed / 10), y=aside, vx=speed)
        return Scene((flying, replace(second, y=0)), 0, 2)
    hero = Thing(("box", 20, 48), -40, 24, role="character", walk=some(rng, 100, 400))
    hero = replace(hero, mass=some_scale(rng, 1, 5))
    crate = Thing(("box", 32, 32), 0, 16, role=second.role, mass=some_scale(rng, 1, 300))
    return Scene((FLOOR, hero, crate), 900, 2)


class TheRateDoesntMatter:
    """30, 60 and 240 Hz, and uneven steps, agree within 5% of the way that the bodies go."""

    RATES = (1 / 30,), (1 / 240,), (0.03, 0.005, 0.015, 0.02, 0.004, 0.026)

    def make(self, rng):
        return tied(rng, _simple_scene(rng), ("hinge", "weld", "rod"), chance=0.2)

    def check(self, scene):
        path = path_of(scene)
        way = longest_way(scene)
        for steps in self.RATES:
            apart = np.hypot(*(path_of(scene, steps) - path)[-1, :, :2].T).max(initial=0)
            if apart > 0.05 * way + 1:
                require_steady(scene, path, 0.25, 0.01 * way + 1)
                return (
                    f"with steps of {steps[0]:.4f} s a body ends {apart:.1f} px off, in {way:.0f}"
                )
        return None


def _heap(rng, bounces, frictions, speeds=(0, 300, 1200), roles=("plain", "rotating"), half=80):
    roles, speed = some_roles(rng, roles), rng.choice(speeds)
    bodies = [random_body(rng, roles, speed, (6, 20)) for _ in range(rng.randint(1, 6))]
    bodies = [with_material(rng, body, bounces, frictions) for body in bodies]
    walls = random_room(rng, half, friction=max(frictions) and 0.5)
    return (*walls, *scatter(rng, bodies, *inside(half)))


def _steps_to_sleep(scene):
    with playing(scene, sleep=True) as game:
        for step in range(round(scene.seconds * 60)):
            game.step()
            if all(body.asleep for body in game.bodies):
                return step, game.poses()
        return None, game.poses()


class TheScaleDoesntMatter:
    """Play is the same from 1/100 to 100 units a pixel, sleep included."""

    def make(self, rng):
        things = _heap(rng, (0, 0.5), (0.5,), (0, 300), ALL_ROLES)
        scene = rng.choice([Scene(things, 900, 3, room=80), _simple_scene(rng)])
        unit = rng.choice([0.01, 100, some_scale(rng, 0.02, 100)])
        return tied(rng, scene, SETTLING, braked=True).scaled(unit)

    def check(self, scene):
        usual = scene.scaled(1 / scene.unit)
        (steps, poses), (own_steps, own) = _steps_to_sleep(usual), _steps_to_sleep(scene)
        apart = distances(usual, poses, own / (scene.unit, scene.unit, 1)).max(initial=0)
        if (
            apart > 0.5
            or (steps is None) != (own_steps is None)
            or abs((steps or 0) - (own_steps or 0)) > 3
        ):
            require_steady(usual, path_of(usual), 1e-5, 0.01)
            return (
                f"a body ends {apart:.2f} px off, and all sleeps at step {own_steps}, not {steps}"
            )
        return None


class NoFreeEnergy:
    """With nothing that drives it, and no bounce over 1, energy never rises."""

    def make(self, rng):
        things = _heap(rng, (0, 0.5, 0.9, 1), (0, 0.5, 1), (0, 300, 2500))
        return tied(rng, Scene(things, rng.choice([0, 900, 900]), 3, room=80))

    def check(self, scene):
        with playing(scene) as game:
            lowest, start = math.inf, game.energy()[1]
            # Lifting every body by a hair, as out of a resting overlap, is not a rise.
            allowed = 0.01 * start + 0.05 * scene.gravity * game.masses.sum()
            for step in range(round(scene.seconds * 60)):
                lowest = min(lowest, game.energy()[1])
                game.step()
                if (rise := game.energy()[0] - lowest) > allowed + 1e-9:
                    return f"the energy has risen by {rise / start:.1%} of its start by step {step}"
        return None


def _moving_as_one(scene):
    """Joints that had to match their bodies' speeds would take energy to do it."""
    first = next((thing for thing in scene.things if thing.is_dynamic), None)
    alike = (
        replace(t, vx=first.vx, vy=first.vy, spin=0) if t.is_dynamic else t for t in scene.things
    )
    return replace(scene, things=tuple(alike)) if scene.ties else scene


class ElasticKeepsEnergy:
    """With bounce 1 and no friction, energy stays within 2%. Some scenes last five minutes."""

    def make(self, rng):
        things = _heap(rng, (1,), (0,), (300, 1200))
        scene = Scene(things, rng.choice([0, 900]), 300 if rng.random() < 0.02 else 10, room=80)
        return _moving_as_one(tied(rng, scene, ("hinge", "weld", "rod"), False, 0.2, bare=True))

    def check(self, scene):
        with playing(scene) as game:
            first_least, first_most = game.energy()
            for second in range(math.ceil(scene.seconds)):
                for _ in range(60):
                    game.step()
                least, most = game.energy()
                if least > 1.02 * first_most or most < 0.98 * first_least:
                    return (
                        f"the energy is {most / first_most:.1%} of its start after {second + 1} s"
                    )
        return None


def _momentum_by_moves(game):
    """Over two seconds. A character's vx is only what it asks for."""
    before = game.masses @ game.poses()[:, 0]
    for _ in range(120):
        game.step()
    return (game.masses @ game.poses()[:, 0] - before) / 2


class NoBootstraps:
    """What a group does to itself, a character's walking included, leaves its momentum alone."""

    def make(self, rng):
        if rng.random() < 0.5:
            roles, speed = some_roles(rng, ("plain", "rotating")), rng.choice([300, 2500])
            bodies = [
                with_material(rng, random_body(rng, roles, speed)) for _ in range(rng.randint(2, 8))
            ]
            things = tuple(scatter(rng, bodies, (-80, 80), (-80, 80)))
            return tied(rng, Scene(things, rng.choice([0, 900]), 0.5), anchored=False, driven=True)
        half = some(rng, 50, 200)
        hull = [(("box", 2 * half, 8), (0, 4))] + [
            (("box", 6, 40), (x, 28)) for x in (3 - half, half - 3)
        ]
        boat = Thing(
            ("compound", *hull),
            role=rng.choice(["plain", "rotating"]),
            mass=some_scale(rng, 1, 300),
        )
        hero = Thing(rng.choice([("box", 12, 24), ("capsule", 6, 24)]), -20, 20, role="character")
        hero = replace(hero, walk=some(rng, -400, 400), mass=some_scale(rng, 1, min(boat.mass, 5)))
        crate = Thing(
            ("box", 20, 20),
            20,
            18,
            role=rng.choice(["plain", "rotating"]),
            mass=some_scale(rng, 1, 5),
        )
        return Scene((replace(FLOOR, friction=0), boat, hero, *[crate] * rng.randint(0, 1)), 900, 3)

    def check(self, scene):
        walks = any(thing.role == "character" for thing in scene.things)
        if walks and not any(thing.form[0] == "compound" for thing in scene.things):
            return None
        with playing(scene) as game:
            masses = game.masses
            start = masses @ game.velocities()[:, 0]
            speeds = [math.hypot(t.vx, t.vy) + abs(t.walk) for t in game.things]
            allowed = (0.02 if walks else 1e-6) * (masses @ speeds) + 1e-9
            for _ in range(round(scene.seconds * 60)):
                game.step()
            momentum = _momentum_by_moves(game) if walks else masses @ game.velocities()[:, 0]
            if abs(change := momentum - start) > allowed:
                return f"the momentum changes by {change:.3f}, and may by {allowed:.3f}"
        return None


def _hangs(thing, density):
    """Whether a body is so nearly as dense as a fluid that it takes minutes to sink or rise."""
    return thing.is_dynamic and abs(thing.mass / (thing.shape().area * density) - 1) < 0.02


def _is_still_sinking(scene, poses):
    """Whether a body is on its way through thick water. One that only shakes gets nowhere."""
    earlier = _steps_to_sleep(replace(scene, seconds=0.8 * scene.seconds))[1]
    return distances(scene, earlier, poses).max() > 2 * scene.unit


class ThingsComeToRest:
    """With friction and a bounce under 1, all sleeps. Round things need friction in rolling too."""

    def make(self, rng):
        things = _heap(rng, (0, 0.3, 0.6, 0.8), (0.3, 0.5, 1), (0, 300, 2500))
        scene = Scene(tuple(replace(thing, rolling=0.1) for thing in things), 900, 30, room=80)
        return tied(rng, scene, SETTLING, braked=True)

    def check(self, scene):
        if scene.sea and any(_hangs(thing, scene.sea[1]) for thing in scene.things):
            scene = replace(scene, seconds=20 * scene.seconds)
        steps, poses = _steps_to_sleep(scene)
        if steps is None and scene.sea and _is_still_sinking(scene, poses):
            scene = replace(scene, seconds=4 * scene.seconds)
            steps = _steps_to_sleep(scene)[0]
        return None if steps is not None else f"awake after {scene.seconds} s"


class FamilyIsCompound:
    """A family plays as the compound of the same pieces does, within 0.5 px in a second."""

    def make(self, rng):
        roles = rng.choice([("plain",), ("rotating",), ("rotating",), ALL_ROLES])
        kinds, speed = ("compound", "compound", "concave"), rng.choice([0, 300, 1200])
        bodies = [random_body(rng, roles, speed, (8, 24), kinds) for _ in range(rng.randint(1, 3))]
        bodies = [with_material(rng, body, (0, 0, 0.5), (0, 0.5)) for body in bodies]
        things = *random_room(rng, 80), *scatter(rng, bodies, *inside(80))
        scene = Scene(
            things, rng.choice([0, 900, 900]), families=rng.choice(["flat", "nested"]), room=80
        )
        return tied(rng, scene, SETTLING, chance=0.2)

    def check(self, scene):
        whole = replace(scene, families="")
        path = path_of(whole)
        apart = distances(scene, path, path_of(scene)).max(initial=0)
        if apart > 0.5:
            require_steady(whole, path, 0.002, 0.1)
            return f"the family is {apart:.2f} px from where its compound is"
        return None


class RollbackIsExact:
    """A game that keeps rolling back, saving and loading plays as one that never does."""

    def make(self, rng):
        return rng.choice([NothingCrosses, NoFreeEnergy, JointsHold])().make(rng)

    def check(self, scene):
        straight, winding = (checksums(scene, detours) for detours in (False, True))
        for step, (one, other) in enumerate(zip(straight, winding, strict=True)):
            if one != other:
                return f"the checksums differ at step {step}"
        return None


LAWS = {
    type(law).__name__: law
    for law in (
        NothingCrosses(),
        SeamsDontExist(),
        NoSideIsFavoured(),
        PartingGivesNoSpeed(),
        TheRateDoesntMatter(),
        TheScaleDoesntMatter(),
        NoFreeEnergy(),
        ElasticKeepsEnergy(),
        NoBootstraps(),
        ThingsComeToRest(),
        QueuesAreAlike(),
        NothingFlingsAHero(),
        JointsHold(),
        WeldedIsWhole(),
        FamilyIsCompound(),
        RollbackIsExact(),
    )
}
OF_CONTACTS = tuple(LAWS)[: tuple(LAWS).index("JointsHold")]
"""The laws that say something of bodies and terrain alone."""

OF_JOINTS = ("JointsHold", "WeldedIsWhole")
