"""What the model is asked for when a goal has no criteria, and the shape of its answer."""

import json

from bot.core.scope import Scope
from bot.llm.schema import TEXT, array, object_schema
from bot.steward.groundwork import MAX_REGISTERS
from bot.steward.sharpen_prompt import LINES, MAX_CRITERIA
from bot.threads.fields import KIND_NAMES
from bot.threads.types import read_types

_OPTIONAL_TEXT = {**TEXT, "default": ""}
_FIELD = object_schema(name=TEXT, kind={**TEXT, "enum": list(KIND_NAMES)})
_REGISTER = object_schema(name=TEXT, stages=array(TEXT), final=array(TEXT), fields=array(_FIELD))
SCHEMA = object_schema(
    registers={**array(_REGISTER), "default": []},
    criteria=array(object_schema(title=TEXT, id=_OPTIONAL_TEXT, lines=LINES)),
    deadline_quote=_OPTIONAL_TEXT,
    deadline=_OPTIONAL_TEXT,
    note=TEXT,
)

_TASK = f"""\
This goal has no criteria. Draft the fewest that would show it was reached, {MAX_CRITERIA} at most and the most \
important first. Each `title` is a plain sentence in their language, and each `id` is one or two short lower-case words.

The owner will never write a command. They will say what happened in plain words, such as "81.4 this morning" or "Tom \
is in for 50k", and readings and entries are made from those. So prefer `measure:` lines, over simple fields and \
registers that don't exist yet, to questions and judged sentences.
- A reading is a dated `field=value` in contact/, such as `weight=81.4`. Use readings for what is measured or done \
again and again. Name the field with one plain word, give no `from:`, and put the unit in the target.
- A register is a list of named things that each move through stages, such as investors, applications or chapters. \
Each entry holds its present stage and values, so a withdrawal or a correction replaces what was there. Use one for \
any total or count of things that can change or fall through: `measure: sum of amount`, `from: registers/investors/`, \
`where: stage = committed`.

In `registers`, declare each that you need and they lack, {MAX_REGISTERS} at most. `name` is a lower-case plural. \
`stages` are single words in order, with one for a thing that falls through. `final` are the stages at which nothing \
more is owed, good or bad. `fields` are those that the criteria read, and the few that say what is owed next and by \
when. Every entry has `stage` and `since` already.

If their prose says by when, copy that whole sentence to `deadline_quote`, and give the last day that it allows in \
`deadline`, as YYYY-MM-DD. Otherwise leave both empty: never invent a deadline or a number. If the prose names no \
goal, give no criteria, and ask in `note` for what you need. Keep these lines' syntax out of `note`."""


def task(scope: Scope) -> str:
    """Return the request, with the registers that the goal has."""
    types, _ = read_types(scope.snapshot, scope.idyll.folder)
    if not types:
        return _TASK
    existing = {name: {"stages": each.stages, "fields": list(each.fields)} for name, each in types.items()}
    return f"{_TASK}\n{json.dumps({'their_registers': existing}, ensure_ascii=False)}"
