"""A program of its own, which turns a workbook into JSON on standard output.

calamine lays a sheet out in full, so two far-apart cells or one cell repeated a billion times can
take all memory, and it then aborts the process. Here that costs only this one, under a cap.
"""

import json
import sys
from contextlib import suppress
from datetime import date, time, timedelta
from typing import Any


def main(path: str, memory: int, characters: int, wanted: str) -> None:
    with suppress(ImportError, ValueError):  # Windows has no such limit, and macOS may refuse it.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    import python_calamine as calamine

    answer: dict[str, Any]
    try:
        book = calamine.load_workbook(path)
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (sheet.visible == calamine.SheetVisibleEnum.Visible or sheet.name == wanted)
        ]
        sheets = {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=False))
            for name in names
            if wanted in ("", name)
        }
        answer = {"names": names, "sheets": sheets}
    except calamine.PasswordError:
        answer = {"refusal": "password"}
    except calamine.CalamineError as error:
        answer = {"refusal": "vast" if "limit" in str(error).lower() else "damaged"}
    text = json.dumps(answer, ensure_ascii=False)
    sys.stdout.buffer.write(b'{"refusal": "size"}' if len(text) > characters else text.encode())


def _rows(sheet: Any) -> list[tuple[int, list[Any]]]:
    """The rows that hold something, with their numbers."""
    rows = enumerate(sheet.iter_rows() if sheet.start else (), 1)
    return [(number, list(map(_cell, row))) for number, row in rows if row.count("") < len(row)]


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\0", "").replace("\r\n", "\n")
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else _finite(value)
    return str(value) if isinstance(value, date | time | timedelta) else value


def _finite(value: float) -> float | str:
    return value if abs(value) < float("inf") else str(value)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
