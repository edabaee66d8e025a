"""Plain text: a document a line."""

import re

from searchclust.formats.lists import Options, Record, Table


def read(text: str, options: Options) -> list[Table]:
    records: list[Record] = []
    for line in re.finditer(r"\S.*", text):
        records.append({"text": line[0]})
        options.limits.check_rows(len(records))
    return [Table(records)]
