"""A claim's page, its sources' pages and the method, on the server and in a static site."""

import json
import re
import shutil
from datetime import date
from pathlib import Path

import lxml.html
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.doubles.newsroom import Newsroom
from tests.doubles.stories import Story, doc, outlets, told
from tests.web.test_pages import MAIN, read, texts
from veracity_assets.jobs.verify.reports import claim_history
from veracity_assets.jobs.verify.reports.masses import masses
from veracity_assets.jobs.verify.reports.rating_notes import NOTES
from veracity_assets.jobs.verify.web import claim_pages
from veracity_assets.jobs.verify.web.listing import CHOICES
from veracity_assets.store import snapshots
from veracity_assets.web.pages.language import catalogue, language
from veracity_assets.web.pages.links import StaticLinks

FRENCH = catalogue("fr")
SITE = "https://verdicts.example"
WHY = "--reason", "The register settles it."
STUDY = {"title": "A year of sampling", "publisher": "Coast Lab", "url": "https://lab.example/a"}
AROUND = " ".join(f"Tide gauge {n} read level." for n in range(150))
STORIES = {
    "wire": Story(
        [doc(side=-1, **STUDY), *[doc("guidance", side=-1)] * 2, *outlets(20, copy="wire")],
        claim={"claimant": "The Harbour Board", "claimant_type": "organization"}
        | {"claim_date": "2024-03-05T10:00:00Z"},
    ),
    "split": Story(
        [*[doc(leaf="a")] * 2, *[doc(side=-1, leaf="b")] * 2],
        claim={
            "op": "and",
            "claimant": "A resident",
            "speaker": "A clerk",
            "claim_date": "spring 2024",
        },
    ),
    "void": Story([doc(status="retracted", title="Kelp trial", says="seaweed")]),
    "other": Story([], words="{} seaweed"),
    "old": Story([doc(status="superseded"), *[doc(side=-1)] * 3]),
    "reported": Story([doc("news")] * 6, claim={"speaker": "The Harbour Party"}),
    "even": Story([doc(), doc(side=-1)]),
    "long": Story([doc(says=f"here.\n\n# Gauges\n\n{AROUND}"), doc()]),
}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Tests only read it."""
    project = told(STORIES, tmp_path_factory.mktemp("desk"))
    project.web = Newsroom(project.root).client()
    return project


def claim_page(client, claim_id, **query):
    return read(client, f"{MAIN}/claims/{claim_id}", params=query)


def by_id(page, name):
    return " ".join(texts(page, f"//*[@id='{name}']"))


def opening(page):
    return texts(page, "//*[@class='opening']")[0]


def source_pages(client, claim_id):
    links = claim_page(client, claim_id).xpath("//a[.='Read it in the source']/@href")
    return [read(client, link) for link in links]


def markup(page):
    return json.loads(page.xpath("//script[@type='application/ld+json']")[0].text)


def site_of(project, dataset="main", *more):
    return Path(project.json("export", dataset, "--format", "site", "--overwrite", *more)["path"])


def static_page(site, claim_id):
    return lxml.html.fromstring((site / StaticLinks("en").row("", "", claim_id)).read_text())


@pytest.mark.parametrize(
    ("claim_id", "sentence"),
    [
        ("wire", "3 independent sources contradict it. The 20 documents that say otherwise repeat"),
        ("split", "It was checked in 2 parts. The sources support one. The sources contradict one"),
        ("void", "No usable source takes a side on it. One source on the subject was retracted"),
        ("even", "One source contradicts it. The evidence does not settle it."),
        ("reported", "6 independent sources support it. None that was found says otherwise."),
    ],
)
def test_the_page_opens_with_what_the_sources_say(desk, claim_id, sentence):
    assert sentence in opening(claim_page(desk.web, claim_id))


def test_one_verdict_and_one_number_lead_and_the_rest_is_folded(desk):
    page = claim_page(desk.web, "wire")
    unfolded = "".join(page.xpath("//main//text()[not(ancestor::details[not(@open)])]"))
    assert unfolded.count("%") == 1 and by_id(page, "published").startswith("Refuted")
    assert "panel" not in unfolded and "Not verified" not in page.text_content()
    assert "%" not in by_id(claim_page(desk.web, "void"), "published")


@pytest.mark.parametrize(
    ("claim_id", "verdict", "note"),
    [
        ("split", "Refuted", "split"),
        ("old", "Refuted", "outdated"),
        ("reported", "Supported", "mostly_true"),
    ],
)
def test_a_rating_that_departs_from_the_verdict_is_explained(desk, claim_id, verdict, note):
    published = by_id(claim_page(desk.web, claim_id), "published")
    assert published.startswith(verdict) and NOTES[note] in published
    assert NOTES[note] in " ".join(desk("explain", "main", claim_id).out.split())


def test_the_list_gives_a_rating_only_with_why_it_departs_from_the_verdict(desk):
    def listed(claim_id):
        return texts(read(desk.web, MAIN), f"//li[.//a[@href='{MAIN}/claims/{claim_id}']]")[0]

    assert listed("split").startswith("Refuted")
    assert f"It is rated “mixed”. {NOTES['divided']}" in listed("split")
    assert f"It is rated “outdated”. {NOTES['outdated']}" in listed("old")
    assert not [x for x in ("wire", "reported", "even", "void") if "rated" in listed(x).lower()]


def test_a_claim_without_a_claimant_was_made_by_its_speaker(desk):
    exported = Path(desk.json("export", "main", "--format", "claimreview", "--overwrite")["path"])
    for claim_id, name in {"reported": "The Harbour Party", "split": "A resident"}.items():
        page = claim_page(desk.web, claim_id)
        assert f"Claimed by {name}" in by_id(page, "byline")
        assert markup(page)["itemReviewed"]["author"]["name"] == name
        assert name in exported.read_text()


def test_every_sentence_of_the_opening_has_its_french():
    template = Path(claim_pages.__file__).with_name("templates") / "opening.html"
    counted = re.findall(r'count\([^"]+"([^"]+)"', template.read_text())
    assert counted and all(phrase in FRENCH for phrase in (*counted, *NOTES.values()))


def test_the_claimant_the_decisive_source_and_the_outlets_are_named(desk):
    page = claim_page(desk.web, "wire")
    assert "Claimed by The Harbour Board Date of the claim: 5 March 2024" in by_id(page, "byline")
    assert "A year of sampling (Coast Lab)" in by_id(page, "decisive")
    [study] = page.xpath(f"//*[@id='{page.xpath('//*[@id=$x]/a/@href', x='decisive')[0][1:]}']")
    assert texts(study, "p[contains(@class, 'citation')]") == [
        f"Coast Lab Peer reviewed Tier 1 {STUDY['url']}"
    ]
    assert {*texts(page, "//*[@class='copies']//li")} == {f"outlet{n}.example" for n in range(20)}


def test_a_retracted_study_is_listed_only_under_the_claim_that_it_is_about(desk):
    listed = "//article[not(ancestor::details[@class='others'])]/h4"
    assert "Kelp trial" in texts(claim_page(desk.web, "void"), listed)
    assert "Kelp trial" in desk("explain", "main", "void").out
    page = claim_page(desk.web, "other")
    assert "Kelp trial" in texts(page, "//h4") and "Kelp trial" not in texts(page, listed)
    assert "retracted" not in opening(page) + desk("explain", "main", "other").out


def test_a_sources_page_gives_its_status_and_its_side(desk):
    retracted = source_pages(desk.web, "void")[0]
    assert by_id(retracted, "status") == "Retracted It counts for nothing."
    assert by_id(retracted, "about").startswith("Found when checking:")
    shown = {
        (by_id(x, "status"), by_id(x, "about").partition(":")[0])
        for x in source_pages(desk.web, "old")[:4]
    }
    assert shown == {("Superseded", "Evidence in favour of"), ("", "Evidence against")}


@given(st.lists(st.floats(0, 20), min_size=4, max_size=4))
@settings(derandomize=True, max_examples=200, deadline=None)
def test_masses_add_up_as_they_are_printed(parts):
    score = dict(zip(("mass_for", "mass_against", "mass_mixed"), parts, strict=False))
    total, *printed = masses(score | {"mass": sum(parts)})
    assert sum(printed) == pytest.approx(total) and min(printed) >= 0
    assert printed == pytest.approx(parts, abs=0.0101)


@pytest.mark.slow
def test_each_judges_masses_add_up_on_the_page_and_in_explain(newsroom, server):
    newsroom.documents["otters-c"] = "Otters sleep in kelp."
    newsroom.settings["judges"] = {"mine": server.settings()}
    newsroom.main["judges"] = ["local", "mine"]
    newsroom.save().build()
    on_page = texts(claim_page(newsroom.client(), "otters"), "//p[@class='meta mass']")
    in_terminal = re.findall(r"mass [\d.]+ \([^)]+\)", newsroom("explain", "main", "otters").out)
    assert len(on_page) == len(in_terminal) == 2 and "hardly address" in on_page[1]
    for line in on_page + in_terminal:
        total, *parts = map(float, re.findall(r"\d+\.\d\d", line))
        assert sum(parts) == pytest.approx(total)


@pytest.mark.slow
def test_an_editors_verdict_leads_with_its_reason_and_rests_on_no_source(newsroom):
    newsroom.json("review", "main", "otters", "--verdict", "refuted", *WHY)
    page = claim_page(newsroom.client(), "otters")
    assert WHY[1] in opening(page) and "%" not in by_id(page, "published")
    assert "decisive" not in page.text_content() + newsroom("explain", "main", "otters").out
    assert not by_id(page, "decisive")
    assert newsroom("explain", "main", "otters").out.splitlines()[1].strip() == "refuted"
    assert newsroom.json("explain", "main", "otters")["verdict_without"] is None
    latest, first = texts(page, "//*[@id='history']//li")
    assert "Refuted" in latest and "Set by an editor" in latest and "Supported" in first


@pytest.mark.slow
def test_the_opening_does_not_hide_a_source_that_an_editor_excluded(newsroom):
    newsroom.json("review", "main", "moss", "--exclude", "moss-b", *WHY)
    said = opening(claim_page(newsroom.client(), "moss"))
    assert said.startswith("One source supports it. An editor excluded one source.")


@pytest.mark.slow
def test_the_slider_of_an_open_page_does_not_rescore_a_later_run(client, newsroom):
    shown = {
        x: claim_page(client, x).xpath("//*[@name='shown']/@value")[0] for x in ("herons", "otters")
    }
    newsroom.claims["herons"] = "Herons do not nest underground."
    newsroom.save().build()
    changed, same = (
        by_id(claim_page(client, x, strictness=0, shown=shown[x]), "rescored") for x in shown
    )
    assert "scored again" in changed and "Supported" not in changed
    assert same.startswith("Supported")


@pytest.mark.slow
def test_a_purged_source_is_said_to_be_gone_and_has_no_link(client, newsroom):
    newsroom.json("purge", "notes", "herons-a", "--yes")
    page = claim_page(client, "herons")
    [purged] = page.xpath("//article[h4='herons-a']")
    assert "taken down" in purged.text_content() and not purged.xpath(".//a")
    assert "[purged]" not in page.text_content() and source_pages(client, "herons")


@pytest.mark.slow
def test_a_claim_keeps_its_first_date_until_its_id_is_given_to_other_words(newsroom):
    history = newsroom.root / "warehouse/history/main.json"
    history.write_text(re.sub(r"\d{4}-\d\d-\d\d", "2020-01-02", history.read_text()))
    newsroom.claims["herons"] = "Herons do not nest underground."
    newsroom.documents["moss-c"] = "Our second count agreed that moss grows northward."
    newsroom.save().build()
    exported = Path(newsroom.json("export", "main", "--format", "claimreview")["path"])
    reviews = {review["identifier"]: review for review in json.loads(exported.read_text())}
    dates = {
        name: [
            date.fromisoformat(reviews[name][x]).year == 2020
            for x in ("datePublished", "dateModified")
        ]
        for name in ("otters", "moss", "herons")
    }
    assert dates == {"otters": [True, True], "moss": [True, False], "herons": [False, False]}
    page = claim_page(client := newsroom.client(), "moss")
    assert markup(page) == reviews["moss"]
    assert "First published 2 January 2020 Updated" in by_id(page, "byline")
    assert re.search(
        "Reworded.*Herons nest underground", by_id(claim_page(client, "herons"), "history")
    )


def test_a_history_reads_only_the_claims_own_file_and_only_where_it_changed(tmp_path, monkeypatch):
    def entry(verdict):
        trust = {"rating": "false", "rated_by": "rubric"}
        return snapshots.Entry(
            {"claim": verdict}, {"verdict": verdict, "p": 0.1, "trust": trust}, {}
        )

    published, opened, last = [], [], None
    for run, verdict in enumerate(["refuted"] * 3 + ["unclear"] * 3):
        entries = {"mine": entry(verdict), f"other{run}": entry("refuted")}
        last = snapshots.write_snapshot(tmp_path, {}, entries, last)
        published.append((run, last))
    shutil.rmtree(published[1][1])
    monkeypatch.setattr(
        claim_history, "read_json", lambda x: opened.append(x) or snapshots.read_json(x)
    )
    assert [change.at for change in claim_history.claim_history(published, "mine").changes] == [
        0,
        3,
    ]
    assert len(opened) == 2


def test_claimreview_has_the_claims_author_and_only_a_date_that_is_certain(desk):
    wire, split, even = (
        markup(claim_page(desk.web, x))["itemReviewed"] for x in ("wire", "split", "even")
    )
    assert wire["author"] == {"@type": "Organization", "name": "The Harbour Board"}
    assert wire["datePublished"] == "2024-03-05"
    assert split["author"]["@type"] == "Person" and "datePublished" not in split
    assert even.keys() == {"@type", "text"}


def test_the_method_has_the_datasets_thresholds_and_defines_every_word(desk):
    page = read(desk.web, claim_page(desk.web, "wire").xpath("//*[@id='published']//a/@href")[-1])
    defined = {term.lower() for term in texts(page, "//dt")}
    assert not {language("en").word(x) for words in CHOICES.values() for x in words} - defined
    assert "A probability above 85%." in texts(page, "//dd")


@pytest.mark.slow
def test_a_static_site_has_the_method_and_excerpts_in_context_but_no_whole_source(desk):
    site = site_of(desk)
    assert "Glossaire" in (site / "method.fr.html").read_text()
    [context] = static_page(site, "long").xpath("//*[@class='context']/div")
    assert "Tide gauge" in "".join(context.xpath("text()")) and context.xpath("mark")
    assert context.text_content().endswith("\u2026") and "gauge 149" not in context.text_content()
    assert (
        "Tide gauge"
        not in static_page(site_of(desk, "main", "--no-excerpts"), "long").text_content()
    )


@pytest.mark.slow
def test_a_static_sites_claimreview_addresses_are_its_own_files(newsroom):
    newsroom.serve |= {"publisher": "The Desk", "url": f"{SITE}/"}
    pages = [*site_of(newsroom.save()).glob("?" * 20 + ".html")]
    assert len(pages) == len(newsroom.claims)
    for path in pages:
        assert markup(lxml.html.fromstring(path.read_text()))["url"] == f"{SITE}/{path.name}"


@pytest.mark.slow
def test_no_page_or_workbook_of_a_static_site_names_a_reviewer(newsroom):
    who = "--reviewer", "jlogin7"
    newsroom.json("review", "main", "otters", "--verdict", "refuted", *WHY, *who)
    newsroom.json("review", "pieces", "let/usual.txt", "--row", "MC-1", "--comment", WHY[1], *who)
    for dataset in ("main", "pieces"):
        site = site_of(newsroom, dataset)
        pages = "".join(path.read_text() for path in site.glob("*.html"))
        assert WHY[1] in pages and "A reviewer" in pages and "jlogin7" not in pages
    books = map(openpyxl.load_workbook, site.glob("*.xlsx"))
    cells = str([row for book in books for sheet in book for row in sheet.values])
    assert WHY[1] in cells and "jlogin7" not in cells
    assert "jlogin7" in by_id(claim_page(newsroom.client(), "otters"), "corrections")
