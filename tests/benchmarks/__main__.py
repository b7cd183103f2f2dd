"""Prints the benchmark's table in Markdown. It exits with 1 if a goal is missed."""

import argparse
import platform
import sys

import numpy as np

from .comparisons import Comparisons
from .peers import Peer


def row(line):
    figures = ", ".join(
        f"{ratio:,.{0 if ratio > 99 else 1 if ratio > 2 else 2}f}{line.unit}"
        for ratio in line.ratios
    )
    goal = (
        ""
        if line.goal is None
        else f"{'≤' if line.at_most else '≥'} {round(line.goal, 2):,g}{line.unit}"
    )
    verdict = "" if line.holds else f" **missed** {'; '.join(line.faults)}"
    cells = (line.name, line.regular, line.loose, line.against, figures, goal + verdict)
    return f"| {' | '.join(cells)} |"


def main():
    names = list(Comparisons(None, None, 0, 0).by_name())
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(names)}")
    parser.add_argument("--steps", type=int, default=1000, help="timed steps (default 1000)")
    parser.add_argument("--rounds", type=int, default=2, help="turns that each engine takes")
    parser.add_argument("--pymunk", metavar="PYTHON", help="an interpreter with pymunk 7 and NumPy")
    parser.add_argument("--plot", metavar="FILE", help="draw time against body count instead")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"unknown comparison {min(unknown)!r}; choose from {', '.join(names)}")
    pymunk, box2d = Peer("pymunk", arguments.pymunk), Peer("box2d")
    if arguments.plot:
        from .plot import draw

        draw(arguments.plot, pymunk, box2d, arguments.rounds)
        return 0
    print(f"Python {platform.python_version()}, NumPy {np.__version__}", end=", ")
    print(f"pymunk {pymunk('version')}, pyb2d3 {box2d('version')}\n")
    print("| Scene | Regular | Loose | Against | Figure | Goal |\n|---|---|---|---|---|---|")
    comparisons = Comparisons(pymunk, box2d, arguments.steps, arguments.rounds).by_name()
    held = True
    for name in arguments.names or names:
        for line in comparisons[name]():
            print(row(line), flush=True)
            held &= line.holds
    return 0 if held else 1


if __name__ == "__main__":
    sys.exit(main())
