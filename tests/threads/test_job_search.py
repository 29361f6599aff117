"""docs/guides/job-search.md, as a conversation."""

from tests.threads.goals import issue, posts, starter


def verdicts(bot):
    return [next(end for name, end in bot.checks().items() if name.endswith(id)) for id in ("live", "follow-up")]


def test_applications_move_through_their_threads_and_the_criteria_follow(bot, github):
    bot.push(starter("job-search"))

    reply = bot.say('/idyll applied "Acme"')
    acme = issue(github, "Acme (jobs)")
    assert reply == (
        "Started `jobs/acme` at **applied**, with `last contact=2027-01-10`.\n\n"
        "- ❌ **Five applications are live:** 0 to 1. There is 1 matching record, 4 below the target of 5 (10 Jan).\n\n"
        f"Committed `registers/jobs/acme.md`.\n\nSee #{acme.number}."
    )
    assert bot.read(acme).startswith("interested → **applied** → interview → offer → accepted or closed")

    bot.say("\n".join(f"/idyll applied {name}" for name in ("Birch & Co", "Cedar", "Dune", "Elm")))
    assert verdicts(bot) == ["success", "success"]

    github.advance(days=15)
    assert bot.say("/idyll set stage=interview", on=acme).startswith("Set `stage=interview` in `jobs/acme`.")
    assert posts(bot, acme)[-1].startswith("Reaching interview ran `heard`.\n\nSet `last contact=2027-01-25`")
    assert (
        github.read("registers/jobs/acme.md")
        == "---\nstage: interview\nsince: 2027-01-25\nthread: yes\nlast contact: 2027-01-25\n---\n# Acme\n"
    )
    birch = issue(github, "Birch & Co")
    assert f"| applied | 4 | Birch & Co #{birch.number} **stuck for 15 days**, " in bot.read(bot.status)
    assert f"| interview | 1 | Acme #{acme.number} |" in bot.read(bot.status)
    assert verdicts(bot)[0] == "success" != verdicts(bot)[1]

    for name in ("Birch & Co", "Cedar", "Dune"):
        github.comment(issue(github, name), "/idyll heard yesterday")
    bot.say("/idyll set stage=closed", on=issue(github, "Elm"))
    assert verdicts(bot)[0] != "success" == verdicts(bot)[1]
    assert issue(github, "Elm").state == "closed"
