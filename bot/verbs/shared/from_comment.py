"""Runs a verb that was given in a comment."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import click

from bot.core.doc import Command, Doc
from bot.core.effects import Effect
from bot.core.errors import IdyllError
from bot.core.install import Install
from bot.core.process import Runner
from bot.core.repository import Interrupted
from bot.core.words import NEW_PARAGRAPH
from bot.llm.messages import ModelError
from bot.sync.comments import TypedCommand
from bot.sync.markers import Marker
from bot.sync.request import CommandRequest
from bot.verbs.shared import registry
from bot.verbs.shared.dispatch import run_call
from bot.verbs.shared.help_text import signature
from bot.verbs.shared.session import Reply, Session, Verb
from bot.verbs.shared.words import is_sentence, keep_plain_words, keep_sentence, unknown_verb_error
from bot.verify.verifier import Verifier

BUG = "That ran into a bug in Idyll, and changed nothing. The log of this run has what a report needs."
TEXT_NOT_KEPT = "The text below the command wasn't used or kept. To keep it, put it below `/idyll log`."


def run_from_comment(
    request: CommandRequest, verifier: Verifier, rerun: Runner, home: str, install: Install
) -> tuple[Doc, Sequence[Effect]]:
    """Run a command, and return its reply and effects.

    Whatever is wrong with the command becomes the reply, so that it can't hold up later rounds.
    """
    comment = request.comment
    clock = replace(verifier.clock, now=comment.created)  # records are dated by the comment
    session = Session(
        snapshot=request.snapshot,
        here=Marker(request.issue_key).folder or home,
        verifier=replace(verifier, clock=clock),
        who=lambda: comment.author.login,
        git=lambda: request.repository,
        rerun=rerun,
        request=request,
        install=install,
    )
    try:
        reply = _run(request, session)
    except Interrupted:
        raise
    except (IdyllError, ModelError) as error:
        if request.by_steward:
            raise
        return [str(error)], ()
    except Exception as error:
        logging.getLogger("idyll").exception("A verb failed")
        if request.by_steward:
            raise IdyllError(BUG) from error
        return [BUG], ()
    return reply.doc, reply.effects


def _run(request: CommandRequest, session: Session) -> Reply:
    if request.typed.plain:
        return keep_plain_words(replace(session, snapshot=request.with_inbox()), request)
    named = registry.session_for_words(session, request.typed.arguments)
    if is_sentence(named, request.typed):
        return keep_sentence(named, request)
    try:
        verb = registry.verb(request.typed.verb, shell=False, session=session, words=request.typed.arguments)
    except registry.UnknownVerb as unknown:
        raise unknown_verb_error(named, request.typed, unknown) from None
    if verb.sees_inbox:
        session = replace(session, snapshot=request.with_inbox())
    try:
        call = registry.call_of(verb.make_context(verb.name, _words_for(verb, request.typed)))
        reply = run_call(call, session)
    except click.ClickException as error:
        mistake = error.format_message()
        if not mistake.endswith((".", "?", "?)")):
            mistake += "."
        if request.by_steward:
            raise IdyllError(f"{mistake} Write it as `{signature(verb)}`.") from error
        return Reply([(mistake, " Write it as ", Command(signature(verb)), ".")])
    if request.typed.below and reply.effects and not verb.takes_text_below and not request.is_listened_to:
        return replace(reply, doc=[*reply.doc, TEXT_NOT_KEPT])
    return reply


def _words_for(verb: Verb, typed: TypedCommand) -> list[str]:
    words = list(typed.arguments)
    if typed.below and verb.takes_text_below:
        words.append(NEW_PARAGRAPH + typed.below)
    return words
