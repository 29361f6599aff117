"""A proposed lock pins no words that an open finding quotes."""

import pytest

from tests.fakes.findings import finds
from tests.folder import ideal
from tests.locks.test_settling import LOCK, locked_words
from tests.work.workers import worker

TWO = {"IDEAL.md": ideal("from: essay.md", "from: essay.md")}
ESSAY = {"essay.md": "Studies show that walking is very unique indeed.\n"}
FLAWED = "Lee found that walking is very\nunique indeed."
SOUND = "She asked ninety people."


def judge(model, quote="is very\nunique indeed"):
    def answer(request):
        if "Criterion 1" in request.criterion:
            return finds({"Studies show that walking": "No source."})(request)
        return finds({quote: "A stock phrase."})(request)

    model.always(answer)


def test_a_sentence_that_fails_two_criteria_is_mended_for_one_and_then_the_other(goal, model):
    judge(model, "is very unique indeed")
    script = "sed -i 's/Studies show/Lee found/;t;s/is very unique indeed/helps/' essay.md; echo Mend"
    goal.commit(TWO | ESSAY | worker(script, may_edit="[essay.md]"))
    branch = goal.json("work", "c1")["branch"]
    assert goal.git("diff", "--name-only", "main", branch) == "essay.md"
    goal.git("merge", branch)
    second = goal.json("work", "c2")["branch"]
    assert locked_words(goal.git("show", f"{second}:registers/locks/c2.md")) == ["Lee found that walking helps."]


@pytest.mark.parametrize(
    ("quote", "locked"),
    [("is very\nunique indeed", [SOUND, "Most agreed."]), ("unique indeed. She asked", ["Most agreed."])],
)
def test_the_offer_for_a_persons_merge_leaves_out_each_quoted_sentence(bot, github, model, quote, locked):
    judge(model, quote)
    bot.push(TWO | {"essay.md": "Studies show that walking is very\nunique indeed. She asked nobody.\n"})
    github.merge(github.open_pull({"essay.md": f"{FLAWED} {SOUND} Most agreed.\n"}))
    bot.run()
    assert locked_words(github.read(LOCK, "idyll/state")) == locked


def test_an_offer_gives_up_a_sentence_that_a_later_finding_quotes(bot, github, model):
    judge(model)
    bot.push({"IDEAL.md": ideal("from: essay.md")} | ESSAY)
    github.merge(github.open_pull({"essay.md": f"{FLAWED} {SOUND}\n"}))
    bot.run()
    assert len(locked_words(github.read(LOCK, "idyll/state"))) == 2
    bot.push(TWO)
    assert locked_words(github.read(LOCK, "idyll/state")) == [SOUND]
