"""A command on its way from a comment to its verb."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.core.doc import Doc
from bot.core.effects import Effect
from bot.core.hub import Comment
from bot.core.snapshot import Snapshot
from bot.rounds.comments import Typed
from bot.rounds.reconcile import Reconciler


@dataclass(frozen=True)
class Request:
    typed: Typed
    comment: Comment
    snapshot: Snapshot
    folder: str
    """The idyll whose issue the comment is on, if it is on one."""
    reconciler: Reconciler
    """For what the round has observed. A verb only reads it."""


RunVerb = Callable[[Request], tuple[Doc, Sequence[Effect]]]
"""Runs a verb. A person's mistake comes back as a reply."""
