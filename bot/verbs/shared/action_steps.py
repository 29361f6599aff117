"""Runs an action's steps as one command: all of them or none, up to a wait, in one commit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import click

from bot.core import paths
from bot.core.doc import Block
from bot.core.effects import Commit, Effect, Proposal, Write
from bot.core.errors import IdyllError
from bot.core.repository import Interrupted
from bot.threads import wait_messages as words
from bot.threads.actions import BLANK, WAIT, ActionStep
from bot.threads.cycles import calls_itself
from bot.threads.waits import Wait
from bot.verbs.shared import registry as table
from bot.verbs.shared.actions import ActionCommand, steps_of
from bot.verbs.shared.entry import entry_in
from bot.verbs.shared.session import Reply, Session

MAX_STEPS = 50
"""With those of the actions that it calls."""


def run_action(call: table.Call, session: Session) -> Reply:
    command = call.context.command
    assert isinstance(command, ActionCommand)
    steps = steps_of(command.action, call.context.params, session)
    return run_steps(session, command.action.name, steps, call.context.params["entry"] or "")


def run_steps(
    session: Session, name: str, steps: Sequence[ActionStep], entry: str, first: Sequence[Effect] = ()
) -> Reply:
    """`first` are effects that come before the steps', such as the end of the wait that they follow."""
    session = _after(replace(session, here=session.idyll.folder, entry=entry or entry_in(session)), first)
    waiting, doc, effects, results, code = list(steps), list[Block](), list(first), list[dict[str, Any]](), 0
    for position in range(MAX_STEPS):
        if not waiting:
            break
        step, made = waiting.pop(0), effects[len(first) :]
        if step.line == WAIT:
            break
        if not session.request and _starts_from_head(step) and any(isinstance(effect, Commit) for effect in made):
            then = partial(run_steps, name=name, steps=[step, *waiting], entry=session.entry, first=first)
            return Reply(doc, {"steps": results}, _in_one_commit(made), code, then)
        outcome = _take(step, replace(session, in_action=True, step=position))
        if isinstance(outcome, list):
            waiting[:0] = outcome
            continue
        doc += outcome.doc
        effects += outcome.effects
        results.append({"verb": step.verb, **outcome.data})
        code = max(code, outcome.exit_code)
        session = replace(_after(session, outcome.effects), entry=outcome.data.get("entry") or session.entry)
    else:
        raise IdyllError(f"`{name}` runs past the limit of {MAX_STEPS} steps, so nothing was done. Split it.")
    rest = []
    if waiting:
        proposed = [effect.branch for effect in effects if isinstance(effect, Proposal)]
        proposed += [branch for result in results for branch in result.get("branches", ())]
        issue, now = session.request.comment.number if session.request else 0, session.verifier.clock.now
        wait = Wait(name, now.replace(microsecond=0), session.who(), waiting, session.entry, issue, proposed)
        effects.append(Commit(f"{name} waits for a review", {session.new_record(paths.DECISIONS, "wait"): wait.text}))
        doc.append(words.waits(wait))
        rest = wait.rest
    return Reply(doc, {"action": name, "steps": results, "waiting": rest}, _in_one_commit(effects), code)


def _starts_from_head(step: ActionStep) -> bool:
    return step.verb in table.VERBS and table.built_in(step.verb).starts_from_head


def _arguments(step: ActionStep, verb: click.Command) -> tuple[list[str], frozenset[str]]:
    """The step's words for its verb, and those of them that an argument began.

    Only the file's own words can be options. All others follow `--`, where nothing is read as one.
    """
    valued = {name for p in verb.params if isinstance(p, click.Option) and not p.is_flag for name in p.opts}
    options, rest, given, written = list[str](), list[str](), set[str](), iter(step.words[1:])
    for word in written:
        if word in valued:
            word = f"{word}={next(written, '')}"
        if (filled := step.fill(word)) is not None:
            (options if word.startswith("--") else rest).append(filled)
            if BLANK.search(word.partition("=")[0]):
                given.add(filled)
    return [*options, "--", *rest], frozenset(given)


def _take(step: ActionStep, session: Session) -> Reply | list[ActionStep]:
    """A verb's reply or, for another action, its steps."""
    try:
        verb = table.verb(step.verb, not session.request, session)
        if verb.person_only:
            raise IdyllError(f"Only a person may say `{step.verb}`. Remove this step.")
        typed, given = _arguments(step, verb)
        call = table.call_of(verb.make_context(verb.name, typed))
        if not isinstance(verb, ActionCommand):
            return call.invoke(replace(session, given=given))
        if call.context.params.pop("entry") or call.folder:
            raise IdyllError("An action that is a step acts on the same entry and idyll. Remove the option.")
        inner = steps_of(verb.action, call.context.params, session)
    except Interrupted:
        raise
    except (IdyllError, click.ClickException) as error:
        problem = str(error) if isinstance(error, IdyllError) else error.format_message()
        path = table.actions(session).get(step.within[-1], "") if step.within else ""
        raise IdyllError(f"The step `{step.line}` failed, so the action was stopped. {problem}", path) from error
    if step.verb in step.within:
        raise calls_itself([*step.within[step.within.index(step.verb) :], step.verb], verb.action)
    return [replace(each, within=(*step.within, step.verb)) for each in inner]


def _after(session: Session, effects: Sequence[Effect]) -> Session:
    changes = {path: new for e in effects if isinstance(e, Commit | Write) for path, new in e.changes.items()}
    return replace(session, snapshot=session.snapshot.with_changes(changes)) if changes else session


def _in_one_commit(effects: Sequence[Effect]) -> list[Effect]:
    """A round knows a command's commit by one trailer, so a second would be taken for the first."""
    commits = [effect for effect in effects if isinstance(effect, Commit)]
    changes = {path: new for commit in commits for path, new in commit.changes.items()}
    one = [Commit("; ".join(commit.message for commit in commits), changes)] if commits else []
    return [*one, *(effect for effect in effects if not isinstance(effect, Commit))]
