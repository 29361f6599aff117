"""Writes docs/reference.md from the commands, the settings and action.yml: `make docs`."""

from pathlib import Path

import click
import yaml

from bot.cli import idyll
from bot.core.doc import Code, Heading, Table
from bot.core.idyll import Settings
from bot.render.markdown import Links, markdown
from bot.verbs.shared import registry
from bot.verbs.shared.help_text import verb_doc

ROOT = Path(__file__).parents[2]
SETTINGS = {
    "timezone": "When today starts, such as `Europe/Paris`. By default the machine's zone, which on GitHub is UTC.",
    "deadline": "The date that projections are shown against.",
    "criteria": "The heading that holds the criteria, in any language.",
    "checks": "With `strict`, an unmet criterion fails its check run, and the gate waits for whatever is unchecked.",
    "model": "The judge.",
    "second_model": "A second judge, which must agree.",
    "budget": "Model tokens, such as `500k` or `2M`: a day's on GitHub, one command's in a shell.",
    "setup": "A command, such as `npm ci`, that runs once in each copy in which commands are measured.",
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
    doc += [
        Heading("The action"),
        Table(["Input", "Default", "Meaning"], inputs),
        Table(["Output", "Meaning"], outputs),
    ]
    return markdown(doc, Links(), limit=10**6) + "\n"


if __name__ == "__main__":
    (ROOT / "docs/reference.md").write_text(reference())
