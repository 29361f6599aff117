"""What `doctor` finds, each with its fix."""

from collections.abc import Sequence

from bot.core.doc import Doc, Strong, titled
from bot.core.text import plural


def doctor_doc(problems: Sequence[str], notes: Sequence[str]) -> Doc:
    opening = f"{plural(len(problems), 'thing')} to fix." if problems else "Nothing to fix."
    return [Strong(opening), *titled("To fix", problems), *titled("Worth knowing", notes)]
