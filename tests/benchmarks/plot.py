"""Draws step time against body count, beside the peers."""

from matplotlib.figure import Figure

from . import ours, scenes
from .peers import time_arcade

COUNTS = (10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)


def draw(path, pymunk):
    figure = Figure(figsize=(7.2, 4.2), layout="constrained")
    axes = figure.subplots()
    for label, colour, most, seconds in (
        ("arcade, detection only", "#999999", 10_000, time_arcade),
        ("pymunk", "#d9822b", 100_000, lambda scene: pymunk("time_steps", scene, 30).median),
        (
            "ecsphys, regular",
            "#2b6cb0",
            100_000,
            lambda s: ours.time_steps(s, 200, "regular").median,
        ),
        ("ecsphys, loose", "#2f9e6e", 100_000, lambda s: ours.time_steps(s, 200, "loose").median),
    ):
        counts = [count for count in COUNTS if count <= most]
        times = [1e3 * seconds(scenes.circles(count)) for count in counts]
        axes.loglog(counts, times, "o-", color=colour, label=label, markersize=4)
    axes.axhline(1e3 / 60, color="black", linewidth=0.8, linestyle=":")
    axes.annotate("one frame at 60 Hz", (COUNTS[0], 1e3 / 50), fontsize=9)
    axes.set(xlabel="bouncing circles", ylabel="milliseconds a step")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=110)
