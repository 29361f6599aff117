"""`triage` decides what becomes of an item in the inbox."""

from collections.abc import Sequence

import click

from bot.core import paths
from bot.core.effects import Commit
from bot.core.errors import IdyllError
from bot.core.text import listing
from bot.threads import inbox_messages
from bot.threads.inbox import DECLINED, DEFERRED, DONE, NEW, PLANNED, Item, read_items, with_item, with_state
from bot.verbs.shared.session import FREE_TEXT, Reply, Session, Verb, pass_session

STATES = {"plan": PLANNED, "defer": DEFERRED, "decline": DECLINED, "done": DONE}
"""The state in which each decision leaves an item."""


@click.command(cls=Verb, sees_inbox=True, context_settings=FREE_TEXT)
@click.argument("number", required=False, metavar="[N")
@click.argument("decision", required=False, metavar="plan|defer|decline|done")
@click.argument("why", nargs=-1, metavar="[WHY]]")
@pass_session
def command(session: Session, number: str | None, decision: str | None, why: tuple[str, ...]) -> Reply:
    """Make an item of INBOX.md a task, an idea or nothing. Alone, it lists those that are open.

    `done` settles an item that was planned, as closing its task does.
    """
    path = session.idyll.path(paths.INBOX)
    items = read_items(session.snapshot, path)
    if number is None:
        open_items = _only_open(items)
        doc = inbox_messages.inbox(open_items) or ["Nothing is waiting in the inbox."]
        return Reply(doc, {"items": inbox_messages.items_data(open_items)})

    item = _find_item(items, number, path)
    state = _read_state(decision or "", item)
    data = {"number": item.number, "state": state}
    if state == item.state:
        return Reply([f"Item {item.number} is already {state}."], data)

    inbox = with_state(session.snapshot, item, state, session.scope.today, session.who(), " ".join(why))
    commit = Commit(f"Triage {item.number}: {state}", {path: inbox, **_changes_to_ideas(session, item, state)})
    return Reply([inbox_messages.triaged(item, state)], data, [commit])


def _only_open(items: Sequence[Item]) -> list[Item]:
    return [item for item in items if item.state in (NEW, PLANNED)]


def _find_item(items: Sequence[Item], number: str, path: str) -> Item:
    for item in items:
        if str(item.number) == number.strip("#.:"):
            return item
    if open_numbers := [str(item.number) for item in _only_open(items)]:
        raise IdyllError(f"There is no item {number}. Open: {listing(open_numbers, most=12)}.", path)
    raise IdyllError(f"There is no item {number}. Nothing is waiting.", path)


def _read_state(decision: str, item: Item) -> str:
    """Return the state that a decision asks for. The state's own name will do too: `planned` for `plan`."""
    word = decision.lower().rstrip(".,:;")
    if word in STATES:
        return STATES[word]
    if word in STATES.values():
        return word
    raise IdyllError(f"Say what becomes of it: `idyll triage {item.number} plan`, `defer`, `decline` or `done`.")


def _changes_to_ideas(session: Session, item: Item, state: str) -> dict[str, bytes]:
    """Return the change that keeps IDEAS.md in step with an item's new state, if one is needed."""
    snapshot = session.snapshot
    path = session.idyll.path(paths.IDEAS)
    for idea in read_items(snapshot, path):
        if idea.text == item.text:
            idea_state = state
            if state == PLANNED:  # an item is open in only one list at a time
                idea_state = DECLINED
            return {path: with_state(snapshot, idea, idea_state, session.scope.today, session.who(), "see the inbox")}
    if state == DEFERRED:
        _, content = with_item(snapshot, path, item.text)
        return {path: content}
    return {}
