"""Uses a wheel as a new user would, in an empty environment outside the checkout.

`python .ci/check_wheel.py WHEEL` needs a display, and Pillow to look at the screenshots.
tests/compiler checks what a wheel holds.
"""

import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
FRAMES = "30"
SHOW = """
import runpy, sys
from ecsphys.viewer import Player

sys.modules[{!r}], frames = None, []
def draw(player, draw=Player.draw):
    frames.append(draw(player))
    player.running = len(frames) < 30
Player.draw = draw
assert runpy.run_path("example.py")["physics"].stats.contacts and len(frames) >= 30
"""
"""The README's example in a real window, with one library hidden, until 30 frames are drawn."""


def require(condition: object, trouble: str) -> None:
    if not condition:
        sys.exit(f"wheel check: {trouble}")


def run(folder: Path, program: str, *arguments: str | Path) -> str:
    """Run one of the environment's programs, and return what it printed."""
    print("$", program, *arguments, flush=True)
    command = [folder / "venv" / "bin" / program, *arguments]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    print(done.stdout, end="", flush=True)
    require(done.returncode == 0, f"{program} ended with {done.returncode}")
    return done.stdout


def demos(folder: Path) -> list[str]:
    names = [line.split()[0] for line in run(folder, "ecsphys-demo", "--list").splitlines()]
    scenes = [scene.parent.name for scene in ROOT.glob("demos/*/scene.py")]
    require(sorted(names) == sorted(scenes), f"--list gives {names}, but there are {scenes}")
    return names


def check_without_extras(folder: Path, wheel: Path) -> None:
    run(folder, "pip", "install", "--quiet", wheel)
    listed = run(folder, "pip", "list", "--format=freeze").splitlines()
    installed = {line.split("==")[0] for line in listed} - {"pip", "setuptools"}
    require(installed == {"ecsphys", "esper", "numpy"}, f"the wheel brought {sorted(installed)}")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    example = re.search(r"^```python\n(.*?)^```", readme, re.M | re.S)
    require(example, "README.md has no example")
    (folder / "example.py").write_text(example[1], encoding="utf-8")
    run(folder, "python", "example.py")
    for name in demos(folder):
        run(folder, "ecsphys-demo", name, "--headless", "--frames", FRAMES)


def check_with_extras(folder: Path, wheel: Path) -> None:
    run(folder, "pip", "install", "--quiet", f"{wheel}[arcade,pygame]")
    for library in ("arcade", "pygame"):
        code = f"import ecsphys, sys; print({library!r} in sys.modules)"
        imported = run(folder, "python", "-c", code)
        require(imported.strip() == "False", f"importing ecsphys imports {library}")
    for hidden in ("arcade", "pygame"):
        run(folder, "python", "-W", "error::UserWarning", "-c", SHOW.format(hidden))
    for name in demos(folder):
        run(folder, "ecsphys-demo", name, "--frames", FRAMES, "--screenshot", f"{name}.png")
        with Image.open(folder / f"{name}.png") as screenshot:
            require(screenshot.getcolors(maxcolors=16) is None, f"{name} drew next to nothing")


def main(wheel: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "venv", with_pip=True, symlinks=True)
        check_without_extras(folder, wheel)
        check_with_extras(folder, wheel)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
