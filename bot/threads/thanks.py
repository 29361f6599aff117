"""Tell a bare acknowledgement from a comment that says something."""

import re

_THANKS = (
    "thanks thank thx ty tysm cheers ok okay k kk noted understood got great good nice cool perfect awesome lovely "
    "excellent brilliant lgtm appreciated appreciate danke merci gracias grazie obrigado obrigada bedankt tack "
    "спасибо ありがとう ありがとうございます 谢谢"
)
_PADDING = "you it so very much a lot many again all job work looks sounds vielen dank beaucoup muchas"
_NOT_WORDS = re.compile(r"@[\w-]+|:[\w+-]+:|\+1\b|<3")
"""A mention, an emoji's short code, `+1` or a heart."""
_OBJECTIONS = ("?", "？", "❓", "👎", "❌", ":-1:", ":thumbsdown:")
LONGEST = 80


def is_acknowledgement(text: str) -> bool:
    """Return whether a comment is only thanks, an okay or emoji. A question or a thumb down says more."""
    if len(text) > LONGEST or any(mark in text for mark in _OBJECTIONS):
        return False
    words = set(re.findall(r"\w+", _NOT_WORDS.sub(" ", text.casefold())))
    said = words - set(_PADDING.split())
    return not words or (bool(said) and said <= set(_THANKS.split()))
