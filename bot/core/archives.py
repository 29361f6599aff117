"""Reads a file from a zip archive that isn't trusted. Nothing is unpacked to disk."""

import zipfile
import zlib
from contextlib import suppress
from io import BytesIO

_UNZIP_ERRORS = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError, ValueError)


def unzipped(archive: bytes, name: str, limit: int) -> bytes:
    """Return at most `limit` bytes of a file in the archive, or none if it is missing or malformed."""
    with suppress(*_UNZIP_ERRORS), zipfile.ZipFile(BytesIO(archive)) as packed:
        # Other kinds of compression ignore the limit on how much is read.
        if packed.getinfo(name).compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return packed.open(name).read(limit)
    return b""
