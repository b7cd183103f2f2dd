"""Makes the bytes of saves, good and bad."""

import hashlib
import io
import struct

from ecsphys.saving import container


def saved(physics, **options):
    physics.save(file := io.BytesIO(), **options)
    return file.getvalue()


def edited(data, edit):
    """With a good checksum."""
    contents = container.read(io.BytesIO(data))
    edit(contents.fields)
    return container.packed(contents)


def with_body(version, body):
    """Any compressed body, with a good checksum."""
    counts = struct.pack("<IQ", version, len(body))
    return b"\x89ecsphys\r\n\x1a\n" + counts + hashlib.sha256(counts + body).digest() + body
