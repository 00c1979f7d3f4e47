import json

from tests.doubles.public_data import public_data
from veracity_assets.documents.file_formats import read_file


def test_saved_pages_keep_their_article_and_give_their_title_and_date():
    folder, met = public_data("formats/html"), []
    for page in json.loads((folder / "expected.json").read_text()):
        document = read_file(folder / page["file"])
        met += [words in document.text for words in page["with"]]
        met += [words not in document.text for words in page["without"]]
        assert page["title"] in (None, document.title)
        assert page["date"] in (None, str(document.published))
    assert sum(met) >= 0.9 * len(met)
