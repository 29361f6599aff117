"""What the judge may not read: whatever an author or the bot has claimed, hidden criteria, and secrets."""

import re

from bot.core import paths
from bot.core.scope import Scope

_IDYLL_FILES = (
    paths.IDEAL,
    paths.STATE,
    paths.ATTEMPTS,
    "INBOX.md",
    "IDEAS.md",
    "MEMORY.md",
    paths.DECISIONS,
    *paths.RESERVED,
)
IDYLL_FILE = re.compile(rf"(?:^|/)(?:{'|'.join(map(re.escape, _IDYLL_FILES))})(?=/|$)")
"""The part of a path that is excluded if it lies in an idyll's folder, such as `/STATE.md` in `health/STATE.md`."""
_ENV_FILE = r"(?i:\.env(?!\.example$)[^/]*|[^/]+\.env(?:\.local|\.bak|\.old|~)?)"
"""Matches `.env`, `.env.local` and `prod.env`, but not `.env.example`, nor code such as `vite.env.ts`."""
ALWAYS_EXCLUDED = re.compile(rf"(?:^|/)(?:{_ENV_FILE}|\.git/.*|skills/idyll/SKILL\.md)$")
"""What no model is shown, in any folder: `.env` files, Git's files, and our skill file."""


def is_excluded(path: str, scope: Scope) -> bool:
    """Tell whether a file is never evidence, even if `from:` names it.

    This holds for every idyll's files, not only for those of the idyll that is being judged.
    """
    if ALWAYS_EXCLUDED.search(path):
        return True
    for match in IDYLL_FILE.finditer(path):
        folder = path[: match.start()] or "."
        if folder == scope.idyll.folder or paths.resolve(folder, paths.IDEAL) in scope.snapshot:
            return True
    return False


def has_dot_part(written: str) -> bool:
    """Tell whether a path or a pattern has a part such as `.github`. Those files are evidence only when asked for."""
    return any(part.startswith(".") and part not in (".", "..") for part in written.split("/"))
