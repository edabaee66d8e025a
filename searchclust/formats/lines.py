"""Plain text: a document a line."""

import io

from searchclust.formats.lists import Options, Record, Table


def read(text: str, options: Options) -> list[Table]:
    records: list[Record] = []
    for line in filter(None, map(str.strip, io.StringIO(text))):
        records.append({"text": line})
        options.limits.check_rows(len(records))
    return [Table(records)]
