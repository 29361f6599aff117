"""A scripted judge that knows which flaws were planted in a text, and answers both of the judge's requests truly.

model.always(finds({"It is very unique.": "Nothing is more or less unique."}))   words, and what is wrong with them
model.script(verdict("not_satisfied", findings=[finding("a.md", "some words", "Why they are wrong.")]))
model.script(follow_up("resolved", reason="It was cut."))                        one answer for every earlier finding
"""

import json

from tests.fakes.model import FILE, verdict


def finding(path, quote, problem="It is wrong.", kind="wrong", **more):
    return {"path": path, "quote": quote, "kind": kind, "problem": problem, **more}


def earlier_findings(request):
    """The findings that a comparing request lists. A fresh judgement's request has none."""
    shown = {json.loads(path): text for _, path, text in FILE.findall(request.text)}
    return [json.loads(line) for line in shown.get("(findings)", "").splitlines()]


def _answer(earlier, status, **fields):
    blank = dict.fromkeys(("reason", "cause", "path", "quote", "problem"), "")
    return blank | {"id": earlier["id"], "status": status} | fields


def follow_up(status, new=(), next="", **fields):
    """The reply to a comparing request, which says the same of every earlier finding."""

    def reply(request):
        answers = [_answer(earlier, status, **fields) for earlier in earlier_findings(request)]
        return {"earlier": answers, "new": [{"cause": ""} | each for each in new], "next": next}

    return reply


def finds(flaws):
    """Find each flaw whose words are in the evidence. The next question is about the first of them."""

    def reply(request):
        present = [
            finding(path, words, problem)
            for words, problem in flaws.items()
            for path, text in request.files.items()
            if words in text
        ]
        question = "".join(f"What should replace “{each['quote']}”?" for each in present[:1])
        if earlier := earlier_findings(request):
            return _compared(earlier, present) | {"next": question}
        if present:
            return verdict("not_satisfied", explanation="Some passages fall short.", next=question, findings=present)
        return verdict(findings=[])

    return reply


def _compared(earlier, present):
    standing = {each["quote"] for each in present}
    listed = {each["quote"] for each in earlier}
    answers = [_answer(each, "remains" if each["quote"] in standing else "resolved") for each in earlier]
    return {"earlier": answers, "new": [each | {"cause": ""} for each in present if each["quote"] not in listed]}
