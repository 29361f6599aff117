"""Finds a verb by its name. Each is imported when it is asked for, so one verb never pays for the others."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import date, datetime
from importlib import import_module
from itertools import pairwise

import click

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.goal.find import idyll_folders, named_folder, nearest_idyll, read_idyll
from bot.verbs.shared.session import Reply, Session, Verb

GROUPS = {
    "Day to day": ("status", "say", "log", "undo", "try", "attest", "why", "verify", "help"),
    "Setting up": ("init", "add", "sharpen", "records", "doctor"),
    "Getting work done": ("next", "work", "diverge", "loop", "grade", "distill", "steward"),
    "Settling changes": ("gate", "select", "lock", "unlock", "reopen", "approve", "override"),
    "Correcting the judge": ("dispute", "calibrate"),
    "Threads": ("open", "set", "resume", "consult"),
    "The inbox, and the end": ("send", "triage", "audit", "done"),
}
"""The built-in verbs, under the titles that `help` gives them. Each is a module of `bot.verbs`."""
VERBS = tuple(name for names in GROUPS.values() for name in names)
BOT_COMMANDS = ("round", "action")
"""Commands that aren't verbs: they run the bot, and can't be given in a comment."""
NEWER_VERBS = (
    "unlock",
    "approve",
    "grade",
    "say",
    "undo",
    "steward",
)
"""Version 0.1.0 didn't have these, so a goal may have an action of the same name. That action keeps it."""
RESERVED_NAMES = tuple(name for name in (*VERBS, *BOT_COMMANDS) if name not in NEWER_VERBS)
"""No action can have one of these names."""

_DATE = click.DateTime(["%Y-%m-%d"])
_IN = click.Option(["--in", "folder_"], metavar="FOLDER", help="Act on the idyll in this folder.")
_JSON = click.Option(["--json", "json_"], is_flag=True, help="Print JSON.")
TODAY = click.Option(["--today", "today_"], type=_DATE, metavar="DATE", help="Act as if today were this date.")


class UnknownVerb(IdyllError):
    """A word that names neither a verb nor an action."""

    def __init__(self, name: str, known: Sequence[str]) -> None:
        self.known = known
        self.advice = did_you_mean(name, known)
        super().__init__(f"There is no verb `{name}`.{self.advice or ' `idyll help` lists them.'}")


@dataclass(frozen=True)
class Call:
    """A verb with its arguments read, before there is a session to run it in."""

    context: click.Context
    folder: str | None = None
    json: bool = False
    today: date | None = None

    def session_in(self, session: Session) -> Session:
        """Return the session in the folder that `--in` names."""
        if not self.folder:
            return session
        if self.context.command.name == "init":  # it makes the folder
            return replace(session, here=paths.resolve(session.here, self.folder))
        return replace(session, here=named_folder(session.snapshot, session.here, self.folder))

    def invoke(self, session: Session) -> Reply:
        """Run a built-in verb."""
        self.context.obj = self.session_in(session)
        reply = self.context.command.invoke(self.context)
        assert isinstance(reply, Reply)
        return reply


def call_of(context: click.Context) -> Call:
    """Make a call from parsed arguments. The options that every verb has are taken out of the context."""
    folder = context.params.pop("folder_", None)
    json = context.params.pop("json_", False)
    today: datetime | None = context.params.pop("today_", None)
    if today:
        return Call(context, folder, json, today.date())
    return Call(context, folder, json)


def verb(name: str, shell: bool = True, session: Session | None = None, words: Sequence[str] = ()) -> Verb:
    """Return a verb's definition, with the options that every verb has. With a session, it may be an action.

    `words` are those after the verb, where `--in` may name the idyll that has the action.
    """
    command = definition(name, shell, session, words)
    if command.shell_only and not shell:
        raise IdyllError(f"`{name}` works only in a shell.")
    command.name = name
    command.add_help_option = shell
    command.params = [*command.params]  # a new list, since a copied command shares the original's
    if not (name == "say" and session and _in_is_a_plain_word(session, words)):
        command.params.append(_IN)
    if shell:
        command.params += [_JSON, TODAY]
    return command


def built_in(name: str) -> Verb:
    command: Verb = import_module(f"bot.verbs.{name}").command
    return command


def actions(session: Session, words: Sequence[str] = ()) -> dict[str, str]:
    """Return the path of each of the goal's actions, by name. `--in` among the `words` may name the goal."""
    try:
        home = nearest_idyll(session.snapshot, paths.resolve(session.here, _folder_named_in(words))).folder
    except IdyllError:
        return {}
    if not session.snapshot.under(paths.resolve(home, paths.ACTIONS)):
        return {}

    from bot.threads.actions import action_paths  # `verify` starts faster without it

    files = action_paths(session.snapshot, home)
    return {name: path for name, path in files.items() if name not in RESERVED_NAMES}


def session_for_words(session: Session, words: Sequence[str]) -> Session:
    """Return the session in the folder that `--in` names among a person's own words."""
    if _in_is_a_plain_word(session, words):
        return session
    return replace(session, here=named_folder(session.snapshot, session.here, _folder_named_in(words)))


def _in_is_a_plain_word(session: Session, words: Sequence[str]) -> bool:
    """Return whether `--in` names no folder, as in `meet --in Paris`, and there is no other idyll that it may mean."""
    try:
        folder = paths.resolve(session.here, _folder_named_in(words))
    except IdyllError:
        return False
    return len(idyll_folders(session.snapshot)) == 1 and not session.snapshot.under(folder)


def definition(name: str, shell: bool, session: Session | None, words: Sequence[str]) -> Verb:
    """Return a verb or an action as it is declared, wherever it may be given."""
    action_files = {}
    is_correction = name == "undo" and session and session.request and session.request.by_steward
    if session and name not in RESERVED_NAMES and not is_correction:
        action_files = actions(session, words)
        if name in action_files:
            return _action(session, name, action_files)
    if name in VERBS:
        return copy(built_in(name))

    if session:
        _refuse_action_of_another_idyll(session, name)
    known = [*VERBS, *action_files]
    if shell:
        known += BOT_COMMANDS
    raise UnknownVerb(name, known)


def _folder_named_in(words: Sequence[str]) -> str:
    """Return the value of `--in FOLDER` or `--in=FOLDER`, or '.' if there is none."""
    parts: list[str] = []
    for word in words:
        if word == "--":
            break
        if word.startswith("--in="):
            parts += word.split("=", 1)
        else:
            parts.append(word)
    for option, value in pairwise(parts):
        if option == "--in":
            return value
    return "."


def _action(session: Session, name: str, action_files: Mapping[str, str]) -> Verb:
    from bot.threads.actions import verbs_run_by  # `verify` starts faster without these
    from bot.verbs.shared.actions import action_command

    command = action_command(session, name, action_files[name])
    names = verbs_run_by(command.action, session.snapshot, action_files)
    verbs = [built_in(each) for each in names if each in VERBS and each not in action_files]
    command.sees_inbox = any(each.sees_inbox for each in verbs)
    command.starts_from_head = any(each.starts_from_head for each in verbs)
    return command


def _refuse_action_of_another_idyll(session: Session, name: str) -> None:
    for folder in idyll_folders(session.snapshot):
        path = f"{folder}/{paths.ACTIONS}/{name}.md".removeprefix("./")
        if path in session.snapshot:
            read_idyll(session.snapshot, folder)  # if that idyll is broken, its error is the real cause
            raise IdyllError(f"`{name}` is an action of another idyll. Add `--in /{folder.removesuffix('.')}`.")
