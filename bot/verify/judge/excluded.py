"""What the judge may not read: whatever an author or the bot has claimed, hidden criteria, and secrets."""

import re

from bot.core import paths
from bot.core.scope import Scope

WALLED = (
    *(paths.IDEAL, paths.STATE, paths.ATTEMPTS, "INBOX.md", "IDEAS.md", "MEMORY.md"),
    *(paths.DECISIONS, *paths.RESERVED),
)
OF_AN_IDYLL = re.compile(rf"(?:^|/)(?:{'|'.join(map(re.escape, WALLED))})(?=/|$)")
ANYWHERE = re.compile(r"(?:^|/)(?:\.env(?!\.example$)[^/]*|\.git/.*|skills/idyll/SKILL\.md)$")


def is_excluded(path: str, scope: Scope) -> bool:
    """Never evidence, even if `from:` names it. This holds for every idyll's files, not only the one being judged."""
    folders = (path[: found.start()] or "." for found in OF_AN_IDYLL.finditer(path))
    return bool(ANYWHERE.search(path)) or any(
        folder == scope.idyll.folder or paths.resolve(folder, paths.IDEAL) in scope.snapshot for folder in folders
    )


def dotted(written: str) -> bool:
    """Whether a path or a pattern has a part such as `.github`. Those files are evidence only when asked for."""
    return any(part.startswith(".") and part not in (".", "..") for part in written.split("/"))
