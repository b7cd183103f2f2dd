"""The lock that lets one thread read a world while another changes it."""

import os
import threading

LOCK = threading.RLock()
"""Held through each stage, sync, query and write to a view, but never while a handler runs.

All worlds share it: a component may move between two, and entries hold the GIL anyway.
"""

if hasattr(os, "register_at_fork"):
    # A child would otherwise inherit it held, by a thread that it doesn't have.
    os.register_at_fork(
        before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release
    )
