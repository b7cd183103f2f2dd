"""Small saves that ask for too much. As a program, it loads one with 1 GiB of memory."""

import io
import json
import struct
import sys
import zlib

import ecsphys
from ecsphys.saving import container
from tests.saving import sample
from tests.saving.files import with_body

TUPLE, SET, LIST = ([name, f"builtins:{name}", [], []] for name in ("tuple", "set", "list"))


def format_2(layouts, values, blobs=b""):
    """A save whose one component is the first of the values."""
    fields = container.read(sample.path_of(2, "_values")).fields
    fields |= {"layouts": layouts, "values": values, "entities": [[1, "builtins:list", [0]]]}
    return container.packed(container.Contents(2, fields, blobs))


def format_1(opcodes):
    """A save whose one component is what some of pickle's opcodes make."""
    fields = json.dumps(container.read(sample.path_of(1, "_values")).fields).encode()
    pickled = b"\x80\x05}K\x01}\x8c\x08builtins\x8c\x04list\x93" + opcodes + b"ss."
    return with_body(1, zlib.compress(fields + b"\0" + pickled))


def zeros(version):
    packer = zlib.compressobj()
    first = packer.compress(bytes(1 << 24)) + packer.flush(zlib.Z_FULL_FLUSH)
    later = packer.compress(bytes(1 << 24)) + packer.flush(zlib.Z_FULL_FLUSH)
    return with_body(version, first + later * 255)


def key_of_tuples(count, width):
    chain = [[1, *[[place + 1]] * width] for place in range(1, count)]
    return format_2([SET, TUPLE], [[0, [1]], *chain, [1]])


def maps_that_share_cells():
    layouts = [LIST, ["bytes", "builtins:bytes", [], []]]
    layouts.append(["stored", "ecsphys:TileMap", ["tile_size", "columns", "tiles"], []])
    values = [[0, *([place] for place in range(2, 999))], [1, 1 << 24], *[[2, 1, 4096, [1]]] * 999]
    return format_2(layouts, values, bytes(1 << 24))


BOMBS = {
    "4 GiB of zeros": (lambda: zeros(2), "over 512 MiB"),
    "4 GiB of zeros, in format 1": (lambda: zeros(1), "over 512 MiB"),
    "many lists": (
        lambda: with_body(2, zlib.compress(b"[" + b"[]," * 30_000_000 + b"\0")),
        "values",
    ),
    "deep text": (lambda: with_body(2, zlib.compress(b"[" * 100_000 + b"\0")), "nested too deeply"),
    "a deep key": (lambda: key_of_tuples(200_000, 1), "nested over 100 deep"),
    "a key that doubles": (lambda: key_of_tuples(90, 2), "repeats its parts"),
    "keys that collide": (
        lambda: format_2([SET], [[0, *(n * sys.hash_info.modulus for n in range(200_000))]]),
        "the same hash",
    ),
    "maps that share cells": (maps_that_share_cells, "can't be loaded"),
    "a huge array": (
        lambda: format_2([["objects", None, [], []]], [[0, 2, 10**6, 10**6]]),
        "wrong number of items",
    ),
    "a deep key, in format 1": (
        lambda: format_1(b"\x8f()" + b"\x85" * 200_000 + b"\x90"),
        "nested over 100 deep",
    ),
    "a huge count, in format 1": (
        lambda: format_1(b"\x8e" + struct.pack("<Q", 1 << 40)),
        "can't be loaded",
    ),
    "a huge memo, in format 1": (lambda: format_1(b"Nr\xff\xff\xff\x7f"), "never wrote"),
    "a tall stack, in format 1": (lambda: format_1(b"N" * 50_000_000), "past the limits"),
}

if __name__ == "__main__":
    import resource

    physics, data = ecsphys.install(), BOMBS[sys.argv[1]][0]()
    before = physics.checksum()
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    try:
        physics.load(io.BytesIO(data))
    except ValueError as error:
        print(error)
    assert physics.checksum() == before
