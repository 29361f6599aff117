import click

from bot.core import paths
from bot.core.effects import Effect, Proposal, Write
from bot.core.errors import IdyllError, did_you_mean
from bot.core.install import STARTER
from bot.core.snapshot import Snapshot
from bot.core.text import listing, slug
from bot.install import module_messages as words
from bot.install.modules import install
from bot.verbs.shared.session import Reply, Session, Verb, pass_session


@click.command(cls=Verb)
@click.argument("module", metavar="NAME|PATH")
@pass_session
def command(session: Session, module: str) -> Reply:
    """Install a module: its criteria, registers, actions and workers. Nothing is overwritten.

    NAME is a starter goal: essay, job-search, release or weight. PATH is a folder laid out like an idyll.
    """
    folder, snapshot = session.idyll.folder if session.in_idyll else session.here, session.snapshot
    added = install(module, _files(session, module), snapshot, folder)
    if session.install and not session.request:  # Git ignores it, or it is a folder
        for path in added.files:
            if path not in snapshot and session.install.taken(path):
                raise IdyllError("Something that Git ignores is in the way here. Move it, then add the module.", path)
    doc, effects = words.added(module, added, folder, shell=not session.request), list[Effect]()
    if added.files and session.request:
        branch = paths.proposal_branch("add", slug(module, 40), folder)
        effects.append(Proposal(branch, f"Add the module {module}", added.files, doc))
    elif added.files:
        effects.append(Write(added.files))
    data = {"written": list(added.files), "criteria": [c.id for c in added.criteria], "kept": added.kept}
    return Reply(doc, data, effects)


def _files(session: Session, module: str) -> Snapshot:
    starters = session.install.starters() if session.install else {}
    if module in starters:
        return starters[module]
    found = session.install.module(module) if session.install and not session.request else None
    if not found:
        home, snapshot = paths.resolve(session.here, module), session.snapshot
        found = Snapshot({paths.relative(home, path): snapshot.files[path] for path in snapshot.under(home)})
    if not found.files:
        choice = f" Name a folder, or {listing([f'`{name}`' for name in starters], 'or')}."
        raise IdyllError(f"There is no module `{module}`.{did_you_mean(module, starters) or choice}")
    return found.with_changes({STARTER: None, paths.IDEAL: found.files[STARTER]}) if STARTER in found else found
