"""Judges one entry of a register, such as a piece of writing, by the goal's prose criteria."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Judged
from bot.core.text import listing
from bot.render.report import report_doc, reports_data
from bot.threads.entries import find_entry
from bot.verbs.shared.entry import current_entry
from bot.verbs.shared.session import Reply, Session
from bot.verify.verifier import Verifier


def verify_piece(session: Session, verifier: Verifier, typed: str, only: Sequence[str]) -> Reply:
    """Judge the entry in place of each prose criterion's own evidence. The goal's verdicts stay as they are."""
    idyll = session.idyll
    name = typed or current_entry(session)
    if not name:
        raise IdyllError("Say this in an entry's thread, or name the entry: `idyll verify --entry SET/NAME`.")
    entry = find_entry(session.snapshot, idyll.folder, name)
    wanted = [idyll.find(each) for each in dict.fromkeys(only)] or idyll.criteria
    prose = [criterion for criterion in wanted if isinstance(criterion.procedure, Judged)]
    if not prose:
        raise IdyllError("Only a criterion in plain prose can be judged on one entry, and there is none here.")

    criteria = tuple(_reading(criterion, entry.path) for criterion in prose)
    piece = replace(idyll, title=f"{entry.title} ({entry.name})", criteria=criteria)
    report = replace(verifier, recall=None).verify(piece, session.snapshot)
    doc = list(report_doc(report))
    left_out = [criterion.id for criterion in wanted if criterion not in prose and not criterion.hidden]
    if left_out:
        doc.append(f"Not checked, since only prose is judged on one entry: {listing([f'`{id}`' for id in left_out])}.")
    data = reports_data([report], verifier.clock.now.date()) | {"entry": entry.name, "left_out": left_out}
    return Reply(doc, data, exit_code=int(not report.satisfied))


def _reading(criterion: Criterion, path: str) -> Criterion:
    """Return the criterion with one file as its evidence. Its text says so too, since the judge is shown that."""
    text = re.sub(r"(?im)^(\W*from\W*?:).*", lambda line: f"{line[1]} {path}", criterion.text)
    return replace(criterion, text=text, sources=(f"/{path}",))
