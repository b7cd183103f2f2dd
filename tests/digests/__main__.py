"""Prints the digests as stored.json holds them. Only a corrected result may change that file."""

import json

from .scenes import SCENES, digest_of

print(json.dumps({name: digest_of(name) for name in SCENES}, indent=2))
