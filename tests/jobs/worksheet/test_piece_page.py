"""A piece's page: a PDF's images and marks, the downloads, and reviewing there and by the API."""

import ctypes
import io
from pathlib import Path

import lxml.html
import numpy as np
import pypdfium2
import pytest
from fpdf import FPDF
from PIL import Image
from pypdfium2 import raw

from tests.doubles.browser import browser_page
from tests.doubles.newsroom import MARKUP, TOKENS, WITH_TOKENS, bearer, settled
from tests.doubles.pieces import APPROVER, BILLS, CHECKLIST, ENERGY, RENT
from tests.doubles.reviewed_pieces import NOTICE, ReviewedPieces
from veracity_assets.jobs.worksheet import reviews
from veracity_assets.jobs.worksheet.reports import original, review
from veracity_assets.jobs.worksheet.reports import sheets as reasons
from veracity_assets.web.pages.language import language

PIECE, FLYER = "/datasets/main/pieces/a.pdf", "/datasets/main/pieces/flyer.md"
ANNOTATED, REVIEWS = "/datasets/main/files/annotated.pdf/a.pdf", "/api/v1/datasets/main/reviews"


@pytest.fixture
def sheets(tmp_path, models, monkeypatch):
    (tmp_path / "pieces").mkdir()
    return ReviewedPieces(tmp_path, monkeypatch)


def with_pdf(sheets, *pages, rotation=0, crop=None, draw=lambda pdf: None):
    pdf = FPDF(unit="pt")
    pdf.set_font("Helvetica", size=12)
    for text in pages:
        pdf.add_page()
        pdf.text(120, 200, text)
    draw(pdf)
    with pypdfium2.PdfDocument(bytes(pdf.output())) as file:
        for page in file:
            page.set_rotation(rotation)
            page.set_cropbox(*crop or page.get_mediabox())
        file.save(sheets.root / "pieces/a.pdf")
    return sheets


def read(client, path, **options):
    response = client.get(path, **options)
    assert response.status_code == 200, response.text
    return lxml.html.fromstring(response.text)


def edges_of(mask, width):
    ys, xs = np.nonzero(mask)
    return [at * width / mask.shape[1] for at in (xs.min(), ys.min(), xs.max(), ys.max())]


def annotations(content):
    def text(handle, key):
        buffer = (ctypes.c_ushort * 2000)()
        size = raw.FPDFAnnot_GetStringValue(handle, key, buffer, 4000)
        return bytes(buffer)[: size - 2].decode("utf-16-le")

    with pypdfium2.PdfDocument(content) as file:
        return [
            (number, raw.FPDFAnnot_GetSubtype(handle), text(handle, b"Contents"))
            for number, page in enumerate(file, 1)
            for at in range(raw.FPDFPage_GetAnnotCount(page))
            for handle in [raw.FPDFPage_GetAnnot(page, at)]
        ]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_marks_lie_on_their_words_on_a_rotated_and_cropped_page(sheets, rotation):
    client = with_pdf(sheets, RENT, rotation=rotation, crop=(70, 300, 560, 800)).ran().client()
    page = read(client, PIECE)
    width = float(page.xpath("//figure//svg/@viewbox")[0].split()[2])
    image = Image.open(io.BytesIO(client.get(page.xpath("//img/@src")[0]).content))
    words = edges_of(np.array(image.convert("L")) < 128, width)
    box = page.xpath("//*[@id='claim-0']/rect")[0]
    x, y, across, down = (float(box.get(name)) for name in ("x", "y", "width", "height"))
    assert [x, y, x + across, y + down] == pytest.approx(words, abs=4)
    with pypdfium2.PdfDocument(client.get(ANNOTATED).content) as file:
        pixels = np.array(file[0].render().to_pil().convert("RGB")).astype(int)
    is_red = pixels[..., 0] - pixels[..., 2] > 30
    is_red[:40] = False  # the icons of the comments
    assert edges_of(is_red, width) == pytest.approx(words, abs=4)


def test_the_annotated_pdf_has_each_rows_code_call_and_reason_and_no_one_elses_comments(sheets):
    def comment(pdf):
        pdf.text_annotation(50, 50, APPROVER)
        pdf.embed_file(bytes=APPROVER.encode(), basename="record.txt")

    sheets.checklist = CHECKLIST.replace("adjacent", "same_page") + NOTICE
    with_pdf(sheets, RENT, BILLS, draw=comment).ran()
    sheets.reviewed("--row", "C-1", "--comment", odd := ") /JS (caf\u00e9 \\", piece="a.pdf")
    command = "worksheet", "main", "a.pdf", "--pdf", (path := sheets.root / "out.pdf")
    assert "Wrote" in sheets(*command).out and b"Quokka" not in path.read_bytes()
    claim, preface, notice, note = annotations(path.read_bytes())
    assert claim[:2] == (1, raw.FPDF_ANNOT_HIGHLIGHT) and note[:2] == (2, raw.FPDF_ANNOT_SQUARE)
    assert claim[2].startswith("C-1: not carried. The L-1 note stands on page 2, and is wanted")
    assert claim[2].endswith(odd) and "does not approve" in preface[2]
    assert notice[2].startswith("NOTICE-deposit: not carried. This notice is missing")
    assert "already exists" in sheets(*command).err
    assert "the piece itself" in sheets(*command[:-1], "pieces/a.pdf", "--overwrite").err
    assert "note on page 2" in sheets("worksheet", "main").out


