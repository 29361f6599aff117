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
_QUOTATION = re.compile(r"(?m)^ {0,3}>.*")
_MAIL_LINE = re.compile(r"(?m)^(?:On (?=.{0,30}\d).{0,200}(?:\n.{0,80})?wrote:|Sent from my \w+(?: \w+)?) *$")
"""What a mail program adds to a reply. It may wrap the line that introduces the quoted mail."""
_MAIL_BELOW = re.compile(r"(?m)^(?:-- $|-{3,9} ?Original Message|_{20,80}\nFrom: )")
"""Where a signature starts, or an earlier mail that isn't marked with `>`."""
_FILE_OF_LINE = re.compile(r"(?m)^[\w/-]{0,200}\.[\w./-]{1,200}:(?: |$)")
"""What a review's comment on a line opens with."""
LONGEST = 80


def is_acknowledgement(text: str) -> bool:
    """Return whether a comment's own words are only thanks, an okay or emoji.

    A question or a thumb down says more. So does a quotation alone, as that is how a critique is passed on.
    """
    text = _own_words(text)
    if not text or len(text) > LONGEST or any(mark in text for mark in _OBJECTIONS):
        return False
    words = set(re.findall(r"\w+", _NOT_WORDS.sub(" ", text.casefold())))
    said = words - set(_PADDING.split())
    return not words or (bool(said) and said <= set(_THANKS.split()))


def _own_words(text: str) -> str:
    above = _MAIL_BELOW.split(text.replace("\r\n", "\n"), maxsplit=1)[0]
    return _MAIL_LINE.sub("", _QUOTATION.sub("", _FILE_OF_LINE.sub("", above))).strip()
