"""Plays a scene as a game would, with or without rollbacks and loads that should leave no trace."""

import dataclasses
import io
import random

import esper

from ecsphys import Body, Damage, Disabled, Health, PixelMap, Shape, Transform
from tests.laws.scenes import playing

STEPS = 45


@dataclasses.dataclass
class Dice:
    rng: random.Random
    rolls: list


def _play(physics, holder):
    """One step, in which a body or a joint may be disabled, enabled, spawned or deleted."""
    dice = esper.component_for_entity(holder, Dice)
    dice.rolls.append(roll := dice.rng.random())
    entity = dice.rng.choice(
        sorted(set(filter(esper.entity_exists, esper.get_entities())) - {holder})
    )
    if roll < 0.1:
        esper.add_component(entity, Disabled())
    elif roll < 0.25:
        for disabled, _ in sorted(esper.get_component(Disabled))[:1]:
            esper.remove_component(disabled, Disabled)
    elif roll < 0.3:
        esper.create_entity(Transform(roll * 99, 99), Shape.circle(5), Body(rotates=roll < 0.28))
    elif roll < 0.32 and len(list(esper.get_entities())) > 9:
        esper.delete_entity(entity)
    for _, ground in esper.get_component(PixelMap):
        ground.carve(Shape.circle(3 + 9 * roll), Transform(dice.rng.uniform(30, 150), 35))
    esper.process(1 / 60)


def checksums(scene, detours):
    rng, found = random.Random(repr(scene)), []
    sleep, seed = rng.random() < 0.5, rng.random()
    with playing(scene, sleep) as game:
        physics, holder = game.physics, esper.create_entity(Dice(random.Random(seed), []))
        physics.configure(bounds=(-300, -20, 300, 400), grid="loose" if detours else "regular")
        for number, entity in enumerate(game.entities):
            esper.add_component(entity, Health(50))
            esper.add_component(entity, Damage(base=1, once=number % 2 == 0))
        found.append(physics.checksum())  # families must be known before they lose a part
        for _ in range(STEPS):
            detour = rng.random() if detours else 1
            if detour < 0.15:
                snapshot = physics.snapshot()
                esper.component_for_entity(holder, Dice).rng.seed(detour)
                for _ in range(3):
                    _play(physics, holder)
                physics.restore(snapshot)
            elif detour < 0.19:
                physics.save(file := io.BytesIO())
                physics.load(io.BytesIO(file.getvalue()))
            _play(physics, holder)
            found.append(physics.checksum())
    return found
