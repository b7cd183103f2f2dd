"""Seeded scenes, each of which plays and gives a digest of all that a game could have seen.

They use only arithmetic that IEEE 754 fixes, so that every platform builds the same scene: no
`math.sin`, and no `random.gauss`.
"""

import hashlib
import random

import esper
import numpy as np

import ecsphys
from ecsphys import (
    Body,
    Character,
    Damage,
    Fluid,
    ForceField,
    Health,
    PixelMap,
    Projectile,
    Shape,
    Tile,
    TileMap,
    Transform,
    Vec2,
)
from tests.helpers import GRAVITY, Between, block, floor, get, picture, room, spawn, start, step
from tests.joints.kinds import KINDS, random_joint


class Digest:
    def __init__(self, physics):
        self.physics, self._hash = physics, hashlib.sha256()

    def add(self, *values):
        for value in values:
            self._hash.update(
                value.tobytes() if hasattr(value, "tobytes") else repr(value).encode()
            )

    def step(self, count=1, dt=1 / 60):
        physics = self.physics
        for _ in range(count):
            step(dt=dt)
            self.add(*physics.bodies(), *physics.contacts(), physics.begun, physics.ended)
            self.add(sorted((entity, each.points) for entity, each in esper.get_component(Health)))
            for _, each in sorted(esper.get_component(Character), key=lambda pair: pair[0]):
                self.add(each.on_wall, each.on_ceiling, each.crushed, each.air_time)
                self.add(each.floor_normal, each.floor_entity)

    def __str__(self):
        return self._hash.hexdigest()[:32]


def any_shape(rng, size, **options):
    def length():
        return rng.uniform(0.4, 1) * size

    makers = [
        lambda: Shape.circle(length(), **options),
        lambda: Shape.circle(length(), offset=(length() / 2, 0), **options),
        lambda: Shape.box(2 * length(), 2 * length(), **options),
        lambda: Shape.capsule(size / 2, size + 2 * length(), **options),
        lambda: Shape.segment((-length(), 0), (length(), length()), rng.choice([0, 2]), **options),
        lambda: Shape.polygon([(length(), 0), (0, length()), (-length(), -length())], **options),
        lambda: Shape.polygon([(size, 0), (0, length()), (-size, 0), (0, size / 5)], **options),
        lambda: Shape.compound(
            Shape.box(2 * length(), size / 2), Shape.circle(size / 2, offset=(0, 3)), **options
        ),
    ]
    return rng.choice(makers)()


def vector(rng, reach):
    return rng.uniform(-reach, reach), rng.uniform(-reach, reach)


def cave(rng, columns, rows, size, **options):
    """A map of random tiles of every kind."""
    tiles = [
        [rng.randrange(len(Tile)) if rng.random() < 0.3 else 0 for _ in range(columns)]
        for _ in range(rows)
    ]
    return spawn(TileMap(tiles, size, **options), 0, 0)


def build_chaos(grid, rng, cell_size=None):
    """Every feature at once. Entity 1 is the map."""
    physics = start(grid, gravity=GRAVITY, cell_size=cell_size)
    picture(
        "............\n" * 8 + "..--...()...\nL.aABb./\\..J",
        Damage(per_speed=0.01),
        size=48,
        outside="solid",
        friction=0.4,
    )
    block(200, 380, 250, 260, Body(spin=1.5, kinematic=True))
    block(20, 120, 200, 210, Body(15, 5, kinematic=True), one_way=True)
    block(400, 500, 100, 200, Damage(base=0.1, repeat=True), sensor=True)
    picture("#/\n##", size=20, x=60, y=300, sensor=True)
    for number in range(200):
        shape = any_shape(rng, rng.choice([4, 10, 10, 25]), bounce=rng.choice([0, 0.9]))
        body = Body(
            *vector(rng, 900),
            mass=rng.choice([1, 1, 2.5, 9, 60]),
            spin=rng.choice([0, 2]),
            drag=rng.choice([0, 0, 0.5]),
            align=number % 9 == 0,
        )
        extra = {
            0: [Character(step_height=5)],
            1: [Projectile(delete_on_hit=False), Damage(base=1)],
        }
        place = rng.uniform(30, 540), rng.uniform(100, 450)
        spawn(shape, *place, body, Health(1000), *extra.get(number % 20, []))
    return physics


