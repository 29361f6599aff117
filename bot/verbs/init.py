"""`init` writes a starter goal, the workflows and the skill files, or upgrades them."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

import click

from bot.core import paths
from bot.core.effects import Write
from bot.core.errors import IdyllError, did_you_mean
from bot.core.install import COPIED_ACTION, SKILLS, WORKFLOWS, Install
from bot.core.snapshot import Blob, Snapshot
from bot.core.text import listing
from bot.install.agents import AGENTS, Recipe, recipe
from bot.install.copied_action import copy_of
from bot.install.init_messages import init_doc, upgrade_doc
from bot.install.templates import skill, workflows
from bot.install.upgrade import action_in_use, upgrade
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
@click.option("--agent", type=click.Choice(AGENTS), help="Also write a worker, and its workflow, for a hosted agent.")
@click.option(
    "--upgrade",
    "upgrading",
    is_flag=True,
    help="Only bring the workflows and a copied action up to this release. Your edits of the workflows are kept.",
)
@pass_session
def command(
    session: Session, path: str, template: str, action: str | None, agent: str | None, upgrading: bool
) -> Reply:
    """Start a goal in PATH, with the workflows that check it and a skill file for coding agents.

    Nothing is committed, and without --upgrade nothing is overwritten.
    """
    install = session.install
    if install is None:
        raise IdyllError("`init` writes files on your machine. Run it in a shell.")
    if action is not None and not ACTION_REFERENCE.fullmatch(action):
        raise IdyllError(f"`{action}` doesn't name an action. Write `--action OWNER/REPO@REF`, with a tag or a commit.")
    if upgrading and agent:
        raise IdyllError("`--upgrade` adds no agent. Run `idyll init --upgrade` first, and then `--agent` by itself.")
    if upgrading:
        return _upgrade(session, install, action)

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
    agent_recipe = Recipe({}, ())
    if agent:
        agent_recipe = recipe(templates, agent, root, folder)
    skill_files = _skill_files(session.snapshot, install, root)
    wanted = {**_within(folder, goal_files), **workflow_files, **skill_files, **agent_recipe.files}
    kept = [name for name in wanted if install.taken(name)]
    new = {name: content for name, content in wanted.items() if name not in kept}

    if not any(name in new for name in workflow_files):
        uses = ""  # the workflows that are there go on using what they name
    if uses == LOCAL_ACTION or any(f"uses: {LOCAL_ACTION}" in session.snapshot.text(name) for name in workflow_files):
        new |= _action_files(install, root)
    has_workflows = bool(session.snapshot.under(paths.resolve(root, WORKFLOWS)))
    return Reply(
        init_doc(goal_path, list(new), kept, uses, branch, agent_recipe.settings, has_workflows),
        {"path": folder, "written": list(new), "kept": kept, "action": uses or None},
        [Write(new)],
    )


def _upgrade(session: Session, install: Install, named_action: str | None) -> Reply:
    snapshot = session.snapshot
    in_use = action_in_use(snapshot, install.templates())
    action = named_action or _newer_action(in_use, install.origin())
    workflow_files = workflows(install.templates(), action or LOCAL_ACTION, install.default_branch())
    if not any(name in snapshot for name in workflow_files):
        raise IdyllError("There are no workflows to upgrade here. Run `idyll init` to write them.")
    if named_action and not in_use:
        raise IdyllError("The workflows' steps were renamed, so change their `uses:` lines by hand.", WORKFLOWS)

    changes = upgrade(snapshot, install, action)
    for name, content in (workflow_files | _skill_files(snapshot, install, ".")).items():
        if not install.taken(name):
            changes[name] = content
    written = [name for name, content in changes.items() if content is not None]
    deleted = [name for name, content in changes.items() if content is None]
    return Reply(
        upgrade_doc(written, len(deleted), action, renamed=action != in_use),
        {"path": ".", "written": written, "deleted": deleted, "kept": [], "action": action or None},
        [Write(changes)],
    )


def _newer_action(in_use: str, origin: str) -> str:
    """Return the commit that this program was installed from, if the workflows use that repository's action."""
    if origin.partition("@")[0] == in_use.partition("@")[0]:
        return origin
    return in_use


def _skill_files(snapshot: Snapshot, install: Install, root: str) -> dict[str, Blob | str]:
    """Return the skill for each agent. People often link one agent's folder to the other's, and a link is left out."""
    files = _within(root, dict.fromkeys(SKILLS, skill(install.templates(), install.default_branch())))
    return {path: text for path, text in files.items() if not _is_behind_a_link(snapshot, path)}


def _is_behind_a_link(snapshot: Snapshot, path: str) -> bool:
    blobs = [snapshot.files.get(str(folder)) for folder in PurePosixPath(path).parents]
    return any(blob and not blob.regular for blob in blobs)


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
    files = _within(folder, copy_of(install.action()))
    if any(install.taken(path) for path in files):
        raise IdyllError("Only part of the action is here. Delete this folder and run `idyll init` again.", folder)
    return files
