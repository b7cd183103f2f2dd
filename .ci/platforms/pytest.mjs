// Runs pytest in Pyodide, in the current folder, with the packages in ./site.
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide({ env: { ECSPHYS_NO_SKIPS: process.env.ECSPHYS_NO_SKIPS ?? "" } });
pyodide.mountNodeFS("/mounted", process.cwd());
pyodide.globals.set("arguments", pyodide.toPy(process.argv.slice(2)));
process.exitCode = pyodide.runPython(`
import os, sys

os.chdir("/mounted")
sys.path.insert(0, "/mounted/site")
import pytest

int(pytest.main(["--capture=sys", "-p", "no:faulthandler", *arguments]))
`);
