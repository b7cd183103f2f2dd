"""Lands a Ctrl-C on each line of ecsphys in turn."""

import gc
import itertools
import sys
from pathlib import Path

import esper

import ecsphys
from ecsphys.components.lock import LOCK

_PACKAGE = str(Path(ecsphys.__file__).parent)


def interrupt(action, line):
    """Raise in place of that line of ecsphys's, counting from 0. False if there are fewer."""
    lines = itertools.count()

    def trace(frame, event, argument):
        if not frame.f_code.co_filename.startswith(_PACKAGE):
            return None
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    gc.disable()  # a finaliser would swallow the exception
    sys.settrace(trace)
    try:
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
        gc.enable()
        # Unlike a signal, a trace can land between a `with` block and its exit.
        while LOCK._is_owned():
            LOCK.release()
    return False


def at_every_line(scene):
    """`scene` builds a world, and gives an action and a function that says how all ended.

    This yields the ending with no interruption, and then that for each line.
    """
    home = esper.current_world
    for line in itertools.count(-1):
        esper.switch_world("interrupted")
        action, ending = scene()
        if not interrupt(action, line) and line >= 0:
            assert line > 5
            return
        yield ending()
        esper.switch_world("interrupted")
        esper.event_registry.clear()
        esper.switch_world(home)
        esper.delete_world("interrupted")
