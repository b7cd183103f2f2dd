"""Each struct is written from one folder, and architecture.md says which."""

import importlib
import re

from ecsphys.kernels.base.decorators import KERNELS
from ecsphys.kernels.base.memory import Struct
from ecsphys.kernels.base.sorting import sort_keys
from ecsphys.kernels.state.bodies import Bodies, Row
from ecsphys.kernels.state.contacts import Contacts
from ecsphys.kernels.state.grid import Grid
from ecsphys.kernels.state.rows import row_of
from ecsphys.kernels.state.world import World
from tests.architecture.sources import ROOT, TREES, within
from tests.architecture.writes import writes_of

for _name in TREES:
    if within(_name, "ecsphys.kernels"):
        importlib.import_module(_name)

STRUCTS = {kind.__name__ for kind in Struct.__subclasses__() if ".state." in kind.__module__}


def stated_writers():
    """From the page's table, whose rows are: field of World, structs, writer, what they hold."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = page.partition("## Who writes what")[2].partition("\n## ")[0]
    rows = [line.split("|")[2:4] for line in table.splitlines() if line.startswith("| `")]
    return {
        name: writer.strip(" `/")
        for structs, writer in rows
        for name in re.findall(r"`(\w+)`", structs)
    }


def test_the_page_names_every_struct():
    assert stated_writers().keys() == STRUCTS - {"World"}


def test_each_struct_is_written_only_from_its_own_folder():
    writers, strays = stated_writers(), []
    for name, kernel in KERNELS.items():
        for written in writes_of(kernel.function):
            if not isinstance(written, str) and writers.get(written.__name__) != name.split(".")[2]:
                strays.append(f"{name} writes {written.__name__}")
    assert len(KERNELS) > 100
    assert strays == []


def test_writes_are_seen_through_aliases_calls_and_loops():
    def meddle(world: World, index: int) -> None:
        grid, row = world.grid, row_of(world, index)
        row.flags |= 1
        for level in grid.live:
            level.rows.clear()
        sort_keys(world.contacts.order)
        world.bodies.places[index] = world.step.dt

    assert writes_of(meddle) == {Row, Grid, Contacts, Bodies}
