"""Tell the cells that say yes, no or nothing."""

TICKED = "[x]"
"""The value of a ticked task. A remark on the task follows it."""
NOT_TICKED = "[ ]"
"""The value of a task that isn't ticked. It reads as no, but may still be done."""

_BLANKS = "- -- --- – — ? . ~ na n/a n.a. #n/a k.a. nan null none nil unknown --:-- --:--:-- $-"
MISSING = frozenset(["", "$ -", *_BLANKS.split()])
_YES = "yes y true t x [x] done yes_manual ja wahr oui vrai sí si sim verdadero ✓ ✔ ✅ ☑ :white_check_mark:"
_NO = "no n false f nein falsch non faux não falso nee ✗ ✘ ❌ ☐ ⬜ :x:"
_TRUTHS = dict.fromkeys(_YES.split(), True) | dict.fromkeys([*_NO.split(), NOT_TICKED], False)


def is_missing(cell: str) -> bool:
    """Return whether a cell is blank, or says that it has no value, as `n/a` does."""
    return cell.lower() in MISSING


def truth(cell: str) -> bool | None:
    """Return whether a cell says yes or no, or None if it says neither. It may say so twice, as `✅ Done` does."""
    text = cell.lower().replace("\ufe0f", "").rstrip("!")
    if text in _TRUTHS:
        return _TRUTHS[text]
    if text.startswith(TICKED):
        return True
    answers = {_TRUTHS.get(word) for word in text.split(maxsplit=1)}
    if len(answers) == 1:
        return answers.pop()
    return None
