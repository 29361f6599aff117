"""Write and read a person's corrections of the judge. Each overrules one verdict, and can be replayed as a case."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from bot.core import paths
from bot.core.decisions import decision_text, read_decision
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion
from bot.core.markdown import blocks
from bot.core.result import Verdict
from bot.core.scope import Scope
from bot.core.text import digest
from bot.verify.judge.evidence import Evidence

MOST_COPIED_BYTES = 200_000
CASE_HEADING = "## The case"


@dataclass(frozen=True)
class Correction:
    path: str
    day: date
    by: str
    id: str
    """The id of the criterion."""
    verdict: Verdict
    why: str
    basis: str
    criterion: str
    """The criterion's text on that day."""
    files: Mapping[str, str]
    """The text of each evidence file on that day, if the evidence was copied."""


def basis(criterion: Criterion, evidence: Evidence) -> str:
    """Return a digest of what a verdict rests on. When it changes, a correction of that verdict lapses."""
    return digest(criterion.wording or criterion.text, evidence.digest)


def correction_text(
    criterion: Criterion, evidence: Evidence, files: Mapping[str, str], verdict: Verdict, day: date, by: str, why: str
) -> str:
    """Write a correction's file, with a copy of the criterion and of `files`."""
    fields = {"criterion": criterion.id, "verdict": verdict.value, "basis": basis(criterion, evidence)}
    copies = [_fenced(f"file {json.dumps(path, ensure_ascii=False)}", text) for path, text in files.items()]
    body = [f"> {' '.join(why.split())}", CASE_HEADING, _fenced("criterion", criterion.text), *copies]
    return decision_text("correction", day, by, fields, "\n\n".join(body))


def _fenced(label: str, text: str) -> str:
    """Put the text in a code block whose fence is longer than any run of tildes in it."""
    fence = "~" * max([3, *(len(run) + 1 for run in re.findall("~+", text))])
    return f"{fence}{label}\n{text.removesuffix(chr(10))}\n{fence}"


def read_corrections(scope: Scope) -> tuple[list[Correction], list[str]]:
    """Return the corrections, oldest first, and a warning for each file that isn't one.

    A correction is left out if a later one, of the same criterion and basis, took it back.
    """
    corrections = []
    warnings = []
    for path in scope.snapshot.under(scope.idyll.path(paths.CORRECTIONS)):
        if not path.endswith(".md") or path.endswith("/README.md"):
            continue
        try:
            corrections.append(_read_correction(scope.snapshot.text(path), path))
        except (IdyllError, KeyError, ValueError):
            warnings.append(f"`{path}` can't be read as a correction. Delete it and use `idyll dispute` again.")
    corrections.sort(key=lambda correction: correction.day)
    newest = {(correction.id, correction.basis): correction for correction in corrections}
    standing = [correction for correction in corrections if newest[correction.id, correction.basis] is correction]
    return standing, warnings


def _read_correction(text: str, path: str) -> Correction:
    decision = read_decision(text, path)
    quoted_why, case = re.split(rf"(?m)^{CASE_HEADING}\s*$", decision.note, maxsplit=1)
    why = re.sub(r"(?m)^> ?", "", quoted_why)
    copies = {token.info.strip(): token.content for token in blocks(case) if token.type == "fence"}
    files = {}
    for label, copy in copies.items():
        if label.startswith("file "):
            files[str(json.loads(label.removeprefix("file ")))] = copy
    return Correction(
        path=path,
        day=decision.day,
        by=decision.by,
        id=decision.fields["criterion"],
        verdict=Verdict(decision.fields["verdict"]),
        why=" ".join(why.split()),
        basis=decision.fields["basis"],
        criterion=copies["criterion"].strip(),
        files=files,
    )


def guiding(corrections: Sequence[Correction]) -> Sequence[Correction]:
    """Return the corrections that guide the judge. The newest third is held out, so `calibrate` has unseen cases."""
    return corrections[: len(corrections) * 2 // 3]
