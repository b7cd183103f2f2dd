"""Takes and restores the snapshots that have `entities=True`."""

import dataclasses

from ..step.pipeline import Pipeline
from ..store import census, population
from ..store.population import Population
from ..store.snapshot import Snapshot
from ..store.snapshots import Snapshots


def take(pipeline: Pipeline, snapshots: Snapshots, call: str) -> Snapshot:
    store, plain = pipeline.store, snapshots.take()
    with census.opened(store.watch, call):
        listed = census.take()
    solid = plain._entities[plain._details["has_shape"] | plain._details["has_body"]]
    values = population.save_values(store, listed.entities, solid.tolist())
    return dataclasses.replace(
        plain, _population=Population(listed, values, pipeline.events.unsent())
    )


def restore(pipeline: Pipeline, snapshots: Snapshots, snapshot: Snapshot) -> None:
    store, saved = pipeline.store, snapshot._population
    assert saved is not None
    if not snapshots.is_own(snapshot):
        raise ValueError(
            "this snapshot has entities=True and holds another Physics's components; restore it "
            "with that one, or copy the world with physics.save and physics.load"
        )
    if store.retired:
        store.sync()  # which says so
    with census.opened(store.watch, "restore"):
        then = saved.census.entities
        changed = sorted(census.differing(saved.census))
        for entity in changed:
            population.require_free(store, entity, then.get(entity, {}))
        rewinds = store.rewinds + (bool(changed) or census.numbering() != saved.census.numbering)

        def write() -> None:
            store.rewinds = rewinds
            for entity in changed:
                population.prepare(census.owned_by(entity), then.get(entity, {}))
            census.put_back(saved.census, changed, store.watch)
            population.restore_values(store, saved.values)
            pipeline.set_spent(snapshots.write_exactly(snapshot))
            pipeline.events.replace(saved.unsent)

        store.see_through_syncs(write)
