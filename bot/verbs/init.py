"""`init` writes a starter goal, the workflows and the skill file."""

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

ACTION_REFERENCE = re.compile(r"\w[\w-]*/[\w.-]+(/[\w.-]+)*@[\w./+-]+", re.ASCII)
"""Matches `owner/repo@v1` or `owner/repo/folder@main`."""
LOCAL_ACTION = f"./{COPIED_ACTION}"
"""What a workflow's `uses:` says when the action is copied into the repository."""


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
    if action is not None and not ACTION_REFERENCE.fullmatch(action):
        raise IdyllError(f"`{action}` doesn't name an action. Write `--action OWNER/REPO@REF`, with a tag or a commit.")

    folder = paths.resolve(session.here, path)
    starter = _find_starter(install.starters(), template)
    root = _repository_root(install, folder)
    templates = install.templates()
    branch = install.default_branch()
    uses = action or install.origin() or LOCAL_ACTION

    goal_path = paths.resolve(folder, paths.IDEAL)
    goal_files = starter.files
    if install.taken(goal_path):  # a goal that exists gets none of the starter's other files
        goal_files = {paths.IDEAL: starter.files[paths.IDEAL]}
    workflow_files = _within(root, workflows(templates, uses, branch))
    skill_file = _within(root, {SKILL: skill(templates, branch)})
    wanted = {**_within(folder, goal_files), **workflow_files, **skill_file}
    kept = [name for name in wanted if install.taken(name)]
    new = {name: content for name, content in wanted.items() if name not in kept}

    if not any(name in new for name in workflow_files):
        uses = ""  # the workflows that are there go on using what they name
    if uses == LOCAL_ACTION or any(f"uses: {LOCAL_ACTION}" in session.snapshot.text(name) for name in workflow_files):
        new |= _action_files(install, root)
    return Reply(
        init_doc(goal_path, list(new), kept, uses, branch),
        {"path": folder, "written": list(new), "kept": kept, "action": uses or None},
        [Write(new)],
    )


def _repository_root(install: Install, goal_folder: str) -> str:
    """Return where the repository is or, if there is none yet, where it will be."""
    if install.taken(".git") or install.taken(WORKFLOWS):
        return "."
    return goal_folder


def _within(folder: str, files: Mapping[str, Blob | str]) -> dict[str, Blob | str]:
    return {paths.resolve(folder, name): content for name, content in files.items()}


def _find_starter(starters: Mapping[str, Snapshot], name: str) -> Snapshot:
    if name in starters:
        return starters[name]
    names = listing([f"`{known}`" for known in starters], "or")
    advice = did_you_mean(name, starters) or f" Choose {names}."
    raise IdyllError(f"No starter goal is called `{name}`.{advice}")


def _action_files(install: Install, root: str) -> dict[str, Blob | str]:
    """Return the files that copy the action. A copy is made whole or not at all, so that two versions never mix."""
    folder = paths.resolve(root, COPIED_ACTION)
    if install.taken(f"{folder}/action.yml"):
        return {}
    files = _within(folder, copied_action(install.action()).files)
    if any(install.taken(path) for path in files):
        raise IdyllError("Only part of the action is here. Delete this folder and run `idyll init` again.", folder)
    return files
