"""The same small list, written in each format by something other than our writers."""

import csv
import io
import json
import zipfile
from xml.sax.saxutils import escape

import xlsxwriter
import xlwt

from searchclust import formats

HEADER = ("title", "snippet", "url")
ENGLISH = [
    ("Jaguar cars, new & used", 'The "XF" saloon; tested in Zürich', "https://example.org/1"),
    ("Jaguar (animal)", "A big cat of the Americas", "https://example.org/2"),
    ("Jacksonville Jaguars", "Scores, news and the team’s roster", "https://example.org/3"),
]
CHINESE = [
    ("苹果手机发布", "新款手机今天发布，价格不变", "https://example.org/1"),
    ("苹果的营养", "水果富含维生素", "https://example.org/2"),
]


def read(data, name="list", **options):
    data = data.encode() if isinstance(data, str) else data
    [listing] = formats.read_bytes(data, name, formats.Options(**options))
    return listing


def notes(listing):
    return " ".join(map(str, listing.notes))


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def as_json_lines(values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def as_xml(rows):
    documents = (
        "".join(f"<{name}>{escape(text)}</{name}>" for name, text in record.items())
        for record in as_records(rows)
    )
    body = "".join(f"<document>{fields}</document>" for fields in documents)
    return f"<searchresult>{body}</searchresult>"


def as_xlsx(rows=(), corner=(0, 0), **other_sheets):
    output = io.BytesIO()
    plain = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(output, plain) as book:
        for name, cells in {"First": rows, **other_sheets}.items():
            sheet = book.add_worksheet(name)
            for number, row in cells.items() if isinstance(cells, dict) else enumerate(cells):
                sheet.write_row(corner[0] + number, corner[1], row)
    return output.getvalue()


def as_xls(rows):
    book, output = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("First")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(output)
    return output.getvalue()


def ods_row(cells, rows=1, columns=1):
    written = "".join(
        f'<table:table-cell table:number-columns-repeated="{columns}" '
        + (f'office:value-type="string"><text:p>{escape(cell)}</text:p>' if cell else ">")
        + "</table:table-cell>"
        for cell in cells
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{written}</table:table-row>'


def as_ods(rows, more=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="First">{"".join(map(ods_row, rows))}{more}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return output.getvalue()


WRITTEN_AS = {
    "csv": as_csv,
    "tsv": lambda rows: as_csv(rows, "\t"),
    "json": lambda rows: json.dumps(as_records(rows), indent=1),
    "jsonl": lambda rows: as_json_lines(as_records(rows)),
    "xml": as_xml,
    "xlsx": as_xlsx,
    "xls": as_xls,
    "ods": as_ods,
}
