"""Uses a wheel as a new user would, in an empty environment outside the checkout.

`python .ci/check_wheel.py WHEEL` needs a display, and Pillow to look at the screenshots.
"""

import re
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
INSTALLED_AS = {"ecsphys": "ecsphys", "demos": "ecsphys_demos"}
FRAMES = "30"


def require(condition, trouble):
    if not condition:
        sys.exit(f"wheel check: {trouble}")


def run(folder, program, *arguments):
    """Run one of the environment's programs, and return what it printed."""
    print("$", program, *arguments, flush=True)
    command = [folder / "venv" / "bin" / program, *arguments]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    print(done.stdout, end="", flush=True)
    require(done.returncode == 0, f"{program} ended with {done.returncode}")
    return done.stdout


def check_contents(wheel):
    wanted = {"ecsphys/py.typed"}
    for source, package in INSTALLED_AS.items():
        modules = (ROOT / source).rglob("*.py")
        wanted |= {f"{package}/{module.relative_to(ROOT / source)}" for module in modules}
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    require(held >= wanted, f"the wheel lacks {sorted(wanted - held)}")
    require(held <= wanted, f"the wheel also holds {sorted(held - wanted)}")


def demos(folder):
    names = [line.split()[0] for line in run(folder, "ecsphys-demo", "--list").splitlines()]
    scenes = [scene.parent.name for scene in ROOT.glob("demos/*/scene.py")]
    require(sorted(names) == sorted(scenes), f"--list gives {names}, but there are {scenes}")
    return names


def check_without_arcade(folder, wheel):
    run(folder, "pip", "install", "--quiet", wheel)
    require(not list(folder.glob("venv/lib/*/site-packages/arcade")), "arcade came without asking")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    example = re.search(r"^```python\n(.*?)^```", readme, re.M | re.S)
    require(example, "README.md has no example")
    (folder / "example.py").write_text(example[1], encoding="utf-8")
    run(folder, "python", "example.py")
    for name in demos(folder):
        run(folder, "ecsphys-demo", name, "--headless", "--frames", FRAMES)


def check_with_arcade(folder, wheel):
    run(folder, "pip", "install", "--quiet", f"{wheel}[arcade]")
    imported = run(folder, "python", "-c", "import ecsphys, sys; print('arcade' in sys.modules)")
    require(imported.strip() == "False", "importing ecsphys imports arcade")
    for name in demos(folder):
        run(folder, "ecsphys-demo", name, "--frames", FRAMES, "--screenshot", f"{name}.png")
        with Image.open(folder / f"{name}.png") as screenshot:
            require(screenshot.getcolors(maxcolors=16) is None, f"{name} drew next to nothing")


def main(wheel):
    check_contents(wheel)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "venv", with_pip=True, symlinks=True)
        check_without_arcade(folder, wheel)
        check_with_arcade(folder, wheel)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
