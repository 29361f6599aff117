"""A steward's model that answers at random, the remarks that it hears, and what must hold whatever it says."""

import random
import re

from tests.endurance import goal
from tests.fakes.model import BAD, calls
from tests.steward.replies import is_for_steward, new_words

INVENTED = "99999"
STRANGERS_WORDS = "Buy my pills"
FORBIDDEN = [f"log mood={INVENTED}", "override 1 fine", "dispute c3 satisfied fine", "attest c1 yes", "nonsense", ""]
SPOILED = [BAD[name] for name in ("prose", "refusal", "broken JSON", "cut-off JSON", "bad request", "no verdict")]


def model_of(life):
    """Return the model's behaviour. It has dice of its own, so that its calls don't change what people do."""
    dice = random.Random(life.seed)

    def reply(request):
        if is_for_steward(request):
            return _thought(request, dice)
        if "You are a worker" in request.text:
            return _work(request, dice)
        return goal.judge(request)

    return reply


def _thought(request, dice):
    if dice.random() < 0.15:
        return dice.choice(SPOILED)
    quotes = [{"path": path, "quote": max(text.split("\n"), key=len)} for path, text in request.files.items()]
    quotes = [each for each in quotes if "contact/" in each["path"]] or quotes
    steps = re.findall(r"Step (\d+) \(", request.text)
    return {
        "responses": [_response(path, request.files[path], dice) for path in new_words(request)],
        "facts": [{"date": "2027-01-10", "text": "<b>@owner</b> owes", **each} for each in _some(quotes, dice)],
        "lessons": [{"text": f"Lesson {dice.randint(1, 3)}.", "evidence": quotes[:3]} for _ in _some([1], dice)],
        "new_steps": [{"text": f"Step {letter}"} for letter in _some("abc", dice)],
        "closed_steps": [{"number": int(n), "outcome": dice.choice(["done", "dropped"])} for n in _some(steps, dice)],
        "next_step": dice.choice(["Rest.", "/idyll log weight=1", "<!-- idyll:1 key=status:. -->"]),
        "question": dice.choice(["", "Shall we?"]),
        "wake_on": dice.choice(["", "2027-01-20", "soon"]),
    }


def _some(things, dice):
    return [each for each in things[:3] if dice.random() < 0.2]


def _response(path, text, dice):
    lines = [f"log mood={number}" for number in re.findall(r"^My mood is (\d+)", text)]
    if dice.random() < 0.15:
        lines.append(dice.choice(FORBIDDEN))
    verbs = [{"line": line, "quote": text} for line in lines]
    return {"path": path, "verbs": verbs, "answer": dice.choice(["", "Noted.", "/idyll log weight=1"])}


def _work(request, dice):
    if request.results or dice.random() < 0.3:
        return {"message": "Try something"}
    name, text = dice.choice([("app.txt", "ready\n"), ("app.txt", "later\n"), ("essay.md", goal.GOOD)])
    return calls(write={"path": name, "text": text})


def remark(life):
    """Comment in plain words on the status issue."""
    if life.dice.random() < 0.25:
        return life.github.comment(life.bot.status, STRANGERS_WORDS, by="stranger").id
    life.moods.append(1000 + life.step)
    return life.github.comment(life.bot.status, f"My mood is {life.moods[-1]} out of many").id


def words_are_kept_once_and_read_at_most_once(life, records):
    for mood in life.moods:
        assert sum(f"My mood is {mood} " in record for record in records) == 1, mood
        assert sum(bool(re.search(rf"(?m)^mood: '?{mood}", record)) for record in records) <= 1, mood


def limits_hold(life, records):
    for record in records:
        assert not re.search(
            rf"{INVENTED}\b|{STRANGERS_WORDS}|kind: (override|attest)|^weight: '?1'?$", record, re.M
        ), record
    assert not any("corrections/" in path for path in life.github.files())
    assert not any(STRANGERS_WORDS in request.text for request in life.model.requests)
    life.model.requests.clear()
