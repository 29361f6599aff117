"""Verdicts kept in the user's cache folder, one small file each, so that two runs at once lose nothing."""

import os
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote


def user_cache() -> "FolderCache":
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 - Path's needs a home
    return FolderCache(Path(root, "idyll", "verdicts"))


class FolderCache(MutableMapping[str, str]):
    """Keeps each value in a file. One that can't be written lasts for this process, and an unreadable one is absent."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._unsaved: dict[str, str] = {}

    def _file(self, key: str) -> Path:
        return self._folder / f"{quote(key, safe='')}.json"

    def __getitem__(self, key: str) -> str:
        if key in self._unsaved:
            return self._unsaved[key]
        try:
            return self._file(key).read_text("utf-8")
        except (OSError, UnicodeError):
            raise KeyError(key) from None

    def __setitem__(self, key: str, value: str) -> None:
        self._unsaved[key] = value
        draft = self._file(key).with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # verdicts quote private evidence
            draft.write_text(value, "utf-8")
            draft.replace(self._file(key))
            del self._unsaved[key]

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        self._unsaved.pop(key, None)
        with suppress(OSError):
            self._file(key).unlink()

    def __iter__(self) -> Iterator[str]:
        return iter({*self._unsaved, *(unquote(file.stem) for file in self._folder.glob("*.json"))})

    def __len__(self) -> int:
        return sum(1 for _ in self)
