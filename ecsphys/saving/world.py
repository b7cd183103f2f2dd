"""Saves and loads a world: its components, and the state that their pickles leave out."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..components import Joint
from ..config import Config
from ..step.pipeline import Pipeline
from ..store import Store, entity_table
from ..store.entity_table import EntityTable, Numbering
from ..store.hooks import TRACKED
from ..store.snapshot import Snapshot
from ..store.snapshots import Snapshots
from ..store.worlds import Loaded
from . import fields, pickling, rewind
from .container import Contents

_OF_THE_MACHINE = ("grid", "cell_size")
"""The settings that change only the speed, and so are not saved."""

_OF_THE_RELEASE = ("floor_row", "kind")
"""The fields of records whose numbers mean nothing in another world or release."""


def _records(store: Store) -> Iterator[tuple[str, Any]]:
    """Yield a name and the record of each character and joint.

    Steps write more to these records than their components' pickles hold.
    """
    for row, (*_, character) in store.traits.items():
        if character is not None:
            yield f"{store.tables.entities[row]} Character", character._record.state
    for entity, held in store.joints.table.held.items():
        for joint in held:
            yield f"{entity} {joint._builtin.__name__}", joint._record


def save(pipeline: Pipeline, snapshots: Snapshots, without: Any) -> Contents:
    without = pickling.checked_types(without)
    for kind in without:
        if issubclass(kind, TRACKED) or any(issubclass(ours, kind) for ours in TRACKED):
            raise ValueError(
                f"without has {kind.__name__}, but a world can't go on without ecsphys's "
                "components; list only your own types"
            )
    store, snapshot = pipeline.store, rewind.take(pipeline, snapshots)
    assert snapshot._entity_snapshot is not None
    listed, _, unsent = snapshot._entity_snapshot
    rests = None
    if snapshot._rests is not None:
        rests = {name: snapshot._rests.saved[name].tolist() for name in ("seconds", "island")}
        rests["entity"] = snapshot._entities.tolist()
    config = vars(pipeline.config)
    saved = {
        "config": {name: value for name, value in config.items() if name not in _OF_THE_MACHINE},
        "next_id": listed.numbering.next_id,
        "deleted": sorted(map(int, listed.dead)),
        "flights": fields.of_flights(snapshot._flights),
        "last_dt": snapshot._last_dt,
        "has_ignored": snapshot._has_ignored,
        "contacts": fields.of_contacts(snapshot._contacts),
        "rests": rests,
        "records": {
            name: fields.of_record(each, _OF_THE_RELEASE) for name, each in _records(store)
        },
        "events": list(map(fields.of_event, unsent)),
    }
    return Contents(saved, pickling.dump(listed.entities, without))


def load(pipeline: Pipeline, snapshots: Snapshots, contents: Contents, name: str) -> None:
    store, saved = pipeline.store, contents.fields
    before, old_config = rewind.take(pipeline, snapshots), pipeline.config
    clear_count, rewinds = store.clear_count, store.rewinds
    try:
        config = Config(
            **{key: getattr(old_config, key) for key in _OF_THE_MACHINE} | saved["config"]
        )
        numbering, dead = (
            Numbering(saved["next_id"], origin := Loaded()),
            frozenset(saved["deleted"]),
        )
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{name} can't be loaded ({error}); upgrade ecsphys") from error
    if config.y_down != old_config.y_down:
        raise ValueError(
            f"{name} was saved with y_down={config.y_down}, which can't change in a running world; "
            f"load it after ecsphys.install(Config(y_down={config.y_down}))"
        )
    with entity_table.opened(store.tracker):
        listed = EntityTable(pickling.load(contents.pickled, name, origin), dead, numbering)
        try:
            store.run_atomically_with_syncs(
                lambda: _replace(pipeline, snapshots, listed, config, saved)
            )
        except Exception as error:
            # An entity that this release refuses shows up only in the sync, so undo the load.
            pipeline.configure(old_config)
            store.clear_count = clear_count
            rewind.restore(pipeline, snapshots, before)
            store.rewinds = rewinds
            raise ValueError(f"{name} can't be loaded: {error}") from error


def _replace(
    pipeline: Pipeline,
    snapshots: Snapshots,
    listed: EntityTable,
    config: Config,
    saved: dict[str, Any],
) -> None:
    """Replace the world's entities, settings and state with the saved ones. Safe to repeat."""
    store = pipeline.store
    for owned in listed.entities.values():
        for component in owned.values():
            if isinstance(component, Joint):
                component._had_ends = True  # so a missing end breaks it, and is no error
    entity_table.put_back(listed, entity_table.differing(listed), store.tracker)
    store.start_again(listed.entities)
    pipeline.configure(config)
    store.sync()
    for name, record in _records(store):
        fields.into_record(record, saved["records"].get(name, {}))
    pipeline.set_spent(snapshots.write_exactly(_completed(snapshots.take(), saved)))
    pipeline.events.replace(list(map(fields.as_event, saved["events"])))


def _completed(snapshot: Snapshot, saved: dict[str, Any]) -> Snapshot:
    """Add the saved contacts, flights and sleep state to a snapshot of the unpickled entities."""
    if (rests := snapshot._rests) is not None:
        _, here, there = np.intersect1d(
            snapshot._entities, saved["rests"]["entity"], return_indices=True
        )
        for name in ("seconds", "island"):
            rests.saved[name][here] = np.array(saved["rests"][name])[there]
    return dataclasses.replace(
        snapshot,
        _contacts=fields.as_contacts(saved["contacts"]),
        _last_dt=saved["last_dt"],
        _has_ignored=saved.get("has_ignored", False),
        _flights=fields.as_flights(saved["flights"]),
    )
