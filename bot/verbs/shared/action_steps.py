"""Runs an action's steps as one command: all of them or none, up to a wait, in one commit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import click

from bot.core import paths
from bot.core.doc import Block
from bot.core.effects import Commit, Effect, Proposal, Write
from bot.core.errors import IdyllError
from bot.core.repository import Interrupted
from bot.threads import wait_messages
from bot.threads.actions import BLANK, WAIT, ActionStep
from bot.threads.cycles import self_call_error
from bot.threads.waits import Wait, read_waits
from bot.verbs.shared import registry
from bot.verbs.shared.actions import ActionCommand, steps_of
from bot.verbs.shared.entry import current_entry
from bot.verbs.shared.session import Reply, Session

MAX_STEPS = 50
"""The limit on an action's steps, counting those of the actions that it calls."""


@dataclass
class _Replies:
    """What the steps that have run so far have said and asked for."""

    doc: list[Block] = field(default_factory=list)
    data: list[Mapping[str, Any]] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    exit_code: int = 0

    def add(self, step: ActionStep, reply: Reply) -> None:
        self.doc += reply.doc
        self.data.append({"verb": step.verb, **reply.data})
        self.effects += reply.effects
        self.exit_code = max(self.exit_code, reply.exit_code)


def run_action(call: registry.Call, session: Session) -> Reply:
    command = call.context.command
    assert isinstance(command, ActionCommand)
    steps = steps_of(command.action, call.context.params, session)
    return run_steps(session, command.action.name, steps, call.context.params["entry"] or "")


def run_steps(
    session: Session, name: str, steps: Sequence[ActionStep], entry: str, first: Sequence[Effect] = ()
) -> Reply:
    """Run steps of the action `name`, up to a wait. Each sees the files as the earlier ones left them.

    `first` are effects that come before those of the steps, such as the end of the wait that they follow.
    """
    session = replace(session, here=session.idyll.folder, entry=entry or current_entry(session))
    session = _session_after(session, first)
    remaining = list(steps)
    replies = _Replies()
    for position in range(MAX_STEPS + 1):
        if not remaining or remaining[0].line == WAIT:
            return _finish(session, name, replies, first, after_wait=remaining[1:])
        if position == MAX_STEPS:
            break
        if _must_commit_before(remaining[0], session, replies.effects):
            go_on = partial(run_steps, name=name, steps=remaining, entry=session.entry, first=first)
            effects = _in_one_commit(replies.effects)
            return Reply(replies.doc, {"steps": replies.data}, effects, replies.exit_code, then=go_on)

        step = remaining.pop(0)
        reply_or_steps = _run_step(step, replace(session, in_action=True, step=position))
        if isinstance(reply_or_steps, Reply):
            reply = reply_or_steps
            replies.add(step, reply)
            session = replace(_session_after(session, reply.effects), entry=reply.data.get("entry") or session.entry)
        else:
            remaining = [*reply_or_steps, *remaining]
    raise IdyllError(f"`{name}` runs past the limit of {MAX_STEPS} steps, so nothing was done. Split it.")


def _finish(
    session: Session, name: str, replies: _Replies, first: Sequence[Effect], after_wait: list[ActionStep]
) -> Reply:
    """Return the action's whole reply. If steps are left after a wait, record them for `resume`."""
    doc = list(replies.doc)
    effects = [*first, *replies.effects]
    data = {"action": name, "steps": replies.data, "waiting": []}
    if after_wait:
        wait = _new_wait(session, name, after_wait, _proposed_branches(effects, replies))
        path = session.new_record(paths.DECISIONS, "wait")
        replaced = _replaced_waits(session, wait)
        effects.append(Commit(f"{name} waits for a review", {**replaced, path: wait.text}))
        doc.append(wait_messages.waits(wait, replaces=bool(replaced)))
        data["waiting"] = wait.steps_left
    return Reply(doc, data, _in_one_commit(effects), replies.exit_code)


def _new_wait(session: Session, name: str, steps: list[ActionStep], branches: list[str]) -> Wait:
    issue = 0
    if session.request:
        issue = session.request.comment.number
    since = session.verifier.clock.now.replace(microsecond=0)
    return Wait(name, since, session.who(), steps, session.entry, issue, branches)


