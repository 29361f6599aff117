import click

from bot.core import paths
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.text import listing
from bot.threads import inbox_messages as words
from bot.threads.inbox import DECLINED, DEFERRED, DONE, NEW, PLANNED, read_items, with_item, with_state
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session

DECISIONS = {"plan": PLANNED, "defer": DEFERRED, "decline": DECLINED, "done": DONE}


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("number", required=False, metavar="[N")
@click.argument("decision", required=False, metavar="plan|defer|decline|done")
@click.argument("why", nargs=-1, metavar="[WHY]]")
@pass_session
def command(session: Session, number: str | None, decision: str | None, why: tuple[str, ...]) -> Reply:
    """Make an item of INBOX.md a task, an idea or nothing. Alone, it lists those that are open.

    `done` settles an item that was planned, as closing its task does.
    """
    snapshot, path, ideas = session.snapshot, session.idyll.path(paths.INBOX), session.idyll.path(paths.IDEAS)
    items = read_items(snapshot, path)
    unsettled = [item for item in items if item.state in (NEW, PLANNED)]
    if number is None:
        return Reply(
            words.inbox(unsettled) or ["Nothing is waiting in the inbox."], {"items": words.items_data(unsettled)}
        )
    if not (item := next((item for item in items if str(item.number) == number.strip("#.:")), None)):
        known = f"Open: {listing([str(i.number) for i in unsettled], most=12)}." if unsettled else "Nothing is waiting."
        raise IdyllError(f"There is no item {number}. {known}", path)
    typed = (decision or "").lower().rstrip(".,:;")
    if not (state := DECISIONS.get(typed, typed if typed in DECISIONS.values() else "")):
        raise IdyllError(f"Say what becomes of it: `idyll triage {item.number} plan`, `defer`, `decline` or `done`.")
    data = {"number": item.number, "state": state}
    if state == item.state:
        return Reply([f"Item {item.number} is already {state}."], data)
    reason, today, who = " ".join(why), session.scope.today, session.who()
    changes = {path: with_state(snapshot, item, state, today, who, reason)}
    idea = next((idea for idea in read_items(snapshot, ideas) if idea.text == item.text), None)
    if state == DEFERRED and not idea:
        changes[ideas] = with_item(snapshot, ideas, item.text)[1]
    elif idea:  # it lives in one list at a time
        changes[ideas] = with_state(
            snapshot, idea, DECLINED if state == PLANNED else state, today, who, "see the inbox"
        )
    commit = Commit(f"Triage {item.number}: {state}", changes)
    return Reply([words.triaged(item, state)], data, [commit])
