"""Read XML: Apple Health's export, zipped or not, JUnit reports, and any other list of elements."""

from io import BytesIO
from zipfile import ZipFile

from bot.core.archives import UNZIP_ERRORS, open_archive
from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.core.text import decode
from bot.core.xml_stream import XmlStream
from bot.records.table import File, FileContent
from bot.records.titles import date_in_name
from bot.records.xml_files import health, junit
from bot.records.xml_files.elements import read_elements

MAX_EXPORT_BYTES = 4_000 * 2**20
MAX_UNPACKED_BYTES = 8_000 * 2**20
_CLINICAL_COPY = "ClinicalDocument"
"""The root of export_cda.xml, in which Apple repeats some of its export for doctors."""


class UnreadXml(IdyllError):
    """An error in a file whose fields are named in its text, which may show that it doesn't matter."""

    def __init__(self, error: IdyllError, text: str) -> None:
        super().__init__(error.message, error.path, error.line)
        self.text = text


def read_xml(snapshot: Snapshot, path: str) -> FileContent:
    """Read an XML file as its first element suggests. Only Apple's export may be over the usual size."""
    with snapshot.open(path, MAX_EXPORT_BYTES) as stream:
        root = XmlStream(path).root(stream)
        if root == health.ROOT:
            stream.seek(0)
            return FileContent(health.read_export(stream, path))
    if root == _CLINICAL_COPY and path.endswith("_cda.xml"):
        return FileContent()
    data = snapshot.read(path)
    file = File(path, decode(data))
    if root in junit.ROOTS:
        tables = junit.read_report(BytesIO(data), file)
    else:
        try:
            tables = read_elements(BytesIO(data), file)
        except IdyllError as error:
            if not root:  # It may be any export, emptied or cut short.
                raise
            raise UnreadXml(error, file.text) from None
    for table in tables:
        table.when = date_in_name(path)
    return FileContent(tables)


def read_zip(snapshot: Snapshot, path: str) -> FileContent | None:
    """Read Apple's export.zip, whose files are named in the phone's language. Return None for any other archive."""
    name = ""
    try:
        with snapshot.open(path, MAX_EXPORT_BYTES) as stream:
            archive = open_archive(stream, path, MAX_UNPACKED_BYTES)
            if name := _export_in(archive, path):
                return FileContent(health.read_export(archive.open(name), path, name))
    except IdyllError:
        if name or _is_called_export(path):
            raise
    except UNZIP_ERRORS as error:
        if name or _is_called_export(path):
            raise IdyllError("This archive is damaged. Export it again.", path) from error
    return None


def _export_in(archive: ZipFile, path: str) -> str:
    for name in archive.namelist():
        if name.lower().endswith(".xml") and XmlStream(path).root(archive.open(name)) == health.ROOT:
            return name
    return ""


def _is_called_export(path: str) -> bool:
    return path.rpartition("/")[2].lower().startswith("export")
