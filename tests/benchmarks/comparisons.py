"""Each comparison: what it measures, the figure that it must reach, and whether it was sound."""

from dataclasses import dataclass

import numpy as np

from . import (
    burst,
    classics,
    matter,
    ours,
    ours_classics,
    ours_horde,
    ours_rigid,
    rigid_scenes,
    rollback,
    scenes,
    start_up,
    surface,
)
from .peers import time_arcade

GRIDS = ("regular", "loose")


@dataclass(frozen=True)
class Line:
    """One line of the report. `ratios` holds a figure for each grid."""

    name: str
    regular: str
    loose: str
    against: str
    ratios: tuple[float, ...] = ()
    goal: float | None = None
    at_most: bool = False
    unit: str = "×"
    faults: tuple[str, ...] = ()

    @property
    def holds(self):
        if self.goal is None:
            return not self.faults
        reached = max(self.ratios) <= self.goal if self.at_most else min(self.ratios) >= self.goal
        return reached and not self.faults


def ms(seconds):
    return f"{seconds * 1e3:,.{3 if seconds < 1e-3 else 2 if seconds < 0.1 else 0}f} ms"


def _told(timing):
    return f"{ms(timing.median)} ({ms(timing.slowest)})"


def _spike(timing):
    return timing.slowest / timing.median


def _faults(scene, timings):
    """What is unsound in some engines' timings, by their names."""
    for name, timing in timings.items():
        if timing.escaped and (name in GRIDS or scene.speed < 200):  # pymunk sweeps nothing
            yield f"{name} lost {timing.escaped} bodies"
        keeps_speed = scene.bounce == 1 and not scene.rotates  # or else some becomes spin
        if keeps_speed and abs(timing.speed - scene.speed) > 0.1 * scene.speed:
            yield f"{name} ended at {timing.speed:.0f} px/s"


