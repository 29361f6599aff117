"""The table of a `diverge` shows each draft with its findings, and the line under it gives what the table says."""

import shlex

import pytest

from tests.fakes.findings import finds
from tests.folder import ideal
from tests.work.workers import reports, task, worker

FIRST = "Studies show that walking helps."
SECOND = "Everybody knows that running hurts."
CUT = "sed -i '/Studies/,+1d' essay.md"
REWRITE = "sed -i 's/Everybody knows/Lee found/' essay.md"


@pytest.fixture(autouse=True)
def judge(model):
    model.always(finds({FIRST: "It names no study.", SECOND: "It names nobody."}))


def essay(first_try, second_try, between="This stays.\n\n"):
    script = f"if [ $IDYLL_TRY = 1 ]; then {first_try}; else {second_try}; fi; echo Mend"
    files = {"IDEAL.md": ideal("from: essay.md"), "essay.md": f"# Walks\n\n{FIRST}\n\n{between}{SECOND}\n"}
    return files | worker(script, may_edit="[essay.md]")


def test_the_table_shows_each_drafts_passages_deletions_and_findings(bot, github):
    bot.push(essay("sed -i 's/Walks/On foot/' essay.md", f"{CUT}; {REWRITE}"))
    bot.say("/idyll diverge 2")
    weak, strong = bot.pulls("idyll/work/")
    [report] = reports(bot, task(github))
    assert (
        f"| Passage | PR {weak.number} | PR {strong.number} |\n| --- | --- | --- |\n"
        f"| 1 | # On foot `{weak.number}:essay.md:L1` | Lee found that running hurts. `{strong.number}:essay.md:L5` |\n"
        f"| Deletes | Nothing. | “{FIRST}” |\n"
        "| Findings | It names no study. It names nobody. | **None: it holds.** |\n"
    ) in report.replace("\\#", "#")
    bot.say(report.rpartition("\n")[2].strip("`"))
    [selection] = bot.pulls("idyll/select/")
    assert github.read("essay.md", selection.branch) == github.read("essay.md", strong.branch)


@pytest.mark.parametrize(
    ("script", "between"),
    [(f"{CUT}; {REWRITE}", ""), (f"{CUT}; sed -i /Everybody/d essay.md", "This stays.\n\n")],
    ids=["beside a rewrite", "and nothing else"],
)
def test_the_line_to_paste_keeps_a_deletion(goal, script, between):
    goal.commit(essay(REWRITE, script, between))
    out = goal.idyll("diverge", "2").out
    assert "Deletes" in out and "None: it holds." in out
    parts = shlex.split(out.rpartition("`idyll select")[2].partition("`")[0])
    text = goal.git("show", goal.json("select", *parts)["branch"] + ":essay.md")
    assert FIRST not in text and SECOND not in text
