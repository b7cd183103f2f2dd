"""Seeded scenes end with the very bits that are stored here."""

import json
from pathlib import Path

import pytest

from ecsphys import native
from tests.digests.scenes import SCENES, digest_of

pytestmark = pytest.mark.both_grids

STORED = json.loads(Path(__file__).with_name("stored.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_gives_its_stored_digest(name, grid):
    assert digest_of(name, grid) == STORED[name]


@pytest.mark.parametrize("name", ["hexagons", "tumbling", "machines", "idlers"])
def test_a_processor_without_avx2_gives_the_same(name, grid):
    try:
        assert not native.allow_wide(False)
        assert digest_of(name, grid) == STORED[name]
    finally:
        native.allow_wide(True)


@pytest.mark.parametrize("name", ["hexagons", "presses"])
def test_another_seed_gives_another_digest(name):
    assert digest_of(name, seed=2) != STORED[name]
