"""Which verbs the steward may run for some words. Code holds these limits, whatever the model was told."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.core.errors import IdyllError
from bot.core.idyll import Idyll
from bot.core.markdown import read_page
from bot.core.snapshot import Snapshot
from bot.core.words import split_fields
from bot.llm.quotes import quoted_lines
from bot.records.names import READ_FROM
from bot.steward.numbers import unfounded_value
from bot.steward.thought import Deed, Heard, Rejected, Voice
from bot.threads.actions import action_paths, verbs_run_by
from bot.threads.overview import read_overview
from bot.threads.types import COMMENT

READING_VERBS = {"log", "set"}
WORKING_VERBS = {"work", "diverge", "loop"}
LOOKING_VERBS = {"status", "why", "verify", "records", "next", "consult", "audit", "done", "help"}
ASKED_VERBS = {"undo", "try", "add", "open", "send", "triage", "sharpen", "distill", "lock", "select", "attest"}
KNOWN_VERBS = READING_VERBS | WORKING_VERBS | LOOKING_VERBS | ASKED_VERBS
PERSONS_VERBS = {"override", "dispute", "reopen", "grade", "resume", "approve", "unlock"}
"""These record a person's word. The steward may only offer the line."""
_PASTE = re.compile(
    r"""(?mix)
    ^\s*(?:>|```|~~~|-{2,}|_{3,})                       # a quotation, a code block or a rule
    | \b(?:from|to|subject|sent|fwd?|re):\s              # a mail's header
    | \b(?:wrote|writes|says|said|replied|forwarded\ message|e-?mail|mail|message|reply)\s*:
    | ^On\ [^\n]{5,200}\ wrote:                          # what a mail program puts above a quoted mail
    | :\s*$                                              # a line that introduces what follows
    | ^\s*(?:hi|hello|dear|hey)\b[^\n]{0,40},\s*$        # a letter's greeting
    """
)
_OPENING_QUOTATION = re.compile(r"\s*(?:>.*\n)+[ \t\r]*\n")
_OPTION_WITH_VALUE = ("--on", "--entry")


