"""Holds the laws to fresh seeds, on every core. It exits with 1 if any is broken."""

import argparse
import secrets
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.laws.laws import LAWS, OF_CONTACTS
from tests.laws.trials import CHAOTIC, report, scene_for, verdict


def _try(name, bare, seed):
    return verdict(name, scene_for(name, seed, bare))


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
    arguments = parser.parse_args()
    if unknown := set(arguments.laws) - LAWS.keys():
        parser.error(f"there is no law {unknown.pop()!r}")
    seeds, broken = range(arguments.first, arguments.first + arguments.seeds), False
    print(f"Seeds {seeds[0]} to {seeds[-1]}")
    with ProcessPoolExecutor() as pool:
        for name in arguments.laws or (OF_CONTACTS if arguments.bare else LAWS):
            started = time.perf_counter()
            found = dict(
                zip(
                    seeds,
                    pool.map(partial(_try, name, arguments.bare), seeds, chunksize=10),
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
            for text in pool.map(
                partial(report, name, bare=arguments.bare), failed[: arguments.shrink]
            ):
                print(text)
            broken |= bool(failed)
    return int(broken)


if __name__ == "__main__":
    sys.exit(main())
