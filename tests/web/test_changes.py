"""The changes page, and the calibration page."""

import shutil

import lxml.html
import pytest

from tests.doubles.browser import browser_page
from tests.doubles.newsroom import DOUBTFUL, TOKENS, Newsroom, bearer, settled
from tests.doubles.sandbox import Sandbox
from tests.doubles.stand_in import StandIn
from veracity_assets.store.snapshots import SnapshotFolder

CHANGES = "/datasets/main/changes"


def read(client, path):
    response = client.get(path)
    assert response.status_code == 200, response.text
    return lxml.html.fromstring(response.text)


def listed(page):
    """Each row's words, by its heading."""
    rows = page.xpath("//ol[@class='moves']/li")
    return {x.xpath("string(h3)"): " ".join(x.text_content().split()) for x in rows}


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """Three snapshots: `monday`, `tuesday` with edited claims, and one with another dial."""
    with pytest.MonkeyPatch.context() as patch:
        StandIn().install(patch.setattr)
        desk = Sandbox(tmp_path_factory.mktemp("edited"))
        ids = ("withdrawn", "sent-2")
        sent = [{"id": x, "claim": f"Zebras hum {x}.", "submitter": "x"} for x in ids]
        desk.claims["sent-3"] = "Gulls follow ferries."
        desk.write_rows("submissions/main.jsonl", sent[:1])
        desk.save().build()
        desk.json("tag", "main", "monday")
        del desk.claims["comets"], desk.claims["sent-3"]
        desk.claims |= {
            "tides": "Spring tides follow the full moon.",
            "otters": "Otters eat urchins!",
        }
        desk.write_rows("submissions/main.jsonl", sent[1:])
        desk.save().build()
        desk.json("tag", "main", "tuesday")
        desk.main["dials"]["mass_min"] = 9
        desk.save().build()
    return desk


@pytest.fixture
def visitor(edited):
    return Newsroom(edited.root).client()


def test_added_removed_and_reworded_claims_are_named_to_a_reviewer(visitor):
    page = read(visitor, f"{CHANGES}?before=monday&after=tuesday")
    rows = listed(page)
    assert "Claim added" in rows.pop("Spring tides follow the full moon.")
    for claim in ("Comets smell of almonds.", "Gulls follow ferries.", "Zebras hum withdrawn."):
        assert "Claim removed" in rows.pop(claim)
    assert "It used to read: Otters eat urchins." in rows.pop("Otters eat urchins!")
    assert not rows and "Added: 1. Removed: 3." in page.text_content()


def test_a_reader_is_shown_no_submission_whatever_its_id(edited, tmp_path, monkeypatch):
    shutil.copytree(edited.root, root := tmp_path / "copy")
    with (root / "veracity.toml").open("a") as settings:
        settings.write('\n[serve.readers]\napp = "READER_TOKEN"\n')
    monkeypatch.setenv("READER_TOKEN", TOKENS["READER_TOKEN"])
    (reader := Newsroom(root).client()).headers.update(bearer("READER_TOKEN"))
    for query in ("before=monday&after=tuesday", "before=tuesday&after=monday", "before=monday"):
        page = read(reader, f"{CHANGES}?{query}")
        assert "Spring tides follow the full moon." in listed(page)
        assert "Zebras" not in page.text_content()
        assert "3 claims are no longer in the dataset." in page.text_content()


def test_an_old_comparison_says_that_its_links_lead_to_todays_claims(visitor):
    old = read(visitor, f"{CHANGES}?before=monday&after=tuesday")
    assert [x.text for x in old.xpath("//ol//a")] == ["The claim as it is today"] * 2
    links = read(visitor, f"{CHANGES}?before=monday").xpath("//ol//h3/a/@href")
    assert links and all(visitor.get(link).status_code == 200 for link in links)


def test_the_page_counts_what_the_command_counts(visitor, edited):
    report, page = edited.json("diff", "tuesday", "main"), read(visitor, CHANGES)
    flips = [x for x in report["moved"] if x["flipped"] and x["claim_id"] != "sent-2"]
    assert page.xpath("string(//h1)") == f"{len(flips)} verdicts changed"
    for claim in flips:
        row = listed(page)[claim["claim"]]
        assert claim["causes"][0][1:] in row
        assert ("Now wrong" in row) == (claim["claim_id"] in report["got_wrong"])
    assert "Paramètre mass_min\u00a0: 1.0" in read(visitor, f"{CHANGES}?lang=fr").text_content()


