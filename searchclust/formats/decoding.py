"""From bytes to text."""

from searchclust.formats.lists import Options
from searchclust.formats.messages import FileError, Message, excerpt
from searchclust.formats.messages import gettext_noop as _

# What Chinese and English files are saved in. Among all code pages, a short file fits too many.
UNICODE = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
CODE_PAGES = {"gb18030": "GBK", "cp950": "Big5", "cp1252": "Windows-1252"}


def decode(data: bytes, options: Options, notes: list[Message] | None = None) -> str:
    """The text, with plain line ends and no NUL. `notes` are told of a guessed code page."""
    from charset_normalizer import from_bytes

    match = from_bytes(
        data,
        cp_isolation=[options.encoding] if options.encoding else [*UNICODE, *CODE_PAGES],
        # Short Big5 text looks messier than the default allows, and a stated encoding is trusted.
        threshold=100 if options.encoding else 0.5,
        # Samples large enough to meet the few Chinese rows of an English file.
        chunk_size=8192,
        # "charset=…" in a snippet says nothing about the file.
        preemptive_behaviour=False,
    ).best()
    if match is None and options.encoding:
        raise FileError(_("It is not text in %(encoding)s."), encoding=excerpt(options.encoding))
    if match is None:
        raise FileError(_("It is not text in a known encoding. Save it as UTF-8."))
    if notes is not None and match.encoding in CODE_PAGES and not options.encoding:
        notes.append(Message(_("It was read as %(name)s text."), name=CODE_PAGES[match.encoding]))
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\0", "").replace("\ufeff", "").removesuffix("\x1a")