class Comparisons:
    """Engines take turns for some rounds, and each keeps its best, to even out a busy machine."""

    def __init__(self, pymunk, box2d, steps, rounds):
        self.pymunk, self.box2d, self.steps, self.rounds = pymunk, box2d, steps, rounds

    def _best(self, *jobs, key=lambda timing: timing.median, turns=1):
        """`turns` multiplies the rounds, for jobs so short that one busy spell could cover them."""
        rounds = [[job() for job in jobs] for _ in range(round(self.rounds * turns))]
        return [min(results, key=key) for results in zip(*rounds, strict=True)]

    def _ours(self, scene, steps=None):
        return [lambda g=grid: ours.time_steps(scene, steps or self.steps, g) for grid in GRIDS]

    def _with_pymunk(self, scene):
        def peer():
            return self.pymunk("time_steps", scene, min(self.steps, 200))

        is_short = len(scene.position) <= 1000 and not scene.churn
        return self._best(*self._ours(scene), peer, turns=4 if is_short else 1)

    def against_pymunk(self, name, scene, goal):
        *own, peer = self._with_pymunk(scene)
        faults = tuple(_faults(scene, dict(zip((*GRIDS, "pymunk"), (*own, peer), strict=True))))
        ratios = tuple(peer.median / timing.median for timing in own)
        yield Line(name, *map(_told, own), f"pymunk {ms(peer.median)}", ratios, goal, faults=faults)

    def fast(self):
        scene = scenes.fast_circles()
        yield from self.against_pymunk("10,000 circles at 600 px/s", scene, 2)
        counts = tuple(ours.count_crossings(scene, 100, grid) for grid in GRIDS)
        yield Line("its pairs that cross, in 100 steps", *map(str, counts), "", counts, 0, True, "")

    def parts(self):
        yield from self.against_pymunk("2,000 bodies of five parts", scenes.ships(), 2)
        tumbling = scenes.ships(rotates=True)
        yield from self.against_pymunk("the same, free to rotate", tumbling, 2)

    def pile(self, name, scene, goal):
        *own, peer = Comparisons(self.pymunk, None, 100, 1)._with_pymunk(scene)
        faults = list(_faults(scene, dict(zip(GRIDS, own, strict=True))))
        faults += ["it is not at rest"] * (own[0].speed > 5)
        ratios = tuple(peer.median / timing.median for timing in own)
        against = f"pymunk {ms(peer.median)}"
        yield Line(name, *map(_told, own), against, ratios, goal, faults=tuple(faults))
        states = [f"{each.overlap:.2f} px, {each.speed:.1f} px/s" for each in (*own, peer)]
        ratios = tuple(timing.overlap / peer.overlap for timing in own)
        yield Line(
            "its mean overlap, and speed", *states[:2], f"pymunk {states[2]}", ratios, 1, True
        )

    def rigid(self, name, scene, error, share=1):
        """`share` is how much of the usual goals it has."""
        jobs = [lambda g=grid: ours_rigid.time_steps(scene, 200, g) for grid in GRIDS]
        jobs += [lambda p=peer: p("time_rigid", scene, 200) for peer in (self.pymunk, self.box2d)]
        *own, pymunk, box2d = self._best(*jobs)
        faults = tuple(f"it lost {each.escaped} bodies" for each in own if each.escaped)
        for label, peer, goal in (("pymunk", pymunk, 1.5 * share), ("Box2D", box2d, share)):
            ratios, against = tuple(peer.median / each.median for each in own), ms(peer.median)
            yield Line(name, *map(_told, own), f"{label} {against}", ratios, goal, faults=faults)
        errors = [f"{each.error:.3f} px" for each in (*own, pymunk, box2d)]
        ratios = tuple(each.error / box2d.error for each in own)
        yield Line(error, *errors[:2], f"pymunk {errors[2]}, Box2D {errors[3]}", ratios, 1, True)

    def jointed(self, name, scene):
        jobs = [lambda g=grid: ours_rigid.time_steps(scene, 200, g) for grid in GRIDS]
        *own, peer = self._best(*jobs, lambda: self.box2d("time_rigid", scene, 200))
        faults = tuple(f"it lost {each.escaped} bodies" for each in own if each.escaped)
        ratios, against = tuple(each.median / peer.median for each in own), ms(peer.median)
        yield Line(name, *map(_told, own), f"Box2D {against}", ratios, 3, True, faults=faults)
        gaps = [f"{each.error:.2g} px" for each in (*own, peer)]
        ratios = tuple(100 * each.error / peer.error for each in own)
        yield Line("its mean gap", *gaps[:2], f"Box2D {gaps[2]}", ratios, 10, True, "%")

    def classics(self):
        gains = []
        for name, make in classics.CLASSICS.items():
            scene = make()
            (own, poses), (peer, theirs) = self._best(
                lambda s=scene: ours_classics.time_classic(s, "regular"),
                lambda s=scene: self.box2d("time_classic", s),
                key=lambda result: result[0],
                turns=1 / self.rounds,
            )
            gains.append(peer / own)
            errors = classics.error_of(scene, poses), classics.error_of(scene, theirs)
            yield Line(name, ms(own), "", f"Box2D {ms(peer)}", (peer / own,), 1.1)
            told = f"{errors[0]:.2g}", "", f"Box2D {errors[1]:.2g}"
            yield Line("its error", *told, (errors[0] / errors[1],), 1, True)
        yield Line("their geometric mean", "", "", "", (float(np.exp(np.log(gains).mean())),), 1.5)

    def walkers(self):
        jobs = [lambda g=grid: ours_rigid.time_walkers(g) for grid in GRIDS]
        *own, peer = self._best(*jobs, lambda: self.pymunk("time_walkers"), key=float)
        ratios = tuple(peer / each for each in own)
        yield Line("200 walkers", *map(ms, own), f"pymunk {ms(peer)}", ratios, 1)

    def spawn_many(self):
        own = self._best(*(lambda g=grid: surface.time_spawning(g) for grid in GRIDS), key=sum)
        times, ratios = (ms(bulk) for bulk, _ in own), tuple(each / bulk for bulk, each in own)
        yield Line("`spawn_many` of 10,000", *times, f"one by one: {ms(own[0][1])}", ratios, 3)

    def chain(self):
        yield from self.jointed(
            "a chain of 1,000 links, with a load of 1,000", rigid_scenes.chain()
        )
        jobs = [
            lambda g=grid, n=links: ours_rigid.time_steps(rigid_scenes.chain(n), 60, g)
            for links in (10_000, 1000)
            for grid in GRIDS
        ]
        *own, regular, loose = self._best(*jobs)
        ratios = own[0].median / regular.median, own[1].median / loose.median
        against = f"1,000: {ms(regular.median)}, {ms(loose.median)}"
        yield Line("a chain of 10,000 links", *map(_told, own), against, ratios, 12, True)

    def survivors(self):
        jobs = [lambda g=grid: ours_horde.time_frames(g, 600) for grid in GRIDS]
        *own, peer = self._best(*jobs, lambda: self.pymunk("time_horde", ours_horde.rules(), 600))
        ratios = tuple(peer.median / each.median for each in own)
        faults = ("the two games differ",) * (not 0.75 < peer.slain / own[0].slain < 1 / 0.75)
        name, against = "a frame of `survivors`", f"pymunk {ms(peer.median)}"
        yield Line(name, *map(_told, own), against, ratios, 2, faults=faults)
        yield Line("enemies slain", *(str(each.slain) for each in own), f"pymunk {peer.slain}")

    def sleeping(self):
        jobs = [
            lambda g=grid, s=sleep: ours_rigid.time_steps(rigid_scenes.stacks(), 60, g, sleep=s)
            for sleep in (True, False)
            for grid in GRIDS
        ]
        *own, regular, loose = self._best(*jobs)
        ratios = 100 * own[0].median / regular.median, 100 * own[1].median / loose.median
        against = f"awake: {ms(regular.median)}, {ms(loose.median)}"
        yield Line("10,000 boxes asleep", *map(_told, own), against, ratios, 5, True, "%")

    def against_itself(self, name, scene, base, base_name, goal):
        steps = min(self.steps, 200)
        timings = self._best(*self._ours(scene, steps), *self._ours(base, steps), turns=2)
        own, plain = timings[:2], timings[2:]
        ratios = tuple(a.median / b.median for a, b in zip(own, plain, strict=True))
        against = f"{base_name}: {ms(plain[0].median)}, {ms(plain[1].median)}"
        faults = tuple(_faults(scene, dict(zip(GRIDS, own, strict=True))))
        yield Line(name, *map(_told, own), against, ratios, goal, True, faults=faults)

    def matter(self):
        kinds = "tiles", "pixels", "air", "water"
        jobs = [lambda k=kind, g=grid: matter.time_bodies(k, g) for kind in kinds for grid in GRIDS]
        jobs += [lambda s=size: matter.time_crater(*s) for size in ((1024, 512), (8192, 2048))]
        *steps, small, large = self._best(*jobs, key=float)
        tiles, pixels, air, water = np.reshape(steps, (4, 2))
        for name, own, label, base, goal in (
            ("500 bodies on a pixel map", pixels, "on tiles", tiles, 2),
            ("500 bodies afloat", water, "falling", air, 1.5),
            ("a crater of radius 40", np.array([small] * 2), "500 bodies on tiles", tiles, 1),
            ("on 8,192×2,048", np.array([large] * 2), "on 1,024×512", np.array([small]), 1.2),
        ):
            yield Line(
                name, *map(ms, own), f"{label}: {ms(base[0])}", tuple(own / base), goal, True
            )

    def memory(self):
        held = tuple(ours.bytes_per_body(scenes.circles(100_000), grid) for grid in GRIDS)
        yield Line("memory for each of 100,000", "", "", "", held, unit=" B")

    def large_map(self):
        jobs = [lambda c=c, g=g: ours.time_map(c, 200, g) for c in (2000, 200) for g in GRIDS]
        timings, held = zip(*self._best(*jobs, key=lambda result: result[0].median), strict=True)
        ratios = tuple(a.median / b.median for a, b in zip(timings[:2], timings[2:], strict=True))
        against = f"200×200 map: {ms(timings[2].median)}, {ms(timings[3].median)}"
        faults = tuple(_faults(scenes.circles(1), dict(zip(GRIDS, timings, strict=False))))
        name = "5,000 circles on a 2,000×2,000 map"
        yield Line(name, *map(_told, timings[:2]), against, ratios, 1.5, True, faults=faults)
        yield Line("memory for each of its cells", "", "", "", held[:2], 4, True, " B")

    def level(self):
        large, small = ours.load_level(1000), ours.load_level(316)
        told = [f"{seconds * 1e9:.0f} ns and {peak:.0f} B" for seconds, peak in (large, small)]
        ratios = tuple(a / b for a, b in zip(large, small, strict=True))
        name = f"loading 1,000×1,000 tiles: {told[0]} a cell"
        yield Line(name, "", "", f"316×316: {told[1]}", ratios, 1.5, True)

    def rays(self):
        scene = scenes.circles()
        rays = scenes.rays(scene)
        jobs = [lambda g=grid: ours.time_rays(scene, *rays, g) for grid in GRIDS]
        *own, peer = self._best(
            *jobs, lambda: self.pymunk("time_rays", scene, *rays), key=lambda r: r[0], turns=4
        )
        faults = ("the distances differ",) * (
            not all(np.allclose(r[2], peer[1], atol=1e-6) for r in own)
        )
        against = f"pymunk {peer[0] * 1e6:.2f} µs"
        for name, which, goal in (("`raycast`", 0, 1), ("`raycast_many`", 1, 10)):
            times = [f"{result[which] * 1e6:.2f} µs" for result in own]
            ratios = tuple(peer[0] / result[which] for result in own)
            yield Line(f"{name} among 10,000, a ray", *times, against, ratios, goal, faults=faults)

    def projectiles(self):
        scene = scenes.circles()
        jobs = [lambda g=grid: ours.time_projectiles(scene, 200, g) for grid in GRIDS]
        *own, regular, loose = self._best(*jobs, *self._ours(scene, 200))
        against = f"as bodies: {ms(regular.median)}, {ms(loose.median)}"
        ratios = own[0].median / regular.median, own[1].median / loose.median
        faults = tuple(_faults(scene, dict(zip(GRIDS, own, strict=True))))
        yield Line("10,000 projectiles", *map(_told, own), against, ratios, faults=faults)

    def arcade(self):
        for count in (1000, 10_000):
            scene = scenes.circles(count)
            own, peer = self._best(*self._ours(scene, 200)), time_arcade(scene)
            ratios = tuple(peer / timing.median for timing in own)
            yield Line(f"{count:,} circles", *map(_told, own), f"arcade {ms(peer)}", ratios)

    def spawning(self):
        scene = scenes.circles(1000, churn=400)
        *own, peer = self._with_pymunk(scene)
        name, against = "1,000 circles, 400 replaced a step", f"pymunk {ms(peer.median)}"
        ratios = tuple(peer.median / timing.median for timing in own)
        faults = tuple(_faults(scene, dict(zip(GRIDS, own, strict=True))))
        yield Line(name, *map(_told, own), against, ratios, faults=faults)
        # A busy spell that covers part of a round would pass for a slow step.
        own = self._best(*self._ours(scene, 250), key=_spike, turns=2)
        ratios = tuple(map(_spike, own))
        yield Line("its slowest step", *map(_told, own), "its median", ratios)

    def surface(self):
        def versus(name, own, unit, scale, goal, peer="dataclasses"):
            times = [f"{each * scale:.3g} {unit}" for each, _ in own]
            against = f"{peer} {own[0][1] * scale:.3g} {unit}"
            return Line(name, *times, against, tuple(a / b for a, b in own), goal, True)

        for which, name, goal in ((0, "reading `transform.x`", 4), (1, "writing `body.vx`", 5)):
            jobs = [lambda g=grid, w=which: surface.time_attributes(g)[w] for grid in GRIDS]
            yield versus(name, self._best(*jobs, key=sum, turns=2), "ns", 1e9, goal)
        own = self._best(*(lambda g=grid: surface.time_lives(g) for grid in GRIDS), key=sum)
        yield versus("making, stepping once and deleting a body", own, "µs", 1e6, 5)
        own = self._best(*(lambda g=grid: surface.time_hits(g) for grid in GRIDS), key=sum, turns=2)
        yield versus("iterating a `Contact`, a hit", own, "µs", 1e6, 0.5, "made in Python")

    def rollback(self):
        """The goals are what 0.1.0 took for 1,000 bodies, and a fifth of what it took for two."""
        for count, replaced, goal in ((1000, 10, 0.21), (2, 0, 2.4)):
            jobs = [
                lambda g=g, n=count, r=replaced: rollback.time_snapshots(n, r, g) for g in GRIDS
            ]
            own = self._best(*jobs, key=sum)
            name = f"snapshot and restore: {count:,} bodies, {replaced} replaced"
            times, ratios = (ms(each) for each, _ in own), tuple(a / b for a, b in own)
            yield Line(name, *times, f"`deepcopy` {ms(own[0][1])}", ratios, goal, True)
        rounds = [[rollback.time_files(count) for count in (10_000, 1000)] for _ in range(5)]
        large, small = np.min(rounds, axis=0).tolist()
        for name, a, b in zip(("save", "load", "checksum"), large, small, strict=True):
            goal = None if name == "checksum" else 12
            yield Line(
                f"{name} of 10,000 bodies", ms(a), "", f"1,000: {ms(b)}", (a / b,), goal, True
            )

    def start_up(self):
        size, own, needed = start_up.measure()
        name, against = f"first import and `install()`: {ms(own)}", f"NumPy and esper: {ms(needed)}"
        yield Line(name, "", "", against, (own / needed,))
        yield Line("the wheel", "", "", "", (size / 1000,), 1000, True, " kB")

    def by_name(self):
        """Each comparison as a function that yields its lines."""
        versus, itself, circles = self.against_pymunk, self.against_itself, scenes.circles
        return {
            "circles": lambda: versus("10,000 circles", circles(), 9),
            "hexagons": lambda: versus("10,000 hexagons", scenes.hexagons(), 9),
            "parts": self.parts,
            "fast": self.fast,
            "pile": lambda: self.pile("10,000 circles in a pile", scenes.pile(), 6),
            "masses": lambda: self.pile("2,000 of mixed masses in a pile", scenes.mixed_pile(), 2),
            "churn": lambda: versus("10,000 circles, 50 replaced a step", circles(churn=50), 2),
            "thousand": lambda: versus("1,000 circles", circles(1000), 4.5),
            "hundred": lambda: versus(
                "100 circles, all read", circles(100, read_positions=True), 1
            ),
            "mixed": lambda: versus("10,000 of sizes 2 to 500", scenes.mixed_sizes(), 2),
            "clusters": lambda: versus("10,000 in ten far clusters", scenes.clusters(), 2),
            "pyramid": lambda: self.rigid(
                "pyramid of 1,830 boxes", rigid_scenes.pyramid(), "its top's drift"
            ),
            "drum": lambda: self.rigid("drum of 2,000", rigid_scenes.drum(), "its overlap, a body"),
            "net": lambda: self.rigid("net of 50×50", rigid_scenes.net(), "its mean gap", 2 / 3),
            "ragdolls": lambda: self.jointed("200 ragdolls", rigid_scenes.ragdolls()),
            "chain": self.chain,
            "classics": self.classics,
            "walkers": self.walkers,
            "survivors": self.survivors,
            "sleep": self.sleeping,
            "rays": self.rays,
            "large": lambda: itself("100,000 circles", circles(100_000), circles(), "10,000", 13),
            "memory": self.memory,
            "idle": lambda: itself(
                "1,000 circles, 100,000 idle shapes",
                scenes.among_idle_shapes(),
                circles(1000),
                "alone",
                1.5,
            ),
            "map": self.large_map,
            "matter": self.matter,
            "level": self.level,
            "projectiles": self.projectiles,
            "few": lambda: versus("10 circles", circles(10), None),
            "still": lambda: versus("10,000 circles, none moving", scenes.still(), 3),
            "spawning": self.spawning,
            "spawn_many": self.spawn_many,
            "burst": lambda: burst.compare(self.pymunk),
            "surface": self.surface,
            "rollback": self.rollback,
            "start": self.start_up,
            # Last, since arcade's objects would lengthen every later garbage collection.
            "arcade": self.arcade,
        }
