"""From bytes to text."""

from searchclust.formats.lists import Options
from searchclust.formats.messages import FileError, excerpt
from searchclust.formats.messages import gettext_noop as _

# What Chinese and English files are saved in. Among all code pages, a short file fits too many.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp950", "cp1252"]


def decode(data: bytes, options: Options) -> str:
    """The text, with plain line ends and without the characters that databases refuse."""
    from charset_normalizer import from_bytes

    encodings = [options.encoding] if options.encoding else ENCODINGS
    match = from_bytes(data, cp_isolation=encodings, preemptive_behaviour=False).best()
    if match is None and options.encoding:
        raise FileError(_("It is not text in %(encoding)s."), encoding=excerpt(options.encoding))
    if match is None:
        raise FileError(_("It is not text in a known encoding. Save it as UTF-8."))
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\0", "").replace("\ufeff", "").removesuffix("\x1a")
