"""Finds the idylls in a snapshot."""

from collections.abc import Iterable
from functools import lru_cache
from weakref import WeakKeyDictionary

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.idyll import Broken, Idyll
from bot.core.snapshot import Blob, Snapshot
from bot.core.text import listing
from bot.goal.parse import parse_idyll

_MISTYPED_NAMES = {"ideal.md", "ideal", "ideal.txt", "ideal.md.txt", "ideal.markdown", "ideals.md", "idyll.md"}

_FOLDERS_BY_SNAPSHOT: WeakKeyDictionary[Snapshot, list[str]] = WeakKeyDictionary()
_TEXT_BY_BLOB: WeakKeyDictionary[Blob, str] = WeakKeyDictionary()
"""The snapshots of a round share their blobs, so each goal is read once however many pull requests are open."""
_parse_cached = lru_cache(maxsize=256)(parse_idyll)


def read_idyll(snapshot: Snapshot, folder: str) -> Idyll:
    """Return the idyll in `folder`. Raise if its IDEAL.md is missing or can't be read."""
    path = paths.resolve(folder, paths.IDEAL)
    if path not in snapshot:
        raise _missing_ideal_error(snapshot, paths.parent(path))
    blob = snapshot.files[path]
    if blob not in _TEXT_BY_BLOB:
        _TEXT_BY_BLOB[blob] = snapshot.text(path)
    return _parse_cached(_TEXT_BY_BLOB[blob], paths.parent(path))


def idyll_folders(snapshot: Snapshot) -> list[str]:
    """Return every folder that holds an IDEAL.md, sorted, with the root first."""
    if snapshot not in _FOLDERS_BY_SNAPSHOT:
        folders = [paths.parent(path) for path in snapshot.files if _is_ideal(path)]
        folders.sort(key=lambda folder: (folder != ".", folder.split("/")))
        _FOLDERS_BY_SNAPSHOT[snapshot] = folders
    return list(_FOLDERS_BY_SNAPSHOT[snapshot])


def find_idylls(snapshot: Snapshot, path: str = ".", exclude: Iterable[str] = ()) -> list[Idyll | Broken]:
    """Return the idylls at or below `path`, without those in the excluded folders or globs."""
    top = paths.resolve(".", path)
    if _is_ideal(top):
        top = paths.parent(top)
    files = [paths.resolve(folder, paths.IDEAL) for folder in idyll_folders(snapshot) if paths.inside(folder, top)]
    excluded: set[str] = set()
    for pattern in exclude:
        if pattern.strip():
            excluded.update(paths.matching(files, ".", pattern.strip()))
    return [_read_or_broken(snapshot, paths.parent(file)) for file in files if file not in excluded]


def own_files(snapshot: Snapshot, folder: str) -> list[str]:
    """Return the folder's files, without those of the idylls nested in it."""
    nested = tuple(f"{other}/" for other in idyll_folders(snapshot) if other != folder and paths.inside(other, folder))
    return [path for path in snapshot.under(folder) if not path.startswith(nested)]


def nearest_idyll(snapshot: Snapshot, here: str) -> Idyll:
    """Return the closest idyll at or above `here`, or else the only one below it."""
    here = paths.resolve(".", here)
    folders = idyll_folders(snapshot)
    if not folders:
        raise _missing_ideal_error(snapshot, here)
    above = [folder for folder in folders if paths.inside(here, folder)]
    if above:
        return read_idyll(snapshot, above[-1])
    below = [folder for folder in folders if paths.inside(folder, here)]
    if len(below) == 1:
        return read_idyll(snapshot, below[0])
    if below:
        raise _pick_one_error("There are several idylls here", below)
    raise _pick_one_error("There is no idyll here", folders)


def named_folder(snapshot: Snapshot, here: str, typed: str) -> str:
    """Return the folder that `--in` names. Raise if there is none, and the idyll above it would be taken for it."""
    folder = paths.resolve(here, typed)
    folders = idyll_folders(snapshot)
    exists = folder in (".", here) or folder in snapshot or snapshot.under(folder)
    if exists or not any(paths.inside(folder, each) for each in folders):
        return folder
    from_the_root = [f"/{each}" for each in folders if each != "."]
    advice = did_you_mean(f"/{typed.strip('./')}", from_the_root)
    advice = advice or " If `--in` is one of your own words, put them all in quotes."
    raise IdyllError(f"There is no folder `{folder}`, so nothing was done.{advice}")


def _is_ideal(path: str) -> bool:
    return path.rpartition("/")[2] == paths.IDEAL


def _read_or_broken(snapshot: Snapshot, folder: str) -> Idyll | Broken:
    try:
        return read_idyll(snapshot, folder)
    except IdyllError as error:
        return Broken(folder, error)


def _pick_one_error(problem: str, folders: list[str]) -> IdyllError:
    choices = listing([f"`{folder}`" for folder in folders], "or", most=12)
    return IdyllError(f"{problem}. Pick one with `--in FOLDER`: {choices}.")


def _missing_ideal_error(snapshot: Snapshot, folder: str) -> IdyllError:
    fix = _how_to_get_ideal(snapshot, folder)
    return IdyllError(f"There is no such file. {fix}", paths.resolve(folder, paths.IDEAL))


def _how_to_get_ideal(snapshot: Snapshot, folder: str) -> str:
    for path in snapshot.under(folder):
        name = paths.relative(folder, path)
        if name.lower() in _MISTYPED_NAMES:
            return f"Rename `{name}` to `IDEAL.md`."
    return "Run `idyll init` to make one, or write your goal in it."
