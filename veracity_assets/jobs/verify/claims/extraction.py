"""The claims that an article asserts, each with the span that it came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any

import polars as pl
from pydantic import Field

from veracity_assets.documents.collection import CollectionFiles
from veracity_assets.documents.corpus import read_corpus
from veracity_assets.documents.document import CORPUS
from veracity_assets.documents.ocr import IN_A_PICTURE
from veracity_assets.documents.quotations import locate
from veracity_assets.documents.registry import Registry
from veracity_assets.documents.sections import Outline
from veracity_assets.documents.sentences import Span
from veracity_assets.documents.statements import statements
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import sampled, shard_of, text_digest
from veracity_assets.jobs.verify.claims.reading import CLAIMS
from veracity_assets.jobs.verify.claims.tree import MAX_CLAIM_CHARS
from veracity_assets.jobs.verify.roles import Writer
from veracity_assets.models.calls import Calls
from veracity_assets.models.judge import Judge
from veracity_assets.models.question import Question, Request
from veracity_assets.models.replies import Reply
from veracity_assets.progress import stderr
from veracity_assets.project.prompts import NoHeader, Prompt

EXTRACTED_CLAIMS = CLAIMS.named("extracted_claims")

MAX_ARTICLE_CHARS = 500_000
CLAIMS_PER_PASSAGE = 30
CONTEXT_CHARS = 1000
FEWEST_WORDS = 4
LIST_MARK = re.compile(r"(?:[-*\u2022>]|\d{1,2}[.)])\s+")
ASSERTS_NOTHING = re.compile(
    r"[?:]\W*$|\bI(?:'m|'d| am| think| believe| feel| hope| cannot| can't| don't| do not)\b"
    r"|\b(?:[Yy]ou|[Yy]our|[Ii]n my (?:view|opinion)|should|ought to)\b"
    r"|^(?:Please|Thanks?|Sorry|Let's|Let us|Subscribe|Click|Read more|Welcome|Hello|Dear)\b"
)

Row = dict[str, Any]


@dataclass(frozen=True)
class Articles:
    """A dataset's input, and the shard of it that is wanted."""

    files: CollectionFiles
    shard: int
    shards: int
    as_of: date | None
    sample: int | None = None


class Claim(Reply):
    quote: str = ""
    claim: Annotated[str, Field(max_length=MAX_CLAIM_CHARS)]


class Extraction(Reply):
    claims: Annotated[list[Claim], Field(max_length=CLAIMS_PER_PASSAGE)]


EXTRACT = Question[Request, Extraction]("extract", Extraction, tokens=(700, 400))


def extract_claims(
    articles: Articles, writer: Writer, prompt: Prompt[NoHeader], calls: Calls
) -> pl.DataFrame:
    """A passage that could not be read stands in for its claims, and ends up `incomplete`."""
    passages = [
        (article, span)
        for article in _read(articles)
        for span in Outline(article["text"]).sections()
    ]
    if writer.judge:
        rows = list(_written(passages, writer.judge, prompt, calls))
    else:
        rows = [row for article, span in passages for row in _sentences(article, span)]
    claims = CLAIMS.frame(row | {"as_of": articles.as_of} for row in rows)
    return claims.unique("claim_id", keep="first", maintain_order=True)


def _read(articles: Articles) -> Iterator[Row]:
    location = articles.files.location
    read = read_corpus(articles.files, Registry({}), CORPUS.frame().lazy())
    corpus, rejected = (pl.concat(batches) for batches in read)
    unread = {
        f"{doc_id}, {x['part']}"
        for doc_id, parts in corpus["doc_id", "unread"].rows()
        for x in parts or ()
    }
    for name, cause in rejected.select("input", "cause").iter_rows():
        if name in unread and cause == IN_A_PICTURE:
            stderr.print(f"{location}: {name}: {cause}.", markup=False)
            continue
        raise VeracityError(f"{location}: {name}: {cause}.")
    chosen = pl.col("doc_id").is_in(sampled(corpus["doc_id"], articles.sample))
    for article in corpus.filter(chosen).iter_rows(named=True):
        if len(article["text"]) > MAX_ARTICLE_CHARS:
            raise VeracityError(
                f"{location}: {article['doc_id']} is over {MAX_ARTICLE_CHARS:,} characters."
            )
        if shard_of(article["doc_id"], articles.shards) == articles.shard:
            yield article


def _sentences(article: Row, passage: Span) -> Iterator[Row]:
    """Without a writer, each sentence that asserts something is a claim."""
    text = article["text"]
    for found, words in statements(passage.of(text)):
        start, end = passage.start + found.start, passage.start + found.end
        span = Span(mark.end() if (mark := LIST_MARK.match(text, start, end)) else start, end)
        sentence = span.of(text).replace("\u2019", "'")
        if sentence.startswith("|"):
            yield from [_row(article, words[:MAX_CLAIM_CHARS], span)] if "|" not in words else []
        elif len(sentence.split()) >= FEWEST_WORDS and not ASSERTS_NOTHING.search(sentence):
            yield _row(article, span.of(text), span)


def _written(
    passages: list[tuple[Row, Span]], judge: Judge, prompt: Prompt[NoHeader], calls: Calls
) -> Iterator[Row]:
    requests = [
        Request(
            article["doc_id"],
            {
                "title": article["title"],
                "published": article["published"],
                "before": article["text"][max(0, span.start - CONTEXT_CHARS) : span.start] or None,
                "passage": span.of(article["text"]),
            },
        )
        for article, span in passages
    ]
    replies = judge.answer(EXTRACT, prompt, requests, calls)
    for (article, passage), reply in zip(passages, replies, strict=True):
        text = passage.of(article["text"])
        if reply is None:
            yield _row(article, text, passage) | {"extraction_failed": True}
        for claim in reply.claims if reply else ():
            found = locate(claim.quote, text)
            span = found and Span(passage.start + found.start, passage.start + found.end)
            if claim.claim.strip():
                yield _row(article, claim.claim, span)


def _row(article: Row, claim: str, span: Span | None) -> Row:
    claim = " ".join(claim.split())
    return {
        "claim_id": f"{article['doc_id']}:{text_digest(claim)[:8]}",
        "claim": claim,
        "extracted_from": article["doc_id"],
        "extracted_span": span and span.of(article["text"]),
        "extracted_start": span and span.start,
        "extracted_end": span and span.end,
        "relevant_doc_ids": [],
    }
