"""The build backend that pip calls: setuptools, with the compiler run for wheels."""

import os
import shutil
import subprocess
import sys
import tempfile
from typing import Any

from setuptools import build_meta

build_sdist = build_meta.build_sdist
prepare_metadata_for_build_wheel = build_meta.prepare_metadata_for_build_wheel
prepare_metadata_for_build_editable = build_meta.prepare_metadata_for_build_editable


def _compile(*arguments: str) -> None:
    # Hooks run in the project's root, which `-m` puts on the path unless told not to.
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    command = [sys.executable, "-m", "ecsphys.compiler", *arguments]
    if status := subprocess.run(command, env=settings).returncode:
        sys.exit(status)


def build_wheel(
    wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        _compile("--wheels", folder, "--target", "host")
        (name,) = os.listdir(folder)
        os.makedirs(wheel_directory, exist_ok=True)
        shutil.copy(os.path.join(folder, name), wheel_directory)
    return name


def build_editable(
    wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None
) -> str:
    _compile()
    return str(build_meta.build_editable(wheel_directory, config_settings, metadata_directory))
