"""`add` installs a module in an idyll."""

from collections.abc import Mapping

import click

from bot.core import paths
from bot.core.effects import Proposal, Write
from bot.core.errors import IdyllError, did_you_mean
from bot.core.install import STARTER
from bot.core.snapshot import Snapshot
from bot.core.text import listing, slug
from bot.install import module_messages
from bot.install.modules import install
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb)
@click.argument("module", metavar="NAME|PATH")
@pass_session
def command(session: Session, module: str) -> Reply:
    """Install a module: its criteria, registers, actions and workers. Nothing is overwritten.

    NAME is a starter goal: essay, job-search, release or weight. PATH is a folder laid out like an idyll.
    """
    folder = session.here
    if session.in_idyll:
        folder = session.idyll.folder
    added = install(module, _module_files(session, module), session.snapshot, folder)
    for path in added.files:
        _refuse_if_in_the_way(session, path)

    doc = module_messages.added(module, added, folder, shell=not session.request)
    data = {
        "written": list(added.files),
        "criteria": [criterion.id for criterion in added.criteria],
        "kept": added.kept,
    }
    if not added.files:
        return Reply(doc, data)
    if not session.request:
        return Reply(doc, data, [Write(added.files)])
    branch = paths.proposal_branch("add", slug(module, 40), folder)
    return Reply(doc, data, [Proposal(branch, f"Add the module {module}", added.files, doc)])


def _refuse_if_in_the_way(session: Session, path: str) -> None:
    """In a shell, refuse a path that is on the disk but not in the snapshot: an ignored file, or a folder."""
    if session.install and not session.request and path not in session.snapshot and session.install.taken(path):
        raise IdyllError("Something that Git ignores is in the way here. Move it, then add the module.", path)


def _module_files(session: Session, module: str) -> Snapshot:
    """Return the files of the starter goal or the folder that `module` names."""
    starters: Mapping[str, Snapshot] = {}
    if session.install:
        starters = session.install.starters()
    if module in starters:
        return starters[module]

    folder = _read_folder(session, module)
    if not folder.files:
        names = listing([f"`{name}`" for name in starters], "or")
        advice = did_you_mean(module, starters) or f" Name a folder, or {names}."
        raise IdyllError(f"There is no module `{module}`.{advice}")
    if STARTER in folder:
        return folder.with_changes({STARTER: None, paths.IDEAL: folder.files[STARTER]})
    return folder


def _read_folder(session: Session, typed: str) -> Snapshot:
    """Read a folder of the repository or, in a shell, one anywhere on the disk."""
    if session.install and not session.request:
        on_disk = session.install.module(typed)
        if on_disk:
            return on_disk
    folder = paths.resolve(session.here, typed)
    snapshot = session.snapshot
    return Snapshot({paths.relative(folder, path): snapshot.files[path] for path in snapshot.under(folder)})
