"""One map per feature of the format, against figures computed apart from the loader."""

import json
import math

import pytest

from ecsphys.levels import load_tiled
from tests.levels.geometry import items, solid
from tests.levels.maps import PROBES

ROWS = json.loads((PROBES / "expected.json").read_text())


def test_every_probe_has_figures():
    assert {row["map"] for row in ROWS} == {path.name for path in PROBES.glob("*.tm[xj]")}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["map"])
@pytest.mark.parametrize(("scale", "offset"), [(1, (0, 0)), (0.3, (-70, 12.5))])
def test_geometry(row, scale, offset):
    def placed(values):
        return [value * scale + offset[axis % 2] for axis, value in enumerate(values)]

    level = load_tiled(PROBES / row["map"], scale=scale, offset=offset)
    whole = solid(level.entities)
    assert whole.area == pytest.approx(row["area"] * scale**2, rel=0.003)
    found = [it.centroid.coords[0] for entity in level.entities for it in items(entity) if it.area]
    wanted = [placed(centroid) for centroid in row["item_centroids"] if centroid]
    assert len(found) == len(wanted)
    for centroid in wanted:
        assert min(math.dist(centroid, other) for other in found) < 0.02
    if row["area"]:
        filled = whole.buffer(0)
        assert filled.bounds == pytest.approx(placed(row["bounds"]), abs=0.1)
        assert filled.centroid.coords[0] == pytest.approx(placed(row["centroid"]), abs=0.3)
