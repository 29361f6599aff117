"""The pull request that holds what `sharpen` wrote. The verb and the round's step make the same one."""

from bot.core import paths
from bot.core.effects import Proposal
from bot.core.idyll import Criterion, Idyll
from bot.core.text import digest
from bot.steward import draft_messages, sharpen_messages
from bot.steward.sharpen import Sharpening


def branch_of(old: Criterion | None, idyll: Idyll) -> str:
    """Return the branch for a criterion's new lines or, given None, for a first set of criteria."""
    if old:
        return paths.proposal_branch("sharpen", old.id, idyll.folder)
    return paths.proposal_branch("sharpen", "criteria", idyll.folder)


def words_of(idyll: Idyll) -> str:
    """Return a name for the goal's prose, which its settings and its line breaks don't change."""
    return digest(*idyll.prose.split())


def proposal_of(old: Criterion | None, sharpening: Sharpening, idyll: Idyll) -> Proposal:
    """Return the proposal. The basis of first criteria opens with the name of the prose that they came from."""
    assert sharpening.edited
    branch = branch_of(old, idyll)
    changes = {idyll.path(): sharpening.edited.data, **sharpening.groundwork.changes}
    basis = digest(*(criterion.wording for criterion in sharpening.edited.criteria))
    if old:
        return Proposal(branch, f"Sharpen: {old.title}", changes, sharpen_messages.pull_request(old, sharpening), basis)
    body = draft_messages.pull_request(sharpening)
    return Proposal(branch, draft_messages.title(idyll), changes, body, f"{words_of(idyll)}-{basis}")
