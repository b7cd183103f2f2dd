import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from demos.arguments import options_for, parse
from demos.catalog import DEMOS
from demos.cli import main
from demos.tiles.scene import TilesScene

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def python(*arguments):
    """Run Python in the checkout, with no display."""
    hidden = ("DISPLAY", "ARCADE_HEADLESS")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)


def test_the_list_names_every_demo(capsys):
    assert main(["--list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(DEMOS)


def test_with_no_name_it_runs_circles_and_sums_up(capsys):
    assert main(["--headless", "--frames", "7", "--count", "1,200", "--grid", "Loose"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("circles, after 7 steps: 1,200 circles") and not err
    for words in ("loose grid", "bodies 1,201", "pairs", "contacts", "grid entries", " ms"):
        assert words in out


@pytest.mark.parametrize(
    ("text", "flags", "grid", "gravity"),
    [
        ('grid = "loose"', [], "loose", (0, -900)),
        ("[ecsphys]\ngravity = [0, 0]", [], "regular", (0, 0)),
        ('grid = "loose"', ["--grid", "regular"], "regular", (0, -900)),
        ("", [], "regular", (0, -900)),
    ],
)
def test_a_config_file_changes_only_what_it_sets(text, flags, grid, gravity):
    Path("my.toml").write_text(text)
    scene = TilesScene(options_for(TilesScene, parse(["tiles", "--config", "my.toml", *flags])))
    assert (scene.physics.config.grid, scene.physics.config.gravity) == (grid, gravity)
    scene.close()


@pytest.mark.parametrize(
    ("arguments", "config", "words"),
    [
        ("misiles", "", "invalid choice: 'misiles'"),
        ("pong", "", "invalid choice: 'pong'"),
        ("--grid hex", "", "'hex'"),
        ("--count -1", "", "--count"),
        ("--count 1e9", "", "whole number"),
        ("--count 999999999", "", "to 100,000"),
        ("--frames many", "", "--frames"),
        ("--colour red", "", "--colour"),
        ("sat --count 3", "", "nothing for --count"),
        ("tiles --map my.tmx", "", "the platformer does"),
        ("platformer --map missing.tmx", "", "missing.tmx"),
        ("--screenshot shot.txt", "", ".png"),
        ("--screenshot nowhere/shot.png", "", "no folder 'nowhere'"),
        ("--config missing.toml", "", "missing.toml: No such file"),
        ("--config my.toml", "grid = loose", "my.toml"),
        ("--config my.toml", "gravty = [0, 1]", "'gravity'"),
        ("--config my.toml", "cell_size = -4", "cell_size"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, config, words):
    Path("my.toml").write_text(config)
    assert main([*arguments.split(), "--headless"]) == 2
    out, err = capsys.readouterr()
    assert err.startswith("ecsphys-demo: error: ") and words in err
    assert err.count("\n") == 1 and not out


def test_an_unknown_demo_lists_the_others(capsys):
    assert main(["pong"]) == 2
    choices = capsys.readouterr().err.partition("choose from")[2]
    assert [name for name in DEMOS if name not in choices] == []


def test_a_limit_met_in_play_gets_one_line(capsys):
    Path("my.toml").write_text("max_pairs = 3")
    assert main(["--config", "my.toml", "--headless"]) == 1
    err = capsys.readouterr().err
    assert "max_pairs" in err and err.count("\n") == 1


def test_a_run_that_fails_still_closes_its_worlds(tmp_path):
    """esper complains at exit about the handlers of any world that isn't current."""
    (config := tmp_path / "my.toml").write_text("max_pairs = 3")
    done = python("-m", "demos", "duel", "--config", str(config), "--headless")
    assert done.returncode == 1 and done.stderr.count("\n") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux can the display be taken away")
def test_with_no_display_it_says_so_and_runs():
    if find_spec("arcade") is None:
        pytest.skip("without arcade it never looks for a display")
    done = python("-m", "demos", "sat")
    assert done.returncode == 0
    assert "no display" in done.stderr and done.stderr.count("\n") == 1
    assert done.stdout.startswith("sat, after 300 steps")


def test_without_its_library_every_demo_says_so_and_runs(tmp_path):
    shot = tmp_path / "shot.png"
    script = f"""
import sys
from importlib.util import find_spec
sys.modules["arcade"] = sys.modules["pyglet"] = sys.modules["pygame"] = None
from demos.cli import main
assert [main([name, "--frames", "5"]) for name in {list(DEMOS)}] == [0] * {len(DEMOS)}
assert main(["sat", "--screenshot", {str(shot)!r}]) == 1
"""
    done = python("-c", script)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count('is installed (pip install "arcade>=3.3,<4")') == len(DEMOS)
    assert done.stderr.count("neither arcade nor pygame is installed (pip install pygame-ce)") == 1
    assert done.stdout.count("after 5 steps") == len(DEMOS)
    assert "no screenshot" in done.stderr and not shot.exists()


def test_a_screenshot_needs_no_display(window, tmp_path):
    from PIL import Image

    done = python("-m", "demos", "missiles", "--screenshot", str(tmp_path / "shot.png"))
    if "OpenGL" in done.stderr:
        pytest.skip(done.stderr)
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(tmp_path / "shot.png") as image:
        colors = {color: count for count, color in image.getcolors(1 << 24)}
        assert image.size == (1280, 720)
    swarm = (86, 170, 255)
    assert colors[swarm] > 5000
