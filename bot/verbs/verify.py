"""`verify` gives a verdict on each criterion. People run it most, so it imports little."""

from dataclasses import replace

import click

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.idyll import Broken, Idyll
from bot.core.result import Report
from bot.goal.find import find_idylls, idyll_folders, nearest_idyll
from bot.render.report import report_doc, reports_data
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb)
@click.argument("path", default=".")
@click.option("--only", metavar="ID", multiple=True, help="Check just this criterion. May be repeated.")
@click.option("--exclude", metavar="PATH", multiple=True, help="Leave out the idylls in this folder or glob.")
@click.option("--no-judge", is_flag=True, help="Make no model call.")
@click.option(
    "--entry",
    metavar="[SET/NAME]",
    is_flag=False,
    flag_value="",
    help="Judge this entry by the prose criteria. In its thread it needn't be named.",
)
@pass_session
def command(
    session: Session, path: str, only: tuple[str, ...], exclude: tuple[str, ...], no_judge: bool, entry: str | None
) -> Reply:
    """Check every criterion against its evidence.

    Exits 0 if all are satisfied, 1 if not, and 2 if an idyll can't be read.
    """
    snapshot = session.snapshot
    folder = _find_folder(session, path)
    verifier = replace(session.verifier, judging=not no_judge, runner=session.rerun or session.verifier.runner)
    if entry is not None:
        from bot.verbs.shared.piece import verify_piece  # `verify` starts faster without it

        return verify_piece(replace(session, here=folder), verifier, entry, only)

    idylls = find_idylls(snapshot, folder, exclude) or [nearest_idyll(snapshot, folder)]
    reports: list[Report | Broken]
    if only:
        reports = [verifier.verify(idyll, snapshot, ids) for idyll, ids in _named_criteria(idylls, only).items()]
    else:
        reports = verifier.verify_all(idylls, snapshot)
    if len(reports) == 1 and isinstance(reports[0], Broken):
        raise reports[0].error
    return Reply(
        [block for report in reports for block in report_doc(report)],
        reports_data(reports, verifier.clock.now.date()),
        exit_code=max(_exit_code(report) for report in reports),
    )


def _find_folder(session: Session, path: str) -> str:
    """Return the folder that a path names. A file stands for the folder that it is in."""
    snapshot = session.snapshot
    folder = paths.resolve(session.here, path)
    if folder in snapshot:
        folder = paths.parent(folder)
    if folder == "." or snapshot.under(folder):
        return folder
    if known := idyll_folders(snapshot):
        advice = did_you_mean(folder, known)
        if any(isinstance(idyll, Idyll) and idyll.get(path) for idyll in find_idylls(snapshot, ".", ())):
            advice = f" To check that criterion, write `--only {path}`."
        raise IdyllError(f"There is no folder `{folder}`.{advice}")
    return folder  # the caller will find that there is no idyll at all, which is the more useful error


def _named_criteria(idylls: list[Idyll | Broken], names: tuple[str, ...]) -> dict[Idyll, set[str]]:
    """Return the ids that the names stand for, in whichever idylls have them. Each name must be in at least one."""
    ids: dict[Idyll, set[str]] = {}
    for name in names:
        errors = []
        for idyll in idylls:
            if isinstance(idyll, Broken):
                errors.append(idyll.error)
                continue
            try:
                criterion = idyll.find(name)
            except IdyllError as error:
                errors.append(error)
            else:
                ids.setdefault(idyll, set()).add(criterion.id)
        if len(errors) == len(idylls):
            raise errors[0]
    return ids


def _exit_code(report: Report | Broken) -> int:
    if isinstance(report, Broken):
        return 2
    if report.satisfied:
        return 0
    return 1
