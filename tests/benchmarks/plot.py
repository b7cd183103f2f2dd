"""Draws step time against body count, beside the peers."""

from matplotlib.figure import Figure

from . import ours, ours_rigid, rigid_scenes, scenes

COUNTS = (10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
BASES = (4, 8, 15, 25, 40, 60, 100)
COLOURS = {"pymunk": "#d9822b", "Box2D": "#2f9e6e", "ecsphys": "#2b6cb0"}


def _panel(axes, title, series, engines, rounds):
    """The engines take turns at each scene, and each keeps its best median."""
    times = {name: [] for name in engines}
    for scene in series:
        turns = [{name: job(scene) for name, job in engines.items()} for _ in range(rounds)]
        for name, own in times.items():
            if any(turn[name].escaped for turn in turns):
                raise RuntimeError(f"{name} lost some of {len(scene.position)} {title}")
            own.append(1e3 * min(turn[name].median for turn in turns))
    counts = [len(scene.position) for scene in series]
    for name, own in times.items():
        axes.loglog(counts, own, "o-", color=COLOURS[name], label=name, markersize=4)
    axes.axhline(1e3 / 60, color="black", linewidth=0.8, linestyle=":")
    axes.set(xlabel=title)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.25)


def draw(path, pymunk, box2d, rounds):
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    bouncing = {
        "pymunk": lambda scene: pymunk("time_steps", scene, 30),
        "Box2D": lambda scene: box2d("time_steps", scene, 30),
        "ecsphys": lambda scene: ours.time_steps(scene, 200, "regular"),
    }
    rotating = {
        "pymunk": lambda scene: pymunk("time_rigid", scene, 60),
        "Box2D": lambda scene: box2d("time_rigid", scene, 60),
        "ecsphys": lambda scene: ours_rigid.time_steps(scene, 60, "regular"),
    }
    _panel(left, "bouncing circles", list(map(scenes.circles, COUNTS)), bouncing, rounds)
    _panel(right, "boxes in a pyramid", list(map(rigid_scenes.pyramid, BASES)), rotating, rounds)
    left.annotate("one frame at 60 Hz", (COUNTS[0], 1e3 / 50), fontsize=9)
    left.set(ylabel="milliseconds a step")
    right.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=100)
