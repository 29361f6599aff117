"""List the files under skills/, each of which says how something is done here."""

from contextlib import suppress

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import blocks, read_page
from bot.core.snapshot import Snapshot
from bot.core.text import one_line

MOST_SKILLS = 50
_ENTRY = "skill.md"


def skill_lines(snapshot: Snapshot, folder: str) -> list[str]:
    """Return a line for each skill, such as "`skills/cite.md`: How we cite". A folder with a SKILL.md is one skill."""
    files = [path for path in snapshot.under(paths.resolve(folder, paths.SKILLS)) if "/." not in path]
    bundles = {paths.parent(path): path for path in files if path.rpartition("/")[2].lower() == _ENTRY}
    skills = [
        path for path in files if path in bundles.values() or not any(paths.inside(path, home) for home in bundles)
    ]
    lines = []
    for path in skills[:MOST_SKILLS]:
        name = f"`{one_line(path)}`"
        if folder != ".":  # A model's tools start at the repository's root, and a worker's command in the folder.
            name += f" (`{one_line(paths.relative(folder, path))}` from the goal's folder)"
        lines.append(": ".join(filter(None, [name, one_line(_summary(snapshot, path), 200)])))
    return lines


def _summary(snapshot: Snapshot, path: str) -> str:
    """Return a page's `description:`, or else its title and first paragraph. Any other file has only its name."""
    if path.lower().endswith((".md", ".txt")):
        with suppress(IdyllError):
            page = read_page(snapshot.text(path), path)
            opening = [token.content for token in blocks(page.body[:4000]) if token.type == "inline"][:2]
            return str(page.meta.get("description") or ". ".join(words.rstrip(".") for words in opening))
    return ""
