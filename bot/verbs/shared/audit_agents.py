"""Finds where AGENTS.md is wrong about the folder's files. Every brief opens with it, so it misleads each worker."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import read_page
from bot.core.scope import Scope
from bot.core.text import listing
from bot.goal.find import own_files
from bot.verbs.shared.file_lists import FileList, Mention, file_lists

AGENTS = "AGENTS.md"
WRITTEN_LATER = (paths.STATE, paths.ATTEMPTS, paths.CONTACT)
"""The bot makes these, so they may be listed before they are there."""
MINOR_PAGES = ("agents", "claude", "readme", "license", "changelog", "contributing", "security", "code_of_conduct")
_FILE = re.compile(
    r"\w\.(?:md|txt|rst|adoc|tex|bib|sty|cls|typ|[Rq]md|ipynb|pdf|docx|odt|xlsx|ods|pptx|png|jpe?g|svg|"
    r"[ct]sv|jsonl?|xml|ya?ml|toml|ini|cfg|py|sh|[jt]sx?|go|rs|rb|java|kt|swift|php|lua|jl|R|c|h|cpp|cs|html|css|sql)$"
)
"""Only known endings count, since `os.path` and `example.org` look like files too."""
_NEVER_A_WORD = ("/", ".md", ".tex", ".bib")
"""A name that ends so is a file's even when it isn't set off as code, which `Node.js` isn't."""
_PATTERN = re.compile(r"YYYY|\bNAME\b|\.\.|\b(?:foo|bar|example|path/to)\b")
"""Matches a name that stands for many, such as `notes/YYYY-MM-DD.md`."""
_MAY_BE_ABSENT = re.compile(
    r"(?i)\b(?:if|when|once|unless|optional|generated|created?|ignored|git-?ignored|untracked|output|never|not|no|"
    r"removed|formerly|example|e\.g|such as)\b|n['’]t\b"
)
_ABOUT_LAYOUT = re.compile(r"(?i)\b(?:files|folders?|layout|structure|contents|director(?:y|ies)|map|where)\b")
_A_SELECTION = re.compile(r"(?i)\b(?:key|some|important|only|not|never|may|protected|first|before|edit)\b|n['’]t\b")


def wrong_file_lists(scope: Scope) -> Iterator[IdyllError]:
    page = scope.idyll.path(AGENTS)
    if page not in scope.snapshot:
        return
    try:
        body = read_page(scope.snapshot.text(page), page).body
        ignored = scope.snapshot.text(".gitignore").split()
    except IdyllError as error:
        yield error
        return
    lists = file_lists(body)
    present = _names_in(scope) | {name.strip("/") for name in (*ignored, *WRITTEN_LATER)}
    for found in lists:
        for mention in _absent(found, present):
            if any(fnmatchcase(mention.name, pattern) for pattern in ignored if pattern.startswith("*.")):
                continue
            message = f"This names `{mention.name}`, which isn't there. Correct the line, or remove it."
            yield IdyllError(message, page, mention.line)
    yield from _omissions(scope, lists, body)


def _names_in(scope: Scope) -> set[str]:
    """Return every run of parts in a path, since a list may name a file from any folder above it."""
    names: set[str] = set()
    for path in scope.snapshot.paths:
        parts = path.split("/")
        for start in range(len(parts)):
            names.update("/".join(parts[start:stop]) for stop in range(start + 1, len(parts) + 1))
    return names


def _path(mention: Mention) -> str:
    return mention.name.removeprefix("./").rstrip("/")


def _absent(found: FileList, present: set[str]) -> Iterator[Mention]:
    """Yield the names that are surely meant as files of this folder, and aren't. Links have a check of their own."""
    if _MAY_BE_ABSENT.search(found.title):
        return
    is_of_files = _ABOUT_LAYOUT.search(found.title) or any(_path(mention) in present for mention in found.mentions)
    for mention in found.mentions:
        name = mention.name
        is_folder = name.endswith("/") and (is_of_files or found.is_prose)
        is_file = _FILE.search(name)
        is_meant = name.endswith(_NEVER_A_WORD) or (mention.marked and (is_of_files or "/" in name))
        excused = mention.linked or _PATTERN.search(name) or _MAY_BE_ABSENT.search(mention.words.replace(name, ""))
        if (is_folder or is_file) and is_meant and not excused and _path(mention) not in present:
            yield mention


def _omissions(scope: Scope, lists: Sequence[FileList], body: str) -> Iterator[IdyllError]:
    """Report the main files that the page never mentions, if one of its lists sets out to give them all."""
    for found in lists:
        tops = {_path(mention).partition("/")[0] for mention in found.mentions}
        main = _main_names(scope, with_bots=paths.IDEAL in tops)
        listed = tops & main.keys()
        enough = 3
        if _ABOUT_LAYOUT.search(found.title):
            enough = 2
        if found.is_prose or _A_SELECTION.search(found.title) or len(listed) < max(enough, len(main) / 2):
            continue
        if missing := [f"`{shown}`" for name, shown in main.items() if name not in listed and shown not in body]:
            message = f"This lists the folder's files, and leaves out {listing(missing)}. Add a line for each."
            yield IdyllError(message, scope.idyll.path(AGENTS), found.line)
        return


def _main_names(scope: Scope, with_bots: bool) -> dict[str, str]:
    """Return the folders and the pages at the top of the idyll, each with its name as it is shown."""
    folder = scope.idyll.folder
    names = {}
    for path in own_files(scope.snapshot, folder):
        top, slash, _ = paths.relative(folder, path).partition("/")
        is_page = top.endswith(".md") and top.removesuffix(".md").lower() not in MINOR_PAGES
        if (slash or is_page) and not top.startswith(".") and (with_bots or top not in WRITTEN_LATER):
            names[top] = top + slash
    return names
