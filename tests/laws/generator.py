"""Makes random bodies and terrain, from a `random.Random`."""

import itertools
import math
from dataclasses import replace

from ecsphys import Tile, Vec2
from tests.laws.scenes import Thing, radius_of

FLOOR = Thing(("box", 8000, 40), 0, -20)
CONVEX = ("circle", "box", "plank", "capsule", "rod", "polygon")
FORMS = (*CONVEX, "concave", "compound")
UPRIGHT = ("circle", "box", "capsule")
RUBBLE = tuple(tile.name for tile in Tile if tile not in (Tile.EMPTY, Tile.ONE_WAY))


def _neat(value):
    """With few digits, so that a failure is easy to read."""
    return round(value, 2)


def some(rng, low, high):
    return _neat(rng.uniform(low, high))


def some_scale(rng, low, high):
    """With each doubling as likely as any other."""
    return _neat(low * (high / low) ** rng.random())


def random_form(rng, size, kinds=FORMS):
    """Of about this radius. No piece is thinner than a fifth of that."""
    kind = rng.choice(kinds)
    if kind == "circle":
        return kind, some(rng, 0.5 * size, size)
    if kind == "box":
        return kind, some(rng, size, 1.5 * size), some(rng, size, 1.5 * size)
    if kind == "plank":
        return "box", some(rng, 2 * size, 4 * size), some(rng, 0.25 * size, 0.5 * size)
    if kind == "capsule":
        radius = some(rng, 0.3 * size, 0.6 * size)
        return kind, radius, 2 * radius + some(rng, 0.3 * size, size)
    if kind == "rod":
        return "segment", (-size, 0), (size, 0), some(rng, 0.12 * size, 0.3 * size)
    if kind == "compound":
        offsets = (0, 0), (_neat(size / 2), 0), (0, _neat(size / 2))
        return kind, *((random_form(rng, 0.6 * size, UPRIGHT), at) for at in offsets)
    if kind == "concave":
        long, wide = some(rng, 0.8 * size, size), some(rng, 0.3 * size, 0.6 * size)
        bottom = (-long, long), (-long, -long), (long, -long)
        inner = _neat(wide - long)
        return "polygon", (*bottom, (long, inner), (inner, inner), (inner, long))
    count = rng.randint(3, 7)
    turns = [(corner + rng.uniform(0, 0.4)) * math.tau / count for corner in range(count)]
    return kind, tuple((_neat(size * math.cos(a)), _neat(size * math.sin(a))) for a in turns)


def random_body(rng, roles=("plain", "rotating"), speed=0, sizes=(5, 24), kinds=FORMS, ratio=300):
    """At the origin, with the default material. Masses are from 1 to `ratio`."""
    role, size = rng.choice(roles), some_scale(rng, *sizes)
    velocity = Vec2(rng.uniform(0, speed), 0).rotated(rng.uniform(0, math.tau))
    thing = Thing(
        random_form(rng, size, kinds), role=role, vx=_neat(velocity.x), vy=_neat(velocity.y)
    )
    thing = replace(thing, mass=rng.choice([1, some_scale(rng, 1, ratio), ratio]))
    if role == "character":
        return replace(thing, form=random_form(rng, size, UPRIGHT), walk=thing.vx)
    spin = some(rng, -1, 1) * min(speed / size, 40) if role == "rotating" else 0
    angle = rng.choice([0, some(rng, -3.14, 3.14)])
    return replace(thing, angle=angle, spin=_neat(rng.choice([0, spin])))


def with_material(rng, thing, bounces=(0, 0, 0.3, 0.6, 0.9, 1), frictions=(0, 0.2, 0.5, 0.5, 1)):
    return replace(thing, bounce=rng.choice(bounces), friction=rng.choice(frictions))


def scatter(rng, things, xs, ys, others=()):
    """Place each thing in those ranges, clear of the rest. One that finds no room is left out."""
    placed = []
    for thing in things:
        radius = radius_of(thing.form) + 1
        for _ in range(20):
            x = some(rng, xs[0] + radius, xs[1] - radius)
            y = some(rng, ys[0] + radius, ys[1] - radius)
            fits = 2 * radius < min(xs[1] - xs[0], ys[1] - ys[0])
            if fits and all(
                math.hypot(x - other.x, y - other.y) > radius + radius_of(other.form)
                for other in (*placed, *others)
            ):
                placed.append(replace(thing, x=x, y=y))
                break
    return placed


def _segments(points, radius=0):
    return [("segment", a, b, radius) for a, b in itertools.pairwise(points)]


def _tiled_room(rng, half, cell):
    count = round(2 * half / cell)
    rows = [["FULL"] + ["EMPTY"] * count + ["FULL"] for _ in range(count)]
    corner = rng.choice(["EMPTY", "SLOPE_B", "CONCAVE_B", "CONVEX_B", "rubble", "rubble"])
    if corner == "rubble":
        rows[0][1:-1] = (
            rng.choice(RUBBLE) if rng.random() < 0.6 else "EMPTY" for _ in range(count)
        )
    elif corner != "EMPTY":
        rows[0][1], rows[0][-2] = corner + "L", corner + "R"
    wall = ("FULL",) * (count + 2)
    return Thing(("tiles", (wall, *map(tuple, rows), wall), cell), -half - cell, -cell)


