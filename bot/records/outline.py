"""Work out what each line of a note stands under: a heading, a label, a list's item or a code fence."""

import re
from collections.abc import Container
from typing import NamedTuple

from bot.records.plans import Standing, standing_of
from bot.records.table import code
from bot.records.titles import strip_markup

UNTICKED = re.compile(
    r"[\s>]*+(?:[-*+]|\d++[.)])\s++(?:\[[ /<>?-]\]|(?:TODO|LATER|NOW|DOING|WAITING|CANCELL?ED)\s)",
)
"""The start of a task that isn't done, as Markdown, Obsidian and Logseq write it."""
_HEADING = re.compile(r"(?:\s*- )?(?P<hashes>#{1,6})\s+(?P<title>.*)")
_FENCE = re.compile(r"[\s>]*+(?:- )?(?P<marks>`{3,}+|~{3,}+)\s*+(?P<language>[^\s`]*+)[^`]*+")
_PROSE_LANGUAGE = re.compile(r"(?i)|te?xt|plain(?:text)?|md|markdown|none|ad-\w+")
_LINE = re.compile(r"(?P<indent>[\s>]*+)(?P<bullet>(?:[-*+]|\d++[.)])\s++)?(?:\[[xX]\]\s++|\[!\w+\][-+]?)?(?P<text>.*)")
_ABOUT_THE_WRITER = re.compile(
    r"(?i)\W*+(?:\d\d?:\d\d.*|(?:(?:morning|noon|afternoon|evening|night|am|pm|today|daily|day|my|health|body|vitals"
    r"|metrics|stats|measurements|tracking|trackers?|habits|log|journal|notes|data|check.?in|weigh.?in)\b\W*+)*+)"
)
"""A title such as `Morning` or `Health log`, under which the fields are still the note's own."""
_EARLIER = re.compile(r"(?i)\W*+(?:yesterday|last (?:week|time|session)|previous\b.*)\W*+")
_STRUCTURE = re.compile(r"\n(?:[^\w\n]|\d++[.)] |\w(?:[^:\n]{0,40}+|[^:\n]*+:[ *]*+)\n)")
"""The start of a line that others may stand under: one with a mark or an indentation, or a possible label."""
_CALLOUT = re.compile(r"[\s>]++\[!\w")
_RULE = re.compile(r"(?:-{3,}+|\*{3,}+|_{3,}+)\s*+")


class Place(NamedTuple):
    """What a line stands under."""

    standing: Standing = Standing.HAPPENED
    why: str = ""
    """What gives it that standing, such as 'under `Tomorrow`'."""
    owner: str = ""
    """The nearest title that names some other thing, such as `Curl`."""
    depth: int = 0
    """How many items of lists that name other things it is inside."""

    def under(self, title: str, depth: int = 0) -> "Place":
        """Return the place of the lines under a title that is in this place."""
        standing = standing_of(title)
        if standing == Standing.HAPPENED and self.standing < Standing.LATER:
            return self._replace(standing=standing, why="")
        if standing and standing > self.standing:
            return self._replace(standing=standing, why=f"under {code(title)}")
        if _EARLIER.fullmatch(title):
            depth = 1
        if standing is not None or _ABOUT_THE_WRITER.fullmatch(title):
            return self
        return self._replace(owner=title, depth=self.depth + depth)

    def at_most_a_goal(self) -> "Place":
        return self._replace(standing=min(self.standing, Standing.GOAL))


TOP = Place()


def outline(lines: list[str], day_starts: Container[int], asked_for: Container[int]) -> list[Place]:
    """Return each line's place.

    The two sets hold the indexes of the lines that start a journal's days, and of the headings that `from:` names.
    """
    places = [TOP] * len(lines)
    if _is_flat(lines):
        return places
    walker = _Walker()
    for index, line in enumerate(lines):
        if not line:
            walker.pass_blank_line()
        elif index in asked_for:
            walker = _Walker()
        else:
            places[index] = walker.place_of(line, index in day_starts)
    return places


def _is_flat(lines: list[str]) -> bool:
    """Return whether a note has only a plain title, fields and sentences, which is quick to tell."""
    text = "\n".join(lines).strip("\n")
    if text.startswith("# "):
        title, _, text = text.partition("\n")
        if standing_of(title):
            return False
    return not _STRUCTURE.search(f"\n{text}\n")


