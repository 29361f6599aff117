"""What the steward says about the words that it has heard."""

from collections.abc import Sequence

from bot.core.doc import Block, Code, Command, Doc, Items, Line, Strong, spans_of
from bot.core.text import one_line, plural
from bot.render.report import evidence
from bot.steward.thought import Deed, Response

NOT_READ = "Your words are kept, but nothing was recorded or answered from them yet."
KEPT = "Kept your words"
NOT_RUN = "Your words were kept, and nothing was run: reading them needs a model, and ANTHROPIC_API_KEY isn't set."
STILL_UNREAD = (NOT_READ, KEPT, NOT_RUN)
"""A reply with one of these doesn't show that its words were dealt with."""
READ_NOW = "Your words have been read now."
NO_CRITERIA = "They will be read once the goal has criteria of its own: merge the draft, or list some in IDEAL.md."
BAD_REPLY = "The model's reply didn't pass the checks on its quotes, numbers and verbs."
_SAYS_WHAT_IT_DID = ("log", "set", "undo", "try")


def deeds_done(docs: Sequence[tuple[Deed, Doc]]) -> list[Block]:
    """Return the verbs' answers. A correction doesn't show the verdicts that hold only between its two halves."""
    blocks: list[Block] = []
    for position, (deed, doc) in enumerate(docs):
        shown = doc
        if deed.verb == "undo":
            later = [block for _, each in docs[position + 1 :] for block in each]
            shown = _without_moved_again(doc, later)
        blocks += _deed_done(deed, shown)
    return blocks


def _without_moved_again(doc: Doc, later: Doc) -> Doc:
    titles = {_title_in(line) for block in later if isinstance(block, Items) for line in block.lines}
    blocks: list[Block] = []
    for block in doc:
        if isinstance(block, Items):
            blocks.append(Items([line for line in block.lines if _title_in(line) not in titles]))
        else:
            blocks.append(block)
    return blocks


def _title_in(moved: Line) -> Strong | None:
    return next((span for span in spans_of(moved) if isinstance(span, Strong)), None)


def _deed_done(deed: Deed, doc: Doc) -> Doc:
    """Return a verb's own answer, after the words that called for it."""
    quoted = f"“{one_line(deed.quote, 120)}”: "
    if deed.verb in _SAYS_WHAT_IT_DID and doc and isinstance(doc[0], str | tuple):
        return [(quoted, *spans_of(doc[0])), *doc[1:]]
    return [(quoted, "I ran ", Code(one_line(deed.line, 120)), "."), *doc]


def response_doc(response: Response, done: Doc, receipts: Sequence[Line]) -> list[Block]:
    doc: list[Block] = [*done, *dict.fromkeys(receipts)]
    if response.answer:
        others = [citation for citation in response.citations if citation.path != response.heard.said.path]
        doc += [*response.answer.split("\n"), evidence(others)]
    if response.offer:
        doc.append(("If you want that, send this yourself: ", Command(response.offer)))
    return doc


def not_read(why: str) -> Doc:
    return [f"{NOT_READ} {why}"]


def over_budget(cause: str) -> str:
    return f"{cause} To allow more, raise `budget:` in IDEAL.md's frontmatter."


def will_retry(why: str) -> str:
    return f"{why} A later round will try again."


def given_up(rounds: int) -> Doc:
    why = f"Your words are kept, but nothing came of them: the model gave no usable reply in {rounds} rounds."
    return [(why, " Say it in other words, or use a verb from ", Command("help"), ".")]


def not_carried_out(why: str) -> Doc:
    return [f"Your words are kept, but what they called for couldn't be done. {why}"]


def behind(why: str) -> str:
    return f"The steward hasn't caught up with what is new. {why}"


def unread_notes(count: int) -> str:
    return f"Of the notes that came at once, I didn't search {plural(count, 'older one')} for readings."
