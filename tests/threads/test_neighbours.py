"""docs/guides/neighbours.md, as a conversation."""

from inline_snapshot import snapshot

from tests.folder import ideal
from tests.threads.goals import issue

NOTICED = "The README still names the old install command."
GOALS = {
    "app/IDEAL.md": ideal("run: test -f fixed"),
    "app/registers/workers/fixer.md": f"---\nrun: >-\n  touch fixed; echo 'Fix it'; echo 'Finding for /docs: {NOTICED}'\n---\n",
    "docs/IDEAL.md": ideal("run: test -f README.md"),
    "docs/registers/workers/writer.md": "---\nrun: grep -q 'old install command' && echo 'Run new-install.' > README.md\n---\n",
    "docs/README.md": "Run old-install.\n",
}


def test_a_finding_reaches_the_neighbour_and_holds_up_done_until_it_is_settled(bot, github):
    bot.push(GOALS)
    app, docs = issue(github, "Status: A goal (app)"), issue(github, "Status: A goal (docs)")
    assert bot.say("/idyll done", on=docs).startswith("**Done.**")

    bot.say("/idyll work", on=app)
    [candidate] = bot.pulls("idyll/work/")
    assert f"A finding is item 1 of `docs/INBOX.md`: “{NOTICED}”" in candidate.body
    assert github.read("docs/INBOX.md").endswith(f"1. 2027-01-10, from fixer in /app: {NOTICED}\n")
    assert "**Not done yet:**" in bot.read(docs)
    assert bot.say("/idyll done", on=docs).startswith(
        "**Not done.** If it ends here, it has stopped early.\n\n"
        "- ✅ Every criterion holds.\n- ❌ Unsettled: item 1 is untriaged.\n- ✅ The audit is clean."
    )

    bot.say("/idyll triage 1 plan before the release", on=docs)
    task = issue(github, f"Task: {NOTICED}")
    assert "before the release" in bot.read(task)
    assert "Unsettled: item 1 is planned." in bot.say("/idyll done", on=docs)

    bot.say("/idyll work", on=task)
    [fix] = bot.pulls("idyll/work/writer")
    github.merge(fix)
    bot.run()
    assert github.read("docs/INBOX.md").endswith(f"   - done 2027-01-10 by closing issue {task.number}\n")
    assert bot.say("/idyll done", on=docs) == snapshot(
        "**Done.** Every criterion holds, nothing is planned or untriaged, and the audit is clean."
    )
