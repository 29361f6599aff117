"""What `init` says: what it wrote, and what is left for a person to do."""

from collections.abc import Sequence

from bot.core.doc import Block, Code, Command, Doc, Heading, Items, Line, Pre, Strong, titled
from bot.core.install import COPIED_ACTION
from bot.core.text import plural
from bot.install.doctor_settings import APPROVAL_BANNER

SETTINGS: Sequence[Line] = [
    "Settings > Actions > General: allow GitHub Actions to create pull requests. The bot proposes; only you merge. "
    "In an organisation, that box is grey until the organisation's own settings allow it.",
    "Settings > Secrets and variables > Actions: add `ANTHROPIC_API_KEY` to have prose judged and your words read. "
    "Measures and commands need no key.",
    "Settings > Rules, if you want a regression to block a merge: require the status `idyll/gate`. "
    "On the free plan a private repository has no rules, and 2,000 minutes of jobs a month.",
    APPROVAL_BANNER,
    "With GITHUB_TOKEN set, `idyll doctor` checks these, any signed-commit rule, and that pull requests are on.",
]
ACTIONLINT: Doc = [
    "If you use actionlint, it may not know the `cache-mode:` lines yet. Exempt them in `.github/actionlint.yaml`:",
    Pre("paths:\n  .github/workflows/idyll*.yml:\n    ignore: ['unexpected key \"cache-mode\"']"),
]
PUBLIC: Line = (
    Strong("In a public repository the evidence is public:"),
    " your records, the verdicts and the lines that they quote. Keep a personal goal in a private one.",
)


def init_doc(
    goal: str,
    written: Sequence[str],
    kept: Sequence[str],
    action: str,
    branch: str,
    agent_settings: Sequence[str],
    has_workflows: bool,
) -> Doc:
    """Answer `init`. `action` is what the new workflows use, or "" if no workflow was written.

    Only a repository that has workflows of its own is likely to lint them.
    """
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
    if action and has_workflows:
        doc += ACTIONLINT
    return [*doc, *titled("For the agent", agent_settings), PUBLIC]


def upgrade_doc(written: Sequence[str], deleted: int, action: str, renamed: bool) -> Doc:
    """Answer `init --upgrade`. `renamed` tells whether the workflows used another action before."""
    doc: list[Block] = [Strong("Nothing to upgrade.")]
    if written:
        doc = [Strong("Upgraded."), "Your set-up steps and your other edits are kept."]
        doc += titled("Written, not yet committed", _written_files("", written))
    if deleted:
        doc.append(f"One archive takes the place of the old copy's {plural(deleted, 'file')}.")
    if renamed:
        doc.append(("The workflows now use ", Code(action), "."))
    elif "@" in action:
        doc.append(("The workflows still use ", Code(action), ". To change that, add `--action OWNER/REPO@REF`."))
    if written:
        doc.append("Next: read `git diff`, commit, and push.")
    return doc


def _written_files(goal: str, written: Sequence[str]) -> list[Line]:
    """List the files, with the goal first. The copy of the action gets one line for its whole folder."""
    own_files = [path for path in written if f"{COPIED_ACTION}/" not in path]
    lines: list[Line] = [Code(path) for path in sorted(own_files, key=lambda path: path != goal)]
    for path in written:
        if path.endswith(f"{COPIED_ACTION}/action.yml"):
            lines.append((Code(path.removesuffix("action.yml")), ", a copy of the action for the workflows to run"))
    return lines
