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
@pass_session
def command(session: Session, path: str, only: tuple[str, ...], exclude: tuple[str, ...], no_judge: bool) -> Reply:
    """Check every criterion against its evidence.

    Exits 0 if all are satisfied, 1 if not, and 2 if an idyll can't be read.
    """
    snapshot = session.snapshot
    folder = paths.resolve(session.here, path)
    folder = paths.parent(folder) if folder in snapshot else folder
    if folder != "." and not snapshot.under(folder) and (known := idyll_folders(snapshot)):
        raise IdyllError(f"There is no folder `{folder}`.{did_you_mean(folder, known)}")
    idylls = find_idylls(snapshot, folder, exclude) or [nearest_idyll(snapshot, folder)]
    verifier = replace(session.verifier, judging=not no_judge, runner=session.rerun or session.verifier.runner)
    reports: list[Report | Broken]
    if only:
        reports = [verifier.verify(idyll, snapshot, ids) for idyll, ids in _narrow(idylls, only).items()]
    else:
        reports = verifier.verify_all(idylls, snapshot)
    if len(reports) == 1 and isinstance(reports[0], Broken):
        raise reports[0].error
    return Reply(
        [block for report in reports for block in report_doc(report)],
        reports_data(reports, verifier.clock.now.date()),
        exit_code=max(2 if isinstance(report, Broken) else int(not report.satisfied) for report in reports),
    )


def _narrow(idylls: list[Idyll | Broken], parts: tuple[str, ...]) -> dict[Idyll, set[str]]:
    """The criteria that the parts name, in whichever idylls have them."""
    chosen: dict[Idyll, set[str]] = {}
    for part in parts:
        errors = []
        for idyll in idylls:
            try:
                if isinstance(idyll, Broken):
                    raise idyll.error
                id = idyll.find(part).id
                chosen.setdefault(idyll, set()).add(id)
            except IdyllError as error:
                errors.append(error)
        if len(errors) == len(idylls):
            raise errors[0]
    return chosen
