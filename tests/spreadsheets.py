"""Makes small spreadsheets."""

from io import BytesIO
from zipfile import ZipFile

from openpyxl import Workbook

from tests.documents import zipped


def xlsx(**sheets):
    """Each sheet is a list of rows. A cell is a value, or a value and its format."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                if isinstance(value, tuple):
                    sheet.cell(number, column, value[0]).number_format = value[1]
                else:
                    sheet.cell(number, column, value)
    book.save(file := BytesIO())
    return file.getvalue()


def rewritten(data, old, new):
    """The archive with some of its XML replaced, for what only a real spreadsheet program writes."""
    archive = ZipFile(BytesIO(data))
    files = {name: archive.read(name) for name in archive.namelist()}
    assert any(old.encode() in content for content in files.values())
    return zipped({name: content.replace(old.encode(), new.encode()) for name, content in files.items()})


def cell(shown, kind="string", value=None, more=""):
    """A cell of an .ods file."""
    name = {"date": "date-value", "time": "time-value", "boolean": "boolean-value"}.get(kind, "value")
    if value is not None:
        more += f' office:{name}="{value}"'
    return f'<table:table-cell office:value-type="{kind}" {more}><text:p>{shown}</text:p></table:table-cell>'


def row(*cells, times=1):
    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}{rest}</table:table-row>'


def ods_content(**sheets):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    tables = "".join(f'<table:table table:name="{name}">{"".join(rows)}{row(times=10**6)}</table:table>' for name, rows in sheets.items())  # fmt: skip
    return f"<office:document-content {spaces}><office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>"


def ods_of(content):
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def ods(**sheets):
    return ods_of(ods_content(**sheets))
