import pytest

from tests.doubles.reading import text_of
from veracity_assets.documents.decoding import Unreadable
from veracity_assets.documents.file_formats import read_download

TEXT = "The caf\u00e9 charges \u20ac5."
OPENINGS = {"a.txt": b"", "a.html": b"<p>", "a.eml": b"Subject: x\n\n"}


@pytest.mark.parametrize(
    "text", [TEXT, "\u00a35", "\u201eSpa\u00df\u201c, \u00abcaf\u00e9\u00a0\u00bb"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_is_read_in_the_usual_encodings(tmp_path, text, encoding):
    assert text_of(tmp_path / "a.txt", text.encode(encoding)) == text


@pytest.mark.parametrize("name", OPENINGS)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_no_charset_need_be_declared(tmp_path, name, encoding):
    assert text_of(tmp_path / name, OPENINGS[name] + TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize("name", OPENINGS)
def test_one_stray_byte_spoils_nothing(tmp_path, name):
    data = OPENINGS[name] + TEXT.encode() + b" It\x92s open." + b" So." * 999
    assert text_of(tmp_path / name, data).startswith(f"{TEXT} It\u2019s open.")


def test_text_that_is_not_in_its_declared_charset_is_refused(tmp_path):
    mail = b"Content-Type: text/plain; charset=utf-8\n\n" + TEXT.encode("cp1252")
    with pytest.raises(Unreadable, match="not valid utf-8"):
        text_of(tmp_path / "a.eml", mail)


def test_a_declared_charset_is_used(tmp_path):
    data = TEXT.encode("iso-8859-15")
    mail = b"Content-Type: text/plain; charset=iso-8859-15\n\n" + data
    assert text_of(tmp_path / "a.eml", mail) == TEXT
    assert text_of(tmp_path / "a.html", b"<meta charset=iso-8859-15>" + data) == TEXT
    page = b"<meta charset=koi8-r>" + data
    assert read_download(page, "text/html; charset=ISO-8859-15", ()).text == TEXT
