"""What the pages make of sources as fact-checkers cite them, and of claims without a verdict."""

import pytest

from tests.doubles.newsroom import Newsroom
from tests.doubles.stories import Story, doc, told
from tests.web.test_pages import MAIN, read, texts
from veracity_assets.documents.addresses import address
from veracity_assets.documents.registry import Registry
from veracity_assets.web.pages.marks import quoted_in

WAYBACK = "https://web.archive.org/web/20210713185816"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    archived = [doc(url=f"{WAYBACK}/https://www.{x}.example/a") for x in ("post", "times")]
    stories = {"archived": Story(archived), "thin": Story([doc("blog")])}
    return Newsroom(told(stories, tmp_path_factory.mktemp("desk")).root)


@pytest.fixture(scope="module")
def client(desk):
    return desk.client()


def test_an_archived_page_is_credited_to_the_site_that_published_it(client):
    words = read(client, f"{MAIN}/claims/archived").text_content().split()
    assert {"post.example", "times.example"} <= {*words} and "web.archive.org" not in words


@pytest.mark.parametrize("rest", ["/https://post.example/a", "id_/http:/post.example/a/"])
def test_an_archived_page_has_the_address_and_type_of_the_original(rest):
    assert address(WAYBACK + rest) == "post.example/a"
    assert Registry({"post.example": "news"}, None).type_at(WAYBACK + rest) == "news"


def test_a_claim_with_too_little_evidence_shows_no_probability_or_decisive_source(desk, client):
    [row] = texts(read(client, MAIN, params={"verdict": "insufficient_evidence"}), "//ol/li")
    assert "%" not in row and "%" in texts(read(client, MAIN), "//ol/li")[0]
    assert "The decisive source" not in read(client, f"{MAIN}/claims/thin").text_content()
    assert "decisive" not in desk("explain", "main", "thin").out


def test_a_quote_with_other_spacing_and_apostrophes_is_marked_in_its_excerpt():
    excerpt = "Yes : it\u2019s open. It shut in May."
    [span] = quoted_in(excerpt, "Yes: it's open.")
    assert span.of(excerpt) == "Yes : it\u2019s open."