def play_chaos(digest, steps):
    """Step, and edit tiles on the way."""
    for number in range(steps):
        if number % 25 == 20:
            get(1, TileMap)[number // 25 % 12, 0] = number % 35
        digest.step()
    return digest


def chaos(grid, rng):
    return play_chaos(Digest(build_chaos(grid, rng)), 100)


def pile(grid, rng):
    digest = Digest(start(grid, gravity=(0, -500)))
    room(200, 20)
    for number in range(400):
        x, y = 5 + number % 20 * 10 + rng.random(), 5 + number // 20 * 9.5
        spawn(Shape.circle(4, friction=rng.choice([0, 0.5])), x, y, Body(*vector(rng, 100)))
    digest.step(150)
    return digest


def hexagons(grid, rng):
    digest = Digest(start(grid))
    room(300, 20)
    corners = [(4.4, 0), (2.2, 3.81), (-2.2, 3.81), (-4.4, 0), (-2.2, -3.81), (2.2, -3.81)]
    shape = Shape.polygon(corners, friction=0, bounce=1)
    for number in range(400):
        x, y = 7.5 + number % 20 * 15, 7.5 + number // 20 * 15
        spawn(shape, x, y, Body(*vector(rng, 120)), angle=rng.uniform(-7, 7))
    digest.step(100)
    return digest


def tiles(grid, rng):
    digest = Digest(start(grid, gravity=GRAVITY))
    cave(rng, 16, 12, 32, outside="solid", friction=0.2)
    for number in range(80):
        shape = any_shape(rng, 7, bounce=rng.choice([0, 0, 0.7]), friction=rng.choice([0, 0.5]))
        body = Body(*vector(rng, 500), align=number % 5 == 0)
        spawn(shape, rng.uniform(0, 512), rng.uniform(0, 384), body, angle=rng.choice([0, 1]))
    for _ in range(150):
        digest.step(dt=rng.choice([1 / 60, 1 / 60, 1 / 30, 1 / 144]))
    return digest


def characters(grid, rng):
    digest = Digest(start(grid, gravity=GRAVITY))
    lines = [
        "....................",
        "..--....##....---...",
        "....................",
        "L.aABb._./\\..()..##J",
    ]
    picture("....................\n" * 2 + "\n".join(lines), outside="solid")
    lifts = [
        block(300, 360, 60, 68, Body(20, 30, kinematic=True)),
        block(30, 90, 110, 140, Body(0, -45, kinematic=True)),
        block(420, 500, 120, 126, Body(spin=0.4, kinematic=True)),
    ]
    shapes = [Shape.box(12, 20), Shape.capsule(6, 24), Shape.circle(7)]
    walkers = [
        spawn(
            shapes[number % 3],
            20 + 40 * number,
            rng.uniform(50, 170),
            Body(),
            Character(step_height=rng.choice([0, 6, 17])),
        )
        for number in range(15)
    ]
    for number in range(6):
        spawn(Shape.box(14, 14), 50 + 100 * number, 160, Body())
    for number in range(300):
        for walker in walkers:
            body, character = get(walker, Body), get(walker, Character)
            if rng.random() < 0.1:
                body.vx = rng.choice([-150, 0, 150])
            if character.on_floor and rng.random() < 0.03:
                body.vy = 420
            elif rng.random() < 0.02:
                character.drop_through()
        if number % 140 == 139:
            for lift in lifts:
                get(lift, Body).velocity *= -1
        digest.step()
    digest.physics.configure(gravity=(0, 0))
    for _ in range(40):
        for walker in walkers:
            get(walker, Body).velocity = vector(rng, 300)
        digest.step()
    return digest


def projectiles(grid, rng):
    digest = Digest(start(grid, gravity=(0, -200)))
    cave(rng, 16, 12, 32, outside="solid")
    block(100, 200, 100, 200, Body(10, 0, kinematic=True), sensor=True)
    targets = [
        spawn(any_shape(rng, 9), rng.uniform(0, 512), rng.uniform(0, 384), Body(), Health(30))
        for _ in range(40)
    ]
    for number in range(120):
        for _ in range(2):
            owner = rng.choice(targets)
            shape = any_shape(rng, 2, bounce=rng.choice([0, 1]), sensor=rng.random() < 0.1)
            projectile = Projectile(owner, delete_on_hit=number % 4 > 0)
            body = Body(*vector(rng, 3000), mass=0.05)
            spawn(shape, *get(owner, Transform).position, body, projectile, Damage(base=1))
        digest.step()
    return digest


def rollback(grid, rng):
    digest = Digest(build_chaos(grid, rng))
    for _ in range(3):
        snapshot = digest.physics.snapshot()
        play_chaos(digest, 22)
        digest.physics.restore(snapshot)
        digest.add(*digest.physics.bodies(), digest.physics.hits, digest.physics.checksum())
        digest.step(8)
    return digest


def interference(grid, rng):
    """A game that ignores hits, teleports, spawns and deletes between the stages."""
    digest = Digest(physics := build_chaos(grid, rng))

    def interfere():
        for hit in physics.hits:
            if rng.random() < 0.03:
                physics.ignore(hit)
        entities = physics.bodies().entity.tolist()[3:]
        get(rng.choice(entities), Transform).position = rng.uniform(30, 540), 400
        get(rng.choice(entities), Body).velocity = vector(rng, 500)
        esper.delete_entity(rng.choice(entities))
        spawn(any_shape(rng, 10), rng.uniform(30, 540), 300, *[Body()] * (rng.random() < 0.8))
        digest.add(physics.raycast((10, 400), (500, 100)))

    Between(interfere)
    return play_chaos(digest, 50)


def queries(grid, rng):
    digest = Digest(physics := build_chaos(grid, rng))
    digest.step(20)
    for _ in range(200):
        start_, end = (Vec2(288, 240) + vector(rng, 260) for _ in range(2))
        shape, place = any_shape(rng, 12), Transform(*start_, rng.uniform(-4, 4))
        options = {"sensors": rng.random() < 0.5, "exclude": rng.choice([(), (1,)])}
        digest.add(
            physics.raycast(start_, end, **options),
            physics.raycast_all(start_, end, **options),
            *physics.raycast_many([start_, end], [end, end], **options),
            physics.shapecast(shape, place, end, **options),
            physics.at_point(start_, **options),
            physics.overlapping(shape, place, **options),
            ecsphys.collide(shape, place, any_shape(rng, 12), Transform(*start_ + vector(rng, 9))),
        )
    return digest


def presses(grid, rng):
    """Kinematic bodies that squeeze dynamic ones against the floor."""
    digest = Digest(start(grid, gravity=GRAVITY))
    floor()
    for number in range(12):
        x = 200 * number
        body = Body(rng.uniform(-20, 20), -rng.uniform(20, 400), kinematic=True)
        spawn(Shape.box(60, 30), x, 70, body, angle=rng.choice([0, 0.1, 0.6]))
        for level in range(2):
            spawn(any_shape(rng, 8), x + rng.uniform(-30, 30), 10 + 20 * level, Body())
    digest.step(60)
    return digest


def tumbling(grid, rng):
    """Bodies that rotate, among plain ones, on curved tiles."""
    digest = Digest(physics := start(grid, gravity=GRAVITY))
    picture(
        "#......#\n#......#\n#......#\n#L.()aJ#\n########", size=64, friction=0.6, outside="solid"
    )
    for number in range(60):
        shape = any_shape(rng, 9, bounce=rng.choice([0, 0.6]), rolling_friction=0.05)
        body = Body(*vector(rng, 900), spin=rng.uniform(-30, 30), rotates=number % 6 > 0)
        last = spawn(shape, 90 + 30 * (number % 12), 160 + 30 * (number // 12), body)
    for _ in range(12):
        get(last, Body).apply_force(vector(rng, 9000), get(last, Transform).position)
        digest.step(10)
        digest.add([physics.impulse(hit) for hit in physics.hits])
    return digest


def machines(grid, rng):
    """Joints of every kind, bullets and a flipper, until things break or sleep."""
    digest = Digest(physics := start(grid, gravity=GRAVITY, sleep=True))
    room(400, 20, friction=0.6)
    flipper = spawn(Shape.box(70, 4, offset=(35, 0)), 200, 90, Body(spin=25, kinematic=True))
    bodies = []
    for number in range(36):
        shape = any_shape(rng, 9, bounce=rng.choice([0, 0.6]), rolling_friction=0.2)
        body = Body(*vector(rng, 1500), rotates=number % 6 > 0, bullet=number % 3 == 0)
        bodies.append(spawn(shape, 50 + 35 * (number % 9), 200 + 35 * (number // 9), body))
    for number in range(14):
        a, b = bodies[2 * number : 2 * number + 2]
        joint = random_joint(rng, KINDS[number % len(KINDS)], a, b, 300, False, break_force=1e6)
        esper.create_entity(joint)
    for turn in range(12):
        get(flipper, Body).spin *= turn < 3
        digest.step(15)
        digest.add(physics.sleepers(), *physics.joints()[2:], physics.checksum())
        for kind in KINDS:
            digest.add(sorted((e, j.reaction, j.torque) for e, j in esper.get_component(kind)))
    return digest


def idlers(grid, rng):
    """A crowd that mostly stands still, in a room of one shape, and is disturbed in every way."""
    digest = Digest(physics := start(grid))
    walls = [Shape.box(20, 640, offset=(x, 300)) for x in (-10, 610)]
    walls += [Shape.box(640, 20, offset=(300, y)) for y in (-10, 610)]
    spawn(Shape.compound(*walls), 0, 0)
    block(100, 200, 100, 200, sensor=True)

    def add(x, y):
        shape = any_shape(rng, rng.choice([4, 4, 8]), bounce=rng.choice([0, 0.5]))
        return spawn(shape, x, y, Body(drag=rng.choice([0, 40]), rotates=rng.random() < 0.1))

    crowd = [add(15 + number % 20 * 30, 15 + number // 20 * 30) for number in range(400)]
    for turn in range(60):
        for entity in rng.sample(crowd, 200 if turn == 30 else 3):
            get(entity, Body).velocity = vector(rng, rng.choice([60, 900]))
        get(rng.choice(crowd), Transform).x += rng.uniform(-9, 9)
        esper.add_component(rng.choice(crowd), Shape.box(30, 30, mask=rng.randrange(2)))
        esper.delete_entity(crowd.pop(rng.randrange(len(crowd))))
        crowd.append(add(rng.uniform(20, 580), rng.uniform(20, 580)))
        if turn % 9 == 0:
            spawn(Shape.circle(1), 300, 300, Body(*vector(rng, 3000)), Projectile())
        digest.step(3)
        digest.add(physics.raycast((5, rng.uniform(0, 600)), (595, rng.uniform(0, 600))))
        for entity in crowd if turn % 4 == 3 else ():
            get(entity, Body).velocity, get(entity, Body).spin = (0, 0), 0
    return digest


def matter(grid, rng):
    """Bodies fall in water and wind, on ground that is blasted away, and are cut up."""
    digest = Digest(physics := start(grid, gravity=(0, -600), sleep=True))
    rows, columns = np.mgrid[:160, :400]
    spawn(ground := PixelMap(rows > 60 + columns * columns // 2000), -200, -100)
    spawn(Shape.box(300, 100, sensor=True), 150, -60, Fluid(0.01, flow=(-5, 0)))
    spawn(Shape.circle(60, sensor=True), -100, 60, ForceField((50, 0), pull=300))
    for _ in range(30):
        body = Body(mass=rng.uniform(0.01, 3), rotates=rng.random() < 0.7)
        spawn(any_shape(rng, 9), rng.uniform(-180, 180), rng.uniform(20, 120), body)
    for _ in range(8):
        digest.step(20)
        at = rng.uniform(-180, 180), rng.uniform(-50, 0)
        edit = rng.choice([ground.carve, ground.carve, ground.fill])
        digest.add(edit(any_shape(rng, 30), Transform(at[0] + 200, at[1] + 100, rng.random())))
        for entity in physics.explode(at, 70, 40)[:2]:
            digest.add(
                physics.split(entity, at, esper.component_for_entity(entity, Transform).position)
            )
    return digest


SCENES = {
    scene.__name__: scene
    for scene in (
        chaos,
        pile,
        hexagons,
        tiles,
        characters,
        projectiles,
        rollback,
        interference,
        queries,
        presses,
        tumbling,
        machines,
        idlers,
        matter,
    )
}


def digest_of(name, grid="regular", seed=1):
    """Play a scene in a world of its own."""
    home = esper.current_world
    esper.switch_world("digest")
    try:
        return str(SCENES[name](grid, random.Random(seed)))
    finally:
        esper.switch_world(home)
        esper.delete_world("digest")
