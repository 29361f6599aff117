"""The names in an idyll's folder, and the paths and globs that people write."""

import posixpath
import re
from collections.abc import Iterable

from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.core.text import digest, slug

IDEAL, STATE, ATTEMPTS = "IDEAL.md", "STATE.md", "ATTEMPTS.md"
INBOX, IDEAS, MEMORY = "INBOX.md", "IDEAS.md", "MEMORY.md"
CONTACT, REGISTERS = "contact", "registers"
DECISIONS = "contact/idyll"
"""What `attest`, `try`, `reopen` and `override` record. It is neither measured nor shown to the judge."""
LOCKS, RULES, CORRECTIONS = "registers/locks", "registers/rules", "registers/corrections"
WORKERS, ACTIONS = "registers/workers", "registers/actions"
RESERVED = (LOCKS, RULES, CORRECTIONS, WORKERS, ACTIONS)
LEDGER_BRANCH, STATE_BRANCH, INBOX_BRANCH = "idyll/ledger", "idyll/state", "idyll/inbox"
WORK_BRANCHES = "idyll/work/"
"""Each candidate that a worker makes is on a branch whose name starts with this."""
_GLOB = re.compile(r"[*?[{]")


def proposal_branch(verb: str, name: str, folder: str = ".") -> str:
    """Return the branch on which a verb proposes something for the idyll in `folder`. No two idylls share one."""
    if folder == ".":
        return f"idyll/{verb}/{name}"
    parts = (slug(folder, 40), digest(folder)[:4], name)
    return f"idyll/{verb}/{'-'.join(filter(None, parts))}"


def resolve(folder: str, path: str) -> str:
    """A path as written in an idyll, made relative to the repository's root. A leading slash means that root."""
    written = path.replace("\\", "/")
    joined = posixpath.normpath(written.lstrip("/") if written.startswith("/") else f"{folder}/{written}")
    if joined == ".." or joined.startswith("../"):
        raise IdyllError(f"`{path}` leaves the repository. Name a path inside it.")
    return joined


def relative(folder: str, path: str) -> str:
    """The reverse of `resolve`: how the idyll in `folder` would write this path."""
    if folder == ".":
        return path
    return (path[len(folder) + 1 :] or ".") if inside(path, folder) else "/" + path


def inside(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return folder in (".", path) or path.startswith(folder + "/")


def parent(path: str) -> str:
    return posixpath.dirname(path) or "."


def split_section(source: str) -> tuple[str, str]:
    """'log.md#Heading' as its path and its heading. A '#' anywhere else is part of the name."""
    for suffix in (".md#", ".markdown#", ".txt#"):
        if (at := source.lower().find(suffix)) >= 0:
            return source[: at + len(suffix) - 1], source[at + len(suffix) :].strip()
    return source, ""


def matching(paths: Iterable[str], folder: str, pattern: str) -> list[str]:
    """The paths that a file, folder or glob names, as the idyll in `folder` wrote it."""
    full, paths = resolve(folder, pattern), list(paths)
    literal = [path for path in paths if inside(path, full)]
    if literal or not _GLOB.search(pattern):
        return literal
    from wcmatch import glob

    anchored = resolve(glob.escape(folder), pattern) if ".." not in pattern else full
    try:
        return glob.globfilter(paths, [anchored, anchored + "/**"], flags=glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB)
    except Exception as error:  # wcmatch keeps the class of its limit's error private
        raise IdyllError(f"`{pattern}` can't be used as a glob: {error}.") from error


def select(snapshot: Snapshot, folder: str, patterns: Iterable[str]) -> list[str]:
    """The files that any of the patterns names, sorted."""
    found: set[str] = set()
    for pattern in patterns:
        full = resolve(folder, pattern)
        if literal := [full] if full in snapshot else snapshot.under(full):
            found.update(literal)
        elif mark := _GLOB.search(full):  # only the folder before the first mark can hold a match
            found.update(matching(snapshot.under(parent(full[: mark.start()])), folder, pattern))
    return sorted(found)


def register_guides(snapshot: Snapshot, folder: str) -> dict[str, str]:
    """The README.md of each register that isn't reserved, by the register's name. It may declare a type."""
    home = resolve(folder, REGISTERS)
    parts = ((path, *path[len(home) + 1 :].partition("/")) for path in snapshot.under(home))
    return {n: path for path, n, _, file in parts if file.lower() == "readme.md" and f"{REGISTERS}/{n}" not in RESERVED}


def has_threads_or_inbox(snapshot: Snapshot, folder: str) -> bool:
    """Whether the idyll has actions, types, an inbox or ideas. If not, none of their code is loaded."""
    lists = (resolve(folder, name) in snapshot for name in (INBOX, IDEAS))
    return any(lists) or bool(snapshot.under(resolve(folder, ACTIONS)) or register_guides(snapshot, folder))
