from collections.abc import Iterator

import click

from bot.core.errors import IdyllError
from bot.core.idyll import Broken, Idyll, Judged, Measure
from bot.core.result import Reason
from bot.goal.find import find_idylls
from bot.install import doctor_settings as settings
from bot.install import doctor_workflows as workflows
from bot.install.doctor import doctor_doc
from bot.install.templates import workflows as generated
from bot.render.report import warnings_of
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

NO_KEY = "Some criteria are prose, and ANTHROPIC_API_KEY isn't set here. On GitHub it must be an Actions secret."


@click.command(cls=Verb, shell_only=True)
@pass_session
def command(session: Session) -> Reply:
    """Check the folder, the workflows and, with GITHUB_TOKEN, the repository's settings, and print each fix.

    It runs no command and asks no model. Exits 1 if there is something to fix.
    """
    assert session.install
    idylls, branch = find_idylls(session.snapshot), session.install.default_branch()
    problems = [] if idylls else ["There is no IDEAL.md. Run `idyll init` to make one."]
    notes: list[str] = []
    for idyll in idylls:
        try:
            if isinstance(idyll, Broken):
                raise idyll.error
            problems += _folder(session, idyll, notes)
        except IdyllError as error:
            problems.append(str(error))
    if rules := session.github.api.rules():
        problems += settings.problems(rules)
    notes += settings.notes(rules) if rules else [settings.NO_TOKEN]
    branch = rules.default_branch if rules else branch
    problems += workflows.problems(session.snapshot, generated(session.install.templates(), "./", branch), branch)
    notes = list(dict.fromkeys(notes))
    return Reply(doctor_doc(problems, notes), {"problems": problems, "notes": notes}, exit_code=int(bool(problems)))


def _folder(session: Session, idyll: Idyll, notes: list[str]) -> Iterator[str]:
    measured = [criterion.id for criterion in idyll.criteria if isinstance(criterion.procedure, Measure)]
    report = session.verifier.verify(idyll, session.snapshot, measured)
    notes += warnings_of(report)
    if not session.verifier.judge.model_client.available and any(
        isinstance(c.procedure, Judged) for c in idyll.criteria
    ):
        notes.append(NO_KEY)
    for criterion, result in report:
        if result.reason in (Reason.AMBIGUOUS, Reason.UNREADABLE):
            yield f"{idyll.path()}:{criterion.line}: {result.explanation} {result.next}"
