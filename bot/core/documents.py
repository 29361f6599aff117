"""The text of a file as a reader would see it, be it plain text, a PDF, a Word file or an email."""

from threading import Lock
from weakref import WeakKeyDictionary

from bot.core.errors import IdyllError
from bot.core.result import Citation
from bot.core.snapshot import Blob, Snapshot

_PACKED = (".pdf", ".docx")
_DOCUMENTS = (*_PACKED, ".eml")
_ONE_READER = Lock()
_READ_DOCUMENTS: WeakKeyDictionary[Blob, dict[str, str | IdyllError]] = WeakKeyDictionary()
"""What came of reading each document, by its content and its path."""


def is_document(path: str) -> bool:
    """Return whether a file's text has to be taken out of it."""
    return path.lower().endswith(_DOCUMENTS)


def is_packed(path: str) -> bool:
    """Return whether a file is a document whose bytes are no text at all."""
    return path.lower().endswith(_PACKED)


def text_of(snapshot: Snapshot, path: str) -> str:
    """Return what a file says. It is safe to call from any thread. Raise IdyllError if the file has no text.

    What a model is shown, and what its quotes are checked against, both come from here.
    """
    if not is_document(path):
        return plain_text(snapshot, path)
    from bot.core.document_formats import extract_text

    with _ONE_READER:
        read = _READ_DOCUMENTS.setdefault(snapshot.files[path], {})
        if path not in read:
            try:
                read[path] = extract_text(snapshot.read(path), path)
            except IdyllError as error:
                read[path] = IdyllError(error.message, path)
    text = read[path]
    if isinstance(text, IdyllError):
        raise IdyllError(text.message, path)
    return text


def plain_text(snapshot: Snapshot, path: str) -> str:
    """Return a text file's own characters, which can be edited and written back. Raise IdyllError for any other."""
    if is_packed(path) or "\0" in (text := snapshot.text(path)):
        raise IdyllError("This isn't text.", path)
    return text


def size_of_text(snapshot: Snapshot, path: str) -> int:
    """Return about how many bytes a file takes in a prompt. Only a document is read for this."""
    if not is_document(path):
        return snapshot.files[path].size
    try:
        return len(text_of(snapshot, path).encode())
    except IdyllError:
        return 0


def cite_text(path: str, text: str, quote: str, first: int, last: int) -> Citation:
    """Cite some lines of a file's text. In a document, also say where a person will find them."""
    part = ""
    if path.lower().endswith(".pdf"):
        page = 1 + sum(line.count("\f") for line in text.split("\n")[:first])
        part = f"page {page}"
    elif path.lower().endswith(".docx"):
        part = f"paragraph {first}"
    elif is_document(path):
        part = f"line {first} of the message"
    if last > first:
        return Citation(path, first, quote, last, part)
    return Citation(path, first, quote, part=part)