@pytest.mark.parametrize("cause", ["has changed", "no longer in", "never-send", "over 200 pages"])
def test_the_text_is_shown_and_no_page_is_served_where_the_pdf_cannot_be(sheets, cause):
    more = {"never-send": [f"Distribution Record: {APPROVER}"], "over 200 pages": [" "] * 200}
    client = with_pdf(sheets, RENT, *more.get(cause, ())).ran().client()
    [(file_hash,)] = sheets.sql("SELECT file_hash FROM pieces")
    if cause == "has changed":
        with_pdf(sheets, ENERGY)
    elif cause == "no longer in":
        (sheets.root / "pieces/a.pdf").rename(sheets.root / "pieces/b.pdf")
    page = read(client, PIECE)
    assert cause in page.get_element_by_id("why-text").text_content()
    assert RENT in page.xpath("//mark/text()") and not page.xpath("//img")
    assert "Quokka" not in page.text_content()
    for path in (ANNOTATED, ANNOTATED.replace("annotated.pdf", f"{file_hash[:12]}-1.png")):
        assert client.get(path).status_code == 404
    assert cause in sheets("worksheet", "main", "a.pdf", "--pdf", "out.pdf").err


def test_an_open_page_never_gets_the_next_versions_image(sheets):
    client = with_pdf(sheets, RENT).ran().client()
    [image] = read(client, PIECE).xpath("//img/@src")
    with_pdf(sheets, ENERGY, RENT).ran()
    assert client.get(image).status_code == 404 and len(read(client, PIECE).xpath("//img")) == 2


def test_a_reviewer_works_through_the_pages_forms(sheets):
    client = sheets.having(RENT, ENERGY).client()

    def submit(xpath, **typed):
        [form] = read(client, FLYER).xpath(xpath)
        answer = client.post(form.action, data=dict(form.form_values()) | {"words": MARKUP} | typed)
        assert settled(client, "main") == "done"
        return answer.status_code

    row = "//*[@id='row-0']/details/form"
    assert submit(row, choice="annotate", time_frame="no_period") == 422
    assert submit(row, choice="correct", asserted_by="third_party") == 200
    assert submit("//*[@id='add']//form", quote=ENERGY, claim_kind="energy") == 200
    assert sheets.rows("disclosure") == ["not_required", "not_determined"]
    page = read(client, FLYER)
    assert MARKUP in page.text_content() and not page.xpath("//*[@id='planted']")
    assert submit("//*[@id='row-0']/ul//form") == 200
    assert sheets.rows("disclosure") == ["not_carried", "not_determined"]

    [stale] = read(client, "/datasets/main/review").xpath("//article/form")
    assert "It must say:" in stale.getparent().text_content()
    sheets.having("We set the rent low.", RENT)
    typed = {"choice": "dismiss", "words": "No claim."}
    assert client.post(stale.action, data=dict(stale.form_values()) | typed).status_code == 409


def test_a_reader_sees_reviews_and_downloads_and_only_a_reviewer_decides(sheets, monkeypatch):
    for variable, token in TOKENS.items():
        monkeypatch.setenv(variable, token)
    sheets.settings["serve"] = WITH_TOKENS
    client, reader = with_pdf(sheets, RENT).ran().client(), bearer("READER_TOKEN")
    sent = {"action": "dismiss", "piece_id": "a.pdf", "claim_code": "C-1", "reason": "A heading."}
    assert client.post(REVIEWS, json=sent, headers=reader).status_code == 403
    for change, status in [({"claim_code": "C-2"}, 404), ({"quote": RENT}, 422), ({}, 202)]:
        answer = client.post(REVIEWS, json=sent | change, headers=bearer("EDITOR_TOKEN"))
        assert answer.status_code == status
    assert settled(client, "main") == "done"
    page = read(client, PIECE, headers=reader)
    assert "night desk dismissed this row." in page.text_content()
    assert not page.xpath("//main//form")
    for path in page.xpath("//a[@download]/@href | //img/@src"):
        assert [client.get(path, headers=x).status_code for x in ({}, reader)] == [401, 200]
    sheet = client.get("/api/v1/datasets/main/worksheets/a.pdf", headers=reader).json()
    assert not sheet["rows"] and sheet["reviews"][0]["reviewer"] == "night desk"


def test_french_has_every_stored_reason():
    modules = (vars(module) for module in (reviews, review, original))
    stated = [x for names in modules for name, x in names.items() if name.isupper()]
    sentences = [x for x in stated if isinstance(x, str) and x.endswith(".")]
    sentences += [*reasons.OF_A_NOTICE.values(), *reasons.WHY_NO_ROW.values()]
    on_every_page = original.NOTICE, original.DISCLAIMER
    assert {x for x in sentences if language("fr").stored(x) == x} == set(on_every_page)


@pytest.mark.slow
def test_a_static_site_links_rows_and_marks_both_ways_on_a_phone(sheets):
    sheets.checklist += NOTICE
    site = Path(
        with_pdf(sheets, RENT, BILLS).ran().json("export", "main", "--format", "site")["path"]
    )
    with browser_page(f"{site.as_uri()}/", width=375, height=700) as page:
        page.goto("index.html")
        page.get_by_role("link", name="a.pdf").click()
        assert "Deposits are protected." in page.locator("#missing").inner_text()
        page.get_by_role("link", name="elsewhere in piece").click()
        page.wait_for_function("[...document.images].at(-1).naturalWidth > 0")
        assert 0 < page.locator("#note-0").bounding_box()["y"] < 700
        page.locator("#note-0 text").click()
        assert page.url.endswith("#row-0")
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        downloads = [link.get_attribute("href") for link in page.locator("[download]").all()]
    assert [(site / name).read_bytes()[:2] for name in downloads] == [b"%P", b"PK"]
