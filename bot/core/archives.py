"""Reads zip archives that aren't trusted. Nothing is unpacked to disk."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from io import BytesIO
from typing import IO

from bot.core.errors import IdyllError
from bot.core.xml_stream import XmlStream

MAX_MEMBERS = 50_000
UNZIP_ERRORS = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError, ValueError)
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""Other kinds of compression ignore the limit on how much is read."""
_MAX_OFFICE_BYTES = 300 * 2**20


def unzipped(archive: bytes, name: str, limit: int) -> bytes:
    """Return at most `limit` bytes of a file in the archive, or none if it is missing or malformed."""
    with suppress(*UNZIP_ERRORS), zipfile.ZipFile(BytesIO(archive)) as packed:
        if packed.getinfo(name).compress_type in _BOUNDED:
            return packed.open(name).read(limit)
    return b""


def open_archive(file: IO[bytes], path: str, limit: int) -> zipfile.ZipFile:
    """Open an archive whose files add up to at most `limit` bytes. No file yields more than its stated size."""
    archive = zipfile.ZipFile(file)
    members = archive.infolist()
    if len(members) > MAX_MEMBERS:
        raise IdyllError(f"This archive is over the limit of {MAX_MEMBERS:,} files. Split it.", path)
    if any(member.compress_type not in _BOUNDED for member in members):
        raise IdyllError("This kind of compression isn't read. Save it as an ordinary zip file.", path)
    _require_size(sum(member.file_size for member in members), limit, path)
    return archive


def check_office_file(data: bytes, path: str, xml_limit: int) -> None:
    """Raise if a spreadsheet or a Word file isn't safe to give to a library: it is too large, or defines entities."""
    xml_bytes = 0
    with open_archive(BytesIO(data), path, _MAX_OFFICE_BYTES) as archive:
        for member in archive.infolist():
            with archive.open(member) as file:
                if XmlStream(path).root(file):
                    xml_bytes += member.file_size
            _require_size(xml_bytes, xml_limit, path)
            _require_true_size(archive, member)


@contextmanager
def damage_reported(path: str, kind: str) -> Iterator[None]:
    """Report any failure of a library that reads a file. They raise errors of every type on a damaged one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except IdyllError:
        raise
    except Exception as error:
        raise IdyllError(f"This {kind} is damaged or has a password. Save it again without one.", path) from error


def _require_size(size: int, limit: int, path: str) -> None:
    if size > limit:
        raise IdyllError(f"Unpacked, this file is over the limit of {limit >> 20:,} MB. Split it.", path)


def _require_true_size(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Raise if a file holds more than it states. A library reads it in one call, which would unpack it all."""
    longer = copy(member)
    longer.file_size += 1
    with archive.open(longer) as file:
        if len(file.read(longer.file_size)) != member.file_size:
            raise zipfile.BadZipFile(member.filename)
