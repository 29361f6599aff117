import click

from bot.core.errors import IdyllError
from bot.core.idyll import Idyll
from bot.core.text import decode
from bot.goal.find import idyll_folders
from bot.verbs.shared.calibration_text import calibration_data, calibration_doc
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.verify.judge.calibration import corrected_cases, labelled_cases, replay


@click.command(cls=Verb)
@click.option("--cases", "file", metavar="FILE", help="Replay the labelled cases in this JSON Lines file instead.")
@pass_session
def command(session: Session, file: str | None) -> Reply:
    """Replay your corrections, and show how often the judge now agrees with them.

    Exits 0 if every case got a verdict, right or wrong, and 2 if not.
    """
    judge = session.verifier.judge
    idyll = Idyll(".", "") if file and not idyll_folders(session.snapshot) else session.idyll
    scope = session.verifier.scope(idyll, session.snapshot)
    if file is None:
        cases, warnings = corrected_cases(scope)
    elif session.read_file:
        cases, warnings = labelled_cases(decode(session.read_file(file)), file, scope), []
    else:
        raise IdyllError("`--cases` reads a file from the disk, so it works only in a shell.")
    if cases and not judge.model_client.available:
        raise IdyllError("Replaying cases needs the model. Set ANTHROPIC_API_KEY.")
    calibration = replay(cases, judge, warnings)
    return Reply(
        calibration_doc(calibration, idyll.settings),
        calibration_data(calibration, idyll.settings),
        exit_code=2 if calibration.unanswered else 0,
    )
