"""Tells whether some words name a field. Names match whatever their punctuation, which must not swallow an operator."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.records.names import read_name, split_index
from bot.records.table import Table

# Signs that mean something unless a field's own name has them. A hyphen or a slash within a word isn't among them.
SIGNS = re.compile(r"[*×÷+−^&=<>≤≥|,;~]|(?<!\w)[-/–]|[-/–](?!\w)|^\(")
_JOINED_WORD = re.compile(r"[-/]\w+$")


class FieldNames:
    def __init__(self, tables: Sequence[Table]) -> None:
        self._names = {pair for table in tables for pair in zip(table.names, table.parsed_names, strict=True)}

    def __contains__(self, words: object) -> bool:
        text = split_index(str(words))[0]
        if text.count("(") != text.count(")"):
            return False
        asked = read_name(text)
        signs = Counter(SIGNS.findall(text))
        ends_in_operand = bool(_JOINED_WORD.search(text)) and asked.base != asked.key and "/" not in asked.unit
        for written, name in self._names:
            if name.rank(asked) is None or signs - Counter(SIGNS.findall(written)):
                continue
            if not ends_in_operand or asked.key in (name.key, *name.loose_keys):  # `reps/kg` is not `reps`, in kg.
                return True
        return False
