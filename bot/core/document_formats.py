"""Take the text out of a PDF, a Word file or an email. Each library is loaded only when it is needed."""

import logging
from io import BytesIO
from typing import Any

from bot.core.archives import check_office_file, damage_reported
from bot.core.errors import IdyllError

PAGE_BREAK = "\f"
MAX_PAGES = 2_000
MAX_WORD_XML_BYTES = 20 * 2**20
MAX_HEADER_CHARS = 2_000
"""The rest of an email's header is dropped, since the time to parse one grows with the square of its length."""
_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ("p", "div", "br", "li", "tr", "blockquote", "pre", *_HEADINGS)
_LINE_BREAK = "\0"
"""Marks the end of a block while the white space of HTML is folded."""


def extract_text(data: bytes, path: str) -> str:
    """Return a document's text. Raise IdyllError if it is damaged, too large or has none."""
    kind, read = _READERS[path.rpartition(".")[2].lower()]
    with damage_reported(path, kind):
        text = read(data, path)
    if not text.strip():
        raise IdyllError(f"This {kind} has no text. If it is a scan, run text recognition on it.", path)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").encode(errors="replace").decode()


def _pdf_text(data: bytes, path: str) -> str:
    """Return the pages, with a page break between them. A page with no text says so, if any other has some."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    pages = PdfReader(BytesIO(data)).pages
    if len(pages) > MAX_PAGES:
        raise IdyllError(f"This PDF is over the limit of {MAX_PAGES:,} pages. Split it.", path)
    texts = [page.extract_text().replace(PAGE_BREAK, " ").strip() for page in pages]
    if not any(texts):
        return ""
    return f"\n{PAGE_BREAK}\n".join(text or "[This page has no text that can be read.]" for text in texts)


def _word_text(data: bytes, path: str) -> str:
    """Return the body and its footnotes, as they read once tracked changes are accepted."""
    import mammoth

    check_office_file(data, path, MAX_WORD_XML_BYTES)
    no_pictures = mammoth.images.img_element(lambda image: {})
    html = mammoth.convert_to_html(BytesIO(data), convert_image=no_pictures, include_embedded_style_map=False)
    return _html_text(html.value)


def _email_text(data: bytes, path: str) -> str:
    """Return the main headers, the body and the names of the attachments."""
    from email import message_from_bytes, policy
    from email.headerregistry import HeaderRegistry

    class ShortHeaders(HeaderRegistry):
        def __call__(self, name: str, value: str) -> Any:
            return super().__call__(name, value[:MAX_HEADER_CHARS])

    message = message_from_bytes(data, policy=policy.default.clone(header_factory=ShortHeaders()))
    lines = [f"{name}: {message[name]}" for name in _HEADERS if name in message]
    for attachment in message.iter_attachments():
        lines.append(f"[An attachment that isn't shown: {attachment.get_filename(attachment.get_content_type())}]")
    for subtype in ("plain", "html"):
        body = message.get_body([subtype])
        if body is None:
            continue
        body.set_param("charset", body.get_content_charset("utf-8"))
        text = body.get_content()
        if subtype == "html":
            text = _html_text(text)
        if text.strip():
            return "\n".join([*lines, "", text])
    return "\n".join(lines)


def _html_text(html: str) -> str:
    """Return a line for each paragraph or row of a table. Headings are marked as in Markdown, so they make sections."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(html.replace(_LINE_BREAK, ""), "html.parser")
    for title in page.find_all("title"):
        title.clear()
    for heading in page.find_all(_HEADINGS):
        heading.insert(0, "#" * int(heading.name[1]) + " ")
    for cell in page.find_all(["td", "th"]):
        if cell.find_next_sibling(["td", "th"]):
            cell.append(" | ")
    for block in page.find_all(_BLOCKS):
        edge = _LINE_BREAK
        if block.parent and block.parent.name in ("td", "th"):
            edge = " "
        block.insert(0, edge)
        block.append(edge)
    lines = (" ".join(line.split()) for line in page.get_text().split(_LINE_BREAK))
    return "\n".join(filter(None, lines))


_READERS = {"pdf": ("PDF", _pdf_text), "docx": ("Word file", _word_text), "eml": ("email", _email_text)}
