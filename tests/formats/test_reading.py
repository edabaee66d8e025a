import bz2
import gzip
import lzma

import pytest

from searchclust import formats
from tests.formats.samples import CHINESE, ENGLISH, HEADER, WRITTEN_AS, as_csv, notes, read

BIG5 = [("蘋果手機發表", "新款手機今天上市", "https://example.org/1")]


@pytest.mark.parametrize("named", [True, False], ids=["named", "nameless"])
@pytest.mark.parametrize("suffix", WRITTEN_AS)
def test_every_format_gives_the_same_documents(suffix, named):
    data = WRITTEN_AS[suffix]([HEADER, *ENGLISH, *CHINESE])
    listing = read(data, f"list.{suffix.upper()}" if named else "")
    assert listing.documents == ENGLISH + CHINESE
    assert listing.notes == []


@pytest.mark.parametrize("packer", [gzip, lzma, bz2])
def test_a_packed_file_is_unpacked(packer):
    listing = read(packer.compress(as_csv([HEADER, *ENGLISH]).encode()), "cars.csv.gz")
    assert (listing.id, listing.documents) == ("cars", ENGLISH)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xml"])
@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        *[(name, CHINESE) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gbk")],
        ("gbk", ENGLISH[1:2] * 10 + CHINESE),
        ("gbk", ENGLISH[1:2] * 100 + CHINESE[:1]),
        ("big5", BIG5),
        ("cp1252", ENGLISH),
        ("utf-16-le", ENGLISH),
    ],
)
def test_a_short_file_is_read_in_its_encoding(encoding, rows, suffix):
    assert read(WRITTEN_AS[suffix]([HEADER, *rows]).encode(encoding)).documents == rows


@pytest.mark.parametrize(
    "text", ["Halo™", "Intel®", "é", "😀 😀", '<p><meta charset="gbk">café', "★★★ → ™ ±½"]
)
def test_valid_utf8_is_never_taken_for_a_code_page(text):
    listing = read(f"{text}\n", "a.txt")
    assert (listing.documents[0].snippet, listing.notes) == (text, [])


def test_a_guessed_code_page_is_named_and_can_be_overruled():
    assert notes(read("新款手机今天发布".encode("gbk"))) == "It was read as GBK text."
    listing = read("Привет, мир".encode("cp1251"), encoding="windows-1251")
    assert (listing.documents[0].snippet, listing.notes) == ("Привет, мир", [])


def test_each_line_of_plain_text_is_a_document_whatever_its_commas_and_quotes():
    lines = ['"Jaguar, the car', "[1] Cats, big ones", "苹果，水果", "<vector>, in C++"]
    listing = read("\r\n\r\n".join(lines), "notes.txt")
    assert [document.snippet for document in listing.documents] == lines


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_a_markdown_fence_is_no_part_of_the_file(suffix):
    text = WRITTEN_AS[suffix]([HEADER, *ENGLISH])
    assert read(f"```{suffix}\n{text}\n```\n").documents == ENGLISH


def test_a_folder_gives_a_document_a_text_file_and_names_what_it_left_out(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "苹果.txt").write_bytes("新款手机今天发布，价格不变".encode("gbk"))
    (tmp_path / "cats.md").write_text("A big cat\nof the Americas")
    (tmp_path / ".hidden.txt").write_text("no")
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7")
    [listing] = formats.read(tmp_path)
    assert listing.documents == [
        ("cats", "A big cat\nof the Americas", ""),
        ("苹果", "新款手机今天发布，价格不变", ""),
    ]
    assert listing.extras[1] == {"file": "inner/苹果.txt"}
    assert "scan.pdf" in notes(listing)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \r\n", "It is empty"),
        (b"%PDF-1.7 and more", "It is not CSV"),
        (bytes(range(256)) * 9, "not text in a known encoding"),
        (gzip.compress(b"title\n" * 99)[:-9], "cut short"),
        (b"PK\3\4 and no more", "damaged"),
        (b"<html><table></table></html>", "web page.*save as XLSX"),
        (b"<table>\n<tr><td>Title</td></tr></table>", "web page"),
        (b"<rss>\n<channel/></rss>", "starts with <rss>"),
        (b"TY  - JOUR\nTI  - Cats\nER  - \n", "citation format"),
        (b"@article{li,\n title={Cats}}", "citation format"),
        ("苹果手机发布".encode()[:-1], "not text in utf-8"),
        (b"<searchresult>\n<document></searchresult>", "line 2.*mismatched tag"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><searchresult>&b;</searchresult>', "entities"),
        (b'{"title": "a"}\n{"title": "b', "line 2, column 11: Unterminated string"),
        (b"1,2\n3,4\n", "No column holds a title or text"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(data, cause):
    with pytest.raises(formats.FileError, match=f"^bad.csv: .*{cause}"):
        read(data, "bad.csv")


@pytest.mark.parametrize(
    ("name", "count", "query", "text"),
    [
        ("xml/seattle.xml", 200, "seattle", "snippet"),
        ("xml/data-mining.xml", 101, "data mining", "snippet"),
        ("xml/carrot2-kaczynski.utf16.xml", 50, "kaczyński", "snippet"),
        ("workbench/serverfault.json", 251, "", "question"),
        ("workbench/serverfault.xlsx", 251, "", "question"),
        ("dcs/large.request.json", 100, "", "content"),
    ],
)
def test_carrot2s_samples_open_whole(shared, name, count, query, text):
    [listing] = formats.read(shared / "peer" / "samples" / name)
    assert (len(listing.documents), listing.query) == (count, query)
    assert listing.columns["snippet"] == [text]
    assert all(document.title for document in listing.documents)
