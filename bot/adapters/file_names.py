"""File names that aren't UTF-8. Neither JSON nor GitHub can hold one, so its odd bytes are written as in a URL."""

import re

_ODD_BYTE = re.compile("[\udc80-\udcff]")
"""How Python holds a byte of a name that it couldn't decode."""
_originals: dict[str, str] = {}
"""Each part of a path that was rewritten. A name may hold `%E9` itself, so the text alone can't be turned back."""


def shown_path(path: str) -> str:
    """Return the path as a snapshot has it: `caf%E9.md` for a name that was saved in Latin-1."""
    if path.isascii():
        return path
    shown = _ODD_BYTE.sub(lambda odd: f"%{ord(odd[0]) & 255:X}", path)
    if shown != path:
        _originals.update(zip(shown.split("/"), path.split("/"), strict=True))
    return shown


def real_path(path: str) -> str:
    """Return a snapshot's path as the disk and Git have it."""
    return "/".join(_originals.get(name, name) for name in path.split("/"))
