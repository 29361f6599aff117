"""`distill` proposes rules from results that keep coming back."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import click

from bot.core.doc import Block, Doc, Items, Table
from bot.core.scope import Scope
from bot.core.text import closing_quote, plural
from bot.steward.distill import MIN_OBSERVATIONS, Rule, distill, observations
from bot.steward.reviews import review_observations
from bot.steward.rule_proposal import rule_proposal
from bot.steward.rule_trial import Score, Trial, try_rule
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.verify.judge.corrections import guiding, read_corrections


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
    reviews = []
    if session.request:
        reviews = list(review_observations(session.github, session.idyll))
    seen = observations(scope, attempts, reviews)
    rules = distill(seen, scope, model_client)
    if not rules:
        why = _why_no_rule(len(seen), model_client.available)
        return Reply([f"There is no rule to propose: {why}", *_held_out_note(scope)], {"rules": [], "withheld": []})

    drafts = [_tried(rule, session) for rule in rules]
    passed = [draft for draft in drafts if not draft.objection]
    withheld = [draft for draft in drafts if draft.objection]
    data = {
        "rules": [_rule_data(draft) | {"branch": rule_proposal(draft.rule, scope).branch} for draft in passed],
        "withheld": [_rule_data(draft) | {"why": draft.objection} for draft in withheld],
    }
    exit_code = 0
    if model_client.available and any(draft.trial and draft.trial.failure for draft in withheld):
        exit_code = 2
    proposals = [rule_proposal(draft.rule, scope, _results_table(draft)) for draft in passed]
    return Reply(_doc(passed, withheld), data, proposals, exit_code)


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
        doc += [f"Not proposed: {closing_quote(draft.rule.words)} {draft.objection}", *_results_table(draft)]
    return doc


def _results_table(draft: Draft) -> Doc:
    trial = draft.trial
    if not trial or trial.failure or not trial.with_rule.answered:
        return []
    rows = [_score_row("Without the rule", trial.without_rule), _score_row("With the rule", trial.with_rule)]
    return [Table(["Held-out corrections", "Right verdicts", "False “satisfied”"], rows)]


def _score_row(label: str, score: Score) -> list[str]:
    return [label, f"{score.agreed} of {score.answered}", str(score.false_satisfied)]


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
