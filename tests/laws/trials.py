"""Tries a law on a seed, and shrinks a scene that breaks it."""

import random
from dataclasses import fields, replace

from ecsphys import LimitError
from tests.laws.chaos import Chaotic
from tests.laws.generator import flooded, on_pixels
from tests.laws.laws import LAWS
from tests.laws.scenes import Thing

CHAOTIC = "chaotic"
_DRY = ("NoFreeEnergy", "ElasticKeepsEnergy")
"""These count no energy in water."""
_PLAIN = {each.name: each.default for each in fields(Thing)}
_SIMPLIFIED = ("bullet", "spin", "angle", "vx", "vy", "mass")


def scene_for(name, seed, bare=False, joints=True, always=()):
    """One in five is made of families, by a lot of its own that leaves the rest as it is.

    A `bare` one has only bodies and terrain: no joints, families, water or pixel maps. It is
    sure to have those of "families" and "pixels" that are in `always`, if it has a room for them.
    """
    scene = LAWS[name].make(random.Random(f"{name} {seed}"))
    if bare or not joints:
        scene = replace(scene, ties=())
    if bare:
        return scene
    lots = ["flat", "nested", *[""] * (0 if "families" in always else 8)]
    families = scene.families or random.Random(f"families {name} {seed}").choice(lots)
    return with_matter(name, replace(scene, families=families), seed, dug="pixels" in always)


def with_matter(name, scene, seed, chance=0.15, dug=False):
    """A room may be of pixels that are being dug, and may hold water."""
    rng, usual = random.Random(f"matter {name} {seed}"), scene.scaled(1 / scene.unit)
    if not usual.room:
        return scene
    changed = on_pixels(rng, usual, usual.room) if rng.random() < chance or dug else usual
    if name not in _DRY and rng.random() < chance:
        changed = flooded(rng, changed, usual.room)
    return scene if changed is usual else changed.scaled(scene.unit)


def verdict(name, scene):
    """None if the law holds, `CHAOTIC` if that can't be told, or else what went wrong."""
    try:
        return LAWS[name].check(scene)
    except Chaotic:
        return CHAOTIC
    except LimitError as error:
        return str(error)


def _simpler(scene):
    """Scenes with a dynamic body or a tie fewer, or with one of a body's values at its default."""
    things = scene.things
    bodies = [number for number, thing in enumerate(things) if thing.is_dynamic]
    for number in bodies if len(bodies) > 1 else ():
        yield scene.without({number})
        twin = things[number].mirrored()
        if twin in things and len(bodies) > 2:
            yield scene.without({number, things.index(twin)})
    if scene.families:
        yield replace(scene, families="")
    if scene.sea:
        yield replace(scene, sea=())
    if scene.overlap:
        yield replace(scene, overlap=0)
    for number in range(len(scene.craters)):
        yield replace(scene, craters=scene.craters[:number] + scene.craters[number + 1 :])
    for number in range(len(scene.ties)):
        yield replace(scene, ties=scene.ties[:number] + scene.ties[number + 1 :])
    for number in bodies:
        for name in _SIMPLIFIED:
            if getattr(things[number], name) != _PLAIN[name]:
                thing = replace(things[number], **{name: _PLAIN[name]})
                yield replace(scene, things=(*things[:number], thing, *things[number + 1 :]))


def shrunk(scene, breaks):
    """A scene for which `breaks` is still true, and is false for every simpler one."""
    while simpler := next(filter(breaks, _simpler(scene)), None):
        scene = simpler
    return scene


def report(name, seed, **options):
    """What is wrong with a seed's scene, with the smallest scene that shows it. Else None."""
    scene = scene_for(name, seed, **options)
    if verdict(name, scene) in (None, CHAOTIC):
        return None
    small = shrunk(scene, lambda each: verdict(name, each) not in (None, CHAOTIC))
    return f"{name}, seed {seed}: {verdict(name, small)}, in\n{small}"
