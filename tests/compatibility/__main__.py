"""Prints the public names as a file in releases/ holds them.

Add a file there at each release. Never rewrite one.
"""

import json

from .surface import MODULES, describe_command, describe_module

described = {name: describe_module(name) for name in MODULES}
print(json.dumps(described | {"ecsphys-demo": describe_command()}, indent=1))