@dataclass(frozen=True)
class Limits:
    idyll: Idyll
    snapshot: Snapshot
    no_jobs: str
    """Why no worker can be started just now, or ''."""

    def require_allowed(self, deeds: Sequence[Deed], heard: Heard) -> None:
        """Raise Rejected unless these words allow each verb, and hold each value that it would record.

        To correct one value of a record, its others are recorded again. Those come from the record that is undone.
        """
        has_bare_undo = any(deed.verb == "undo" and not deed.arguments for deed in deeds)
        if has_bare_undo and any(deed.verb in READING_VERBS for deed in deeds):  # It might undo an earlier correction.
            raise Rejected("To correct a record, name it: `undo PATH`.")
        undone = ""
        for deed in deeds:
            self._require_allowed(deed, heard, undone)
            if deed.verb == "undo":
                undone += self._values_in(" ".join(deed.arguments))

    def _values_in(self, path: str) -> str:
        with suppress(IdyllError):
            if path not in self.snapshot:
                path = self.idyll.path(path)
            fields = read_page(self.snapshot.text(path), path).meta
            return "".join(f" ; {value}" for name, value in fields.items() if name not in ("date", READ_FROM))
        return ""

    def _require_allowed(self, deed: Deed, heard: Heard, undone: str) -> None:
        if not any(holds_quote(text, deed.quote) for text in (heard.said.text, own_words(heard.said.text))):
            raise Rejected(f"The quote for `{deed.line}` isn't in {heard.said.path}. Copy four words or more exactly.")
        if any(word.partition("=")[0] == "--in" for word in deed.arguments):
            raise Rejected("`--in` isn't allowed: you act on this goal alone.")
        if deed.verb == self._reaction_to(heard):
            raise Rejected(f"The thread has run `{deed.verb}` for these words already, as its type says.")
        verbs = self._verbs_run_by(deed.verb)
        for verb in sorted(verbs):
            if refusal := self._refusal(verb, deed, heard):
                raise Rejected(f"`{deed.line}` isn't allowed. {refusal}")
        if verbs & READING_VERBS and (number := unfounded_value(_values_of(deed), deed.quote + undone)):
            raise Rejected(f"`{deed.line}` has the number {number}, which its quote doesn't hold.")
        if heard.voice is Voice.NOTE and (name := _field_written_in(heard.said.text, deed)):
            raise Rejected(f"{heard.said.path} holds `{name}` as a field, so code reads that already.")

    def _reaction_to(self, heard: Heard) -> str:
        """Return the verb that a writer's plain comment runs by itself in this thread, or ''."""
        if heard.voice is Voice.WRITER and not heard.said.addressed:
            for entry in read_overview(self.snapshot, self.idyll.folder).entries:
                if entry.name == heard.said.entry:
                    return entry.type.reaction(COMMENT, entry.stage).partition(" ")[0].lower()
        return ""

    def _verbs_run_by(self, name: str) -> set[str]:
        """Return a built-in verb, or all those that an action may come to. A person ends its waits."""
        actions = read_overview(self.snapshot, self.idyll.folder).actions
        if name not in actions or name == "undo":  # The steward's is never the goal's own action of that name.
            return {name}
        files = action_paths(self.snapshot, self.idyll.folder)
        names = {name} | verbs_run_by(actions[name], self.snapshot, files) - {"resume"}
        return {each for each in names if each not in files or each in KNOWN_VERBS | PERSONS_VERBS}

    def _refusal(self, verb: str, deed: Deed, heard: Heard) -> str:
        if verb in PERSONS_VERBS:
            return f"Only a person may say `{verb}`. Give the line as `offer`."
        if verb not in KNOWN_VERBS:
            return f"You have no verb `{verb}`."
        if heard.voice is Voice.CRITIC:
            if verb not in WORKING_VERBS | LOOKING_VERBS:
                return "A critique can lead only to work or to a question."
        elif verb in READING_VERBS:
            return ""
        elif heard.voice is Voice.NOTE or not holds_quote(own_words(heard.said.text), deed.quote):
            return "A note, or text that was pasted, can yield only readings. Give the line as `offer`."
        if verb == "attest" and (deed.verb != verb or not heard.task or deed.arguments[:1] != [heard.task]):
            return "`attest` is only for an answer on that criterion's own task. Give the line as `offer`."
        if verb in WORKING_VERBS:
            return self._why_no_worker(heard)
        return ""

    def _why_no_worker(self, heard: Heard) -> str:
        is_asked = heard.voice is Voice.WRITER and heard.said.addressed
        if self.idyll.settings.steward != "work" and not is_asked:
            return "Under `steward: advise` a worker starts only for words that open with /idyll. Give it as `offer`."
        return self.no_jobs


def own_words(text: str) -> str:
    """Return what a writer says before anything that looks pasted or quoted.

    GitHub's "Quote reply" puts the answer below a quotation. That is passed over, unless it looks like a mail's start.
    """
    quotation = _OPENING_QUOTATION.match(text)
    if quotation and not _PASTE.search(re.sub(r"(?m)^[\s>]+", "", quotation[0])):
        text = text[quotation.end() :]
    if paste := _PASTE.search(text):
        return text[: paste.start()]
    return text


def holds_quote(text: str, quote: str) -> bool:
    """Return whether some words hold a quote. One too slight to prove anything, such as "yes", must be all of them."""
    return bool(quote.strip()) and (quote.split() == text.split() or bool(quoted_lines(text, quote)))


def _values_of(deed: Deed) -> str:
    """Return the words that a verb would record, without the name of its entry or its day."""
    words = deed.arguments
    if deed.verb == "set" and words and "/" in words[0].partition("=")[0]:
        words = words[1:]
    recorded = []
    for before, word in zip(["", *words], words, strict=False):
        if before not in _OPTION_WITH_VALUE:
            recorded.append(word.partition("=")[2] or word)
    return " ; ".join(recorded)


def _field_written_in(text: str, deed: Deed) -> str:
    """Return the name of a field that `log` would record, though a note has it as `name: value`, or ''."""
    if deed.verb == "log":
        for field in split_fields(deed.arguments)[1]:
            if re.search(rf"(?im)(?:^|\[)[\W_]*{re.escape(field.name)}[*_ ]*::? *[\d$€£]", text):
                return field.name
    return ""
