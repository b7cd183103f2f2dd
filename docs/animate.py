"""Records docs/img/demos.gif from the real demos. Run `python -m docs.animate` in the checkout.

It needs arcade. With no display, set ARCADE_HEADLESS=True.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import arcade
from PIL import Image

from demos.catalog import DEMOS
from demos.player import DemoPlayer
from demos.scene import BAR, HEIGHT, WIDTH
from ecsphys.viewer import Window, open_window

OUTPUT = Path(__file__).parent / "img" / "demos.gif"
CROP = (0, 0, WIDTH, HEIGHT - BAR)
"""All but the key help."""
SIZE = (720, 378)
STEPS_PER_FRAME, FRAME_MILLISECONDS = 3, 50
COLORS = 32
MOST_BYTES = 2_000_000


class Clip(NamedTuple):
    demo: str
    first_step: int
    frames: int


# A GIF stores what changes, so the clips in which everything moves have to be the short ones.
CLIPS = (
    Clip("slingshot", 50, 50),
    Clip("car", 700, 40),
    Clip("survivors", 640, 20),
    Clip("platformer", 1930, 44),
    Clip("artillery", 410, 44),
    Clip("tiles", 345, 44),
)


def record(clip: Clip, window: Window) -> Iterator[Image.Image]:
    scene = DEMOS[clip.demo].scene()
    player = DemoPlayer(clip.demo, scene, window, clip.first_step + clip.frames * STEPS_PER_FRAME)
    for _ in range(clip.first_step):
        player.update(scene.dt)
    for _ in range(clip.frames):
        for _ in range(STEPS_PER_FRAME):
            player.update(scene.dt)
        player.draw()
        yield arcade.get_image().convert("RGB").crop(CROP).resize(SIZE, Image.Resampling.BOX)
    scene.close()


def with_one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """With one palette and no dithering, what stands still costs nothing after the first frame."""
    samples = frames[:: max(len(frames) // 4, 1)]
    strip = Image.new("RGB", (SIZE[0], SIZE[1] * len(samples)))
    for number, frame in enumerate(samples):
        strip.paste(frame, (0, SIZE[1] * number))
    palette = strip.quantize(COLORS, Image.Quantize.MAXCOVERAGE, kmeans=3)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


def main() -> None:
    window = open_window("recording", visible=False)
    first, *rest = (frame for clip in CLIPS for frame in with_one_palette([*record(clip, window)]))
    window.close()
    first.save(OUTPUT, save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)
    size = OUTPUT.stat().st_size
    if size > MOST_BYTES:
        raise SystemExit(f"{OUTPUT} has {size:,} bytes, over {MOST_BYTES:,}; shorten a clip")
    print(f"{OUTPUT}: {len(rest) + 1} frames, {size:,} bytes")


if __name__ == "__main__":
    main()
