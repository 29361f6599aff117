"""Describes verbs, for people and for agents."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from bot.core.doc import Block, Code, Command, Doc, Items, Line, Table, titled

COMMON_OPTIONS = ("folder_", "json_", "today_")
"""The options that every verb has."""
FIRST_THINGS = {
    "say WORDS": "Say what happened, in your own words.",
    "status": "See where the goal stands, and the next step.",
    "log FIELD=VALUE": "Record a number, such as weight=81.2.",
    "work": "Give the first task to an agent.",
    "undo": "Take back the last record.",
}
"""What most people need, as it is typed."""


def signature(verb: click.Command) -> str:
    """Return a verb with its arguments and required options, such as 'why ID'."""
    parts = [verb.name or ""]
    for parameter in _own_parameters(verb):
        if parameter.required or isinstance(parameter, click.Argument):
            parts.append(_usage(parameter, verb))
    return " ".join(parts)


def summary(verb: click.Command) -> str:
    """Return the first paragraph of a verb's help, on one line."""
    return " ".join(_paragraphs(verb)[0].split())


def short_doc(actions: Sequence[click.Command], comments_are_heard: bool, has_goal: bool) -> Doc:
    """List what most people need, and the goal's own verbs. One of those may have taken a newer verb's name."""
    taken = {action.name for action in actions}
    things: dict[str, Line] = {
        typed: (Command(typed), f": {does}") for typed, does in FIRST_THINGS.items() if typed.split()[0] not in taken
    }
    lines = list(things.values())
    if comments_are_heard:
        things.pop("say WORDS", None)
        lines = ["Just comment on the status issue to say what happened, in your own words.", *things.values()]
    own: list[Line] = [(Command(signature(action)), f": {summary(action)}") for action in actions]
    start: Line = ""
    if not has_goal:
        start = ("Start a goal with ", Command("init"), ".")
    rest = (Command("help all"), " lists every verb, and ", Command("help VERB"), " explains one.")
    return [Items(lines), *titled("This goal's own", own), start, rest]


def verbs_doc(groups: Mapping[str, Sequence[click.Command]]) -> Doc:
    """List the verbs, with one table for each group."""
    doc: list[Block] = []
    for title, verbs in groups.items():
        if verbs:
            doc.append(Table([title, "Does"], [[Code(signature(verb)), summary(verb)] for verb in verbs]))
    doc.append(("For one verb's options: ", Command("help VERB"), ". An id may be shortened to any unique part."))
    return doc


def verb_doc(verb: click.Command) -> Doc:
    """Explain one verb and its options."""
    rows: list[list[Line]] = []
    for parameter in _own_parameters(verb):
        if isinstance(parameter, click.Option):
            rows.append([Code(_usage(parameter, verb)), parameter.help or ""])
    return [Command(signature(verb)), *_paragraphs(verb), Table(["Option", "Meaning"], rows)]


def verb_data(verb: click.Command) -> dict[str, Any]:
    arguments = [_parameter_data(parameter) for parameter in _own_parameters(verb)]
    return {"name": verb.name, "signature": signature(verb), "summary": summary(verb), "arguments": arguments}


def _parameter_data(parameter: click.Parameter) -> dict[str, Any]:
    return {
        "name": parameter.opts[0],
        "type": parameter.type.name,
        "required": parameter.required,
        "repeats": parameter.multiple or parameter.nargs < 0,
    }


def _own_parameters(verb: click.Command) -> list[click.Parameter]:
    return [parameter for parameter in verb.params if parameter.name not in COMMON_OPTIONS]


def _paragraphs(verb: click.Command) -> list[str]:
    return (verb.help or "").strip().split("\n\n")


def _usage(parameter: click.Parameter, verb: click.Command) -> str:
    """Return a parameter as it is typed: 'ID', '--drop' or '--for ID'."""
    value = parameter.make_metavar(click.Context(verb))
    if not isinstance(parameter, click.Option):
        return value
    if parameter.is_flag:
        return parameter.opts[0]
    return f"{parameter.opts[0]} {value}"
