"""The lock that lets one thread read a world while another changes it."""

import os
from threading import RLock

LOCK = RLock()
"""Held during each sync and query, and during each stage of a world that threads share.

It is not held while an event handler runs.

All worlds share one lock, because a component may move between worlds, and the native entry points
hold the GIL anyway. Taking it costs as much as a small stage, so hot paths avoid it where they can.
They rely on Python switching threads only at a call or at the end of a loop.
"""

if hasattr(os, "register_at_fork"):
    # Otherwise a forked child could inherit the lock held by a thread that the child lacks.
    os.register_at_fork(
        before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release
    )
