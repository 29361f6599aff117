import pytest
from inline_snapshot import snapshot

from tests.folder import ideal

RAISE = {
    "IDEAL.md": ideal("measure: sum of amount; from: registers/investors/; where: stage = committed; target: >= $1M")
}
ADD = ("add", "investors", "--stages", "contacted, met, committed, passed", "--field", "amount")


def total(goal):
    return goal.json("verify")["idylls"][0]["criteria"][0]


@pytest.mark.quick
def test_a_register_is_started_and_filled_from_comments(bot, github):
    bot.push(RAISE)
    assert bot.say("/idyll add investors --stages “contacted, met, committed, passed” —field amount") == snapshot("""\
Started the register `investors`. Its stages are contacted, met, committed and passed. An entry is finished at passed. Each can have `amount`.

- ❌ **Criterion 1:** now not satisfied. The total of amount is \\$0, \\$1,000,000 below the target of \\$1,000,000.

**Next:** Make an entry with `/idyll set investors/NAME stage=contacted`.

Committed `registers/investors/README.md`.\
""")
    assert bot.say("/idyll set investors/Tom Becker stage=committed amount=$50,000") == snapshot("""\
Started `investors/tom-becker` at **committed**, with `amount=$50,000`.

- ❌ **Criterion 1:** \\$0 to \\$50,000. The total of amount is \\$50,000, \\$950,000 below the target of \\$1,000,000 (1 reading, 10 Jan).

Committed `registers/investors/tom-becker.md`.\
""")
    assert bot.say("/idyll set investors/tom-becker amount=900k --note he doubled down") == snapshot("""\
Set `amount=900k` in `investors/tom-becker`. It had `amount=$50,000`. The note is kept there.

- ❌ **Criterion 1:** \\$50,000 to \\$900,000. The total of amount is \\$900,000, \\$100,000 below the target of \\$1,000,000 (1 reading, 10 Jan).

Committed `registers/investors/tom-becker.md`.\
""")
    assert github.read("registers/investors/tom-becker.md") == snapshot("""\
---
stage: committed
since: 2027-01-10
amount: 900k
---
# Tom Becker

- [noted 2027-01-10] he doubled down
""")
    assert not [issue for issue in github.issues if "Tom" in issue.title]


def test_the_total_follows_each_change(goal):
    goal.commit(RAISE)
    goal.idyll(*ADD)
    assert (total(goal)["value"], goal.idyll("audit").code) == (0, 0)
    for words, expected in [
        ("investors/ann stage=contacted", 0),
        ("investors/ann amount=1.2m", 0),
        ("investors/ann stage=committed", 1_200_000),
        ("investors/ann stage=met", 0),
        ("investors/tom stage=committed amount=$50,000", 50_000),
        ("investors/ann stage=committed amount=900k read_from=contact/said/a.md", 950_000),
        ("investors/tom amount=60,000", 960_000),
        ("investors/tom --note amount: 5 [amount:: 7] on 2027-01-03 amount=", 900_000),
        ("investors/ann stage=passed", 0),
        ("investors/tom stage=passed", 0),
    ]:
        done = goal.idyll("set", *words.split())
        assert done.code == 0 and "Did you mean" not in done.out
        assert total(goal)["value"] == expected, words
    assert {field["name"] for field in goal.json("records")["fields"]} == {"stage", "since", "amount"}


def test_a_declared_field_that_no_entry_has_yet_is_blank(goal):
    goal.commit({"IDEAL.md": ideal("measure: count; from: registers/investors/; where: role = lead; target: = 1")})
    goal.idyll(*ADD, "--field", "role")
    goal.idyll("set", "investors/tom", "stage=committed")

    assert (total(goal)["verdict"], total(goal)["value"]) == ("not_satisfied", 0)


def test_an_entry_that_adds_nothing_to_the_sum_is_named(goal):
    goal.commit(RAISE)
    goal.idyll(*ADD)
    goal.idyll("set", "investors/ann", "stage=committed", "amount=5")

    assert "no `amount`: `registers/investors/tom.md`" in goal.idyll("set", "investors/tom", "stage=committed").out


def test_a_missing_amount_is_asked_for_with_set(goal):
    goal.commit(RAISE)
    goal.idyll(*ADD)
    goal.idyll("set", "investors/tom", "stage=committed")

    assert "idyll set investors/NAME amount=" in total(goal)["next"]


@pytest.mark.parametrize("name", ["tom", "Tom Bekcer", "becker", "tom-becker-jr"])
def test_a_near_miss_of_a_name_needs_new(goal, name):
    goal.commit({**RAISE, "registers/investors/Tom Becker.md": "Tom\n"})
    goal.idyll(*ADD)

    assert "Did you mean `investors/Tom Becker`?" in goal.idyll("set", f"investors/{name}", "amount=1").err
    assert goal.json("set", f"investors/{name}", "amount=1", "--new")["new"]


def test_adding_again_takes_nothing_away(goal):
    goal.commit({**RAISE, "registers/investors/README.md": "Our list.\n"})
    goal.idyll(*ADD)
    for _ in range(2):
        goal.idyll("add", "Investors", "--stages", "met, withdrew", "--field", "amount:date, owed by:date")

    assert goal.read("registers/investors/README.md") == snapshot("""\
---
stages:
- contacted
- met
- committed
- passed
- withdrew
fields:
  amount: text
  owed by: date
final:
- passed
---
Our list.
""")
    assert goal.git("rev-list", "--count", "HEAD") == "3"


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("investors --field amount", "needs its stages"),
        ("investors --stages a,A", "List each stage once"),
        ("investors --stages a,b --final c", "There is no stage `c`"),
        ("investors --stages a,b --field amount:money", "no kind that I know"),
        ("workers --stages a,b", "another name"),
        ("../x --stages a,b", "a word or two"),
    ],
)
def test_a_mistaken_register_is_refused(goal, words, says):
    goal.commit(RAISE)

    done = goal.idyll("add", *words.split())

    assert says in done.err
    assert (done.code, goal.git("status", "--short"), goal.git("rev-list", "--count", "HEAD")) == (2, "", "1")
