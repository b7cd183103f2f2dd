"""The recipe in docs/training.md, held to Gymnasium's own checker and runners."""

import importlib
import re
import sys

import numpy as np
import pytest

from .editions import DOCS, read

gymnasium = pytest.importorskip("gymnasium")


@pytest.fixture
def recipe(tmp_path, monkeypatch):
    blocks = re.findall(r"^```python\n(.*?)^```", read(DOCS / "training.md"), re.M | re.S)
    (tmp_path / "cart_poles.py").write_text("\n".join(each for each in blocks if "class " in each))
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("cart_poles")
    del sys.modules["cart_poles"]


def play(envs, seed, actions):
    seen, _ = envs.reset(seed=seed)
    steps = [np.column_stack(envs.step(each)[:4]) for each in actions]
    assert seen in envs.observation_space
    return np.array(steps)


def test_an_episode_replays_to_the_bit_whatever_the_others_do(recipe):
    envs, rng = recipe.CartPoles(6), np.random.default_rng(0)
    actions, others = rng.integers(0, 2, (2, 120, 6))
    others[:, 3] = actions[:, 3]
    first, again, beside = (play(envs, 5, each) for each in (actions, actions, others))
    end = first[:, 3, 5].argmax()
    assert (first == again).all() and (first != beside).any()
    assert end > 5 and (first[:end, 3] == beside[:end, 3]).all()
    assert first[end + 1, 3, [0, 1, 2, 4, 5]].tolist() == [0] * 5
    envs.close()


@pytest.mark.filterwarnings("ignore:.*infinity")
def test_the_plain_environment_passes_gymnasiums_checker(recipe):
    from gymnasium.utils.env_checker import check_env

    check_env(env := recipe.CartPole(), skip_render_check=True)
    env.close()


@pytest.mark.parametrize("context", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork")
def test_processes_give_the_bits_that_one_process_does(recipe, context):
    actions = np.random.default_rng(1).integers(0, 2, (80, 2))
    here = gymnasium.vector.SyncVectorEnv([recipe.CartPole] * 2)
    apart = gymnasium.vector.AsyncVectorEnv([recipe.CartPole] * 2, context=context)
    try:
        expected = play(here, 3, actions)
        assert expected[..., 5].any() and (play(apart, 3, actions) == expected).all()
    finally:
        apart.close()
        here.close()
