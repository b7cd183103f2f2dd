"""Makes random mechanisms, from a `random.Random`: chains, hubs, trees and loops."""

import math
from dataclasses import replace

from ecsphys import Vec2
from tests.laws.generator import random_body, some, some_scale, with_material
from tests.laws.scenes import Thing, Tie, radius_of

LOCKING = ("hinge", "hinge", "hinge", "weld", "rod", "slider", "wheel")
PASSIVE = (*LOCKING, "rope", "gear", "pulley", "angle", "friction")
SETTLING = ("hinge", "weld", "slider")


def _neat(point):
    return round(point[0], 2), round(point[1], 2)


def _on(rng, thing):
    off = Vec2(rng.choice([0, 0.5 * radius_of(thing.form)]), 0).rotated(rng.uniform(0, math.tau))
    return _neat((thing.x + off.x, thing.y + off.y))


def random_tie(rng, things, a, b, kinds, braked=False, driven=False, bare=False):
    """Between two things, by their numbers. `a` may be None, for the world.

    If it is `bare` it has no limit, motor or spring. Only if it is `driven` can it add energy.
    """
    kind, second = rng.choice(kinds), things[b]
    first = replace(second, y=second.y + some(rng, 10, 40)) if a is None else things[a]
    middle = _neat(((first.x + second.x) / 2, (first.y + second.y) / 2))
    points, weight = (middle,), 900 * max(first.mass, second.mass)
    if braked:  # a weak brake would rightly let a heavy mechanism swing for minutes
        weight = 4500 * sum(thing.mass for thing in things if thing.is_dynamic)
    if kind in ("rod", "rope", "pulley"):
        points = _on(rng, first), _on(rng, second)
    if kind == "pulley":
        points += tuple((x, y + 60) for x, y in points)
    tie = Tie(kind, a, b, points, some(rng, 0, 3.14) if kind in ("slider", "wheel") else 0)
    turns = kind in ("hinge", "angle", "wheel")
    if bare:
        return tie
    if kind in ("gear", "pulley"):
        return replace(
            tie, ratio=some_scale(rng, 0.25, 4) * (rng.choice([-1, 1]) if kind == "gear" else 1)
        )
    if kind == "friction":
        return replace(tie, force=round(weight * some_scale(rng, 0.1, 2)))
    if kind in ("slider", "wheel") or (turns and rng.random() < 0.4):
        reach = 20 if kind in ("slider", "wheel") else 1
        tie = replace(tie, limits=(-some(rng, 0, reach), some(rng, 0, reach)))
    if (turns or kind == "slider") and (braked or rng.random() < 0.3):
        force = round(weight * some_scale(rng, 0.1, 2) * (10 if turns else 1))
        tie = replace(tie, force=force, speed=some(rng, -10, 10) * (1 if turns else 20) * driven)
    if driven and kind not in ("rope", "pulley") and rng.random() < 0.2:
        tie = replace(tie, hertz=some_scale(rng, 1, 30))
    return tie


def tied(rng, scene, kinds=PASSIVE, anchored=True, chance=0.35, **options):
    """The scene, in which by that chance some of the bodies are joined. They still collide."""
    bodies = [n for n, thing in enumerate(scene.things) if thing.role in ("plain", "rotating")]
    if not bodies or rng.random() >= chance:
        return scene
    pairs = [
        (rng.choice(bodies[:n]), bodies[n]) for n in range(1, len(bodies)) if rng.random() < 0.7
    ]
    pairs += [tuple(rng.sample(bodies, 2)) for _ in range(rng.randint(0, 1) * (len(bodies) > 2))]
    pairs += [(None, rng.choice(bodies))] * (anchored and rng.random() < 0.4)
    kinds = [kind for kind in kinds if anchored or kind != "pulley"]
    ties = (random_tie(rng, scene.things, a, b, kinds, **options) for a, b in pairs)
    return replace(scene, ties=tuple(replace(tie, collide=True) for tie in ties))


def _layout(rng, form, count, spacing):
    """Each part's place, and the pairs that are joined."""
    if form == "hub":
        reach = spacing * max(1, count / 6)
        places = [Vec2(0, 0)] + [Vec2(reach, 0).rotated(math.tau * n / count) for n in range(count)]
        rim = [(n, n % count + 1) for n in range(1, count + 1)] * (rng.random() < 0.3)
        return places, [(0, n) for n in range(1, count + 1)] + rim
    cells, pairs = [(0, 0)], []
    for _ in range(count):
        parent = len(cells) - 1 if form == "chain" else rng.randrange(len(cells))
        x, y = cells[parent]
        free = [(x + dx, y + dy) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))]
        if free := [cell for cell in free if cell not in cells and max(map(abs, cell)) <= 4]:
            pairs.append((parent, len(cells)))
            cells.append(rng.choice(free))
    for a, one in enumerate(cells if form == "loops" else ()):
        near = (b for b in range(a + 1, len(cells)) if math.dist(one, cells[b]) == 1)
        pairs += [(a, b) for b in near if (a, b) not in pairs]
    return [Vec2(*cell) * spacing for cell in cells], pairs


def random_mechanism(rng, first, centre, speed, driven):
    """Some things within 150 px of a point, and their ties. They are numbered from `first`."""
    form, spacing = rng.choice(["chain", "hub", "tree", "loops"]), some(rng, 20, 30)
    places, pairs = _layout(rng, form, rng.randint(2, 24), spacing)
    roles = rng.choice([("rotating",), ("rotating",) * 4 + ("plain",)])
    ratio, velocity = rng.choice([1, 10, 300]), Vec2(speed, 0).rotated(rng.uniform(0, math.tau))
    things = [Thing(("circle", 1))] * first
    for place in places:
        thing = with_material(rng, random_body(rng, roles, 0, (4, 9), ratio=ratio))
        (x, y), (vx, vy) = _neat(place + centre), _neat(velocity)
        things.append(replace(thing, x=x, y=y, vx=vx, vy=vy))
    kinds = rng.choice([PASSIVE, LOCKING, ("hinge",), ("weld",), ("rod",)])
    pairs = [(a + first, b + first) for a, b in pairs]
    pairs += [(None, first + rng.randrange(len(places))) for _ in range(rng.choice([0, 1, 1, 2]))]
    ties = [random_tie(rng, things, a, b, kinds, driven=driven) for a, b in pairs]
    return things[first:], ties
