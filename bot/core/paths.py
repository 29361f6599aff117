"""The names in an idyll's folder, and the paths and globs that people write."""

import posixpath
import re
from collections.abc import Iterable
from unicodedata import normalize

from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.core.text import digest, slug

IDEAL = "IDEAL.md"
STATE = "STATE.md"
ATTEMPTS = "ATTEMPTS.md"
INBOX = "INBOX.md"
IDEAS = "IDEAS.md"
MEMORY = "MEMORY.md"
PLANS = "PLANS.md"
LISTS = (PLANS, INBOX, IDEAS)
"""The files whose items become tasks."""
SKILLS = "skills"
CONTACT = "contact"
DECISIONS = "contact/idyll"
"""What `attest`, `try`, `reopen` and `override` record. It is neither measured nor shown to the judge."""
SAID = "contact/said"
"""A writer's plain words, kept whole. No `measure:` reads them."""
REGISTERS = "registers"
LOCKS = "registers/locks"
RULES = "registers/rules"
CORRECTIONS = "registers/corrections"
WORKERS = "registers/workers"
ACTIONS = "registers/actions"
SOURCES = "registers/sources"
"""It isn't reserved: only its files with a `run:` line are sources."""
RESERVED = (LOCKS, RULES, CORRECTIONS, WORKERS, ACTIONS)

LEDGER_BRANCH = "idyll/ledger"
STATE_BRANCH = "idyll/state"
INBOX_BRANCH = "idyll/inbox"
MERGE_QUEUE = "gh-readonly-queue"
WORK_BRANCHES = "idyll/work/"
"""Each candidate that a worker makes is on a branch whose name starts with this."""
_GLOB = re.compile(r"[*?[{]")


def proposal_branch(verb: str, name: str, folder: str = ".") -> str:
    """Return the branch on which a verb proposes something for the idyll in `folder`. No two idylls share one."""
    if folder == ".":
        return f"idyll/{verb}/{name}"
    parts = (slug(folder, 40), digest(folder)[:4], name)
    return f"idyll/{verb}/{'-'.join(filter(None, parts))}"


def tries_branch(folder: str) -> str:
    """Return the local branch on which the loops that kept nothing wait to reach ATTEMPTS.md. Briefs read it."""
    return proposal_branch("attempts", "dropped", folder)


def resolve(folder: str, path: str) -> str:
    """Return a path that the idyll in `folder` wrote, from the repository's root. A leading slash means that root."""
    written = path.replace("\\", "/")
    if written.startswith("/"):
        joined = posixpath.normpath(written.lstrip("/"))
    else:
        joined = posixpath.normpath(f"{folder}/{written}")
    if joined == ".." or joined.startswith("../"):
        raise IdyllError(f"`{path}` leaves the repository. Name a path inside it.")
    return joined


def relative(folder: str, path: str) -> str:
    """Return a path as the idyll in `folder` would write it. This is the reverse of `resolve`."""
    if folder == ".":
        return path
    if inside(path, folder):
        return path[len(folder) + 1 :] or "."
    return "/" + path


def inside(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return folder in (".", path) or path.startswith(folder + "/")


def parent(path: str) -> str:
    return posixpath.dirname(path) or "."


def split_section(source: str) -> tuple[str, str]:
    """Split 'log.md#Heading' into its path and its heading, or a sheet's name. Any other '#' is part of the name."""
    for suffix in (".md#", ".markdown#", ".txt#", ".docx#", ".xlsx#", ".xlsm#", ".ods#"):
        if (at := source.lower().find(suffix)) >= 0:
            return source[: at + len(suffix) - 1], source[at + len(suffix) :].strip()
    return source, ""


def matching(paths: Iterable[str], folder: str, pattern: str) -> list[str]:
    """Return the paths that a file, folder or glob names, as the idyll in `folder` wrote it.

    macOS may save `é` as `e` and an accent, where a keyboard types one letter, so both forms name the same file.
    """
    composed = {path: normalize("NFC", path) for path in paths}
    named = _matching(list(composed.values()), normalize("NFC", folder), normalize("NFC", pattern))
    return [path for path, name in composed.items() if name in named]


def _matching(paths: list[str], folder: str, pattern: str) -> set[str]:
    full = resolve(folder, pattern)
    literal = {path for path in paths if inside(path, full)}
    if literal or not _GLOB.search(pattern):
        return literal
    from wcmatch import glob  # `verify` starts faster without it

    if ".." not in pattern:
        full = resolve(glob.escape(folder), pattern)
    try:
        return set(glob.globfilter(paths, [full, full + "/**"], flags=glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB))
    except Exception as error:  # wcmatch keeps the class of its limit's error private
        raise IdyllError(f"`{pattern}` can't be used as a glob: {error}.") from error


def select(snapshot: Snapshot, folder: str, patterns: Iterable[str]) -> list[str]:
    """Return the files that any of the patterns names, sorted."""
    selected: set[str] = set()
    for pattern in patterns:
        selected.update(_select(snapshot, folder, pattern))
    return sorted(selected)


def _select(snapshot: Snapshot, folder: str, pattern: str) -> list[str]:
    full = resolve(folder, pattern)
    if not full.isascii():
        return matching(snapshot.paths, folder, pattern)
    if full in snapshot:
        return [full]
    if files := snapshot.under(full):
        return files
    if mark := _GLOB.search(full):  # only the folder before the first mark can hold a match
        return matching(snapshot.under(parent(full[: mark.start()])), folder, pattern)
    return []


def register_guides(snapshot: Snapshot, folder: str) -> dict[str, str]:
    """Return the README.md of each register that isn't reserved, by the register's name. It may declare a type."""
    home = resolve(folder, REGISTERS)
    guides = {}
    for path in snapshot.under(home):
        register, _, name = relative(home, path).partition("/")
        if name.lower() == "readme.md" and f"{REGISTERS}/{register}" not in RESERVED:
            guides[register] = path
    return guides


def has_threads_or_inbox(snapshot: Snapshot, folder: str) -> bool:
    """Whether the idyll has actions, types, an inbox, ideas or plans."""
    if any(resolve(folder, name) in snapshot for name in LISTS):
        return True
    return bool(snapshot.under(resolve(folder, ACTIONS)) or register_guides(snapshot, folder))
