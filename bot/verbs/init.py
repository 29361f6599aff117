import re
from collections.abc import Mapping

import click

from bot.core import paths
from bot.core.effects import Write
from bot.core.errors import IdyllError, did_you_mean
from bot.core.install import COPIED_ACTION, SKILL, WORKFLOWS, Install
from bot.core.snapshot import Blob, Snapshot
from bot.core.text import listing
from bot.install.init_messages import init_doc
from bot.install.templates import copied_action, skill, workflows
from bot.verbs.shared.session import Reply, Session, Verb, pass_session

REFERENCE = re.compile(r"\w[\w-]*/[\w.-]+(/[\w.-]+)*@[\w./+-]+", re.ASCII)
COPY = f"./{COPIED_ACTION}"


@click.command(cls=Verb, shell_only=True)
@click.argument("path", default=".")
@click.option(
    "--template",
    metavar="NAME",
    default="blank",
    help="The starter goal: blank (the default), essay, job-search, release or weight.",
)
@click.option(
    "--action",
    metavar="OWNER/REPO@REF",
    help="Where the workflows find the action. By default, where on GitHub this was installed from, else a copy.",
)
@pass_session
def command(session: Session, path: str, template: str, action: str | None) -> Reply:
    """Start a goal in PATH, with the workflows that check it and a skill file for coding agents.

    Nothing is overwritten, and nothing is committed. To update a copied action or a workflow, delete it and run
    this again.
    """
    install = session.install
    if install is None:
        raise IdyllError("`init` writes files on your machine. Run it in a shell.")
    if action is not None and not REFERENCE.fullmatch(action):
        raise IdyllError(f"`{action}` doesn't name an action. Write `--action OWNER/REPO@REF`, with a tag or a commit.")
    folder, starter = paths.resolve(session.here, path), _starter(install.starters(), template)
    top = "." if install.taken(".git") or install.taken(WORKFLOWS) else folder  # where the repository is, or will be
    templates, branch, uses = install.templates(), install.default_branch(), action or install.origin() or COPY

    goal = paths.resolve(folder, paths.IDEAL)
    files = {paths.IDEAL: starter.files[paths.IDEAL]} if install.taken(goal) else starter.files
    flows = _within(top, workflows(templates, uses, branch))
    wanted = {**_within(folder, files), **flows, **_within(top, {SKILL: skill(templates, branch)})}
    kept = [name for name in wanted if install.taken(name)]
    new = {name: content for name, content in wanted.items() if name not in kept}

    uses = uses if new.keys() & flows else ""
    if uses == COPY or any(f"uses: {COPY}" in session.snapshot.text(name) for name in flows):
        new |= _action_files(install, top)
    return Reply(
        init_doc(goal, list(new), kept, uses, branch),
        {"path": folder, "written": list(new), "kept": kept, "action": uses or None},
        [Write(new)],
    )


def _within(folder: str, files: Mapping[str, Blob | str]) -> dict[str, Blob | str]:
    return {paths.resolve(folder, name): content for name, content in files.items()}


def _starter(starters: Mapping[str, Snapshot], name: str) -> Snapshot:
    if name not in starters:
        choice = f" Choose {listing([f'`{known}`' for known in starters], 'or')}."
        raise IdyllError(f"No starter goal is called `{name}`.{did_you_mean(name, starters) or choice}")
    return starters[name]


def _action_files(install: Install, top: str) -> dict[str, Blob | str]:
    """A copy is made whole or not at all, so that two versions never mix."""
    folder = paths.resolve(top, COPIED_ACTION)
    if install.taken(f"{folder}/action.yml"):
        return {}
    files = _within(folder, copied_action(install.action()).files)
    if any(map(install.taken, files)):
        raise IdyllError("Only part of the action is here. Delete this folder and run `idyll init` again.", folder)
    return files
