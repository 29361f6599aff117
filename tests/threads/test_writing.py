"""docs/guides/writing.md, as a conversation."""

from inline_snapshot import snapshot

from tests.folder import ideal
from tests.threads.goals import action, issue, posts

RESEARCHER = "grep -o 'The moon claim has no source' | sed 's/.*/Checked: the tide tables of 1911 support it./'"
EDITOR = "grep -q 'tide tables of 1911' && echo 'See the tide tables of 1911.' >> drafts/tides.md && echo 'Cite the tide tables'"
GOAL = {
    "IDEAL.md": ideal("measure: count; from: registers/pieces/; where: stage in revised, published; target: >= 1"),
    "drafts/tides.md": "The moon pulls the sea.\n",
    "registers/pieces/README.md": "---\nstages: [idea, draft, revised, published]\nreactions:\n  comment in draft: critique\n---\n",
    "registers/actions/critique.md": action(
        "work --worker researcher", "wait: review", "work --worker editor", "wait: review", "set stage=revised"
    ),
    "registers/workers/researcher.md": f"---\nrun: >-\n  {RESEARCHER}\nmay_edit: []\n---\n",
    "registers/workers/editor.md": f"---\nrun: >-\n  {EDITOR}\nmay_edit: [drafts/]\n---\n",
}


def test_a_critique_is_researched_and_the_revision_waits_for_its_owner(bot, github):
    bot.push(GOAL)
    bot.say("/idyll open pieces/Tides")
    thread = issue(github, "Tides")
    assert bot.read(thread).startswith("**idea** → draft")

    github.comment(thread, "Maybe start from the harbour.")
    github.advance(minutes=1)
    bot.say("/idyll set stage=draft", on=thread)
    bot.say("The moon claim has no source.", on=thread, by="stranger")
    assert len(posts(bot, thread)) == 1, "neither a comment on the idea nor a stranger's starts anything"

    bot.say("The moon claim has no source.", on=thread)
    asked, result = posts(bot, thread)[1:]
    assert asked.startswith("A comment ran `critique`.\n\nAsked `researcher` to work.")
    assert result == snapshot(
        "`researcher` answered, and changed no file.\n\n```text\nChecked: the tide tables of 1911 support it.\n```"
    )
    assert "**`critique` waits for your review.**" in bot.read(thread)

    github.delete_branch("idyll/ledger")
    bot.run()
    assert len(posts(bot, thread)) == 3
    assert bot.pulls("idyll/work") == []

    bot.say("/idyll resume", on=thread)
    [revision] = bot.pulls("idyll/work")
    assert "Made by the worker `editor`" in revision.body and f"#{thread.number}" in revision.body
    github.review(revision, by="stranger")
    bot.run()
    assert "stage: draft" in github.read("registers/pieces/tides.md")

    github.review(revision)
    github.merge(revision)
    bot.run()
    assert posts(bot, thread)[-1].startswith(
        f"You accepted #{revision.number}.\n\n`critique` goes on.\n\nSet `stage=revised`"
    )
    assert github.read("drafts/tides.md") == "The moon pulls the sea.\nSee the tide tables of 1911.\n"
    assert bot.read(thread).startswith("idea → draft → **revised**")

    github.forget()
    github.advance(hours=3)
    bot.run()
    assert (github.writes, len(github.requests) <= 10) == ([], True)
