"""`python -m ecsphys.web game.py site` writes a folder that runs a game in a browser."""

import argparse
import sys

from .site import write_site


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m ecsphys.web", description=__doc__)
    add = parser.add_argument
    add("script", help="the game's Python file")
    add("folder", help="where to write the site")
    add("--title", help="of the page (default: the script's name)")
    add("--add", nargs="+", action="extend", default=[], metavar="PATH", help="more to publish")
    add(
        "--packages", nargs="+", action="extend", default=[], metavar="NAME", help="more to install"
    )
    add("--wheel", metavar="FILE", help="ecsphys's wheel for Pyodide (default: build it)")
    add("--pyodide", metavar="FOLDER", help="a copy of Pyodide (default: fetch it with npm)")
    arguments = parser.parse_args(argv)
    try:
        write_site(**vars(arguments))
    except (ValueError, OSError) as error:
        print(f"ecsphys.web: error: {error}", file=sys.stderr)
        return 2
    print(f"wrote {arguments.folder}; to try it, run `python -m http.server` there")
    return 0


if __name__ == "__main__":
    sys.exit(main())
