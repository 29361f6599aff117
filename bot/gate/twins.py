"""Gates one subject. Pull requests with the same head share one status, which shows the worst of their answers."""

from dataclasses import replace

from bot.gate import pull_messages
from bot.gate.findings import Gate, GateState
from bot.gate.on_github import gate_commits
from bot.gate.schedule import GateSubject
from bot.sync.context import Context

_BEST_FIRST = (GateState.PASS, GateState.PENDING, GateState.FAIL)


def gate_subject(context: Context, subject: GateSubject) -> Gate:
    gate = gate_commits(context, subject.base, subject.head, subject.pull, subject.stands_for)
    if subject.trunk:
        gate = replace(gate, findings=(*gate.findings, pull_messages.judged_by(subject.trunk)))
    for twin in subject.twins:
        assert twin.pull
        # A fork that offers our own commit brings no code of its own.
        other = gate_commits(context, twin.base, twin.head, replace(twin.pull, fork=subject.fork))
        if _BEST_FIRST.index(other.state) > _BEST_FIRST.index(gate.state):
            gate = replace(gate, findings=(pull_messages.held_by_twin(twin.pull, other), *gate.findings))
    return gate
