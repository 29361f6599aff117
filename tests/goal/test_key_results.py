"""Whatever is labelled as a key result is a criterion, and its objective is a group."""

import pytest

from bot.goal.parse import parse_idyll

TOP = "# T\n\n## Objectives and Key Results\n\n"
LAYOUTS = {
    "headings below prose": TOP + "### Objective 1: Fit\n\nWhy: stairs.\n\n#### Key Result 1.1: A\n#### KR 1.2 B\n#### Notes\nNo.\n",
    "headings with tasks": TOP + "### Fit\n#### KR1: A\n- No\n- No\n#### KR2: B\n- run: true\n",
    "items below prose": TOP + "### Fit\nWhy: stairs.\n- **KR1:** A\n  - run: true\n- [ ] KR2 - B\n",
    "items in an item": TOP + "1. Objective: Fit\n   - Key result: A\n2. Objective: Read\n   - Key result: B\n",
    "other spellings": TOP + "### Fit\nWhy.\n- Key result no. 1: A\n- K.R. 2: B\n",
    "a flat list": TOP + "- O1: Fit\n- O1-KR1: A\n- O2: Read\n- O2-KR1: B\n",
    "flat headings": TOP + "### Objective 1\nWhy.\n### KR1: A\n### KR2: B\n",
    "lines of a paragraph": TOP + "### Fit\nWhy.\n\n**KR1:** A\nKR2: B\n- run: true\n\nKR2 is harder.\n",
    "bold labels": TOP + "### Fit\nWhy.\n\n**KR1: A**\nProse.\n\n**KR2: B**\n- run: true\n",
    "a table below prose": TOP + "### Fit\nWhy.\n\n| Objective | Key result |\n|-|-|\n| Fit | A |\n| Fit | B |\n",
    "no section": "# Our OKRs\n## Objective 1: Fit\n- KR1: A\n## Objective 2: Read\n- KR1: B\n",
    "one objective lacks the label": "# T\n## Objective 1\n**Key results**\n- A\n## Objective 2\n- KR1: B\n## Review\n- KR1: No\n",
    "a check beside key results": TOP + "### Fit\nWhy.\n#### KR1: A\n#### B\n- run: true\n",
    "an objective's own check": TOP + "### A\n- run: true\n#### KR1: B\n- run: false\n",
    "a mere reference": "# T\n## Acceptance criteria\n- A\n  - Key result: KR 1.2\n- B\n## Notes\nKR1: No\n",
}  # fmt: skip


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_finds_the_key_results(text):
    idyll = parse_idyll(text, ".")
    assert ([criterion.title[-1] for criterion in idyll.criteria], idyll.warnings) == (["A", "B"], ())
    assert sum(criterion.procedure.method == "run" for criterion in idyll.criteria) == text.count("run:")


def test_a_hidden_objective_keeps_its_key_results_hidden():
    (result,) = parse_idyll(TOP + "### Fit\n- hidden: true\n#### KR1: A\n", ".").criteria
    assert (result.title, result.hidden) == ("KR1: A", True)


def test_the_past_of_an_objective_stays_readable(bot):
    goal = TOP + "### Be fit\n- measure: count\n- empty: zero\n- target: > 1\n"
    bot.push({"IDEAL.md": goal, "ATTEMPTS.md": "- 2027-01-02 Took the stairs -> did not work. (for `be-fit`, `k1`)\n"})
    bot.push({"IDEAL.md": TOP + "### Be fit\nWhy.\n#### KR1: Run\n#### KR2: Swim\n"})
    reply = bot.say("/idyll why be-fit")
    assert "`be-fit` is no longer a criterion." in reply
    assert "not satisfied" in reply
    assert "Took the stairs" in reply
    assert "No criterion is called `fly`" in bot.say("/idyll why fly")