def _replaced_waits(session: Session, new: Wait) -> dict[str, str]:
    """End the action's open waits on the same entry or, if it has none, with the same steps. Return their files."""
    waits, _ = read_waits(session.snapshot, session.idyll.folder)
    files = {}
    for path, old in waits.items():
        is_same_work = bool(new.entry) or old.steps_left == new.steps_left
        if not old.ended and (old.action, old.entry) == (new.action, new.entry) and is_same_work:
            files[path] = replace(old, ended=f"replaced {session.scope.today} by {new.by}").text
    return files


def _proposed_branches(effects: Sequence[Effect], replies: _Replies) -> list[str]:
    """Return the branches of the steps' proposals, and of the jobs that they queued."""
    branches = [effect.branch for effect in effects if isinstance(effect, Proposal)]
    for data in replies.data:
        branches += data.get("branches", ())
    return branches


def _must_commit_before(step: ActionStep, session: Session, effects: Sequence[Effect]) -> bool:
    """Return whether the step starts from a shell's last commit, which lacks what earlier steps recorded."""
    if session.request or step.verb not in registry.VERBS:
        return False
    return registry.built_in(step.verb).starts_from_head and any(isinstance(effect, Commit) for effect in effects)


def _run_step(step: ActionStep, session: Session) -> Reply | list[ActionStep]:
    """Run a step's verb and return its reply. If the step calls another action, return that action's steps."""
    try:
        verb = registry.verb(step.verb, shell=not session.request, session=session)
        if verb.person_only:
            raise IdyllError(f"Only a person may say `{step.verb}`. Remove this step.")
        arguments, given = _arguments(step, verb)
        call = registry.call_of(verb.make_context(verb.name, arguments))
        if not isinstance(verb, ActionCommand):
            return call.invoke(replace(session, given=given))
        if call.context.params.pop("entry") or call.folder:
            raise IdyllError("An action that is a step acts on the same entry and idyll. Remove the option.")
        inner_steps = steps_of(verb.action, call.context.params, session)
    except Interrupted:
        raise
    except IdyllError as error:
        raise _step_failed(step, str(error), session) from error
    except click.ClickException as error:
        raise _step_failed(step, error.format_message(), session) from error

    callers = (*step.within, step.verb)
    if step.verb in step.within:
        raise self_call_error(list(callers[callers.index(step.verb) :]), verb.action)
    return [replace(inner, within=callers) for inner in inner_steps]


def _step_failed(step: ActionStep, problem: str, session: Session) -> IdyllError:
    path = ""
    if step.within:
        path = registry.actions(session).get(step.within[-1], "")
    return IdyllError(f"The step `{step.line}` failed, so the action was stopped. {problem}", path)


def _arguments(step: ActionStep, verb: click.Command) -> tuple[list[str], frozenset[str]]:
    """Return the step's words with their blanks filled, and those of them that came from the action's arguments.

    Only the file's own words can be options. All others follow `--`, where nothing is read as one.
    """
    takes_value: set[str] = set()
    for parameter in verb.params:
        if isinstance(parameter, click.Option) and not parameter.is_flag:
            takes_value.update(parameter.opts)

    options = []
    positional = []
    given = set()
    words = iter(step.words[1:])
    for word in words:
        if word in takes_value:
            word = f"{word}={next(words, '')}"
        filled = step.fill(word)
        if filled is None:
            continue
        if word.startswith("--"):
            options.append(filled)
        else:
            positional.append(filled)
        if BLANK.search(word.partition("=")[0]):
            given.add(filled)
    return [*options, "--", *positional], frozenset(given)


def _session_after(session: Session, effects: Sequence[Effect]) -> Session:
    """Return the session with its files as the effects will leave them."""
    writes = [effect for effect in effects if isinstance(effect, Commit | Write)]
    changes = {path: content for write in writes for path, content in write.changes.items()}
    if not changes:
        return session
    return replace(session, snapshot=session.snapshot.with_changes(changes))


def _in_one_commit(effects: Sequence[Effect]) -> list[Effect]:
    """Join the commits into one. A round knows a command's commit by one trailer, so it can't tell two apart."""
    commits = [effect for effect in effects if isinstance(effect, Commit)]
    others: list[Effect] = [effect for effect in effects if not isinstance(effect, Commit)]
    if not commits:
        return others
    message = "; ".join(commit.message for commit in commits)
    changes = {path: content for commit in commits for path, content in commit.changes.items()}
    return [Commit(message, changes), *others]
