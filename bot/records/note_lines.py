"""Read the fields on one line of a note: `name: value`, fields inside a sentence, and tasks."""

import re
from typing import NamedTuple

from bot.core.quantity import interpretations
from bot.core.units import dimension
from bot.records.answers import NOT_TICKED, TICKED, is_missing, truth
from bot.records.names import date_rank
from bot.records.outline import UNTICKED
from bot.records.plans import standing_of
from bot.records.remarks import before_remark
from bot.records.titles import MARKUP

_OPENING = (
    r"[\s>]*+(?:(?:[-*+]|\d++[.)])\s++)?(?P<box>\[[ xX/<>?-]\]\s++|DONE\s++)?"  # a quote's, list's or task's mark
    r"(?:\d\d?:\d\d(?: ?[ap]m| ?[AP]M)?:?\s++(?:[-–]\s++)?)?"  # the time of writing
)
_FIELD = re.compile(
    _OPENING + r"(?P<name>[^:：|\[\]]{1,60}+(?:\[[^:\]]{1,9}\])?)(?:::|:(?!//)|：)(?P<value>.*)",
)
"""A line such as `weight: 80` or `- 07:30 weight [kg]:: 80`."""
_NEXT_FIELD = re.compile(r"(?:[,;|·•] |<br ?/?>|(?<=\d) (?=\w++:)) *+(?=[^\W\d][\w ()]{0,30}+::? ?\S)")
"""What stands between two fields in `weight: 80, sleep: 7`."""
_NAME = r"[^\w\s]{0,3}+ ?(?:[Mm]y )?(?P<name>[^\W\d]++(?: [^\W\d]++){0,2}?)(?: today)?(?: is| was)?"
_WITHOUT_COLON = re.compile(rf"{_OPENING}{_NAME}(?: ?= ?| ++[-–—→] ++|\s++|/)(?P<value>[-$€£]?\d.{{0,40}}+)")
"""A line such as `Weight 80 kg`, `weight = 80` or `#weight/80`."""
_INLINE_FIELD = re.compile(r"\[([^\[\]:]{1,60})::([^\[\]]*)\]|\(([^():]{1,60})::([^()]*)\)")
"""A field inside a sentence: `[weight:: 80]` or `(weight:: 80)`."""
_TASK = re.compile(
    r"[\s>]*+(?:(?:[-*+]|\d++[.)])\s++(?:\[[ xX/<>?-]\]|TODO|DONE|LATER|NOW|DOING|WAITING|CANCELL?ED)\s"
    r"|(?:[-*+]\s++)?[✅✔✓☑]\ufe0f?)\s*+(?:\d\d?:\d\d\s++(?:[-–]\s++)?)?(?P<text>\S.*)"
)
"""A line such as `- [x] Stretch`, `- TODO Stretch` or `✅ Stretch`."""
_TASK_DETAILS = re.compile(r" ?[✅📅⏳🛫➕🔁⏫🔼🔽].*")
"""The dates and priorities that Obsidian's Tasks puts after a task."""
_REMARK = re.compile(r" \(| [-–—] |[,;] | (?=\d|x\d|(?:with|at|for|after|before|in) )")
"""Where a task's name ends and a remark on it starts."""
_NOT_DONE = re.compile(r"(?i)none|skip(?:ped)?|missed|cancell?ed|not (?:today|done)|rest day")
_TRAILING_TAGS = re.compile(r"(?<=\S)(?: (?:#[^\W\d][\w/-]{0,60}+|\^[\w-]{1,60}+)){1,9}+$")
"""Tags such as `#health`, or a block's id such as `^a1b2`, at the end of a line."""
_FIRST_WORD = re.compile(r"\W*+(\w++)")
_COUNTED = re.compile("(?:step|page|word|rep|lap|time|cup|drink|unit|serving)s?|glass(?:es)?|bpm")
_DIGIT = re.compile(r"\d")
_NOT_YET = "in a task that isn't ticked"
_ABOUT_PLANS = "in a line about plans"


class Written(NamedTuple):
    """A field as a line has it."""

    name: str
    value: str
    intended: str = ""
    """What shows that it hasn't happened, if the line itself does."""
    owner: str = ""
    """The text of the list's item that holds it, as `Curl` does in `- Curl [weight:: 14]`."""
    has_colon: bool = True


