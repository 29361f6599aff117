"""Compare a repository's settings on GitHub with what the bot needs."""

from collections.abc import Iterator

from bot.core.github import GATE, RepositorySettings
from bot.sync.messages import IDYLL_BRANCH, ISSUES_OFF, NO_PULLS

NO_TOKEN = "The repository's settings weren't checked. For that, set GITHUB_TOKEN and run this again."
APPROVAL_BANNER = (
    "The bot's pull requests show a banner that asks you to approve workflows. The bot needs no approval, "
    "but your own checks run there only once you give it."
)


def problems(rules: RepositorySettings) -> Iterator[str]:
    """Yield a message for each setting that keeps the bot from working."""
    if not rules.has_issues:
        yield ISSUES_OFF
    if rules.may_open_pulls is False:
        yield NO_PULLS
    if rules.has_idyll_branch:
        yield IDYLL_BRANCH
    for name in rules.required:
        if name.startswith("idyll: "):
            yield f"`{name}` is a required check, and can hang at “Expected”. Require `{GATE}` in its place."


def notes(rules: RepositorySettings) -> Iterator[str]:
    """Yield a message for each setting that is worth knowing about but needs no fix."""
    if rules.may_open_pulls is None:
        yield "Only an admin's token can see whether Actions may open pull requests, so that wasn't checked."
    if GATE not in rules.required:
        yield f"No branch protection or ruleset requires `{GATE}`, so a regression can be merged."
    if rules.protected:
        yield "The default branch is protected, so records from comments wait in the `idyll/inbox` pull request."
    if not rules.private:
        yield "The repository is public, so the evidence is too, and GitHub stops the schedule after 60 idle days."
