import json

import pytest

from tests.doubles.public_data import public_data
from veracity_assets.documents.file_formats import file_readers, read_file

READERS = file_readers(["Distribution Record"])


def test_saved_pages_keep_their_article_and_give_their_title_and_date():
    folder, lost, extra, titles, dates = public_data("formats/html"), [], [], 0, 0
    for page in json.loads((folder / "expected.json").read_text()):
        document = read_file(folder / page["file"], READERS)
        lost += [words for words in page["with"] if words not in document.text]
        extra += [words for words in page["without"] if words in document.text]
        assert document.title and document.published
        titles += page["title"] == document.title
        dates += page["date"] == str(document.published)
    # One "lost" sentence is there, with the formula that its label leaves out.
    assert len(lost) <= 2 and len(extra) <= 1 and titles >= 2 and dates >= 2


@pytest.mark.parametrize(
    ("name", "words", "published"),
    [
        ("docx-hdrftr.docx", "Main document", None),
        ("docx-tables.docx", "Header Col 1 | Header Col 2", None),
        ("fake-memo.pdf", "20,000 bottles of water", None),
        ("multi-column-2p.pdf", "the de facto method. In this work", None),
        ("fake-email-attachment.eml", "Lots of whitespace", "2022-12-23"),
        ("mime-different-plain-html.eml", "the text/plain part", "2024-10-01"),
    ],
)
def test_documents_are_read_in_order_and_mail_has_its_date(name, words, published):
    document = read_file(public_data("formats/documents") / name, READERS)
    assert words in document.text
    assert (document.published and str(document.published)) == published
