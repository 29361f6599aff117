"""Reactions and waits that could be lost, or started by the wrong person."""

from tests.threads.goals import action, issue, posts, records, settle, typed

NOTE = "---\nstage: idea\nthread: yes\n---\n# Tides\n"


def started(bot, github, more="", path="registers/pieces/tides.md", **files):
    bot.push({**typed(more), path: NOTE, **files})
    return issue(github, "Tides")


def test_a_stranger_who_opens_a_pull_request_from_one_of_our_branches_starts_nothing(bot, github):
    goal = {"IDEAL.md": "# Goal\n\n## Criteria\n- Kept\n  - run: test -f kept\n", "kept": ""}
    thread = started(bot, github, "reactions: {failed check: log failed=yes}", **goal)
    github.push({"kept": None}, branch="abandoned")

    github.open_pull(None, body=f"Thread: #{thread.number}", by="stranger", branch="abandoned")
    bot.run()

    assert (records(github), posts(bot, thread)) == ([], [])


def test_closing_a_thread_with_its_last_command_loses_no_reaction(bot, github):
    thread = started(bot, github, "reactions: {stage final: log finished=yes}")

    github.comment(thread, "/idyll set stage=final")
    github.edit(thread, state="closed")
    bot.run()
    settle(bot, github)

    assert (len(records(github)), thread.state) == (1, "closed")


def test_a_review_ends_a_wait_that_is_still_in_the_inbox(bot, github):
    steps = action("lock {what}", "wait: review", "log settled=yes", args="{what: text}")
    bot.push({**typed(), "registers/actions/settle.md": steps})
    github.protected = True
    bot.say("/idyll settle No snacks after eight")

    for branch in ("idyll/lock", "idyll/inbox"):
        github.merge(*bot.pulls(branch))
        settle(bot, github)

    assert records(github) == ["---\ndate: 2027-01-10\nsettled: yes\n---\n"]


def test_a_note_with_its_extension_in_capitals_keeps_its_thread(bot, github):
    assert started(bot, github, path="registers/pieces/TIDES.MD").state == "open"


def test_a_wait_that_cannot_be_read_is_shown_in_the_status(goal):
    goal.commit({**typed(), "registers/actions/mine.md": action("wait: review", "log a=1")})
    goal.idyll("mine")
    [wait] = goal.path.glob("contact/idyll/*")

    wait.write_text(wait.read_text().replace("steps:", "stops:"))

    assert "This wait can't be read" in goal.idyll("status").out


def test_an_option_that_an_action_lacks_is_not_taken_for_its_text(goal):
    weigh = action("log weight={kg} {note}", args="{kg: number, note: optional text}")
    goal.commit({**typed(), "registers/actions/weigh.md": weigh})

    done = goal.idyll("weigh", "81", "--on", "yesterday")

    assert (done.code, list(goal.path.glob("contact/*"))) == (2, [])
    assert done.err.startswith("`weigh` has no option `--on`.")
    assert goal.idyll("weigh", "81", "-2", "kg", "--", "well", "--in=.", today=None).code == 0


def test_a_blank_in_a_reaction_points_to_actions(goal):
    goal.commit(typed('reactions: {comment: "set seen={today}"}'))

    assert "A reaction has no blanks" in goal.idyll("audit").out
