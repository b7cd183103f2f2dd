"""Takes and restores the snapshots that have `entities=True`."""

import dataclasses

from ..step.pipeline import Pipeline
from ..store import entity_snapshot, entity_table
from ..store.entity_snapshot import EntitySnapshot
from ..store.snapshot import Snapshot
from ..store.snapshots import Snapshots


def take(pipeline: Pipeline, snapshots: Snapshots) -> Snapshot:
    store, plain = pipeline.store, snapshots.take()
    with entity_table.opened(store.tracker):
        listed = entity_table.take()
    solid = plain._entities[plain._details["has_shape"] | plain._details["has_body"]]
    values = entity_snapshot.save_values(store, listed.entities, solid.tolist())
    return dataclasses.replace(
        plain, _entity_snapshot=EntitySnapshot(listed, values, pipeline.events.unsent())
    )


def restore(pipeline: Pipeline, snapshots: Snapshots, snapshot: Snapshot) -> None:
    store, saved = pipeline.store, snapshot._entity_snapshot
    assert saved is not None
    if not snapshots.is_own(snapshot):
        raise ValueError(
            "this snapshot has entities=True and holds another Physics's components; restore it "
            "with that one, or copy the world with physics.save and physics.load"
        )
    if store.replaced:
        store.sync()  # raises the error for a replaced `Physics`
    with entity_table.opened(store.tracker):
        then = saved.table.entities
        changed = sorted(entity_table.differing(saved.table))
        for entity in changed:
            entity_snapshot.require_free(store, entity, then.get(entity, {}))
        rewinds = store.rewinds + (
            bool(changed) or entity_table.numbering() != saved.table.numbering
        )

        def write() -> None:
            store.rewinds = rewinds
            for entity in changed:
                entity_snapshot.prepare(entity_table.owned_by(entity), then.get(entity, {}))
            entity_table.put_back(saved.table, changed, store.tracker)
            entity_snapshot.restore_values(store, saved.values)
            pipeline.set_spent(snapshots.write_exactly(snapshot))
            pipeline.events.replace(saved.unsent)

        store.run_atomically_with_syncs(write)
