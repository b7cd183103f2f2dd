"""Takes a few kernels through the real compiler, in a fraction of the time of a whole build.

`python -m tests.compiler.miniature FOLDER EXPRESSION` builds FOLDER/sample.py, and prints as JSON
which kernels had to be compiled, and the value of an expression of its entries.
"""

import argparse
import ctypes
import importlib
import importlib.util
import json
import math
import sys
import tempfile
from pathlib import Path
from unittest import mock

from .checkouts import ROOT, printed, python

PRELUDE = """
import math
from typing import NamedTuple

from ecsphys.kernels.base.decorators import entry, inline, kernel
from ecsphys.kernels.base.memory import Struct, Table, Vec, struct
"""


def write(folder, source):
    (folder / "sample.py").write_text(PRELUDE + source, encoding="utf-8")


def attempt(folder, expression="0", *options, **variables):
    return python(ROOT, "-m", __spec__.name, folder, expression, *options, **variables)


def build(folder, expression="0", *options, **variables):
    """The names of the kernels that were compiled, and the expression's value."""
    compiled, value = json.loads(printed(attempt(folder, expression, *options, **variables)))
    return set(compiled), value


def _main(arguments):
    from ecsphys.compiler import bitcode, codegen, link, targets, wrappers
    from ecsphys.kernels.base.decorators import KERNELS

    KERNELS.clear()
    sys.path.insert(0, str(arguments.folder))
    sample = importlib.import_module("sample")
    with mock.patch.object(bitcode, "_compile", wraps=bitcode._compile) as spy:
        parts = bitcode.kernel_bitcode(arguments.folder / "cache", arguments.checked)
    compiled = [call.args[0].removeprefix("sample.") for call in spy.call_args_list]
    target = targets.TARGETS.get(arguments.target) or targets.host_target()
    table = wrappers.entry_table("a sample")
    kernels = codegen.emit_object(parts, table, target, quick=arguments.checked)
    folder = Path(tempfile.mkdtemp(dir=arguments.folder))
    path = link.link(kernels, target, folder)
    module = importlib.util.module_from_spec(
        importlib.util.spec_from_file_location("_native", path)
    )
    names = vars(module) | {"sample": sample, "at": ctypes.addressof, "math": math}
    print(json.dumps([compiled, eval(arguments.expression, names)]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("expression")
    parser.add_argument("--checked", action="store_true")
    parser.add_argument("--target")
    _main(parser.parse_args())
