"""Take a remark off an amount, where it is set apart and doesn't change what the amount means."""

import re

from bot.core.quantity import interpretations
from bot.core.units import canonical_unit, dimension

_WITH_REMARK = re.compile(r"(?P<amount>[^()]{1,30}?)(?: ?\((?P<aside>[^()]++)\)|(?: [-–—]|[,;]) (?P<words>\D++))")
"""An amount and a remark, as in `82 kg (after run)` or `82 kg - tired`."""
_CHANGES_THE_AMOUNT = re.compile(
    r"(?i)\b(?:plan(?:ned)?|goal|target|aim|tomorrow|ago|skipped|missed|cancell?ed|refund\w*|wrong|ziel|geplant)\b"
    r"|^(?:yesterday|next|last|not (?:done|yet|measured)|each|per|twice|thousands?|millions?|k|cr|credit)\b"
    r"|\b[x×] ?\d|\d ?(?:[x×]|times)\b|×|\?"
)


def before_remark(cell: str) -> str:
    """Return the amount before a cell's remark. Return '' if it has none, or one such as `(planned)` or `(in lbs)`."""
    if len(cell) > 80 or not cell.lstrip("-$€£")[:1].isdigit():
        return ""
    written = _WITH_REMARK.fullmatch(cell)
    if not written:
        return ""
    remark = written["aside"] or written["words"]
    units = {quantity.unit for quantity in interpretations(written["amount"]).values()}
    is_its_unit = "" in units and any(dimension(canonical_unit(word)) for word in remark.split()[-1:])
    is_a_word = any(unit not in ("", "%") and not dimension(unit) for unit in units)
    if is_its_unit or is_a_word or _CHANGES_THE_AMOUNT.search(remark):
        return ""
    return written["amount"]
