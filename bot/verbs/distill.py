from collections.abc import Iterator

import click

from bot.core import paths
from bot.core.doc import Doc, Items
from bot.core.effects import Proposal
from bot.core.scope import Scope
from bot.core.text import digest, one_line, plural
from bot.steward.distill import TIMES, Observation, Rule, distill, observations
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

MOST_PULLS = 20


@click.command(cls=Verb)
@pass_session
def command(session: Session) -> Reply:
    """Propose a rule for each result that attempts, reviews or disputes have shown three times."""
    scope, model_client = session.scope, session.verifier.judge.model_client
    progress = session.progress_in(session.verifier.verify(session.idyll, session.snapshot, []))
    seen = observations(scope, progress.attempts, _reviews(session))
    if not (rules := distill(seen, scope, model_client)):
        return Reply([f"There is no rule to propose: {_why_none(len(seen), model_client.available)}"], {"rules": []})
    proposals = [_proposal(rule, scope) for rule in rules]
    data = [
        {"rule": rule.words, "branch": proposal.branch, "cites": [one.source for one in rule.seen]}
        for rule, proposal in zip(rules, proposals, strict=True)
    ]
    doc: Doc = [f"{plural(len(rules), 'rule')} to propose:", Items([rule.words for rule in rules])]
    return Reply(doc, {"rules": data}, proposals)


def _proposal(rule: Rule, scope: Scope) -> Proposal:
    path = scope.idyll.path(f"{paths.RULES}/{rule.name}.md")
    cited = Items([one.citation for one in rule.seen])
    body: Doc = [rule.words, "Seen in:", cited, "Once this is merged, it goes into every brief."]
    title = f"Rule: {one_line(rule.words, 90)}"
    return Proposal(paths.proposal_branch("rule", digest(path)[:8]), title, {path: rule.text(scope)}, body, rule.name)


def _why_none(count: int, with_model: bool) -> str:
    if count < TIMES:
        return (
            f"a rule needs {TIMES} results that no rule cites yet, and there {'is' if count == 1 else 'are'} {count}."
        )
    hint = "" if with_model else " Without ANTHROPIC_API_KEY, only results in nearly the same words are matched."
    return f"of {count} results that no rule cites yet, no {TIMES} are alike.{hint}"


def _reviews(session: Session) -> Iterator[Observation]:
    """What people with write permission asked of the latest candidates. Only a comment can reach them."""
    if not session.request:
        return
    idyll = session.idyll
    github = session.github.api
    shown = {criterion.id for criterion in idyll.criteria if not criterion.hidden}
    pulls = [*session.github.pulls, *github.closed_pulls()]
    ours = [p for p in pulls if any(aim.id in shown for aim in session.github.aims(p, idyll))]
    for pull in sorted(ours, key=lambda pull: pull.number)[-MOST_PULLS:]:
        for at, review in enumerate(github.reviews(pull.number), 1):
            if review.state != "APPROVED" and review.body and not review.author.bot and github.can_write(review.author):
                yield Observation("review", review.body, f"PR {pull.number}, review {at}")