def test_only_the_claims_that_are_shown_are_read(visitor, monkeypatch):
    names, original = [], SnapshotFolder.without_texts
    monkeypatch.setattr(
        SnapshotFolder, "without_texts", lambda self, x: names.append(x) or original(self, x)
    )
    read(visitor, f"{CHANGES}?before=monday&after=tuesday")
    assert set(names) == {"tides", "comets", "otters", "withdrawn", "sent-3"}
    names.clear()
    read(visitor, f"{CHANGES}?page=2")
    assert not names


def test_a_damaged_snapshot_is_an_error_and_not_a_list_of_added_claims(edited, tmp_path):
    shutil.copytree(edited.root, root := tmp_path / "copy")
    [(path,)] = Sandbox(root).sql("SELECT path FROM snapshots WHERE age = 1")
    shutil.rmtree(f"{path}/claims")
    shutil.rmtree(root / "warehouse/tables/verdict_history")
    assert Newsroom(root).client().get(CHANGES).status_code == 503


def test_changes_of_confidence_rating_and_action_are_shown(tmp_path, models):
    sandbox = Sandbox(tmp_path)
    sandbox.save().build()
    sandbox.documents["otters-c"] = "We counted for years, and otters eat urchins in every bay."
    sandbox.documents = {k: v for k, v in sandbox.documents.items() if "herons" not in k}
    sandbox.save().build()
    rows = listed(read(Newsroom(sandbox.root).client(), CHANGES))
    herons = rows["Herons nest underground."]
    assert "Action needs review \u2192 out of scope" in herons
    assert "Rating false \u2192 unverifiable" in herons
    assert "Confidence" in herons and "otters-c entered" in rows["Otters eat urchins."]


def test_another_jobs_removed_rows_are_named(client, newsroom):
    (newsroom.root / "pieces/flyer.md").unlink()
    newsroom.build()
    page = read(client, "/datasets/pieces/changes")
    assert "flyer.md: " in page.xpath("string(//h2[.='Removed']/following-sibling::ul)")


def test_another_jobs_unchanged_entries_are_not_read(client, newsroom, monkeypatch):
    piece = newsroom.root / "pieces/flyer.md"
    for name in ("p10.md", "p2.md"):
        shutil.copy(piece, piece.with_name(name))
    newsroom.build()
    [(unit_id,)] = newsroom.sql("SELECT unit_id FROM text_units WHERE text_id = 'gulls'")
    ruling = {"action": "approve", "unit_id": unit_id, "reason": "Seen."}
    client.post("/api/v1/datasets/texts/reviews", json=ruling).raise_for_status()
    assert settled(client, "texts") == "done"
    listed_pieces = read(client, "/datasets/pieces").xpath("//main//a/@href")
    ids = [x.rpartition("/")[2] for x in listed_pieces]
    assert ids.index("p2.md") < ids.index("p10.md")

    names, original = [], SnapshotFolder.without_texts
    monkeypatch.setattr(
        SnapshotFolder, "without_texts", lambda self, x: names.append(x) or original(self, x)
    )
    assert [*listed(read(client, "/datasets/texts/changes"))] == [DOUBTFUL]
    added = read(client, "/datasets/pieces/changes").xpath("//ul[@class='names']/li/text()")
    assert [x.partition(":")[0] for x in added] == ["p2.md", "p10.md"]
    assert set(names) == {"gulls", "p2.md", "p10.md"}


def test_calibration_lists_the_wrong_verdicts_and_no_share_is_certain(client, newsroom):
    page, report = read(client, "/datasets/main/calibration"), newsroom.json("eval", "main")
    assert list(listed(page)) == [row["text"] for row in report["wrong"]] != []
    assert report["selective_accuracy"] == 1 and "100% to 100%" not in page.text_content()
    by_verdict = page.xpath("(//table)[last()]//td[last()]")
    one_of_one = {"100% 2% to 100%", "100% 3% to 100%"}  # the lower end is exactly 2.5%
    assert one_of_one & {cell.text_content() for cell in by_verdict}


@pytest.mark.slow
def test_calibration_in_french_fits_a_phone(client):
    def answer(route):
        response = client.get(route.request.url)
        route.fulfill(body=response.content, content_type=response.headers["content-type"])

    with browser_page(str(client.base_url), width=360) as page:
        page.route("**/*", answer)
        page.goto("/datasets/main/calibration?lang=fr")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
