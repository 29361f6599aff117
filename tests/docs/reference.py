"""Writes docs/reference.md from the commands, the settings, action.yml and some docstrings: `make docs`."""

import inspect
import re
from pathlib import Path

import click
import yaml

from bot.cli import idyll
from bot.core.doc import Code, Heading, Table
from bot.core.idyll import Settings
from bot.core.result import Reason, Result
from bot.gate.findings import FindingKind
from bot.gate.messages import gate_data
from bot.render.markdown import Links, markdown
from bot.render.report import reports_data
from bot.verbs.shared import registry
from bot.verbs.shared.help_text import verb_doc
from bot.work.loop_messages import STOP_REASONS
from tests.docs.records_reference import records_doc

ROOT = Path(__file__).parents[2]
SETTINGS = {
    "timezone": "When today starts, such as `Europe/Paris`. By default the machine's zone, which on GitHub is UTC.",
    "day_starts": "A time such as `04:00`, before which it is still the day before.",
    "deadline": "The date that projections are shown against.",
    "criteria": "The heading that holds the criteria, in any language.",
    "checks": "With `strict`, an unmet criterion fails its check run, and the gate waits for whatever is unchecked.",
    "model": "The judge.",
    "second_model": "A second judge, which must agree.",
    "budget": "Model tokens, such as `500k` or `2M`: a day's on GitHub, one command's in a shell.",
    "setup": "A command, such as `npm ci`, that runs once in each copy in which commands are measured.",
    "steward": "With `advise` it listens, keeps the state and names the next step. With `work` it also starts workers.",
    "listen_to": "The bots, such as a reviewer, whose comments the steward weighs.",
}


def reference():
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    common = [[Code(option.opts[0]), option.help] for option in registry.verb("status").params]
    doc = [Heading("Reference", 1), "`make docs` writes this page from the code.", Heading("Verbs")]
    doc += [
        "Each is `idyll VERB` in a shell and `/idyll VERB` in a comment. Exit code 2 means that it couldn't run. A comment takes only the first of these options, which every verb has:",
        Table(["Option", "Meaning"], common),
    ]
    for name in idyll.list_commands(None):
        verb = registry.verb(name) if name in registry.VERBS else idyll.get_command(click.Context(idyll), name)
        doc += [
            Heading(name, 3),
            *verb_doc(verb),
            "Only in a shell." * (name in registry.BOT_COMMANDS or verb.shell_only),
        ]
    settings = [[Code(name), Code(str(default or "")), SETTINGS[name]] for name, default in vars(Settings()).items()]
    inputs = [
        [Code(name), Code(about.get("default", "")), about["description"]] for name, about in action["inputs"].items()
    ]
    outputs = [[Code(name), about["description"]] for name, about in action["outputs"].items()]
    doc += [
        Heading("Settings"),
        "They are optional frontmatter in IDEAL.md.",
        Table(["Key", "Default", "Sets"], settings),
    ]
    doc += records_doc()
    doc += [
        Heading("The action"),
        Table(["Input", "Default", "Meaning"], inputs),
        Table(["Output", "Meaning"], outputs),
    ]
    return markdown([*doc, *json_doc(), *findings_doc()], Links(), limit=10**6) + "\n"


def json_doc():
    results = [Result(reason, "") for reason in Reason]
    reasons = [[Code(result.reason), Code(result.verdict), "yes" * result.transient] for result in results]
    return [
        Heading("JSON"),
        "With `--json`, a verb prints one object with `version`, which is 1, and the model's usage in `tokens`. One that can't run gives `error`. One that wrote a record and couldn't commit it adds `commit_warning`.",
        *details(reports_data),
        Table(["Reason", "Verdict", "Transient"], reasons),
        *details(gate_data),
        "`loop` prints the `branch` (null if nothing was kept), its `outcome`, `why` and `gate`, the `tries` (`number`, `kept`, `what`, `why`), and why it `stopped`:",
        Table(["Stopped", "Because"], [[Code(key), why] for key, why in STOP_REASONS.items()]),
    ]


def details(function):
    """The paragraphs of a docstring after its first."""
    return [" ".join(paragraph.split()) for paragraph in inspect.getdoc(function).split("\n\n")[1:]]


def findings_doc():
    meanings = dict(re.findall(r'= "(.+)"\n +"""(.+)"""', inspect.getsource(FindingKind)))
    rows = [[Code(kind), meanings[kind]] for kind in FindingKind]
    return [Heading("The gate's findings"), Table(["Kind", "What it says of a change"], rows)]


if __name__ == "__main__":
    (ROOT / "docs/reference.md").write_text(reference())
