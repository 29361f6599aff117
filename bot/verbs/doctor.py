"""`doctor` checks that a goal and its repository are set up to work."""

from collections.abc import Iterator

import click

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Broken, Idyll, Judged
from bot.core.install import COPIED_ACTION
from bot.core.result import Reason
from bot.core.snapshot import Snapshot
from bot.goal.find import find_idylls
from bot.install import doctor_commands, doctor_settings, doctor_workflows
from bot.install.doctor import doctor_doc
from bot.install.doctor_sources import source_problems
from bot.install.templates import workflows
from bot.install.upgrade import UPGRADE, Installed, has_other_copy, installed_workflows
from bot.render.report import warnings_of
from bot.verbs.shared.measures import measured_ids
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

NO_KEY = "Some criteria are prose, and ANTHROPIC_API_KEY isn't set here. On GitHub it must be an Actions secret."
NO_STEWARD_KEY = (
    "The steward is on, and ANTHROPIC_API_KEY isn't set here. Without it, your words are kept but not read. "
    "On GitHub it must be an Actions secret."
)
WORDS_WAIT = "Plain words on the status issue start no job under it. They wait for the next round, and aren't lost."


@click.command(cls=Verb, shell_only=True)
@pass_session
def command(session: Session) -> Reply:
    """Check the folder, the workflows and, with GITHUB_TOKEN, the repository's settings, and print each fix.

    It tries `setup:` and each command in a scratch copy, and asks no model. Exits 1 if there is something to fix.
    """
    assert session.install
    problems, notes = _check_idylls(session)

    branch = session.install.default_branch()
    if settings := session.github.api.settings():
        problems += doctor_settings.problems(settings)
        notes += doctor_settings.notes(settings)
        branch = settings.default_branch
    else:
        notes.append(doctor_settings.NO_TOKEN)

    templates = session.install.templates()
    installed = installed_workflows(session.snapshot, templates, branch)
    expected_workflows = workflows(templates, "./", branch)
    for workflow in installed:
        if workflow.outdated:  # it still works, so it is held against its own release
            expected_workflows[workflow.path] = workflow.original
            notes.append(_outdated_note(workflow))
    problems += doctor_workflows.problems(session.snapshot, expected_workflows, branch)
    if has_other_copy(session.snapshot, session.install):
        notes.append(f"{COPIED_ACTION}: This copy of the action differs from this program. {UPGRADE}")

    notes = list(dict.fromkeys(notes))
    return Reply(doctor_doc(problems, notes), {"problems": problems, "notes": notes}, exit_code=int(bool(problems)))


def _outdated_note(workflow: Installed) -> str:
    sentences = [f"{workflow.path}: An earlier release wrote this. It works, but misses some events."]
    if "issue_comment" in workflow.original:
        sentences.append(WORDS_WAIT)
    return " ".join([*sentences, UPGRADE])


def _check_idylls(session: Session) -> tuple[list[str], list[str]]:
    """Return the problems in the idylls' folders, and the notes about them. The judge isn't asked."""
    idylls = find_idylls(session.snapshot)
    if not idylls:
        return ["There is no IDEAL.md. Run `idyll init` to make one."], []

    problems: list[str] = []
    notes: list[str] = []
    for idyll in idylls:
        if isinstance(idyll, Broken):
            problems.append(str(idyll.error))
            continue
        problems += map(str, source_problems(session.snapshot, idyll.folder))
        try:
            report = session.verifier.verify(idyll, session.snapshot, measured_ids(idyll))
            problems += _command_problems(session, idyll)
        except IdyllError as error:
            problems.append(str(error))
            continue
        notes += warnings_of(report)
        notes += _missing_evidence(session.snapshot, idyll)
        if _has_prose(idyll) and not session.verifier.judge.model_client.available:
            notes.append(NO_KEY)
        if idyll.settings.steward != "off" and not session.verifier.judge.model_client.available:
            notes.append(NO_STEWARD_KEY)
        for criterion, result in report:
            if result.reason in (Reason.AMBIGUOUS, Reason.UNREADABLE):
                problems.append(f"{idyll.path()}:{criterion.line}: {result.explanation} {result.next}")
    return problems, notes


def _command_problems(session: Session, idyll: Idyll) -> list[str]:
    """Return what would keep the gate from measuring the commands. There is no gate before the first commit."""
    repository = session.git()
    if repository and (head := repository.resolve("HEAD")):
        return doctor_commands.problems(idyll, session.snapshot, head, session.verifier)
    return []


def _missing_evidence(snapshot: Snapshot, idyll: Idyll) -> Iterator[str]:
    """Yield each `from:` of a judged or asked criterion that names no file. It may be one that is yet to be written."""
    for criterion in idyll.criteria:
        if not isinstance(criterion.procedure, Judged | Ask):
            continue
        for source in criterion.sources:
            pattern, _ = paths.split_section(source)
            if not paths.select(snapshot, idyll.folder, [pattern]):
                yield f"{idyll.path()}:{criterion.line}: No file matches `{source}`. Add it, or correct `from:`."


def _has_prose(idyll: Idyll) -> bool:
    return any(isinstance(criterion.procedure, Judged) for criterion in idyll.criteria)