def fields_on_line(line: str) -> list[Written]:
    if ":" not in line and "：" not in line:
        if line[0].isalpha() and not _DIGIT.search(line):  # Most lines are such sentences.
            return []
        return _task_fields(line) or _field_without_colon(line)
    if "::" in line and _INLINE_FIELD.search(line):
        return _inline_fields(line)
    match = _FIELD.fullmatch(MARKUP.sub("", line))
    if not match or line.startswith("# "):
        return []
    name = match["name"]
    if name[-1].isdigit() and match["value"][:1].isdigit():  # The colon is that of a time, as in "Woke at 7:30".
        return _task_fields(line) or _field_without_colon(line)
    value = match["value"].strip()
    if match["box"]:
        return _task_with_value(line, name, value)
    if not value[:1].isdigit():
        return [Written(name, value), *(field for field in _further_fields(name, value) if field.value[:1].isdigit())]
    if UNTICKED.match(line):
        return [Written(name.partition(" ")[2], value, _NOT_YET)]
    others = _further_fields(name, value)
    if others:
        value = _NEXT_FIELD.split(value, maxsplit=1)[0]
    return [Written(name, _TRAILING_TAGS.sub("", value).strip()), *others]


def _further_fields(name: str, value: str) -> list[Written]:
    """Return the fields that follow a line's first. After `Tomorrow:` or `Goal:`, they are intended."""
    if ":" not in value:
        return []
    intended = ""
    if standing_of(name):
        intended = _ABOUT_PLANS
    fields = []
    for part in _NEXT_FIELD.split(value, maxsplit=40)[1:]:
        other_name, _, other_value = part.partition(":")
        if not other_name[-1].isdigit():
            fields.append(Written(other_name, _TRAILING_TAGS.sub("", other_value.lstrip(":").strip()), intended))
    return fields


def _inline_fields(line: str) -> list[Written]:
    rest = _INLINE_FIELD.sub("", line)
    first_word = _FIRST_WORD.match(rest)
    intended = ""
    if UNTICKED.match(line):
        intended = _NOT_YET
    elif first_word and standing_of(first_word[1]):
        intended = _ABOUT_PLANS
    owner = ""
    if rest.lstrip().startswith(("- ", "* ", "+ ")):
        owner = rest.strip("-*+ \t").removeprefix("[x] ")
    fields = _task_fields(rest)
    for square_name, square_value, round_name, round_value in _INLINE_FIELD.findall(line):
        fields.append(Written(square_name or round_name, square_value or round_value, intended, owner))
    return fields


def _field_without_colon(line: str) -> list[Written]:
    if len(line) > 80 or not _DIGIT.search(line) or (line.lstrip("#").startswith(" ") and line[0] == "#"):
        return []
    match = _WITHOUT_COLON.fullmatch(_TRAILING_TAGS.sub("", MARKUP.sub("", line)).rstrip(". "))
    if not match or date_rank(match["name"]) is not None or not is_plainly_a_value(match["value"]):
        return []
    return [Written(match["name"], match["value"], has_colon=False)]


def is_plainly_a_value(text: str) -> bool:
    """Return whether text is a number with no unit or a known one, and not such as `2 errands` or `1. Open`."""
    if text.endswith(")"):
        text = before_remark(text)
    units = {quantity.unit for quantity in interpretations(text.removesuffix("/10")).values()}
    return any(unit in ("", "%") or dimension(unit) or _COUNTED.fullmatch(unit) for unit in units)


def _task_fields(line: str) -> list[Written]:
    """Return a task as a field whose value is its box. With a remark, it answers to its name alone as well."""
    task = _TASK.fullmatch(line)
    if not task:
        return []
    text = _TRAILING_TAGS.sub("", _TASK_DETAILS.sub("", MARKUP.sub("", task["text"][:200])).strip())
    box = TICKED
    if UNTICKED.match(line):
        box = NOT_TICKED
    fields = []
    if len(text) <= 60 and ":" not in text:
        fields.append(Written(text, box))
    name, *remarks = _REMARK.split(text, maxsplit=1)
    if remarks and len(name) <= 60:
        fields.append(Written(name, _box_with_remark(box, remarks[0].strip("() "))))
    return fields


def _task_with_value(line: str, name: str, value: str) -> list[Written]:
    """Read a line such as `- [x] Run: 5 km`. With two colons, the value is the field's own whatever the box says."""
    value = _TRAILING_TAGS.sub("", _TASK_DETAILS.sub("", value) or value)
    if UNTICKED.match(line) and "::" not in line:
        if value[:1].isdigit():
            return [Written(name, value, _NOT_YET)]
        return [Written(name, NOT_TICKED)]
    if "::" in line or value[:1] in tuple("0123456789$€£") or truth(value) is not None:
        return [Written(name, value)]
    return [Written(name, _box_with_remark(TICKED, value))]


def _box_with_remark(box: str, remark: str) -> str:
    if box == NOT_TICKED:
        return box
    if _NOT_DONE.fullmatch(remark) or truth(remark) is False:
        return "no"
    if is_missing(remark):
        return box
    return f"{box} {remark}"
