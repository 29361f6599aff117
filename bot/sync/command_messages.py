"""The replies to a post whose commands aren't run, and to a review that requests changes on a proposal."""

from collections.abc import Iterable

from bot.core.doc import Code, Doc
from bot.core.github import User
from bot.core.paths import INBOX_BRANCH, STATE_BRANCH
from bot.core.repository import Revision

EDITED_LATE = "This wasn't run, because it was edited long after it was posted."
LEDGER_IS_NEW = "This wasn't run, because it is older than the ledger, so it may have been dealt with already."
CHANGED = "A round was cut off partway through this, and it now asks for something else, so the rest wasn't run."
JOBS_STAND = "The work that it first asked for was queued, and goes on."

_NO_REVISION = "The bot doesn't revise this from a review."
_EDIT_OR_CLOSE = "To change it, commit to its branch and then merge. To turn it down, close it."
_HOW_TO_CHANGE = {
    STATE_BRANCH: "It follows from the evidence. If a verdict is wrong, correct its evidence or its criterion, or use "
    "`/idyll dispute ID VERDICT why` on a judged one. To add words of your own, commit them to its branch, outside the "
    "marked region.",
    INBOX_BRANCH: "It holds records as people gave them. To correct or drop one, edit or delete its file on this "
    "branch, and then merge.",
    "idyll/lock": f"{_EDIT_OR_CLOSE} Nothing is locked until it is merged.",
    "idyll/reopen": "To keep the lock, close this. To lift it, merge this.",
    "idyll/select": f"{_EDIT_OR_CLOSE} To choose again, give `/idyll select` again.",
    "idyll/sharpen": f"{_EDIT_OR_CLOSE} For another draft, reword IDEAL.md and give `/idyll sharpen` again.",
    "idyll/rule": f"{_EDIT_OR_CLOSE} The rule doesn't apply until it is merged.",
    "idyll/add": f"{_EDIT_OR_CLOSE} Once it is merged, its files are yours to edit.",
}
"""The advice for each kind of proposal, by the first two parts of its branch's name."""


def edited_by(editor: User) -> str:
    return f"This wasn't run, because `{editor.login}` edited it, and isn't a person with write permission."


def locked_and_no_ledger(number: int) -> str:
    return (
        f"Conversation {number} is locked and the ledger is new, so nothing shows whether its commands were run. "
        "They weren't run now. Send any that is still wanted again."
    )


def not_run(reason: str, commits: Iterable[Revision]) -> Doc:
    """Say why a post's commands weren't run, and what an earlier round did record from it."""
    recorded = [("Already recorded: ", Code(_subject(commit)), f" in commit {commit.sha[:7]}.") for commit in commits]
    return [reason, *recorded, "Put whatever is still wanted in a new comment."]


def how_to_change(branch: str) -> str:
    """Return the answer to a request for changes on this branch, or '' if it isn't one of the bot's proposals."""
    kind = "/".join(branch.split("/")[:2])
    if kind not in _HOW_TO_CHANGE:
        return ""
    return f"{_NO_REVISION} {_HOW_TO_CHANGE[kind]}"


def _subject(commit: Revision) -> str:
    return commit.message.partition("\n")[0]
