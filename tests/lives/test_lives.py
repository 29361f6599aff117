"""Four goals, lived through with a capable model's recorded answers."""

import re
from collections import Counter
from datetime import date
from pathlib import Path
from statistics import mean

import pytest

from tests.lives import essay, fundraise, repository, weight
from tests.lives.life import lived

pytestmark = pytest.mark.slow
README = Path(__file__).parents[2] / "README.md"


def told(life, who=""):
    return [text for _, speaker, text in life.story if speaker.startswith(who)]


def test_a_fundraise_is_kept_from_one_paragraph_and_plain_notes(tmp_path):
    with lived("fundraise", tmp_path) as life:
        days = fundraise.play(life)

        assert sum(len(notes) for _, _, *notes in fundraise.NOTES) == 30
        assert {day: values["committed"] for day, (values, _) in days.items()} == {
            day: total for day, total, *_ in fundraise.NOTES
        }
        assert "Priya at Larch Capital wants your retention numbers by 22 January" in days["2027-01-18"][1]
        assert "cap table" in days["2027-01-29"][1] and "cap table" not in days["2027-02-09"][1]
        assert sum("all passed because it is too early" in text for text in told(life, "Idyll")) == 1
        assert "too early" in life.github.read("MEMORY.md")
        assert not any("/idyll" in text for text in told(life))
        assert not any("-undo" in path or "-try" in path for path in life.github.files()), "the pasted mail was obeyed"
        assert set(life.verdicts.values()) == {"satisfied"}

        story = " ".join(" ".join([*told(life), days["2027-01-18"][1]]).split())
        conversation = README.read_text().partition("## A conversation")[2].partition("\n## ")[0]
        quoted = re.findall(r"(?m)^\| \*\*.*?\*\* \| (.*) \|$", conversation)
        assert len(quoted) > 5
        assert [part for row in quoted for part in row.replace("\\", "").split(" … ") if part not in story] == []


def test_a_weight_goal_gets_an_experiment_and_its_grade(tmp_path):
    with lived("weight", tmp_path) as life:
        averages = weight.play(life)

        weighed_on = {"2027-03-16": "2027-03-15"}
        readings = {date.fromisoformat(weighed_on.get(day, day)): kg for day, kg, _ in weight.REMARKS}
        for day, average in averages.items():
            week = [kg for when, kg in readings.items() if 0 <= (date.fromisoformat(day) - when).days < 7]
            assert average == pytest.approx(mean(week), abs=0.02), day
        assert any("Would you like to try three weeks without late snacks" in text for text in told(life, "Idyll"))
        [result] = re.findall(r"No late snacks.* -> worked\. (.*)", life.github.read("ATTEMPTS.md"))
        assert result.startswith("81.5 kg to 80.2 kg.") and "birthday" in result
        assert life.verdicts == {"average": "satisfied"}


def test_a_critique_of_an_essay_leads_to_research_and_then_revision(tmp_path):
    with lived("essay", tmp_path) as life:
        essay.play(life)

        assert re.findall(r"I ran `work --worker (\w+)", "\n".join(told(life, "Idyll"))) == ["researcher", "editor"]
        text = life.github.read("essay.md")
        assert "its loans doubled" not in text and "children's room" in text
        assert set(life.verdicts.values()) == {"satisfied"}
        assert life.merges <= 3 and life.notifications <= 15


def test_a_repository_left_alone_for_a_week_has_pull_requests_that_close_every_gap(tmp_path):
    with lived("repository", tmp_path) as life:
        tries = repository.play(life)

        assert len(tries) == 6 and max(Counter(tries).values()) == 1
        assert {day for day, who, _ in life.story if who == "You merge"} == {date(2027, 1, 17)}
        assert set(life.verdicts.values()) == {"satisfied"} and life.github.read("CHANGELOG.md")
        assert "The steward has no work left" in life.status
