"""Plays one life and prints what its owner sees: python -m tests.lives NAME [FOLDER FOR NEW REQUESTS]."""

import sys
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path

from tests.lives.life import lived

NOTICE = """
A made-up goal, played through a fake GitHub. The model's answers are REPLAYED from a recording: no key is used.
Everything else, the checks on those answers included, is the product at work."""

name, *folder = sys.argv[1:]
print(NOTICE)
show = partial(print, flush=True)
with tempfile.TemporaryDirectory() as directory, lived(name, Path(directory), *map(Path, folder), show=show) as life:
    import_module(f"tests.lives.{name}").play(life)
print(NOTICE)
