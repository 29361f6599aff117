"""`try` opens an experiment."""

import click

from bot.core import paths
from bot.core.days import read_day
from bot.core.decisions import decision_text
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.text import day_name, one_line
from bot.progress.experiments import read_experiments
from bot.progress.page import experiment_opened
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("what", nargs=-1, required=True)
@click.option("--for", "criterion_id", metavar="ID", required=True, help="The criterion that it should move.")
@click.option("--until", metavar="DATE", required=True, help="When to grade it, such as 2027-02-01 or 3w.")
@pass_session
def command(session: Session, what: tuple[str, ...], criterion_id: str, until: str) -> Reply:
    """Open an attempt in the world. It is graded on its date."""
    criterion = session.idyll.find(criterion_id)
    today = session.scope.today
    text = one_line(" ".join(what), 500)
    end = read_day(until, today)
    if end <= today:
        raise IdyllError(f"An attempt needs time to show, and {day_name(end)} isn't after today. Name a later day.")
    if not text:
        raise IdyllError("Say what you are going to try.")

    already_running = [
        experiment.what
        for experiment in read_experiments(session.scope)
        if experiment.criterion == criterion.id and experiment.until > today
    ]
    fields = {"for": criterion.id, "until": end.isoformat(), "wording": criterion.fingerprint}
    path = session.new_record(paths.DECISIONS, "try")
    record = decision_text("try", today, session.who(), fields, text)
    return Reply(
        experiment_opened(text, criterion.id, day_name(end, today), already_running),
        {"path": path, "criterion": criterion.id, "until": end},
        [Commit(f"Try: {text}", {path: record})],
    )
