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
from bot.llm.messages import ModelError
from bot.sync.markers import Marker
from bot.sync.request import CommandRequest
from bot.verbs.shared import registry as table
from bot.verbs.shared.dispatch import run_call
from bot.verbs.shared.help_text import signature
from bot.verbs.shared.session import Session
from bot.verify.verifier import Verifier

BUG = "That ran into a bug in Idyll, and changed nothing. The log of this run has what a report needs."


def run_from_comment(
    request: CommandRequest, verifier: Verifier, rerun: Runner, home: str, install: Install
) -> tuple[Doc, Sequence[Effect]]:
    """Whatever is wrong with a command gets a reply, so that it can't hold up later rounds."""
    comment = request.comment
    session = Session(
        request.snapshot,
        Marker(request.issue_key).folder or home,
        replace(verifier, clock=replace(verifier.clock, now=comment.created)),  # records are dated by the comment
        who=lambda: comment.author.login,
        git=lambda: request.repository,
        rerun=rerun,
        request=request,
        install=install,
    )
    try:
        verb = table.verb(request.typed.verb, False, session, request.typed.arguments)
        if verb.sees_inbox:
            session = replace(session, snapshot=request.with_inbox())
        try:
            reply = run_call(table.call_of(verb.make_context(verb.name, list(request.typed.arguments))), session)
        except click.ClickException as error:
            return [(error.format_message(), " Write it as ", Command(signature(verb)), ".")], ()
    except Interrupted:
        raise
    except (IdyllError, ModelError) as error:
        return [str(error)], ()
    except Exception:
        logging.getLogger("idyll").exception("A verb failed")
        return [BUG], ()
    return reply.doc, reply.effects
