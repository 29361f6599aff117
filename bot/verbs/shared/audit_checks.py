"""What is broken or stale in an idyll's folder, and what is named there but never defined. No model is asked."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import blocks, read_page
from bot.core.scope import Scope
from bot.core.text import listing, plural, slug
from bot.goal.find import own_files
from bot.goal.worker import Worker, read_worker, worker_names
from bot.locks.lock import lock_paths, read_lock
from bot.locks.pins import missing_pins
from bot.records.names import key
from bot.threads.overview import Overview
from bot.verify.judge.excluded import dotted

LONGEST_WAIT = 14
_LINK = re.compile(
    r"(?<!\\)\[\[([^\[\]|#]{1,200})[^\[\]]{0,200}\]\]|(?<!\\)\]\((?:<([^<>]{1,300})>|([^()\s]{1,300}))[^()]{0,300}\)"
)
_HIDDEN = re.compile(r"`[^`]*`|<!--.*?-->", re.S)


def audit(scope: Scope, grown: Overview) -> list[IdyllError]:
    checks = (
        _sources(scope),
        _locks(scope),
        _workers(scope),
        _entries(scope, grown),
        _waits(scope, grown),
        _links(scope),
    )
    return [*grown.errors, *(finding for check in checks for finding in check)]


def _sources(scope: Scope) -> Iterator[IdyllError]:
    idyll = scope.idyll
    for criterion in idyll.criteria:
        for source in (*criterion.sources, *criterion.protect):
            if not paths.select(scope.snapshot, idyll.folder, [paths.split_section(source)[0]]):
                message = f"`{criterion.id}` names `{source}`, and nothing is there. Add it, or correct the line."
                yield IdyllError(message, idyll.path(), criterion.line)


def _locks(scope: Scope) -> Iterator[IdyllError]:
    for path in lock_paths(scope.snapshot, scope.idyll.folder):
        try:
            if lost := missing_pins(read_lock(scope.snapshot, scope.idyll.folder, path), scope.snapshot):
                yield IdyllError(f"This lock pins {listing(lost)}, which is gone. Reopen it, or restore that.", path)
        except IdyllError as error:
            yield error


def _workers(scope: Scope) -> Iterator[IdyllError]:
    for name in worker_names(scope.snapshot, scope.idyll.folder):
        try:
            worker = read_worker(scope.snapshot, scope.idyll.folder, name)
            if worker.criterion:
                scope.idyll.find(worker.criterion)
        except IdyllError as error:
            yield IdyllError(error.message, Worker(scope.idyll.folder, name).path, error.line)


def _entries(scope: Scope, grown: Overview) -> Iterator[IdyllError]:
    for entry in grown.entries:
        for name, kind in entry.type.fields.items():
            try:
                kind.accept(entry.values.get(key(name), ""), name, scope.today)
            except IdyllError as error:
                yield IdyllError(error.message, entry.path)
        if days := entry.stuck_for(scope.today):
            fix = f"Move it on with `idyll set {entry.name} stage=...`, or raise `stuck:` in `{entry.type.path}`."
            yield IdyllError(f"This has stood still for {plural(days, 'day')}. {fix}", entry.path)


def _waits(scope: Scope, grown: Overview) -> Iterator[IdyllError]:
    for path, wait in grown.waiting.items():
        if (days := (scope.today - wait.since.date()).days) > LONGEST_WAIT:
            fix = "Let it go on with `idyll resume`, or end it with `idyll resume --drop`."
            yield IdyllError(f"`{wait.action}` has waited {days} days for a review. {fix}", path)


def _links(scope: Scope) -> Iterator[IdyllError]:
    """In the idyll's own pages and registers. Records of the past may name what has since gone."""
    snapshot, folder = scope.snapshot, scope.idyll.folder
    names = set(map(_note_name, snapshot.paths))
    for path in own_files(snapshot, folder):
        name = paths.relative(folder, path)
        page = "/" not in name and name not in (paths.STATE, paths.ATTEMPTS, paths.INBOX, paths.MEMORY)
        if name.endswith(".md") and not dotted(name) and (page or paths.inside(name, paths.REGISTERS)):
            try:
                for line, wiki, target in _links_in(read_page(snapshot.text(path), path).body):
                    if wiki and _note_name(wiki) not in names:
                        yield IdyllError(f"`[[{wiki}]]` is named here, but has no note. Write one.", path, line)
                    elif target and not _exists(scope, path, target):
                        yield IdyllError(f"This links to `{target}`, which isn't there. Mend the link.", path, line)
            except IdyllError:
                continue  # whoever reads this file reports it


def _note_name(path: str) -> str:
    return slug(path.rpartition("/")[2].removesuffix(".md"), 200)


def _links_in(body: str) -> Iterator[tuple[int, str, str]]:
    for token in blocks(body) if "](" in body or "[[" in body else ():
        if token.type == "inline" and token.map:
            text = _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), token.content)
            for link in _LINK.finditer(text):
                target = unquote(re.split("[#?]", link[2] or link[3] or "")[0])
                local = "" if re.match(r"[A-Za-z][\w+.-]*:|//", target) else target
                yield token.map[0] + 1 + text.count("\n", 0, link.start()), (link[1] or "").strip(), local


def _exists(scope: Scope, page: str, target: str) -> bool:
    with suppress(IdyllError):
        path = paths.resolve(paths.parent(page), target)
        return path in scope.snapshot or bool(scope.snapshot.under(path))
    return bool(re.search(r"\.\./(issues|pulls?|actions|releases|wiki|discussions)\b", target))  # GitHub's own pages
