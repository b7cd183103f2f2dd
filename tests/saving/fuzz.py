"""Damages saves behind a good checksum. `python -m tests.saving.fuzz 20000` tries many seeds.

Run it with ECSPHYS_BOUNDSCHECK=1, so that a kernel which is led astray raises.
"""

import collections
import copy
import functools
import io
import math
import random
import sys
import warnings

import esper
import numpy as np

import ecsphys
from ecsphys.saving import container
from ecsphys.saving.engine import _FLAGS
from tests.digests import scenes
from tests.saving import sample, zoo
from tests.saving.files import saved

SAMPLES = ("1", "1_values", "2", "2_values", "machines")
NUMBERS = (0, 1, -1, 2, 7, 2**31 - 1, 2**62, 2**70, 0.5, -0.5, 1e-300, 1e6, -1e9, 1e12, 1e23, 1e59)
ODD = (*NUMBERS, math.inf, math.nan, None, True, False, "", "x", [], [0], [[0]], {})


@functools.cache
def _contents(name):
    if name != "machines":
        return container.read(sample.path_of(name))
    physics = scenes.machines("regular", random.Random(1)).physics
    return container.read(io.BytesIO(saved(physics)))


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], list | dict):
            yield from _places(holder[key])


def _damage_fields(fields, rng):
    if rng.random() < 0.3:
        count = len(fields["contacts"]["columns"]["entity"])
        fields["contacts"]["flags"][rng.choice([*_FLAGS])] = [*range(0, count, rng.randint(1, 3))]
    names = [name for name in fields if isinstance(fields[name], list | dict) and fields[name]]
    part = fields if rng.random() < 0.4 else fields[rng.choice([*names, "contacts"])]
    places = list(_places(part))
    for holder, key in rng.choices(places, k=rng.choice([1, 1, 2, 4])):
        how, old = rng.random(), holder[key]
        if isinstance(old, bool) and how < 0.9:
            holder[key] = not old
        elif isinstance(old, int | float) and how < 0.8:
            holder[key] = rng.choice([*NUMBERS, -old, old + 1, old - 1, old * 2])
        else:
            other, place = rng.choice(places)
            holder[key] = copy.deepcopy(other[place] if how < 0.5 else rng.choice(ODD))


def _damage_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2])):
        place = rng.randrange(len(data))
        if rng.random() < 0.8:
            data[place] = rng.choice([rng.randrange(256), data[place] ^ 1 << rng.randrange(8)])
        else:
            start = rng.randrange(len(data))
            data[place : place + rng.randrange(9)] = data[start : start + rng.randrange(9)]
    return bytes(data)


def trial(name, seed):
    """Load one damaged save. It is refused with the world untouched, or else it plays on."""
    rng, home = random.Random(f"{name} {seed}"), esper.current_world
    esper.switch_world("fuzz")
    try:
        version, fields, blobs = _contents(name)
        if blobs and rng.random() < (0.6 if version == 1 else 0.05):
            blobs = _damage_bytes(blobs, rng)
        else:
            _damage_fields(fields := copy.deepcopy(fields), rng)
        esper.clear_database()
        with warnings.catch_warnings(action="ignore"):
            return _load(container.packed(container.Contents(version, fields, blobs)))
    finally:
        esper.switch_world(home)
        esper.delete_world("fuzz")


def _load(data):
    physics = ecsphys.install()
    esper.create_entity(ecsphys.Transform(), ecsphys.Shape.circle(1), ecsphys.Body())
    before = physics.checksum()
    try:
        physics.load(io.BytesIO(data), types=zoo.LISTED)
    except ValueError:
        assert physics.checksum() == before
        return "refused"
    physics.configure(iterations=min(physics.config.iterations, 8), substeps=None)
    try:
        for _ in range(4):
            physics.restore(physics.snapshot())
            assert all(map(math.isfinite, (hit.depth for hit in physics.hits)))
            esper.process(1 / 60)
    except ecsphys.LimitError:
        return "past a limit"
    assert all(np.isfinite(each).all() for each in (*physics.bodies(), *physics.contacts()))
    physics.checksum()
    return "played"


if __name__ == "__main__":
    first, outcomes = int(sys.argv[2]) if sys.argv[2:] else 0, collections.Counter()
    for seed in range(first, first + int(sys.argv[1])):
        try:
            outcomes[trial(SAMPLES[seed % len(SAMPLES)], seed)] += 1
        except Exception as error:
            outcomes["failed"] += 1
            print(SAMPLES[seed % len(SAMPLES)], seed, repr(error)[:200], flush=True)
    print(dict(outcomes))
    sys.exit(outcomes["failed"] > 0)
