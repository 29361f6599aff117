"""An action as a click command, so that it is parsed, listed and run like any verb."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile

import click

from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.threads.actions import WAIT, Action, ActionStep, read_action
from bot.verbs.log import is_unit
from bot.verbs.shared.session import FREE_TEXT, Session, Verb


class Named(click.ParamType):  # type: ignore[type-arg]
    """Only names the kind, for `help`. A value is checked when it is run, since `tomorrow` needs the goal's today."""

    def __init__(self, name: str) -> None:
        self.name = name


class ActionCommand(Verb):
    """Reads an action's arguments. `run_call` runs its steps."""

    action: Action

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Text may start with a dash, but `weigh 81 --on yesterday` must not become a note on today's weight."""
        known = {name for parameter in self.get_params(ctx) for name in parameter.opts}
        for word in takewhile(lambda word: word != "--", args):
            if (option := re.fullmatch(r"(--[a-z][\w-]*)(=\S*)?", word)) and option[1] not in known:
                fix = f"If that is part of your text, put `--` before it. It does {_does(self.action)}."
                raise IdyllError(f"`{self.name}` has no option `{option[1]}`. {fix}")
        return super().parse_args(ctx, args)


def build(session: Session, name: str, path: str) -> ActionCommand:
    action = read_action(session.snapshot, name, path)
    parameters: list[click.Parameter] = []
    for at, (label, kind) in enumerate(action.arguments.items()):
        rest = kind.name == "text" and at == len(action.arguments) - 1  # the last text needs no quotes
        shown = "|".join(kind.choices) or label.upper()
        metavar = f"[{shown}]" if kind.optional else shown
        argument = click.Argument(
            [label], not kind.optional, nargs=-1 if rest else 1, type=Named(kind.name), metavar=metavar
        )
        argument.name = f"argument_{at}"  # so that none is taken for one of the options
        parameters.append(argument)
    parameters.append(click.Option(["--entry"], metavar="SET/NAME", help="Act on this entry, as in its thread."))
    about = action.about or f"Does {_does(action)}."
    command = ActionCommand(name, dict(FREE_TEXT), None, parameters, about)
    command.action = action
    return command


def verbs_run_by(action: Action, snapshot: Snapshot, files: Mapping[str, str]) -> set[str]:
    """Return the names of the verbs that an action may run, through other actions too. A wait ends in `resume`."""
    verbs: set[str] = set()
    lines = list(action.lines)
    while lines:
        line = lines.pop()
        verb = "resume" if line == WAIT else ActionStep(line).verb
        if verb in files and verb not in verbs:
            with suppress(IdyllError):  # the step that calls it will say what is wrong
                lines += read_action(snapshot, verb, files[verb]).lines
        verbs.add(verb)
    return verbs


def _does(action: Action) -> str:
    return ", ".join(f"`{line}`" for line in action.lines)


def steps_of(action: Action, typed: dict[str, str | tuple[str, ...] | None], session: Session) -> list[ActionStep]:
    given = [typed.get(f"argument_{at}") or () for at in range(len(action.arguments))]
    words = [[each] if isinstance(each, str) else list(each) for each in given]
    kinds = [kind.name for kind in action.arguments.values()]
    if kinds[-2:] == ["number", "text"] and words[-2] and words[-1] and is_unit(words[-1][0]):
        words[-2].append(words[-1].pop(0))  # in `weigh 180 lb`, the unit is no note
    today = session.scope.today
    values = {"today": today.isoformat()}
    for (name, kind), each in zip(action.arguments.items(), words, strict=True):
        values[name] = kind.accept(" ".join(each), name, today)
        if not values[name] and not kind.optional:
            raise IdyllError(f"`{action.name}` needs its `{name}`, and that is empty.")
    return [
        ActionStep(line, {n: v for n, v in values.items() if f"{{{n}}}" in line}, (action.name,))
        for line in action.lines
    ]
