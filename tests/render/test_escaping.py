"""Whatever people, records or the model wrote stays text."""

import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.core.doc import Code, Group, Heading, Items, Link, Pre, Strong, Table
from bot.core.result import Citation
from bot.render import escape
from bot.render.markdown import Links, markdown
from bot.render.terminal import terminal
from bot.sync.markers import marker_of
from tests.rounds.goals import weights

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
LINKS = Links("https://example.test/o/r", "main")
PIECES = [
    "@owner",
    "@o/team",
    "fixes #1",
    "GH-2",
    "o/r#3",
    "https://example.test/o/r/issues/4",
    "<!-- idyll:1 key=a basis= -->",
    "<img src=x>",
    "![a](b)",
    "[a]: b",
    "&#64;owner",
    "::error::",
    "\x1b[2J",
    "\u202e",
]
texts = st.lists(st.sampled_from([*PIECES, *"`*_~|\\#>-+=[]()!<$ \n\r\t.:1a", "```", "---", "    "]), max_size=12).map(
    "".join
)


def structure(text):
    """The block structure, the kinds of inline markup, and the text outside code."""
    tokens = GITHUB.parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    return (
        [token.type for token in tokens],
        {child.type for child in inline},
        "\0".join(c.content for c in inline if c.type == "text"),
    )


@settings(max_examples=300)
@given(texts)
def test_text_makes_no_markup_mention_or_reference(text):
    def page(said):
        cell = ("x", said, "x")
        return [
            (said, " x"),
            Heading(("x ", said)),
            Items([(said, " x"), ("x ", Code(said))]),
            Table(["a", "b"], [[cell, ("x", Strong(said))]]),
            Pre(f"x{said}"),
        ]

    written = markdown(page(text), LINKS)
    blocks, inline, prose = structure(written)
    assert blocks == structure(markdown(page("plain"), LINKS))[0]
    assert inline <= {"text", "code_inline", "strong_open", "strong_close"}
    assert not re.search(r"(?<!\w)@\w|#\d|\bGH-\d|https://\w", prose)
    assert not marker_of(written)


@settings(max_examples=200)
@given(texts)
def test_a_path_or_a_label_stays_inside_its_link(text):
    written = markdown([("See ", text, Citation(f"a{text}", 1), " ", Link(f"a{text}", "compare/x"))], LINKS)
    links = [
        child.attrs["href"]
        for token in GITHUB.parse(written)
        for child in token.children or ()
        if child.type == "link_open"
    ]
    assert [link.split("/")[5] for link in links] == ["blob", "compare"]
    assert "image" not in structure(written)[1]


@given(texts)
def test_text_does_not_drive_a_terminal(text):
    assert not re.search("[\x1b\r\u202e]", terminal([text, Pre(text), Group([Table(["a"], [[text]])], text)]))


def test_ordinary_prose_is_left_readable():
    said = "Keep snake_case, R&D and 1 < 2 (target <= 3). -0.4 kg is 5% - fine!"
    assert markdown([said], LINKS) == said


@pytest.mark.parametrize("text", ["Thanks @owner", "fixes #12", "closes GH-12", "fixes o/r#1", "done [skip ci]"])
def test_titles_and_commit_messages_are_inert(text):
    assert escape.title(text) != text
    assert escape.title(text).replace("\u2060", "") == text


def test_a_long_body_is_cut_to_what_github_takes():
    written = markdown([Items([Code("語" * 100 + " @owner")] * 1000)], LINKS)
    assert len(written.encode()) < 60_000
    assert "@" not in structure(written)[2]
    assert written.endswith("shows everything.)")


def test_a_goal_s_text_issues_no_workflow_command(bot):
    goal = "# ::error::Title\n\n## Criteria\n\n### ::set-output name=a::b\n- run: echo '::error::Output'; echo '##[error]Old'; false\n"
    job = bot.push({"IDEAL.md": goal} | weights(d9=80))
    opening, *inside, closing = job.log.strip().split("\n")
    assert closing == f"::{opening.removeprefix('::stop-commands::')}::"
    assert any("::error::Title" in line for line in inside)


def test_nothing_that_the_bot_writes_acts_on_people_s_text_or_holds_a_secret(bot, github, model):
    said = "@owner fixes #1 <!-- /idyll:state --> | ![x](y) <b>"
    model.always(
        {"verdict": "not_satisfied", "explanation": said, "evidence": [{"path": "a.md", "quote": said}], "next": said}
    )
    goal = f"# {said}\n\n{said}\n\n## Criteria\n\n### A {said}\n- id: a\n- measure: latest of weight\n- target: <= 78 kg\n\n### B {said}\n- id: b\n- from: a.md\n\n### C\n- run: echo '{said}' \"$GITHUB_TOKEN$ANTHROPIC_API_KEY\"; false\n"
    jobs = [
        bot.push(
            {
                "IDEAL.md": goal,
                "a.md": said,
                "contact/a.csv": f"date,weight,note\n2027-01-07,{said},\n2027-01-08,81,{said}\n2027-01-09,80,{said}\n",
            }
        )
    ]
    for verb in (
        f"try {said} --for a --until 1w",
        f"log weight=79 why={said}",
        f"lock {said} --pin a.md",
        "status",
        "why b",
        "next",
        "records",
        said,
    ):
        bot.say(f"/idyll {verb}")
    github.close(github.open_pull({"b.md": "B\n"}, said, "Criterion: b"))
    jobs.append(bot.run())

    ours = [item for item in [*github.issues, *github.pulls, *github.comments] if item.user != "owner"]
    pages = [*map(bot.read, ours), *(check.summary for check in github.checks), *(job.summary for job in jobs)]
    pages += [re.sub(r"(?m)^<!--.*-->$", "", github.read(name, "idyll/state")) for name in ("STATE.md", "ATTEMPTS.md")]
    titles = [getattr(item, "title", "") for item in ours] + [
        c.message for branch in github.branches if "change" not in branch for c in github.commits(branch)
    ]
    assert sum("@owner" in page for page in pages) > 15
    for page in pages:
        _, inline, prose = structure(re.sub(r"!\[.*\?raw=true\)", "", page))
        assert not re.search("@owner|fixes #1", prose), page
        assert not inline & {"html_inline", "image"}, page
    assert not re.search("@owner|fixes #1", "\n".join(titles))
    ledger = [github.read(path, "idyll/ledger") for path in github.files("idyll/ledger")]
    everything = "\n".join([*pages, *titles, *ledger, *(job.log for job in jobs)])
    assert (bot.token in everything, os.environ["ANTHROPIC_API_KEY"] in everything) == (False, False)
    assert github.read("STATE.md", "idyll/state").count("\n<!-- /idyll:state -->") == 1
