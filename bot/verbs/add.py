"""`add` installs a module in an idyll, or starts a register."""

from collections.abc import Mapping, Sequence

import click

from bot.core import paths
from bot.core.effects import Commit, Proposal, Write
from bot.core.errors import IdyllError, did_you_mean
from bot.core.install import STARTER
from bot.core.snapshot import Snapshot
from bot.core.text import listing, slug
from bot.install import module_messages
from bot.install.modules import install
from bot.threads import messages
from bot.threads.declaring import Declaration, declare
from bot.threads.types import read_types
from bot.verbs.shared.measures import compare_measures, moved_list, only_moved
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb, sees_inbox=True)
@click.argument("module", metavar="NAME|PATH")
@click.option("--stages", metavar='"A, B"', multiple=True, help="Start a register with these stages, or add them.")
@click.option("--final", metavar='"A, B"', multiple=True, help="The stages that finish an entry, if not the last.")
@click.option("--field", metavar="NAME[:KIND]", multiple=True, help="A field: text, number or date. May be repeated.")
@pass_session
def command(session: Session, module: str, stages: Sequence[str], final: Sequence[str], field: Sequence[str]) -> Reply:
    """Install a module, or start a register. Nothing is overwritten.

    NAME is a starter goal: essay, job-search, release or weight. PATH is a folder laid out like an idyll.
    With an option, NAME is a register: a list of things that move through stages, such as investors.
    """
    if not (stages or final or field):
        return _add_module(session, module)
    kinds = {}
    for typed in _names(field):
        name, _, kind = typed.partition(":")
        kinds[name.strip()] = kind.strip() or "text"
    return _add_register(session, Declaration(module, _names(stages), _names(final), kinds))


def _names(lists: Sequence[str]) -> list[str]:
    return [name.strip() for typed in lists for name in typed.split(",") if name.strip()]


def _add_register(session: Session, wanted: Declaration) -> Reply:
    folder = session.idyll.folder
    entry_type, changes = declare(wanted, session.snapshot, folder)
    _refuse_if_in_the_way(session, entry_type.path)
    known, _ = read_types(session.snapshot, folder)
    doc = messages.declared(entry_type, entry_type.name not in known, bool(changes))
    data = {"written": list(changes), "register": entry_type.name, "stages": list(entry_type.stages)}
    if not changes:
        return Reply(doc, data)
    moved = moved_list(only_moved(compare_measures(session, changes)))
    return Reply([doc[0], moved, *doc[1:]], data, [Commit(f"Declare the register {entry_type.name}", changes)])


def _add_module(session: Session, module: str) -> Reply:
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
        advice = did_you_mean(module, starters) or f" Name a folder, or {names}. To start a register, add `--stages`."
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
