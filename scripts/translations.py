"""Brings the Chinese catalogue up to date with the templates and the code, and compiles it.

Django's makemessages would miss the texts that are declared as data outside Django, such as what
a parameter means, and it needs GNU gettext.
"""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_python
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

import clustering
from clustering.datafiles import DATA_FILES

ROOT = Path(__file__).parent.parent
CATALOGUE = ROOT / "searchclust/locale/zh_Hans/LC_MESSAGES/django.po"
MARKERS = {*DEFAULT_KEYWORDS, "gettext_lazy", "gettext_noop", "ngettext_lazy", "pgettext_lazy"}


def extract() -> Catalog:
    """Every text that a page can show, untranslated."""
    catalogue = Catalog(locale="zh_Hans", project="SearchClust", fuzzy=False)
    for path, code in marked_code():
        for _line, marker, arguments, _comments in extract_python(
            io.BytesIO(code.encode()), dict.fromkeys(MARKERS), (), {}
        ):
            texts: list[Any] = list(arguments) if isinstance(arguments, tuple) else [arguments]
            context = texts.pop(0) if "pgettext" in marker else None
            if texts and texts[0]:
                text = (texts[0], texts[1]) if "ngettext" in marker else texts[0]
                catalogue.add(text, context=context, locations=[(path, 0)])
    for text in declared_texts():
        catalogue.add(text, locations=[("scripts/translations.py", 0)])
    return catalogue


def marked_code() -> Iterator[tuple[str, str]]:
    for path in sorted([*ROOT.glob("clustering/**/*.py"), *ROOT.glob("searchclust/**/*.py")]):
        yield path.relative_to(ROOT).as_posix(), path.read_text("utf-8")
    for path in sorted(ROOT.glob("templates/**/*.*")):
        lines = templatize(path.read_text("utf-8")).splitlines()
        yield path.relative_to(ROOT).as_posix(), "\n".join(line.strip() for line in lines)


def declared_texts() -> Iterator[str]:
    yield from (parameter.meaning for parameter in clustering.COMMON_PARAMETERS)
    for method in clustering.METHODS.values():
        yield method.summary
        yield from (parameter.meaning for parameter in method.parameters)
    for data_file in DATA_FILES.values():
        yield from (data_file.purpose, data_file.licence)


def translated(path: Path) -> Catalog:
    """The extracted texts, with the translations that a catalogue has for them."""
    catalogue = extract()
    for known in read_po(io.BytesIO(path.read_bytes()), locale="zh_Hans"):
        wanted = catalogue.get(known.id, known.context) if known.id else None
        text = known.string if isinstance(known.string, str) else (known.string or [""])[0]
        if wanted and text:
            wanted.string = (text,) if wanted.pluralizable else text
    return catalogue


def untranslated(catalogue: Catalog) -> list[str]:
    return [
        f"{message.locations[0][0]}: {message.id!r}"
        for message in catalogue
        if not any(message.string or ())
    ]


def main() -> None:
    catalogue = translated(CATALOGUE)
    header = CATALOGUE.read_bytes().partition(b"\n\n")[0]
    entries = io.BytesIO()
    write_po(entries, catalogue, width=100, omit_header=True, include_lineno=False)
    CATALOGUE.write_bytes(header + b"\n\n" + entries.getvalue().rstrip() + b"\n")
    with CATALOGUE.with_suffix(".mo").open("wb") as compiled:
        write_mo(compiled, catalogue)
    for line in untranslated(catalogue):
        print("untranslated:", line)


if __name__ == "__main__":
    main()
