"""Holds the laws to fresh seeds, on every core. It exits with 1 if any is broken."""

import argparse
import secrets
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.laws.laws import LAWS, OF_CONTACTS, OF_JOINTS
from tests.laws.trials import CHAOTIC, report, scene_for, verdict


def _try(name, seed, **options):
    return verdict(name, scene_for(name, seed, **options))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.laws", description=__doc__)
    parser.add_argument("laws", nargs="*", metavar="law", help=f"some of {', '.join(LAWS)}")
    parser.add_argument("--seeds", type=int, default=10_000, help="how many, for each law")
    parser.add_argument("--first", type=int, default=secrets.randbelow(10**9), help="the first")
    parser.add_argument(
        "--shrink", type=int, default=2, help="how many failures of a law to shrink"
    )
    parser.add_argument(
        "--bare", action="store_true", help="leave out joints, families, water and pixel maps"
    )
    parser.add_argument("--no-joints", action="store_true", help="leave out only the joints")
    parser.add_argument(
        "--always", nargs="+", default=(), choices=["families", "pixels"], help="in every scene"
    )
    arguments = parser.parse_args()
    options = {
        "bare": arguments.bare,
        "joints": not arguments.no_joints,
        "always": arguments.always,
    }
    usual = [name for name in LAWS if options["joints"] or name not in OF_JOINTS]
    if unknown := set(arguments.laws) - LAWS.keys():
        parser.error(f"there is no law {unknown.pop()!r}")
    seeds, broken = range(arguments.first, arguments.first + arguments.seeds), False
    print(f"Seeds {seeds[0]} to {seeds[-1]}")
    with ProcessPoolExecutor() as pool:
        for name in arguments.laws or (OF_CONTACTS if arguments.bare else usual):
            started = time.perf_counter()
            found = dict(
                zip(
                    seeds,
                    pool.map(partial(_try, name, **options), seeds, chunksize=10),
                    strict=True,
                )
            )
            failed = [seed for seed, each in found.items() if each not in (None, CHAOTIC)]
            chaotic, seconds = list(found.values()).count(CHAOTIC), time.perf_counter() - started
            print(
                f"{name}: {len(failed)} broken, {chaotic} chaotic, in {seconds:.0f} s", flush=True
            )
            for seed in failed[:20]:
                print(f"  {seed}: {found[seed]}")
            for text in pool.map(partial(report, name, **options), failed[: arguments.shrink]):
                print(text)
            broken |= bool(failed)
    return int(broken)


if __name__ == "__main__":
    sys.exit(main())
