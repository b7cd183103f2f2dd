"""The same inputs give the same bits, also after a rollback."""

import copy
import os
import pickle
import subprocess
import sys
from pathlib import Path

import esper
import pytest

from ecsphys import (
    Body,
    Projectile,
)
from tests.helpers import (
    Between,
    block,
    circle,
    place,
    spawn,
    start,
    step,
)
from tests.saving.chaos import build, play

pytestmark = pytest.mark.both_grids


@pytest.mark.slow
def test_every_grid_cell_size_process_and_hash_seed_agrees():
    digests = set()
    for grid, cell_size in [
        ("regular", None),
        ("loose", None),
        ("regular", 5),
        ("loose", 5),
        ("loose", 200),
    ]:
        esper.clear_database()
        digests.add(play(build(grid, cell_size), 100))
    for seed, grid in (("1", "loose"), ("2", "regular")):
        digest = subprocess.check_output(
            [sys.executable, "-m", "tests.saving.chaos", grid],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": seed},
            text=True,
        )
        digests.add(digest.strip())
    assert len(digests) == 1


@pytest.mark.parametrize("seed", range(12))
def test_the_order_in_which_a_grid_finds_things_never_shows(seed):
    expected = play(build("regular", seed=seed), 30)
    esper.clear_database()
    assert play(build("loose", 5, seed), 30) == expected


@pytest.mark.parametrize("priority", [-15, -25, -35, -45, -55])
def test_looking_and_swapping_grids_between_stages_changes_nothing(priority):
    expected = play(build("regular", seed=-priority), 40)
    esper.clear_database()
    physics = build("regular", seed=-priority)

    def look():
        physics.raycast((0, 0), (500, 400))
        physics.configure(grid="loose" if physics.config.grid == "regular" else "regular")
        assert physics.stats.grid_entries > 0

    Between(look, priority)
    assert play(physics, 40) == expected


def test_a_replay_gives_the_same_bits(grid):
    physics = build(grid)
    play(physics, 60)
    snapshot = physics.snapshot()
    expected = play(physics, 60)
    for restored in (snapshot, copy.deepcopy(snapshot)):
        physics.restore(restored)
        assert play(physics, 60) == expected


def test_a_projectile_that_had_not_hit_yet_flies_again():
    physics = start()
    block(15, 16, -9, 9)
    shot = spawn(circle(1), 0, 0, Body(600, 0), Projectile())
    snapshot = physics.snapshot()
    step(2)
    physics.restore(snapshot)
    step()
    assert place(shot).x == 10
    step(2)
    assert not esper.entity_exists(shot)


def test_refused_rollbacks():
    physics = start()
    with pytest.raises(TypeError, match=r"can't be pickled; use physics\.save"):
        pickle.dumps(physics.snapshot())
    with pytest.raises(TypeError, match=r"not False; .*pass the ids"):
        physics.snapshot(entities=False)
    with pytest.raises(ValueError, match="has 7, which doesn't exist"):
        physics.snapshot(entities=[7])
    with pytest.raises(TypeError, match="without must be a list of classes"):
        physics.snapshot(without=Body)
    Between(physics.snapshot)
    with pytest.raises(RuntimeError, match="between the stages"):
        step()
