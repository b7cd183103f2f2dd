"""Builds the kernels for this checkout, or wheels for every platform."""

import argparse
import sys
from pathlib import Path

from ..native import sources
from .errors import BuildError
from .targets import TARGETS, host_target


def _build(arguments: argparse.Namespace) -> list[Path]:
    host_target()
    if missing := sources.missing_tools():
        raise BuildError(f"the build needs {missing}; run: {sources.INSTALL_TOOLS}")
    from .build import build_in_place
    from .wheels import build_wheels

    if arguments.wheels is None:
        return [build_in_place(checked=arguments.checked)]
    names = arguments.target or TARGETS
    return build_wheels(arguments.wheels, [TARGETS.get(name) or host_target() for name in names])


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m ecsphys.compiler", description=__doc__)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--checked", action="store_true", help="check every index into a table")
    kind.add_argument("--wheels", metavar="DIR", type=Path, help="build wheels into this folder")
    parser.add_argument(
        "--target",
        action="append",
        choices=[*TARGETS, "host"],
        help="with --wheels, build only for this; it may be repeated",
    )
    arguments = parser.parse_args()
    if arguments.target and arguments.wheels is None:
        parser.error("--target goes with --wheels")
    try:
        print(*_build(arguments), sep="\n")
    except BuildError as error:
        print(f"ecsphys can't build its kernels: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
