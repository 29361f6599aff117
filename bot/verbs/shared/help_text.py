"""Verbs as people and agents look them up."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from bot.core.doc import Code, Command, Doc, Line, Table

COMMON = ("folder_", "json_", "today_")
"""The options that every verb has."""


def own(verb: click.Command) -> list[click.Parameter]:
    return [parameter for parameter in verb.params if parameter.name not in COMMON]


def signature(verb: click.Command) -> str:
    """'why ID', with the options that must be given."""
    needed = (p for p in own(verb) if p.required or isinstance(p, click.Argument))
    return " ".join([verb.name or "", *(_written(parameter, verb) for parameter in needed)])


def summary(verb: click.Command) -> str:
    return " ".join((verb.help or "").strip().split("\n\n")[0].split())


def verbs_doc(groups: Mapping[str, Sequence[click.Command]]) -> Doc:
    tables = (
        Table([title, "Does"], [[Code(signature(verb)), summary(verb)] for verb in verbs])
        for title, verbs in groups.items()
        if verbs
    )
    return [*tables, ("For one verb's options: ", Command("help VERB"), ". An id may be shortened to any unique part.")]


def verb_doc(verb: click.Command) -> Doc:
    options: list[list[Line]] = [
        [Code(_written(p, verb)), p.help or ""] for p in own(verb) if isinstance(p, click.Option)
    ]
    return [Command(signature(verb)), *(verb.help or "").strip().split("\n\n"), Table(["Option", "Meaning"], options)]


def verb_data(verb: click.Command) -> dict[str, Any]:
    arguments = [
        {"name": p.opts[0], "type": p.type.name, "required": p.required, "repeats": p.multiple or p.nargs < 0}
        for p in own(verb)
    ]
    return {"name": verb.name, "signature": signature(verb), "summary": summary(verb), "arguments": arguments}


def _written(parameter: click.Parameter, verb: click.Command) -> str:
    value = parameter.make_metavar(click.Context(verb))
    if not isinstance(parameter, click.Option):
        return value
    return parameter.opts[0] if parameter.is_flag else f"{parameter.opts[0]} {value}"
