"""Makes small PDF, Word and email files."""

import zipfile
from email.message import EmailMessage
from io import BytesIO

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject


def zipped(files):
    with zipfile.ZipFile(archive := BytesIO(), "w") as packed:
        for name, content in files.items():
            packed.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def pdf(*pages, password=None):
    """A PDF with one line on each page. An empty line makes a page with no text, as a scan has."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(name): NameObject(value) for name, value in font.items()})
    for line in pages:
        page = writer.add_blank_page(600, 800)
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        content = StreamObject()
        content.set_data(f"BT /F 12 Tf 50 700 Td ({line}) Tj ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(file := BytesIO())
    return file.getvalue()


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def docx(*blocks, prolog=""):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = f'{prolog}<w:document xmlns:w="{namespace}"><w:body>{"".join(blocks)}</w:body></w:document>'
    return zipped({"word/document.xml": body})


def eml(body, subtype="plain"):
    message = EmailMessage()
    message["From"] = "office@example.com"
    message["Subject"] = "Über Ihre Bewerbung"
    message.set_content(body, subtype=subtype, cte="base64")
    message.add_attachment(b"terms", maintype="application", subtype="pdf", filename="terms.pdf")
    message.set_boundary("part")
    return message.as_bytes()
