from email.message import EmailMessage

import pytest

from tests.doubles.reading import FILES, document_of, text_of


def message(body, **attachments):
    mail = EmailMessage()
    mail.set_content(body)
    for name, content in attachments.items():
        kind = {} if isinstance(content, EmailMessage) else {"maintype": "a", "subtype": "b"}
        mail.add_attachment(content, filename=".".join(name.rsplit("_", 1)), **kind)
    return mail


@pytest.mark.parametrize("whole", [False, True])
def test_every_inline_part_is_read(whole):
    text = text_of(FILES / "mixed.eml", whole=whole)
    assert text == "Part one.\n\nPART TWO: past performance is no guarantee."


def test_attachments_are_read_under_their_names_or_reported(tmp_path):
    inner = message("Inner.", fees_csv=b"fund,fee\nAlpha,1%", old_zip=b"PK")
    mail = message("Outer.", note_md=b"# Terms\n\nNone.", fwd_eml=inner, cut_docx=b"PK")
    document = document_of(tmp_path / "a.eml", mail.as_bytes())
    assert document.text == (
        "Outer.\n\n# note.md\n\n## Terms\n\nNone.\n\n# fwd.eml\n\nInner.\n\n## fees.csv\n\n"
        "| fund | fee |\n| --- | --- |\n| Alpha | 1% |"
    )
    parts = [part for part, _ in document.unread]
    assert parts == ["attachment fwd.eml, attachment old.zip", "attachment cut.docx"]


def test_messages_are_read_to_a_depth(tmp_path):
    mail = message("Deepest.")
    for _ in range(9):
        mail = message("See below.", fwd_eml=mail)
    document = document_of(tmp_path / "a.eml", mail.as_bytes())
    assert "Deepest" not in document.text and "5 deep" in document.unread[0].cause


def test_the_html_alternative_is_read_where_plain_text_cannot_say_the_same(tmp_path):
    mail = message("It is 15 22.")
    mail.add_alternative("It is <s>15</s> 22.", subtype="html")
    assert text_of(tmp_path / "a.eml", mail.as_bytes()) == "It is 22."


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    "mail",
    [
        message("Hi.\n\n## Distribution Record\n\nAttached.", a_md=b"# Names\n\nquokka"),
        message("Hi.", distribution_record_md=b"# Names\n\nquokka"),
        message("Hi.", a_md=b"**Distribution Record**\n\nx\n\n##### Who\n\nquokka"),
        message("Hi.", a_csv=b"a,b,distribution_record\n1,2,quokka"),
    ],
)
def test_an_attachment_does_not_escape_the_never_send_list(tmp_path, mail, whole):
    assert "quokka" not in text_of(tmp_path / "a.eml", mail.as_bytes(), whole)
