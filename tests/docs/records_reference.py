"""The parts of docs/reference.md that list what the readers of goals and records hold as data."""

from bot.adapters import worktree
from bot.core import document_formats, markdown, snapshot, units
from bot.core.doc import Code, Heading, Table
from bot.goal import parse, settling, values
from bot.records import grid, json_fields, library, sheets, xml_files
from bot.records.sheets import ods, xlsx
from bot.records.xml_files import elements, health

LIMITS = {
    "Characters in IDEAL.md": parse.MAX_CHARS,
    "Lines in IDEAL.md": parse.MAX_LINES,
    "Criteria in IDEAL.md": parse.MAX_CRITERIA,
    "Characters of frontmatter": markdown.MAX_FRONTMATTER_CHARS,
    "Hours of a `timeout:`": values.MAX_TIMEOUT_HOURS,
    "Files in a working tree": worktree.MAX_FILES,
    "Files for one `measure:`": library.MAX_FILES,
    "MB in a file": snapshot.MAX_FILE_BYTES >> 20,
    "MB in a note": library.MAX_NOTE_CHARS >> 20,
    "Columns in a table": grid.MAX_COLUMNS,
    "Cells in a table": grid.MAX_CELLS,
    "Cells in a spreadsheet": sheets.MAX_CELLS,
    "MB of XML in an `.xlsx` file": xlsx.MAX_XML_BYTES >> 20,
    "MB of XML in an `.ods` file": ods.MAX_XML_BYTES >> 20,
    "MB in Apple Health's export": xml_files.MAX_EXPORT_BYTES >> 20,
    "Records in Apple Health's export": health.MAX_RECORDS,
    "Elements in other XML, JUnit aside": elements.MAX_ELEMENTS,
    "Levels of JSON": json_fields.MAX_DEPTH,
    "Pages in a PDF": document_formats.MAX_PAGES,
    "MB of XML in a Word file": document_formats.MAX_WORD_XML_BYTES >> 20,
}


def records_doc():
    converting = [
        [dimension.capitalize(), ", ".join(name for name, _, _ in known)]
        for dimension, known in units._UNITS_BY_DIMENSION.items()
        if len(known) > 1
    ]
    treatments = [[Code(subject), ", ".join(f"`{way}`" for way in ways)] for subject, ways in settling.WAYS.items()]
    return [
        Heading("Units"),
        "The units in each row convert to one another, and so do °C and °F.",
        Table(["Of", "Units"], converting),
        Heading("Treatments"),
        "`treat: SUBJECT as WAY` settles a doubt. `missing` leaves those records out, and `written` takes them as they are. A number can be treated as another, or as `written`.",
        Table(["Subject", "Ways"], treatments),
        Heading("Limits"),
        Table(["What", "At most"], [[what, f"{most:,}"] for what, most in LIMITS.items()]),
    ]
