"""The pull request that proposes a rule."""

from bot.core import paths
from bot.core.doc import Doc, Items
from bot.core.effects import Proposal
from bot.core.rules import WrittenRule
from bot.core.scope import Scope
from bot.core.text import digest, one_line
from bot.steward.distill import Rule


def rule_proposal(rule: Rule, scope: Scope, trial: Doc = ()) -> Proposal:
    path = scope.idyll.path(f"{paths.RULES}/{rule.name}.md")
    branch = paths.proposal_branch("rule", digest(path)[:8])
    title = f"Rule: {one_line(rule.words, 90)}"
    citations = Items([observation.citation for observation in rule.observations])
    body: Doc = [rule.words, *trial, "Seen in:", citations, _what_a_merge_does(rule.written)]
    return Proposal(branch, title, {path: rule.text(scope)}, body, rule.name)


def _what_a_merge_does(rule: WrittenRule) -> str:
    lead = "Once this is merged, it goes into every brief"
    if not rule.for_judge:
        return f"{lead}."
    if rule.criterion:
        return f"{lead}, and `{rule.criterion}` is judged again by it."
    return f"{lead}, and every prose criterion is judged again by it."
