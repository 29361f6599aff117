"""The copy of the action that a repository holds: the two files that start it, and one archive of it all."""

import gzip
import io
import tarfile
import zlib

from bot.core.snapshot import Blob, Snapshot

ARCHIVE = "idyll.tar.gz"
_UNPACKED = ("action.yml", "action/start.sh")
"""The runner reads these before anything can be unpacked."""
_GIT_FILES = {
    ".gitignore": "!*\n__pycache__/\n",
    ".gitattributes": f"* text eol=lf linguist-vendored linguist-generated -filter\n{ARCHIVE} binary\n",
}
"""These keep the copy safe from the repository's own ignore rules, line endings and LFS patterns."""
_UNPACKED_IN_0_1 = ("action/", "bot/", "templates/", "LICENSE")
"""Release 0.1.0 had no archive, and copied these as they are."""


def copy_of(action: Snapshot) -> dict[str, Blob | str]:
    """Return the copy's files, by their paths in its folder."""
    compressed = io.BytesIO()
    with gzip.GzipFile(fileobj=compressed, mode="wb", mtime=0) as file:
        file.write(_tar(action))
    unpacked = {path: action.files[path] for path in _UNPACKED}
    return {**unpacked, ARCHIVE: Blob.of(compressed.getvalue()), **_GIT_FILES}


def _tar(action: Snapshot) -> bytes:
    """Pack the files in order and with no time or owner, so that the same files give the same bytes."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for path in action.paths:
            content = action.read(path)
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def is_copy_of(action: Snapshot, snapshot: Snapshot, folder: str) -> bool:
    """Tell whether the copy in `folder` is this action. It is compared unpacked, as builds of zlib pack differently."""
    path = f"{folder}/{ARCHIVE}"
    if path not in snapshot:
        return False
    try:
        return gzip.decompress(snapshot.read(path)) == _tar(action)
    except (OSError, EOFError, zlib.error):
        return False


def replacement(action: Snapshot, snapshot: Snapshot, folder: str) -> dict[str, Blob | str | None]:
    """Return the changes that replace the copy in `folder`. A file that no copy ever had is left alone."""
    old_files = [
        path for path in snapshot.under(folder) if path.removeprefix(f"{folder}/").startswith(_UNPACKED_IN_0_1)
    ]
    changes: dict[str, Blob | str | None] = dict.fromkeys(old_files)
    for path, content in copy_of(action).items():
        changes[f"{folder}/{path}"] = content
    return changes
