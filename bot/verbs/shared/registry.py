"""The verbs by name. Each is imported when it is asked for, so one verb never pays for the others."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import date, datetime
from importlib import import_module
from itertools import pairwise

import click

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.goal.find import idyll_folders, nearest_idyll, read_idyll
from bot.verbs.shared.session import Reply, Session, Verb

GROUPS = {
    "Day to day": ("status", "log", "try", "attest", "why", "verify", "help"),
    "Setting up": ("init", "add", "sharpen", "records", "doctor"),
    "Getting work done": ("next", "work", "diverge", "loop", "distill"),
    "Settling changes": ("gate", "select", "lock", "reopen", "override"),
    "Correcting the judge": ("dispute", "calibrate"),
    "Threads": ("open", "set", "resume", "consult"),
    "The inbox, and the end": ("send", "triage", "audit", "done"),
}
VERBS = tuple(name for names in GROUPS.values() for name in names)
OWN = ("round", "action")
"""Commands that are no verbs: they run the bot, and can't be given in a comment."""
DATE = click.DateTime(["%Y-%m-%d"])

_IN = click.Option(["--in", "folder_"], metavar="FOLDER", help="Act on the idyll in this folder.")
_JSON = click.Option(["--json", "json_"], is_flag=True, help="Print JSON.")
TODAY = click.Option(["--today", "today_"], type=DATE, metavar="DATE", help="Act as if today were this date.")


@dataclass(frozen=True)
class Call:
    """A verb with its arguments read, before there is a session to run it in."""

    context: click.Context
    folder: str | None = None
    json: bool = False
    today: date | None = None

    def session_in(self, session: Session) -> Session:
        """Return the session in the folder that `--in` names."""
        if self.folder:
            return replace(session, here=paths.resolve(session.here, self.folder))
        return session

    def invoke(self, session: Session) -> Reply:
        """Run a built-in verb."""
        self.context.obj = self.session_in(session)
        reply = self.context.command.invoke(self.context)
        assert isinstance(reply, Reply)
        return reply


def actions(session: Session, words: Sequence[str] = ()) -> dict[str, str]:
    """The files of the goal's own verbs, by name. `words` are those after the verb, where `--in` may name the goal."""
    split = [part for word in words for part in (word.split("=", 1) if word.startswith("--in=") else [word])]
    folder = next((value for word, value in pairwise(split) if word == "--in"), ".")
    try:
        home = nearest_idyll(session.snapshot, paths.resolve(session.here, folder)).folder
    except IdyllError:
        return {}
    if not session.snapshot.under(paths.resolve(home, paths.ACTIONS)):
        return {}
    from bot.threads.actions import action_paths

    return {name: path for name, path in action_paths(session.snapshot, home).items() if name not in (*VERBS, *OWN)}


def verb(name: str, shell: bool = True, session: Session | None = None, words: Sequence[str] = ()) -> Verb:
    """The verb's one definition, with the options that every verb has. With a session, it may be an action."""
    own = actions(session, words) if session and name not in VERBS else {}
    if name not in VERBS and name not in own:
        if session and (home := _home_of(name, session)):
            read_idyll(session.snapshot, home)  # if that is broken, it is the cause
            raise IdyllError(f"`{name}` is an action of another idyll. Add `--in /{home.removesuffix('.')}`.")
        known = (*VERBS, *own, *(OWN if shell else ()))
        raise IdyllError(f"There is no verb `{name}`.{did_you_mean(name, known) or ' `idyll help` lists them.'}")
    if session and name in own:
        command = _action(session, name, own)
    else:
        command = copy(built_in(name))
    if command.shell_only and not shell:
        raise IdyllError(f"`{name}` works only in a shell.")
    command.name, command.add_help_option = name, shell
    command.params = [*command.params, _IN, *([_JSON, TODAY] if shell else [])]
    return command


def built_in(name: str) -> Verb:
    command: Verb = import_module(f"bot.verbs.{name}").command
    return command


def _action(session: Session, name: str, files: Mapping[str, str]) -> Verb:
    from bot.verbs.shared.actions import build, verbs_run_by  # `verify` starts faster without it

    command = build(session, name, files[name])
    steps = verbs_run_by(command.action, session.snapshot, files)
    command.sees_inbox = any(built_in(step).sees_inbox for step in steps if step in VERBS)
    return command


def _home_of(action: str, session: Session) -> str:
    folders = idyll_folders(session.snapshot)
    places = {folder: f"{folder}/{paths.ACTIONS}/{action}.md".removeprefix("./") for folder in folders}
    return next((folder for folder, path in places.items() if path in session.snapshot), "")


def call_of(context: click.Context) -> Call:
    today: datetime | None = context.params.pop("today_", None)
    folder, json = context.params.pop("folder_", None), context.params.pop("json_", False)
    return Call(context, folder, json, today.date() if today else None)
