"""A data folder with HowNet and a few thousand real articles, made once and kept."""

import lzma
import re
import zlib
from collections import Counter

from filelock import FileLock

from tests.support.data import SHARED_DATA, TEST_HOME

# Tests may search for these. Each finds up to this many articles in each file.
WORDS = ("苹果", "小米", "长城", "病毒", "apple", "jaguar", "java", "python", "mercury", "bank")
ARTICLES_A_WORD = 130


def small_data_folder():
    folder = TEST_HOME / f"small-{zlib.crc32(repr((WORDS, ARTICLES_A_WORD)).encode()):08x}"
    articles = folder / "library" / "articles.jsonl.xz"
    articles.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not articles.exists():
            (folder / "hownet").unlink(missing_ok=True)
            (folder / "hownet").symlink_to(SHARED_DATA / "hownet")
            draft = folder / "draft"
            draft.write_bytes(lzma.compress(b"".join(_chosen_lines()), preset=0))
            draft.rename(articles)
    return folder


def link_downloads(home):
    """Give a new home the model and the compiled tables that other tests have."""
    home.mkdir(parents=True, exist_ok=True)
    for name in ("data", "cache"):
        (TEST_HOME / name).mkdir(parents=True, exist_ok=True)
        if not (home / name).exists():
            (home / name).symlink_to(TEST_HOME / name)


def _chosen_lines():
    patterns = {
        word.encode(): re.compile((rf"\b{word}\b" if word.isascii() else word).encode())
        for word in WORDS
    }
    for file in sorted((SHARED_DATA / "library").glob("*.jsonl.xz")):
        taken = Counter()
        with lzma.open(file) as lines:
            for line in lines:
                text = line.lower()
                found = [word for word in patterns if word in text and patterns[word].search(text)]
                if any(taken[word] < ARTICLES_A_WORD for word in found):
                    taken.update(found)
                    yield line
