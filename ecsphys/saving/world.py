"""Saves and loads a whole world. A load checks everything before it changes anything."""

import contextvars

from ..components import Joint
from ..store import entity_table
from ..store.entity_table import EntityTable, Numbering, Owned
from ..store.hooks import TRACKED
from ..store.validation import check_world
from ..store.worlds import INCOMING, Loaded
from . import container, engine, format_1, rows, walk
from .classes import Classes
from .container import Contents
from .decoding import Decoder
from .encoding import Encoder, Tables, Unsavable
from .engine import Engine
from .snapshots import Snapshots, is_rewritten_by_syncs
from .state import State


def _kept(owned: Owned, without: tuple[type, ...]) -> Owned:
    return {
        kind: each
        for kind, each in owned.items()
        if kind not in without and not isinstance(each, without)
    }


@container.without_collections()
def save(snapshots: Snapshots, without: tuple[type, ...], classes: Classes) -> bytes:
    """Return the bytes of a save, having checked them as `load` will."""
    for kind in without:
        if issubclass(kind, TRACKED) or any(issubclass(ours, kind) for ours in TRACKED):
            raise ValueError(
                f"without has {kind.__name__}, but a world can't go on without ecsphys's "
                "components; list only your own types"
            )
    state = snapshots.take(True, (object,))._state
    entities = {entity: _kept(owned, without) for entity, owned in state.table.entities.items()}
    encoder = Encoder(classes)
    try:
        tables = encoder.encode(entities)
        fields = engine.described(state) | dict(zip(Tables._fields[:3], tables, strict=False))
        contents = Contents(container.VERSION, fields, tables.blobs)
        _read(contents, classes, trial=True)
    except Unsavable as error:
        place, name = encoder.whereabouts(entities, error)
        raise TypeError(
            f"{place} can't be saved, so nothing was: {error}. To leave that component out, pass "
            f"without=[{name}]"
        ) from error
    return container.packed(contents)


def _read(contents: Contents, classes: Classes, trial: bool = False) -> tuple[EntityTable, Engine]:
    fields, found = contents.fields, engine.checked(contents.fields)
    if contents.version == 1:
        tables = format_1.translated(contents.blobs, classes)
    else:
        tables = Tables(fields["layouts"], fields["values"], fields["entities"], contents.blobs)
    context = contextvars.copy_context()
    context.run(INCOMING.set, origin := Loaded())
    entities = context.run(Decoder(tables, classes, trial).entities)
    if contents.version == 1:
        format_1.complete(entities, fields["records"])
    if max(entities, default=0) >= found.next_id:
        raise ValueError(f"it has entity {max(entities)}, but its next id is {found.next_id}")
    dead = found.dead.intersection(entities)
    check_world({entity: owned for entity, owned in entities.items() if entity not in dead})
    return EntityTable(entities, dead, Numbering(found.next_id, origin)), found


@container.without_collections()
def load(snapshots: Snapshots, contents: Contents, classes: Classes, name: str) -> None:
    store, y_down = snapshots.store, snapshots.pipeline.config.y_down
    if store.replaced:
        store.sync()  # raises the error for a replaced `Physics`
    with entity_table.opened(store.tracker):
        with container.refusing(name):
            table, found = _read(contents, classes)
        if found.config.y_down != y_down:
            raise ValueError(
                f"{name} was saved with y_down={not y_down}, which can't change in a running "
                f"world; load it after ecsphys.install(Config(y_down={not y_down}))"
            )
        components = (each for owned in table.entities.values() for each in owned.values())
        rewritten = [*filter(None, map(walk.parts_of, filter(is_rewritten_by_syncs, components)))]
        for component, *_ in rewritten:
            if isinstance(component, Joint):
                component._had_ends = True  # so a missing end breaks it, and is no error

        def replace() -> None:
            entity_table.put_back(table, entity_table.differing(table), store.tracker)
            store.start_again(table.entities)
            store.sync()
            saved = found.completed(rows.read(store, snapshots.bulk))
            snapshots.write(State(table, saved, rewritten, set(), found.config, found.unsent, {}))

        store.run_atomically_with_syncs(replace)
