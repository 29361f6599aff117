"""Reads what reviewers asked of the latest candidates, from which lessons and rules may be drawn."""

from collections.abc import Iterator

from bot.core.github import Pull
from bot.core.idyll import Idyll
from bot.steward.distill import Observation
from bot.sync.view import GitHubView

MOST_PULLS = 20


def review_observations(view: GitHubView, idyll: Idyll) -> Iterator[Observation]:
    """Yield the reviews of people with write permission that aren't approvals."""
    for pull in _latest_candidates(view, idyll):
        for number, review in enumerate(view.api.reviews(pull.number), 1):
            if review.state == "APPROVED" or not review.body or review.author.bot:
                continue
            if view.api.can_write(review.author):
                yield Observation("review", review.body, f"PR {pull.number}, review {number}")


def _latest_candidates(view: GitHubView, idyll: Idyll) -> list[Pull]:
    """Return the newest pull requests, open or closed, that aim at a criterion that isn't hidden."""
    visible_ids = {criterion.id for criterion in idyll.criteria if not criterion.hidden}
    candidates = []
    for pull in [*view.pulls, *view.api.closed_pulls()]:
        if any(aim.id in visible_ids for aim in view.aims(pull, idyll)):
            candidates.append(pull)
    candidates.sort(key=lambda pull: pull.number)
    return candidates[-MOST_PULLS:]
