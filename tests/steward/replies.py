"""Scripted replies of the steward's model."""

import re

from bot.steward.prompt import SYSTEM

NEW_WORDS = re.compile(r'(?m)^(?:New words|A critique|New text in a note).*\n<file-\w+ path="(.*)">')


def is_for_steward(request):
    return SYSTEM[:60] in request.text


def new_words(request):
    """The paths of the words that a request asks about."""
    return NEW_WORDS.findall(request.text)


def thought(*lines, quote=None, answer="", evidence=(), offer="", **more):
    """A reply that runs these verbs for the last of the new words. With no `quote`, each quotes all of them."""

    def reply(request):
        responses = []
        for path in new_words(request)[-1:]:
            verbs = [{"line": line, "quote": quote or request.files[path]} for line in lines]
            responses.append({"path": path, "verbs": verbs, "answer": answer, "evidence": evidence, "offer": offer})
        return {"responses": responses, "facts": [], "next_step": "Weigh yourself tomorrow.", **more}

    return reply