def random_room(rng, half, **material):
    """Closed walls round x in ±half and y from 0 to 2 × half. Tiles may lie on its floor."""
    kind, top = rng.choice(["boxes", "segments", "compound", "tiles"]), 2 * half
    corners = [(-half, 0), (half, 0), (half, top), (-half, top), (-half, 0)]
    if kind == "tiles":
        walls = [_tiled_room(rng, half, half / 4)]
    elif kind == "segments":
        walls = [Thing(form) for form in _segments(corners)]
    elif kind == "compound":
        walls = [Thing(("compound", *((form, (0, 0)) for form in _segments(corners))))]
    else:
        wall = rng.choice([2, 20])
        flat, upright = ("box", top + 2 * wall, wall), ("box", wall, top)
        walls = [Thing(flat, 0, -wall / 2), Thing(flat, 0, top + wall / 2)]
        walls += [Thing(upright, side * (half + wall / 2), half) for side in (-1, 1)]
    return [replace(wall, **material) for wall in walls]


def inside(half):
    """The ranges of x and y that are free in any such room."""
    return (-half, half), (half / 4, 2 * half)


def slab(kind, a, b):
    """A form whose top runs from a to b."""
    if kind == "segment":
        return kind, a, b, 0
    depth = {"sliver": 0.5, "slab": 30, "triangle": 30}[kind]
    below = [(b[0], b[1] - depth)] + [(a[0], a[1] - depth)] * (kind != "triangle")
    return "polygon", (a, b, *below)


def whole_ground(slope, **material):
    """The line y = slope × x, from -1,920 to 1,920, as one thick shape."""
    return Thing(slab("slab", (-1920, -1920 * slope), (1920, 1920 * slope)), **material)


def _ground_tiles(rng, slope, cell):
    """From 0 to 8 cells along. Half of the time the slope's tiles have nothing under them."""
    if slope == 0:
        return Thing(("tiles", (("FULL",) * 8,), cell), 0, -cell)
    under = rng.choice(["EMPTY", "FULL"])
    rows = [(under,) * (7 - row) + ("SLOPE_BL",) + ("EMPTY",) * row for row in range(8)]
    return Thing(("tiles", tuple(rows), cell), 0, -8 * cell)


def cut_ground(rng, slope, **material):
    """The same surface as `whole_ground`, in flush pieces of many kinds."""
    cuts = {-1920, 1920, *(round(rng.gauss(0, 120) * 4) / 4 for _ in range(rng.randint(2, 30)))}
    pieces, cell = [], rng.choice([0, 8, 16]) if slope in (0, -1) else 0
    if cell:
        cuts = {x for x in cuts if not 0 < x < 8 * cell} | {0, 8 * cell}
        pieces.append(_ground_tiles(rng, slope, cell))
    kinds = rng.sample(["segment", "sliver", "slab", "triangle"], rng.randint(1, 4))
    forms = [
        slab(rng.choice(kinds), (a, a * slope), (b, b * slope))
        for a, b in itertools.pairwise(sorted(cuts))
        if not (cell and a == 0)
    ]
    if rng.random() < 0.5:
        forms = [("compound", *((form, (0, 0)) for form in forms))]
    return [replace(piece, **material) for piece in (*pieces, *map(Thing, forms))]


def on_pixels(rng, scene, half):
    """With its room as a pixel map, whose lumpy floor is dug away as the scene plays."""
    walls = [
        n for n, t in enumerate(scene.things) if t.role == "static" and (t.x, t.y) != (0, half)
    ]
    wall, floor = rng.choice([2, 20]), half // 8
    side = 2 * (half + wall)
    hollow = wall, wall + floor, side - wall, side - wall
    lumps = tuple(
        (some(rng, 0, side), wall + floor, some(rng, 2, floor)) for _ in range(rng.randint(0, 8))
    )
    craters = []
    for _ in range(rng.randint(1, 12)):
        radius = some(rng, 3, half / 4)
        x, y = (
            some(rng, wall + radius + 1, side - wall - radius - 1),
            wall + radius + some(rng, 1, floor),
        )
        craters.append((rng.randrange(40), x, y, radius))
    form, things = ("pixels", side, side, hollow, lumps, rng.random() < 0.3, 1), list(scene.things)
    things[walls[0]] = replace(things[walls[0]], form=form, x=-half - wall, y=-wall)
    return replace(scene, things=tuple(things), craters=tuple(craters)).without(set(walls[1:]))


def flooded(rng, scene, half):
    """With a sea in which some of its bodies float."""
    return replace(
        scene,
        sea=(
            some(rng, half / 2, 1.5 * half),
            some_scale(rng, 2, 500) / 1000,
            rng.choice([1, 1, 4]),
        ),
        overlap=rng.choice([0, 0, 0, some(rng, 1, 2 * half)]),
    )
