"""Stream XML that isn't trusted. Entities are refused, and nothing that a file points to is fetched."""

from collections.abc import Callable
from contextlib import suppress
from typing import IO
from xml.parsers import expat

from bot.core.errors import IdyllError

MAX_TAG_BYTES = 8 * 2**20
_CHUNK_BYTES = 2**20


class _RootFound(Exception):
    """Stops the parser at the first element."""


class XmlStream:
    """One pass over an XML file."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.specified_attributes = True  # A DTD's defaults could multiply a file's size, as entities can.
        self.parser.EntityDeclHandler = self._refuse_entity
        self.parser.SkippedEntityHandler = self._refuse_entity

    def read(
        self,
        file: IO[bytes],
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        """Call the functions for each opening tag, closing tag and piece of text."""
        self.parser.StartElementHandler = start
        self.parser.EndElementHandler = end
        self.parser.CharacterDataHandler = text
        try:
            self._feed(file)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise IdyllError(f"This XML is malformed ({cause}). Export it again.", self.path, error.lineno) from None

    def root(self, file: IO[bytes]) -> str:
        """Return the name of the first element, or '' if the file doesn't start as XML does."""

        def stop(name: str, attributes: dict[str, str]) -> None:
            raise _RootFound(name)

        self.parser.StartElementHandler = stop
        try:
            with suppress(expat.ExpatError):
                self._feed(file)
        except _RootFound as found:
            return str(found)
        return ""

    def error(self, message: str) -> IdyllError:
        """Return an error at the line that is being read."""
        return IdyllError(message, self.path, self.parser.CurrentLineNumber)

    def _feed(self, file: IO[bytes]) -> None:
        given = 0
        try:
            while chunk := file.read(_CHUNK_BYTES):
                self.parser.Parse(chunk)
                given += len(chunk)
                unparsed = (given - self.parser.CurrentByteIndex) % 2**32  # The index has 32 bits on Windows.
                if unparsed > MAX_TAG_BYTES:
                    raise self.error(f"This tag is over the limit of {MAX_TAG_BYTES >> 20} MB. Export the file again.")
            self.parser.Parse(b"", True)
        except (LookupError, ValueError):
            if self.parser.ErrorCode != expat.errors.codes[expat.errors.XML_ERROR_UNKNOWN_ENCODING]:
                raise
            raise self.error("This XML's encoding isn't read. Save it as UTF-8.") from None

    def _refuse_entity(self, *declaration: object) -> None:
        raise self.error("This XML defines entities, which aren't read. Export it without them.")
