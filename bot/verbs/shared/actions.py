"""Makes an action into a click command, so that it is parsed, listed and run like any verb."""

import re
from collections.abc import Mapping

import click

from bot.core.errors import IdyllError
from bot.threads.actions import Action, ActionStep, read_action
from bot.threads.fields import FieldKind
from bot.verbs.shared.session import FREE_TEXT, Session, Verb
from bot.verbs.shared.units import is_unit

_OPTION = re.compile(r"(--[a-z][\w-]*)(=\S*)?")
"""Matches `--on` or `--on=yesterday`. The first group is `--on`."""

ParsedArguments = Mapping[str, str | tuple[str, ...] | None]


class NamedType(click.ParamType):  # type: ignore[type-arg]
    """Names an argument's kind for `help`. Its value is checked later, since `tomorrow` needs the goal's today."""

    def __init__(self, name: str) -> None:
        self.name = name


class ActionCommand(Verb):
    """Reads an action's arguments. `run_call` runs its steps."""

    action: Action

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse an unknown option, then parse as usual.

        Text may start with a dash, but `weigh 81 --on yesterday` must not become a note on today's weight.
        """
        known = {name for parameter in self.get_params(ctx) for name in parameter.opts}
        for word in args:
            if word == "--":
                break
            option = _OPTION.fullmatch(word)
            if option and option[1] not in known:
                fix = f"If that is part of your text, put `--` before it. It does {_quoted_steps(self.action)}."
                raise IdyllError(f"`{self.name}` has no option `{option[1]}`. {fix}")
        return super().parse_args(ctx, args)


def action_command(session: Session, name: str, path: str) -> ActionCommand:
    """Read the action at `path`, and return its command."""
    action = read_action(session.snapshot, name, path)
    parameters: list[click.Parameter] = []
    for position, (label, kind) in enumerate(action.arguments.items()):
        parameters.append(_argument(label, kind, position, is_last=position == len(action.arguments) - 1))
    parameters.append(click.Option(["--entry"], metavar="SET/NAME", help="Act on this entry, as in its thread."))

    about = action.about or f"Does {_quoted_steps(action)}."
    command = ActionCommand(name, context_settings=dict(FREE_TEXT), params=parameters, help=about)
    command.action = action
    return command


def steps_of(action: Action, parsed: ParsedArguments, session: Session) -> list[ActionStep]:
    """Check an action's arguments, and return its steps, each with the values that fill its blanks."""
    typed = _words_per_argument(action, parsed)
    today = session.scope.today
    values = {"today": today.isoformat()}
    for (name, kind), words in zip(action.arguments.items(), typed, strict=True):
        values[name] = kind.accept(" ".join(words), name, today)
        if not values[name] and not kind.optional:
            raise IdyllError(f"`{action.name}` needs its `{name}`, and that is empty.")

    steps = []
    for line in action.lines:
        used = {name: value for name, value in values.items() if "{" + name + "}" in line}
        steps.append(ActionStep(line, used, (action.name,)))
    return steps


def _argument(label: str, kind: FieldKind, position: int, is_last: bool) -> click.Argument:
    nargs = 1
    if is_last and kind.name == "text":  # it takes all the remaining words, so it needs no quotes
        nargs = -1
    metavar = "|".join(kind.choices) or label.upper()
    if kind.optional:
        metavar = f"[{metavar}]"
    argument = click.Argument([label], not kind.optional, nargs=nargs, type=NamedType(kind.name), metavar=metavar)
    argument.name = _parameter_name(position)
    return argument


def _parameter_name(position: int) -> str:
    """Return click's name for an argument. It isn't the label, which could be taken for one of the options."""
    return f"argument_{position}"


def _words_per_argument(action: Action, parsed: ParsedArguments) -> list[list[str]]:
    words: list[list[str]] = []
    for position in range(len(action.arguments)):
        value = parsed.get(_parameter_name(position)) or ()
        if isinstance(value, str):
            words.append([value])
        else:
            words.append(list(value))

    kinds = [kind.name for kind in action.arguments.values()]
    if kinds[-2:] == ["number", "text"]:
        number, text = words[-2:]
        if number and text and is_unit(text[0]):  # in `weigh 180 lb`, the unit isn't a note
            number.append(text.pop(0))
    return words


def _quoted_steps(action: Action) -> str:
    return ", ".join(f"`{line}`" for line in action.lines)
