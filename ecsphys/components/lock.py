"""The lock that lets one thread read a world while another changes it."""

import os
from threading import RLock

LOCK = RLock()
"""Held through each sync and query, and each stage of a world that threads share, but no handler.

All worlds share it: a component may move between two, and entries hold the GIL anyway.
Taking it costs as much as a small stage, so hot paths do without where they can. They rely on
Python switching threads only at a call or at the end of a loop.
"""

if hasattr(os, "register_at_fork"):
    # A child would otherwise inherit it held, by a thread that it doesn't have.
    os.register_at_fork(
        before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release
    )
