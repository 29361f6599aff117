"""`distill` proposes rules from results that keep coming back."""

from collections.abc import Iterator
from typing import Any

import click

from bot.core import paths
from bot.core.doc import Doc, Items
from bot.core.effects import Proposal
from bot.core.github import Pull
from bot.core.scope import Scope
from bot.core.text import digest, one_line, plural
from bot.steward.distill import MIN_OBSERVATIONS, Observation, Rule, distill, observations
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

MOST_PULLS = 20


@click.command(cls=Verb)
@pass_session
def command(session: Session) -> Reply:
    """Propose a rule for each result that attempts, reviews or disputes have shown three times."""
    scope = session.scope
    model_client = session.verifier.judge.model_client
    empty_report = session.verifier.verify(session.idyll, session.snapshot, [])  # only the attempts are needed
    attempts = session.progress_in(empty_report).attempts
    seen = observations(scope, attempts, _reviews(session))
    rules = distill(seen, scope, model_client)
    if not rules:
        why = _why_no_rule(len(seen), model_client.available)
        return Reply([f"There is no rule to propose: {why}"], {"rules": []})

    proposals = [_proposal(rule, scope) for rule in rules]
    data = [_rule_data(rule, proposal) for rule, proposal in zip(rules, proposals, strict=True)]
    doc: Doc = [f"{plural(len(rules), 'rule')} to propose:", Items([rule.words for rule in rules])]
    return Reply(doc, {"rules": data}, proposals)


def _proposal(rule: Rule, scope: Scope) -> Proposal:
    path = scope.idyll.path(f"{paths.RULES}/{rule.name}.md")
    branch = paths.proposal_branch("rule", digest(path)[:8])
    title = f"Rule: {one_line(rule.words, 90)}"
    citations = Items([observation.citation for observation in rule.observations])
    body: Doc = [rule.words, "Seen in:", citations, "Once this is merged, it goes into every brief."]
    return Proposal(branch, title, {path: rule.text(scope)}, body, rule.name)


def _rule_data(rule: Rule, proposal: Proposal) -> dict[str, Any]:
    return {
        "rule": rule.words,
        "branch": proposal.branch,
        "cites": [observation.source for observation in rule.observations],
    }


def _why_no_rule(count: int, with_model: bool) -> str:
    if count == 1:
        return f"a rule needs {MIN_OBSERVATIONS} results that no rule cites yet, and there is 1."
    if count < MIN_OBSERVATIONS:
        return f"a rule needs {MIN_OBSERVATIONS} results that no rule cites yet, and there are {count}."
    why = f"of {count} results that no rule cites yet, no {MIN_OBSERVATIONS} are alike."
    if not with_model:
        why += " Without ANTHROPIC_API_KEY, only results in nearly the same words are matched."
    return why


def _reviews(session: Session) -> Iterator[Observation]:
    """Yield what people with write permission asked of the latest candidates. In a shell there are none."""
    if not session.request:
        return
    github = session.github.api
    for pull in _latest_candidates(session):
        for number, review in enumerate(github.reviews(pull.number), 1):
            if review.state == "APPROVED" or not review.body or review.author.bot:
                continue
            if github.can_write(review.author):
                yield Observation("review", review.body, f"PR {pull.number}, review {number}")


def _latest_candidates(session: Session) -> list[Pull]:
    """Return the newest pull requests, open or closed, that aim at a criterion that isn't hidden."""
    visible_ids = {criterion.id for criterion in session.idyll.criteria if not criterion.hidden}
    candidates = []
    for pull in [*session.github.pulls, *session.github.api.closed_pulls()]:
        if any(aim.id in visible_ids for aim in session.github.aims(pull, session.idyll)):
            candidates.append(pull)
    candidates.sort(key=lambda pull: pull.number)
    return candidates[-MOST_PULLS:]
