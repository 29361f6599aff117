"""`distill` proposes rules from results that keep coming back."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import click

from bot.core import paths
from bot.core.doc import Block, Doc, Items, Table
from bot.core.effects import Proposal
from bot.core.github import Pull
from bot.core.rules import WrittenRule
from bot.core.scope import Scope
from bot.core.text import digest, one_line, plural
from bot.steward.distill import MIN_OBSERVATIONS, Observation, Rule, distill, observations
from bot.steward.rule_trial import Score, Trial, try_rule
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.verify.judge.corrections import guiding, read_corrections

MOST_PULLS = 20


@dataclass(frozen=True)
class Draft:
    """A rule, and its trial if it is for the judge."""

    rule: Rule
    trial: Trial | None = None

    @property
    def objection(self) -> str:
        if not self.trial:
            return ""
        return self.trial.objection


@click.command(cls=Verb)
@pass_session
def command(session: Session) -> Reply:
    """Propose a rule for each result that attempts, reviews or disputes have shown three times.

    A rule from disputes reaches the judge, and is proposed only if it does no worse on the held-out corrections.
    """
    scope = session.scope
    model_client = session.verifier.judge.model_client
    empty_report = session.verifier.verify(session.idyll, session.snapshot, [])  # only the attempts are needed
    attempts = session.progress_in(empty_report).attempts
    seen = observations(scope, attempts, _reviews(session))
    rules = distill(seen, scope, model_client)
    if not rules:
        why = _why_no_rule(len(seen), model_client.available)
        return Reply([f"There is no rule to propose: {why}", *_held_out_note(scope)], {"rules": [], "withheld": []})

    drafts = [_tried(rule, session) for rule in rules]
    passed = [draft for draft in drafts if not draft.objection]
    withheld = [draft for draft in drafts if draft.objection]
    data = {
        "rules": [_rule_data(draft) | {"branch": _proposal(draft, scope).branch} for draft in passed],
        "withheld": [_rule_data(draft) | {"why": draft.objection} for draft in withheld],
    }
    exit_code = 0
    if model_client.available and any(draft.trial and draft.trial.failure for draft in withheld):
        exit_code = 2
    return Reply(_doc(passed, withheld), data, [_proposal(draft, scope) for draft in passed], exit_code)


def _tried(rule: Rule, session: Session) -> Draft:
    if not rule.written.for_judge:
        return Draft(rule)
    return Draft(rule, try_rule(rule.written, session.scope, session.verifier.judge))


def _doc(passed: Sequence[Draft], withheld: Sequence[Draft]) -> Doc:
    doc: list[Block] = ["There is no rule to propose."]
    if passed:
        doc = [f"{plural(len(passed), 'rule')} to propose:", Items([draft.rule.words for draft in passed])]
    for draft in passed:
        if draft.trial:
            doc += [f"The judge does no worse with the rule “{draft.rule.words}”", *_results_table(draft)]
    for draft in withheld:
        doc += [f"Not proposed: “{draft.rule.words}” {draft.objection}", *_results_table(draft)]
    return doc


def _results_table(draft: Draft) -> Doc:
    trial = draft.trial
    if not trial or trial.failure or not trial.with_rule.answered:
        return []
    rows = [_score_row("Without the rule", trial.without_rule), _score_row("With the rule", trial.with_rule)]
    return [Table(["Held-out corrections", "Right verdicts", "False “satisfied”"], rows)]


def _score_row(label: str, score: Score) -> list[str]:
    return [label, f"{score.agreed} of {score.answered}", str(score.false_satisfied)]


def _proposal(draft: Draft, scope: Scope) -> Proposal:
    rule = draft.rule
    path = scope.idyll.path(f"{paths.RULES}/{rule.name}.md")
    branch = paths.proposal_branch("rule", digest(path)[:8])
    title = f"Rule: {one_line(rule.words, 90)}"
    citations = Items([observation.citation for observation in rule.observations])
    body: Doc = [rule.words, *_results_table(draft), "Seen in:", citations, _what_a_merge_does(rule.written)]
    return Proposal(branch, title, {path: rule.text(scope)}, body, rule.name)


def _what_a_merge_does(rule: WrittenRule) -> str:
    lead = "Once this is merged, it goes into every brief"
    if not rule.for_judge:
        return f"{lead}."
    if rule.criterion:
        return f"{lead}, and `{rule.criterion}` is judged again by it."
    return f"{lead}, and every prose criterion is judged again by it."


def _rule_data(draft: Draft) -> dict[str, Any]:
    held_out = None
    if draft.trial:
        held_out = {"without": asdict(draft.trial.without_rule), "with": asdict(draft.trial.with_rule)}
    return {
        "rule": draft.rule.words,
        "cites": [observation.source for observation in draft.rule.observations],
        "held_out": held_out,
    }


def _held_out_note(scope: Scope) -> Doc:
    corrections, _ = read_corrections(scope)
    held_out = len(corrections) - len(guiding(corrections))
    if not held_out:
        return []
    return [f"Held out to test a rule, and so not counted: {held_out} of {plural(len(corrections), 'dispute')}."]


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
