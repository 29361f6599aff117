"""Compare a repository's settings on GitHub with what the bot needs."""

from collections.abc import Iterator

from bot.core.github import GATE, RepositorySettings
from bot.sync.messages import IDYLL_BRANCH, ISSUES_OFF, NO_PULLS

NO_TOKEN = "The repository's settings weren't checked. For that, set GITHUB_TOKEN and run this again."
APPROVAL_BANNER = (
    "The bot's pull requests show a banner that asks you to approve workflows. The bot needs no approval, "
    "but your own checks run there only once you give it."
)
PULLS_OFF = (
    "Pull requests are turned off. Criteria are still checked, but nothing is gated and no proposal can be opened. "
    "Turn them on under Settings > General > Features."
)
ORGANISATION = "If that box is grey, an owner of the organisation must first turn it on in the organisation's settings."
FREE_PLAN = (
    f"A private repository on the free plan can't require `{GATE}`, so a regression is shown but can be merged. "
    "The plan has 2,000 minutes of jobs a month, and each job counts as one minute at least."
)
SIGNED_COMMITS = (
    "A rule requires signed commits. GitHub signs the bot's if it runs with the Action's token or an App's, but not "
    "with a personal one. Commits from `idyll` in a shell, and from the claude and codex workflows, may be unsigned."
)


def problems(rules: RepositorySettings) -> Iterator[str]:
    """Yield a message for each setting that keeps the bot from working."""
    if not rules.has_issues:
        yield ISSUES_OFF
    if not rules.has_pulls:
        yield PULLS_OFF
    if rules.may_open_pulls is False and rules.in_organisation:
        yield f"{NO_PULLS} {ORGANISATION}"
    elif rules.may_open_pulls is False:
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
    if not rules.plan_has_rules:
        yield FREE_PLAN
    elif GATE not in rules.required:
        yield f"No branch protection or ruleset requires `{GATE}`, so a regression can be merged."
    if rules.protected:
        yield "The default branch is protected, so records from comments wait in the `idyll/inbox` pull request."
    if rules.requires_signatures:
        yield SIGNED_COMMITS
    elif rules.protected:
        yield "No ruleset requires signed commits. Whether classic branch protection does wasn't checked."
    if rules.has_pulls:
        yield APPROVAL_BANNER
    if not rules.private:
        yield "The repository is public, so the evidence is too, and GitHub stops the schedule after 60 idle days."
