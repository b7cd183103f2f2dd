"""The examples of this manual, and of each released one, run and print what they show.

An example shows what it prints either in a comment on the line of the `print`, or in an `output`
block right after it. In both, `...` stands for any text.
"""

import io
import re
import shutil
import sys
import types

import pytest

from ecsphys.viewer import inspector, player

from .editions import EXAMPLE, PAGES, RELEASED, ROOT, read, sources

# tests/arcade/test_tutorial.py and tests/pygame/test_manual.py run these.
NEED_A_WINDOW = {"arcade.md", "platformer.md", "pygame.md"}
ALL_PAGES = [*PAGES, *sorted(RELEASED.glob("*/*.md"))]

# Results that a released manual shows, and that the changelog says have changed since.
CHANGED = {"print(round(body.velocity.length, -2))  # 3200.0": "3600.0"}


def check_output(shown, printed, where):
    pattern = ".*".join(map(re.escape, shown.strip().split("...")))
    assert re.fullmatch(pattern, printed.strip(), re.S), f"{where} printed {printed!r}"


class BriefWindow:
    """Stands in for a window that is closed after three seconds. It draws nothing."""

    library, size = "none", (1280, 720)

    def run(self, listener):
        for _ in range(180):
            listener.update(1 / 60)
        listener.draw()

    def __getattr__(self, name):
        return lambda *_: 0


def run_examples(page):
    """Run them as a script, in whose module a save can find their classes."""
    script = types.ModuleType("__main__")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", script)
        for module in (inspector, player):
            patch.setattr(module, "open_window", lambda *_, **__: BriefWindow())
        run_in(vars(script), page)


def run_in(namespace, page):
    text, printed = read(page), []

    def record(*values, **options):
        output = io.StringIO()
        print(*values, **options, file=output)
        printed.append((sys._getframe(1).f_lineno, output.getvalue()))

    namespace["print"] = record
    for example in EXAMPLE.finditer(text):
        # The padding makes a traceback's line numbers those of the page.
        source = "\n" * text.count("\n", 0, example.start(1)) + example[1]
        printed.clear()
        exec(compile(source, str(page), "exec"), namespace)
        for number, line in enumerate(source.splitlines(), start=1):
            if comment := re.fullmatch(r"\s*print\(.*\)  # (.*)", line):
                output = "".join(output for at, output in printed if at == number)
                check_output(CHANGED.get(line, comment[1]), output, f"{page.name}:{number}")
        if example[2] is not None:
            output = "".join(output for _, output in printed)
            check_output(example[2], output, f"{page.name}:{number}")


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    "page",
    [page for page in ALL_PAGES if page.name not in NEED_A_WINDOW and sources(page)],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_examples_run_and_print_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/levels/samples", tmp_path / "samples"))
    run_examples(page)


@pytest.mark.parametrize(
    "text",
    [
        "```python\nprint(1 + 1)  # 3\n```\n",
        "```python\nif False:\n    print(2)  # 2\n```\n",
        "```python\nprint(1)\nprint(2)\n```\n\n```output\n1\n```\n",
    ],
)
def test_wrong_output_is_caught(text, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(text)
    with pytest.raises(AssertionError, match="printed"):
        run_examples(page)
