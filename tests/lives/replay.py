"""Replays what a capable model answered to the requests of one life.

An answer is known by its day, its kind and its place among those, so a change of wording doesn't lose it. To record
anew, delete answers from the end of the life's file and play it with a folder: each request that has no answer is
written there as NAME.txt, and the life waits. Have a model that has seen nothing else answer it in NAME.json.
"""

import json
import re
import time
from collections import Counter
from pathlib import Path

from bot.llm.reply_text import with_schema
from tests.fakes.model import calls, error

ANSWERS = Path(__file__).with_name("answers")
KINDS = {
    "You are the steward": "steward",
    "You help a person make their goal checkable": "criteria",
    "You are a worker": "worker",
    "You decide whether one acceptance criterion": "judge",
    "An earlier version of some work": "findings",
}
STAMP = re.compile(r"(\d{4}-\d\d-\d\d-\d{6}(?:-said)?)-c\d+")
"""A record's name, with its comment's id. The id depends on all that the bot did before, so answers leave it out."""
HOW_TO_ANSWER = """\
Answer with one JSON object by this schema:
{schema}
"""
HOW_TO_CALL = """
Or, only if you need to, call tools first, by answering {{"calls": [{{"name": ..., "input": {{...}}}}]}} with up to six:
{tools}
"""


class Replay:
    def __init__(self, name, today, folder=None):
        self.path = ANSWERS / f"{name}.jsonl"
        self.name, self.today, self.folder = name, today, folder
        self.answers = {}
        if self.path.exists():
            self.answers = dict(map(json.loads, self.path.read_text().splitlines()))
        self.asked, self.missing = [], []
        self._counts = Counter()

    def __call__(self, request):
        kind = _kind_of(request)
        scene = f"{self.today()} {kind}"
        self._counts[scene] += 1
        key = f"{scene} {self._counts[scene]}"
        self.asked.append(key)
        if key not in self.answers and self.folder:
            self._record(key, request)
        if key not in self.answers:
            self.missing.append(key)
            return error(400, "No answer was recorded")
        text = json.dumps(self.answers[key])
        for whole in dict.fromkeys(STAMP.finditer(request.text)):
            text = text.replace(f"{whole[1]}.md", f"{whole[0]}.md")
        answer = json.loads(text)
        if "calls" in answer:
            return calls(*((call["name"], call["input"]) for call in answer["calls"]))
        return answer

    def _record(self, key, request):
        file = self.folder / f"{self.name}-{re.sub(r'[^a-z0-9]+', '-', key)}.txt"
        file.write_text(_as_text(request))
        while True:
            try:
                self.answers[key] = json.loads(STAMP.sub(r"\1", file.with_suffix(".json").read_text()))
                break
            except (FileNotFoundError, ValueError):
                time.sleep(0.5)
        self.path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in list(self.answers.items())))


def _kind_of(request):
    """The judge is asked about several criteria at once, so each is a kind of its own."""
    kind = next((kind for opening, kind in KINDS.items() if request.text.startswith(opening)), "other")
    found = re.search(r"(?m)^- id: (\S+)", request.criterion)
    if found and kind in ("judge", "findings"):
        return f"{kind} {found[1]}"
    return kind


def _as_text(request):
    schema = request["output_config"]["format"]["schema"]
    parts = []
    for block in request.blocks:
        if block["type"] == "text":
            parts.append(block["text"].replace(with_schema("", schema), ""))
        elif block["type"] == "tool_use":
            parts.append(f"YOU CALLED {block['name']} {json.dumps(block['input'], ensure_ascii=False)}")
        elif block["type"] == "tool_result":
            parts.append(f"THE TOOL RETURNED\n{block['content']}")
    parts.append(HOW_TO_ANSWER.format(schema=json.dumps(schema)))
    if tools := request.get("tools"):
        parts.append(HOW_TO_CALL.format(tools=json.dumps(tools)))
    return "\n\n".join(parts)
