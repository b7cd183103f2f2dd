"""Serves the demos' site and the manual's game on loopback, and plays them in headless Chromium.

`python .ci/check_site.py WHEEL PYODIDE WORK` needs playwright and Pillow. It leaves the sites and
a screenshot of each game in the folder `WORK`.
"""

import contextlib
import functools
import io
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from PIL import Image, ImageChops
from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
PATIENCE = 180_000
WATCH_THE_BAR = """
window.shares = [];
new MutationObserver((changes) => changes.forEach((c) => shares.push(c.target.position)))
  .observe(document, { subtree: true, attributeFilter: ["value"] });
"""
PLAYS = {
    "circles": ("Space", "s.falling"),
    "sat": ("1", "s.kinds[0] != 'pentagon'"),
    "tiles": ("ArrowRight", "s.body.vx > 30"),
    "missiles": ("x", "s.physics.stats.projectiles > 1000"),
    "platformer": ("d", "s.body.vx > 100"),
    "slingshot": (None, "s.fired == 1"),
    "pinball": ("ArrowLeft", "s.left.held"),
    "car": ("ArrowRight", "s.car.body.vx > 100"),
    "duel": ("x", "s.peers[0].desync is not None"),
    "artillery": ("Space", "s.charge > 0.3"),
    "survivors": ("w", "s.hero.body.vy < -50"),
}
"""A key to hold, or None for a drag of the mouse, and what must then come to hold of the scene."""
OWN_CANVAS = """
import esper, js, ecsphys
from ecsphys import Body, Shape, Transform
from ecsphys.web import Camera, DebugOverlay, ShapeRenderer

physics, canvas = ecsphys.install(), js.document.createElement("canvas")
canvas.width = canvas.height = 100
esper.create_entity(Transform(30, 20), Shape.circle(10), Body())
pixel = lambda x, y: list(canvas.getContext("2d").getImageData(x, y, 1, 1).data.to_py())
ShapeRenderer(physics, color=(1, 2, 250)).draw(canvas)
assert (pixel(30, 80), pixel(30, 20)) == ([1, 2, 250, 255], [0, 0, 0, 0])
(camera := Camera(physics, canvas)).fit()
DebugOverlay(physics, cells=False).draw(camera)
assert pixel(50, 5)[1] == 255 and pixel(50, 50)[3] == 0
js.document.body.dataset.done = "yes"
"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


@contextlib.contextmanager
def visit(browser: Browser, folder: Path, query: str = "") -> Iterator[Page]:
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    home, page = f"http://127.0.0.1:{server.server_port}/", browser.new_page()
    troubles: list[object] = []
    page.set_viewport_size({"width": 1280, "height": 764})
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: troubles.append(error))
    page.route(lambda url: not url.startswith(home), lambda r: (troubles.append(r), r.abort()))
    page.add_init_script(WATCH_THE_BAR)
    try:
        page.goto(home + query)
        page.wait_for_selector("#loading", state="hidden")
        assert not (shown := page.text_content("pre")), shown
        shares = page.evaluate("shares")
        assert shares == sorted(shares) and shares[-1] == 1 and len(set(shares)) > 3, shares
        yield page
        assert not troubles, troubles
    finally:
        page.close()
        server.shutdown()


def wait_until(page: Page, condition: str) -> None:
    test = "(code) => document.querySelector('pre').textContent || pyodide.runPython(code)"
    page.wait_for_function(test, arg=condition, polling=50)
    assert not (shown := page.text_content("pre")), shown


def look(page: Page, path: Path) -> Image.Image:
    picture = Image.open(io.BytesIO(page.screenshot(path=path))).convert("RGB")
    assert picture.getcolors(maxcolors=16) is None, f"{path.name} has next to nothing in it"
    return picture


def play_demos(page: Page, work: Path) -> None:
    assert page.locator("nav a").all_inner_texts() == list(PLAYS)
    for name, (key, outcome) in PLAYS.items():
        wait_until(page, f"player.title == {name!r} and player.scene.frame > 20")
        if key:
            page.keyboard.down(key)
        else:
            page.mouse.move(150, 440)
            page.mouse.down()
            page.mouse.move(60, 475)
            page.mouse.up()
        wait_until(page, f"s = player.scene; bool({outcome})")
        look(page, work / f"{name}.png")
        if key:
            page.keyboard.up(key)
        page.keyboard.press("m")
        print(f"{name} plays", flush=True)


def play_game(page: Page, work: Path) -> None:
    first = look(page, work / "game.png")
    page.mouse.click(640, 200)
    page.keyboard.down("ArrowRight")
    wait_until(page, "paddle.vx > 0 and len(physics.bodies().entity) > 1")
    assert ImageChops.difference(first, look(page, work / "game.png")).getbbox()


def main(wheel: Path, pyodide: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    manual = (ROOT / "docs/window.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", manual, re.M | re.S)
    (work / "game.py").write_text(next(each for each in blocks if "play(" in each), "utf-8")
    (work / "canvas.py").write_text(OWN_CANVAS, "utf-8")
    given = "--wheel", wheel, "--pyodide", pyodide
    for command in (
        ("demos", "--site", work / "demos"),
        ("ecsphys.web", work / "game.py", work / "game", "--title", "<b>&"),
        ("ecsphys.web", work / "canvas.py", work / "canvas"),
    ):
        subprocess.run([sys.executable, "-m", *command, *given], cwd=ROOT, check=True)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )
        with visit(browser, work / "demos") as page:
            play_demos(page, work)
        with visit(browser, work / "game") as page:
            assert page.locator("b").count() == 0
            play_game(page, work)
        with visit(browser, work / "canvas") as page:
            assert page.get_attribute("body", "data-done") == "yes"


if __name__ == "__main__":
    main(*(Path(each).resolve() for each in sys.argv[1:]))
