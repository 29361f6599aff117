"""What `init` says: what it wrote, and what is left for a person to do."""

from collections.abc import Sequence

from bot.core.doc import Block, Code, Command, Doc, Heading, Items, Line, Strong
from bot.core.install import COPIED_ACTION

SETTINGS: Sequence[Line] = [
    "Settings > Actions > General: allow GitHub Actions to create pull requests. The bot proposes; only you merge.",
    "Settings > Secrets and variables > Actions: add `ANTHROPIC_API_KEY` to have prose judged. The rest needs no key.",
    "Settings > Rules, if you want a regression to block a merge: require the status `idyll/gate`.",
]
PUBLIC: Line = (
    Strong("In a public repository the evidence is public:"),
    " your records, the verdicts and the lines that they quote. Keep a personal goal in a private one.",
)


def init_doc(goal: str, written: Sequence[str], kept: Sequence[str], action: str, branch: str) -> Doc:
    """Answer `init`. `action` is what the new workflows use, or "" if no workflow was written."""
    if not written:
        return [("Nothing to write: ", Code(goal), " and the workflows are there already. Next: ", Command("verify"))]
    opening = "Your goal is ready to be checked."
    next_steps: list[Line] = [("See where it stands: ", Command("verify")), ("Commit, and push to ", Code(branch), ".")]
    if goal in written:
        opening = "Your goal is ready to edit."
        next_steps.insert(0, ("Make ", Code(goal), " your own."))

    doc: list[Block] = [Strong(opening), Heading("Written, not yet committed"), Items(_written_files(goal, written))]
    if kept:
        doc += [Heading("Already there, and left alone"), Items([Code(path) for path in kept])]
    doc += [Heading("Next"), Items(next_steps)]
    if action and not action.startswith("./"):
        doc.append(("The workflows use ", Code(action), ", which must be public or shared with this repository."))
    if action:
        doc += [Heading("On GitHub"), Items(SETTINGS)]
    return [*doc, PUBLIC]


def _written_files(goal: str, written: Sequence[str]) -> list[Line]:
    """List the files, with the goal first. The copy of the action gets one line for its whole folder."""
    own_files = [path for path in written if f"{COPIED_ACTION}/" not in path]
    lines: list[Line] = [Code(path) for path in sorted(own_files, key=lambda path: path != goal)]
    for path in written:
        if path.endswith(f"{COPIED_ACTION}/action.yml"):
            lines.append((Code(path.removesuffix("action.yml")), ", a copy of the action for the workflows to run"))
    return lines
