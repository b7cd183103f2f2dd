import pytest

from tests.laws.crowded import KINDS, crowded_scene
from tests.laws.trials import verdict


@pytest.mark.parametrize("kind", KINDS)
def test_a_law_holds_in_crowded_scenes(kind):
    for seed in range(25):
        assert verdict(*crowded_scene(kind, seed)) is None, seed


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        pytest.param("wall", 2290, id="a tip pokes through a wall, at a body that has bounced"),
        pytest.param("wall", 5003, id="a character walks at a corner of one beyond a wall"),
        pytest.param("wall", 20590, id="a queue is pushed at a rod that spins beyond a wall"),
        pytest.param("wall", 23191, id="a compound that spins is halted in a wall"),
        pytest.param("wall", 35388, id="a rod swings through a wall at a character"),
        pytest.param("wall", 40853, id="two tips meet at a wall, and one body is on the floor"),
        pytest.param("free", 2780, id="a flying body lies on another, near one on the floor"),
        pytest.param("free", 4497, id="a heavy body is held on a plank that rattles"),
        pytest.param("free", 5907, id="a heavy body clips a ledge"),
        pytest.param("part", 233, id="a light box would turn into the far end of a rod"),
        pytest.param("part", 14236, id="a light rod would wriggle between two bodies"),
        pytest.param("part", 8165, id="a thin rod has to make way for a thick body"),
    ],
)
def test_a_law_holds_in_a_rare_crowded_scene(kind, seed):
    assert verdict(*crowded_scene(kind, seed)) is None
