"""Compares two descriptions from surface.py, and says what would break code written for the old."""

_POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
_NAMED = ("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")
_VARIADIC = ("VAR_POSITIONAL", "VAR_KEYWORD")


def _same(old, new):
    return old == new and isinstance(old, bool) == isinstance(new, bool)


def _parameter_breaks(old, new):
    positional = [each for each in new if each["kind"] in _POSITIONAL]
    named = {each["name"]: each for each in new if each["kind"] in _NAMED}
    kinds, matched = {each["kind"] for each in new}, []
    for place, was in enumerate(old):
        name, kind = was["name"], was["kind"]
        if kind in _VARIADIC:
            if kind not in kinds:
                yield f"no longer takes any number of {name}"
            elif kind == "VAR_POSITIONAL" and len(positional) > place:
                yield f"a new parameter takes the first of {name}"
            continue
        at_place = positional[place] if place < len(positional) else None
        now = named.get(name) if kind in _NAMED else at_place
        matched.append(now)
        if now is None:
            yield f"parameter {name} is gone"
        elif kind in _POSITIONAL and now is not at_place:
            yield f"parameter {name} has moved"
        elif "default" in was and "default" not in now:
            yield f"parameter {name} is now required"
        elif "default" in was and not _same(was["default"], now["default"]):
            yield f"the default of {name} was {was['default']!r}, and is {now['default']!r}"
    for now in new:
        if now not in matched and "default" not in now and now["kind"] not in _VARIADIC:
            yield f"the new parameter {now['name']} is required"


def _breaks(old, new):
    for key, was in old.items():
        now = new.get(key)
        if key == "writable":
            if "parameters" in new or (was and now is False):
                yield "is no longer an attribute that works as it did"
        elif key not in new:
            yield f"has lost its {key}"
        elif key == "members":
            yield from breaks(was, now)
        elif key == "constructor":
            yield from _breaks(was, now)
        elif key == "parameters":
            yield from _parameter_breaks(was, now)
        elif key in ("bases", "options"):
            yield from (f"{name} is gone from its {key}" for name in was if name not in now)
        elif key == "match_args":
            if now[: len(was)] != was:
                yield f"match_args was {was}, and is {now}"
        elif isinstance(was, dict) and isinstance(now, dict):
            yield from (f"entry {name} has changed" for name in was if now.get(name) != was[name])
        elif not _same(was, now):
            yield f"{key} was {was!r}, and is {now!r}"


def breaks(old, new):
    """A line for each break. Both arguments map names to descriptions."""
    lines = []
    for name, was in old.items():
        found = _breaks(was, new[name]) if name in new else ["is gone"]
        lines += [f"{name}: {line}" for line in found]
    return lines
