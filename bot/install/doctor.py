"""The answer to `doctor`: each problem that it finds, with its fix."""

from collections.abc import Sequence

from bot.core.doc import Doc, Strong, titled
from bot.core.text import plural


def doctor_doc(problems: Sequence[str], notes: Sequence[str]) -> Doc:
    opening = "Nothing to fix."
    if problems:
        opening = f"{plural(len(problems), 'thing')} to fix."
    return [Strong(opening), *titled("To fix", problems), *titled("Worth knowing", notes)]
