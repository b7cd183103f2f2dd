"""One model of a world's state: a snapshot holds it, a checksum hashes it, a save encodes it."""
