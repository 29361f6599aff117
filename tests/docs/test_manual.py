"""What the manual shows is run."""

import re
import shlex
import subprocess
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from bot.cli import idyll
from bot.core.markdown import sections
from bot.core.text import slug
from bot.sync.comments import commands_in
from bot.verbs.shared import registry
from tests.docs.reference import ROOT, reference

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMAND = r"(?m)^(?:\$ )?/?idyll .*?(?= +# |$)"


def fences(page, *languages):
    return [
        token.content
        for token in MarkdownIt().parse(page.read_text())
        if token.type == "fence" and (not languages or token.info in languages)
    ]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def test_the_manual_is_short():
    written = [page for page in PAGES if page.name != "reference.md" and page.parent.name != "status"]
    words = {str(page.relative_to(ROOT)): len(page.read_text().split()) for page in written}
    assert sum(words.values()) <= 15_000, words


def test_the_reference_is_fresh():
    assert (ROOT / "docs/reference.md").read_text() == reference(), "Run: make docs"


@each([page for page in PAGES if page.parent.name == "guides" and fences(page, "console")])
def test_a_session_goes_as_shown(page, goal):
    goal.git("init")
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(fences(page, "console"))):
        if command.startswith("idyll "):
            done = goal.idyll(*shlex.split(command)[1:])
            assert done.code != 2, done.err
            printed = done.out
        else:
            printed = subprocess.run(
                command, shell=True, cwd=goal.path, check=True, capture_output=True, text=True
            ).stdout
        assert re.fullmatch(".*".join(map(re.escape, shown.strip().split("…"))), printed.strip(), re.S), (
            f"$ {command}\n{printed}"
        )


@each([page for page in PAGES if any(re.search("(?m)^### ", text) for text in fences(page, "markdown"))])
def test_a_goal_reads_as_written(page, goal):
    for text in (text for text in fences(page, "markdown") if re.search("(?m)^### ", text)):
        whole = text if "criteria" in text.lower() else f"# A goal\n\n## Criteria\n\n{text}"
        [found] = goal.write({"IDEAL.md": whole}).json("verify")["idylls"]
        assert (len(found["criteria"]), found["warnings"]) == (len(re.findall("(?m)^### ", text)), [])


@each([page for page in PAGES if re.search(COMMAND, "".join(fences(page)))])
def test_a_command_takes_the_arguments_shown(page):
    own = {path.stem for path in ROOT.glob("templates/goals/*/registers/actions/*.md")}
    for line in re.findall(COMMAND, "".join(fences(page))):
        [typed] = commands_in("/" + line.removeprefix("$ ").removeprefix("/"))
        if typed.verb not in own:
            command = (
                idyll.get_command(None, typed.verb)
                if typed.verb in registry.BOT_COMMANDS
                else registry.verb(typed.verb)
            )
            assert command.make_context(typed.verb, list(typed.arguments)).args == []


@each(PAGES)
def test_a_link_leads_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https://)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    ):
        target = page.parent / unquote(path) if path else page
        assert target.exists(), path
        assert not anchor or anchor in [slug(section.title) for section in sections(target.read_text())], (
            f"{path}#{anchor}"
        )
