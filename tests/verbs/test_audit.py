import pytest

from tests.folder import ideal
from tests.threads.goals import action, typed

CLEAN = {
    **typed("fields: {due: date}"),
    "IDEAL.md": ideal("run: true")
    + "\nSee [[Tides]], [it](registers/pieces/tides.md#top), `[[code]]` and [a site](https://example.com).\n",
    "registers/pieces/tides.md": "Text.\n",
}


def test_a_clean_folder_whose_criteria_hold_is_done(goal):
    assert (goal.write(CLEAN).idyll("audit").code, goal.idyll("done").code) == (0, 0)


@pytest.mark.parametrize(
    ("path", "text", "says"),
    [
        ("registers/actions/a.md", action("wiegh 3"), "There is no verb `wiegh`."),
        ("registers/actions/a.md", action("work --worker ghost"), "There is no worker `ghost`."),
        ("registers/actions/a.md", action("try x --for c9 --until 2w"), "No criterion is called `c9`."),
        ("registers/actions/a.md", action("set stage=drafts"), "Did you mean `draft`?"),
        ("registers/actions/a.md", action("open jobs/x"), "There is no type `jobs`."),
        ("registers/actions/a.md", action("a"), "calls itself"),
        ("registers/actions/log.md", action("status"), "is a verb already"),
        ("registers/workers/w.md", "---\nmay_edt: [a]\n---\n", "Did you mean `may_edit`?"),
        (
            "registers/pieces/README.md",
            "---\nstages: [a, b]\nreactions: {comment: ghost}\n---\n",
            "There is no verb `ghost`.",
        ),
        ("registers/pieces/b.md", "---\nsince: 2026-12-01\n---\n", "stood still for 40 days"),
        ("registers/pieces/b.md", "---\ndue: soon\n---\n", "isn't a date"),
        ("registers/locks/l.md", "---\npin: [gone.md]\n---\nSettled.\n", "`gone.md`, which is gone"),
        ("contact/idyll/x-wait.md", "Edited.", "can't be read"),
        ("SOUL.md", "One.\n\nAsk [[Nobody]].\n", "has no note"),
        ("SOUL.md", "[Out](../../out.md)\n", "isn't there"),
        ("IDEAL.md", ideal("run: true; protect: tests/"), "nothing is there"),
    ],
)
def test_a_finding_names_its_file_and_holds_up_done(goal, path, text, says):
    [found] = goal.write({**CLEAN, path: text}).json("audit")["findings"]

    assert found["path"] == path
    assert says in found["message"]
    assert goal.json("done")["conditions"] == {"criteria": True, "settled": True, "audit": False}
