import pytest

from veracity_assets.documents.decoding import Unreadable
from veracity_assets.documents.file_formats import plain


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "study.md").write_bytes(text.encode())
        return plain(tmp_path / "study.md")

    return read


@pytest.mark.parametrize(
    "front",
    [
        "---\nstatus: retracted\n---\n",
        "\n \n---\nstatus: retracted\n---\n",
        "\ufeff---\r\n# Checked in May.\r\n\r\nStatus: Retracted\r\n---\r\n",
        '<!-- Exported. -->\n---\n"status": retracted  # by the journal\n...\n',
        "%YAML 1.2\n--- # About it.\nstatus: retracted\n---\n",
        '+++\nstatus = "retracted"\n+++\n',
    ],
)
def test_a_status_is_read_however_the_front_matter_opens(read, front):
    document = read(f"{front}Kelp cures colds.")
    assert (document.status, document.text) == ("retracted", "Kelp cures colds.")


@pytest.mark.parametrize(
    "text", ["---\nstatus: retracted\n\nKelp.", "---\n#\nstatus: [\n---\nKelp."]
)
def test_front_matter_that_cannot_be_read_is_not_taken_for_text(read, text):
    with pytest.raises(Unreadable, match="its front matter is"):
        read(text)


def test_front_matter_under_a_title_is_refused(read):
    with pytest.raises(Unreadable, match="must come before"):
        read("# Kelp\n---\nstatus: retracted\n---\nIt cures colds.")


@pytest.mark.parametrize("start", ["# Kelp\n\nIt grows fast.", "\n# Kelp\n\nNote: it grows fast."])
def test_text_between_two_rules_is_no_front_matter(read, start):
    text = f"---\n{start}\n\n---\nIt cures nothing."
    assert read(text).text == text
