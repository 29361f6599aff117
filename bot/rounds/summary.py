"""What a round did, or would do."""

from typing import Any

from bot.core.doc import Block, Doc, Strong, titled
from bot.core.paths import STATE_BRANCH
from bot.render.report import tally
from bot.render.terminal import terminal
from bot.sync.verified import Verified
from bot.sync.writer import Writer


def round_summary(verified: Verified, writer: Writer, local: bool = False, proposed: bool = False) -> Doc:
    """Say where each idyll stands and what the round wrote. `proposed` adds how to merge a local state branch."""
    doc: list[Block] = []
    for progress in verified.progress:
        doc.append((Strong(f"{progress.idyll.title}:"), f" {tally(progress.checked).lower()}."))
    doc += [str(broken.error) for broken in verified.broken]
    doc += writes_doc(writer, local)
    if proposed:
        doc.append(f"To accept the new state: `git merge {STATE_BRANCH}`")
    return doc


def writes_doc(writer: Writer, local: bool = False) -> Doc:
    """List the writes that were made, those that were left out, and the problems."""
    left_out_title = "Would do"
    if local:
        left_out_title = "With a GitHub token, a round would also"
    doc = [
        *titled("Done", [write.what for write in writer.writes if write.done]),
        *titled(left_out_title, [write.what for write in writer.writes if not write.done]),
        *titled("Left undone", writer.problems),
    ]
    return doc or ["Nothing had changed, so nothing was written."]


def writes_data(writer: Writer) -> dict[str, Any]:
    return {
        "plan": [{"where": write.where, "what": terminal([write.what]), "done": write.done} for write in writer.writes],
        "problems": writer.problems,
    }
