"""From two drafts to a settled essay, and back."""

import pytest
from inline_snapshot import snapshot

from tests.fakes.model import verdict
from tests.folder import ideal
from tests.gate.goals import entries, state, verdict_comment

ESSAY = "# Walking\n\nI walk a lot.\n\nIt is good for me.\n"
OPENING, CLOSE = "At dawn the road is mine alone.", "I come home with the answer."
FIRST = f"# Walking\n\n{OPENING}\n\nIt is very good for me.\n"
SECOND = f"# Walking\n\nI walk a great deal.\n\n{CLOSE}\n"
KEPT = f"# Walking\n\n{OPENING}\n\n{CLOSE}\n"


@pytest.mark.quick
def test_two_drafts_are_selected_from_locked_and_reopened(bot, github, model):
    model.always(
        lambda r: verdict("satisfied" if "dawn" in r.text and "answer." in r.files["essay.md"] else "not_satisfied")
    )
    bot.push({"IDEAL.md": ideal("from: essay.md"), "essay.md": ESSAY})
    [task] = [issue for issue in github.issues if "key=task:" in issue.body]
    first = github.open_pull({"essay.md": FIRST}, "Open with a scene", "Criterion: c1")
    second = github.open_pull({"essay.md": SECOND}, "End on the answer", f"Closes #{task.number}")
    bot.run()
    assert verdict_comment(bot, first) == snapshot(
        "**The gate passes.** No verdict moves.\n\n"
        "| Criterion | Before | After |\n| --- | --- | --- |\n| Criterion 1 | ❌ Not satisfied | ❌ Not satisfied |"
    )

    reply = bot.say(f"/idyll select #{first.number}:essay.md:L3 #{second.number}:essay.md:L5")
    [kept] = bot.pulls("idyll/select/")
    assert reply == (
        "**The gate passes.** 1 criterion is better.\n\n"
        "| Criterion | Before | After |\n| --- | --- | --- |\n| Criterion 1 | ❌ Not satisfied | ✅ Satisfied |\n\n"
        f"Proposed in #{kept.number}. Merge it to accept."
    )
    assert bot.read(kept) == (
        f"This keeps:\n\n- `essay.md:L3` from #{first.number} at {first.sha[:7]}\n- `essay.md:L5` from #{second.number} at {second.sha[:7]}\n\n"
        "Merging also locks what is kept. To merge without that, say `/idyll unlock`.\n\nCriterion: `c1`"
    )
    assert (github.read("essay.md", kept.branch), state(github, kept)) == (KEPT, "success")

    github.users["editor"] = "write"
    github.merge(kept, "squash", by="editor")
    bot.run()
    assert (first.state, second.state) == ("closed", "closed")
    assert bot.read(first.comments[-1]).startswith(f"Not selected: #{kept.number} was merged")
    assert entries(github) == [
        f"- 2027-01-10 Open with a scene (PR {first.number}) -> did not work. Still not satisfied. Not selected: PR {kept.number} was merged instead. (for `c1`, `pr-{first.number}`)",
        f"- 2027-01-10 End on the answer (PR {second.number}) -> did not work. Still not satisfied. Not selected: PR {kept.number} was merged instead. (for `c1`, `pr-{second.number}`)",
        f"- 2027-01-10 Keep parts of PR {first.number} and PR {second.number} (PR {kept.number}) -> worked. Not satisfied to satisfied. Merged by editor. (for `c1`, `pr-{kept.number}`)",
    ]

    rewrite = github.open_pull({"essay.md": KEPT.replace("mine alone", "empty")}, "Plainer")
    bot.run()
    assert state(github, rewrite) == "failure"
    assert verdict_comment(bot, rewrite) == (
        "**The gate fails.**\n\n"
        f"**Lock.** This breaks the lock `kept-c1`, merged by editor on 10 January 2027: “Keep parts of PR {first.number} and PR {second.number}.” "
        f"It changes the passage “{OPENING}”\n\n"
        '**Next:** If there is new evidence, say `/idyll reopen kept-c1 "why"`.'
    )

    bot.say('/idyll reopen kept-c1 "Two readers found it precious"', on=rewrite)
    assert (bot.pulls("idyll/reopen/"), state(github, rewrite)) == ([], "success")
    assert verdict_comment(bot, rewrite).startswith("**The gate passes.** No verdict moves.")
    github.merge(rewrite)
    bot.run()
    assert "registers/locks/kept-c1.md" not in github.files()