class _Walker:
    """Goes down a note, and keeps what the next line will stand under."""

    def __init__(self) -> None:
        self.headings = [(0, TOP)]
        """The level of each open heading, and the place that its subheadings are in."""
        self.section = TOP
        self.label: Place | None = None
        """The place under a line such as `**Tomorrow**`, which lasts for one paragraph."""
        self.label_is_field = False
        self.label_is_used = False
        self.parents: list[tuple[int, str]] = []
        """The lines that the next may be indented under, each after its indentation."""
        self.fence = ""
        self.fenced = TOP
        self.heading_is_item = False
        self.has_begun = False
        self.in_callout = False
        self.follows_text = False

    def pass_blank_line(self) -> None:
        self.follows_text = False
        if self.label_is_used:
            self.label = None

    def place_of(self, line: str, starts_day: bool) -> Place:
        is_first = not self.has_begun
        self.has_begun = True
        self.in_callout = self.in_callout and line.startswith(">")
        if "```" in line or "~~~" in line:
            self._pass_fence(line)
        if self.fence and self.fenced.standing:
            return self.fenced
        if "# " in line and not self.fence and (heading := _HEADING.match(line)):
            self.heading_is_item = line.startswith("- ")
            return self._open_section(len(heading["hashes"]), strip_markup(heading["title"]), is_first, starts_day)
        if starts_day:
            self._open_section(1, "", is_first=False, starts_day=True)
        elif self._ends_section(line):
            self._open_section(self.headings[-1][0], "", is_first=False, starts_day=False)
        return self._as_quoted(line, self._place_of_text(line))

    def _as_quoted(self, line: str, place: Place) -> Place:
        """A quotation may repeat another day's words. A callout, such as `> [!note]`, is only a box."""
        if not line.startswith(">"):
            return place
        self.in_callout = self.in_callout or bool(_CALLOUT.match(line))
        if self.in_callout or place.standing:
            return place
        return place._replace(standing=Standing.GOAL, why="in a quotation")

    def _ends_section(self, line: str) -> bool:
        """Return whether a line is a rule across the page, or follows the blocks that Logseq nests in a heading."""
        if not self.section.standing:
            return False
        if self.heading_is_item and self.parents and self.parents[0][0] and line.startswith("- "):
            return True
        return not self.follows_text and bool(_RULE.fullmatch(line))

    def _pass_fence(self, line: str) -> None:
        fence = _FENCE.fullmatch(line)
        if not fence:
            return
        if not self.fence:
            self.fence = fence["marks"]
            self.fenced = TOP
            if not _PROSE_LANGUAGE.fullmatch(fence["language"]):
                self.fenced = Place(Standing.LATER, f"in a block of {code(fence['language'])} code")
        elif fence["marks"].startswith(self.fence) and not fence["language"]:
            self.fence = ""

    def _open_section(self, level: int, title: str, is_first: bool, starts_day: bool) -> Place:
        """A note's title, such as `# Training plan`, says little of its text and nothing of its sections."""
        while self.headings[-1][0] >= level:
            self.headings.pop()
        _, outer = self.headings[-1]
        if starts_day:
            self.section = outer.at_most_a_goal().under(title)._replace(owner="")
        else:
            self.section = outer.under(title)
        if is_first and level == 1:
            self.section = self.section.at_most_a_goal()._replace(owner="")
            self.headings.append((level, TOP))
        else:
            self.headings.append((level, self.section))
        self.label = None
        self.parents = []
        self.follows_text = False
        return self.section

    def _place_of_text(self, line: str) -> Place:
        if self.section.standing and not self.follows_text and self.parents and _leaves_list(self.parents[0][1], line):
            self.section = self.section.at_most_a_goal()  # A template's fields often follow its last list.
        if line[0].isalpha() and not self.label and (len(line) > 60 or ": " in line[:-1]):  # Most lines are such.
            self.parents = [(0, line)]
            self.follows_text = True
            return self.section
        indent, bullet, text = _parts(line)
        if not text:
            self.pass_blank_line()
            return self.section
        while self.parents and self.parents[-1][0] >= indent:
            self.parents.pop()
        if not bullet and not self.parents and self._takes_as_label(text):
            return self.section

        place = self.label or self.section
        self.label_is_used = True
        if self.label_is_field and not bullet and not indent and self.label:
            place = place.at_most_a_goal()  # `plan:` may be a field that was left blank.
        for _, parent in self.parents[-8:]:
            place = _under_item(place, parent)
        self.parents.append((indent, line))
        self.follows_text = True
        return place

    def _takes_as_label(self, text: str) -> bool:
        title = strip_markup(text)
        is_marked = title.endswith(":") or (text.startswith("**") and text.rstrip().endswith("**"))
        if ":" in title[:-1] or not (is_marked or (title.count(" ") <= 2 and standing_of(title))):
            return False
        self.label = self.section.under(title.rstrip(":"))
        self.label_is_field = text.endswith(":") and (self.follows_text or self.label.standing < Standing.LATER)
        self.label_is_used = False
        return True


def _parts(line: str) -> tuple[int, str, str]:
    """Return a line's indentation, its list's mark and its text."""
    parts = _LINE.match(line)
    assert parts
    return len(parts["indent"].rpartition("> ")[2].expandtabs(4)), parts["bullet"], parts["text"]


def _leaves_list(above: str, line: str) -> bool:
    indent, bullet, _ = _parts(line)
    return bool(_parts(above)[1]) and not bullet and not indent


def _under_item(place: Place, item: str) -> Place:
    if UNTICKED.match(item) and place.standing < Standing.PLAN:
        return place._replace(standing=Standing.PLAN, why="under a task that isn't ticked")
    _, _, text = _parts(item[:200])
    return place.under(strip_markup(text).rstrip(":"), depth=1)
