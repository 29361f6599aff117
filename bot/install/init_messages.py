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
    """`action` is what the new workflows use, or nothing if none was written."""
    if not written:
        return [("Nothing to write: ", Code(goal), " and the workflows are there already. Next: ", Command("verify"))]
    shown = [path for path in written if f"{COPIED_ACTION}/" not in path]
    files: list[Line] = [Code(path) for path in sorted(shown, key=lambda path: path != goal)]
    copies = [path.removesuffix("action.yml") for path in written if path.endswith(f"{COPIED_ACTION}/action.yml")]
    files += [(Code(folder), ", a copy of the action for the workflows to run") for folder in copies]
    doc: list[Block] = [
        Strong("Your goal is ready to edit." if goal in written else "Your goal is ready to be checked."),
        Heading("Written, not yet committed"),
        Items(files),
    ]
    if kept:
        doc += [Heading("Already there, and left alone"), Items([Code(path) for path in kept])]
    steps: list[Line] = [("Make ", Code(goal), " your own.")] if goal in written else []
    steps += [("See where it stands: ", Command("verify")), ("Commit, and push to ", Code(branch), ".")]
    doc += [Heading("Next"), Items(steps)]
    if action and not action.startswith("./"):
        doc.append(("The workflows use ", Code(action), ", which must be public or shared with this repository."))
    if action:
        doc += [Heading("On GitHub"), Items(SETTINGS)]
    return [*doc, PUBLIC]
