"""`veracity ask`: a question about a claim, answered from its stored evidence alone."""

from contextlib import closing
from typing import Any

from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.claims.tree import MAX_CLAIM_CHARS
from veracity_assets.jobs.verify.gathering.premises import sentences_of
from veracity_assets.jobs.verify.second_look.briefing import Briefing
from veracity_assets.jobs.verify.snapshots.records import ClaimRecord
from veracity_assets.models import registry
from veracity_assets.models.budget import Budget
from veracity_assets.models.calls import Calls, Tally
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.chat.replies import Reply
from veracity_assets.project.project import Project
from veracity_assets.project.prompts import NoHeader, Prompt
from veracity_assets.store.call_cache import CallCache

SENTENCES_QUOTED = 3
NOTHING_FOUND = "No stored sentence speaks of that."

Answer = tuple[str, list[int]]
"""Its text, and the numbers of the items that it cites."""


class FollowUp(Reply):
    answer: str
    items: tuple[int, ...] = ()


def ask(
    project: Project, dataset: str, record: ClaimRecord, question: str, name: str | None
) -> tuple[dict[str, Any], Tally]:
    """By default the advisor answers, else a chat judge, else the built-in judge, by quoting."""
    if not 0 < len(question.strip()) <= MAX_CLAIM_CHARS:
        raise VeracityError(f"A question has 1 to {MAX_CLAIM_CHARS:,} characters.")
    procedure = registry.procedure(project, dataset)
    chat = procedure.advisor or procedure.examiner
    name = name or (chat.judge if chat else project.dataset(dataset).judges[0])
    judge = registry.ready(project, name)
    on_topic = {one["item_id"] for one in record.inputs["judgments"] if one["status"] == "ok"}
    briefing = Briefing(x for x in record.rows("items") if x["item_id"] in on_topic)
    with closing(CallCache.of(project)) as cache:
        calls = Calls(cache, Budget(cache), dataset, "ask")
        if isinstance(judge, ChatModel):
            answer = _written(
                project.prompt("follow_up", dataset), judge, record, question, briefing, calls
            )
        else:
            answer = _quoted(judge, question, briefing, calls)
    text, numbers = answer or (None, [])
    cited = [
        {"number": number} | {key: item[key] for key in ("item_id", "title", "url", "excerpt")}
        for number, item in enumerate(briefing.items, 1)
        if number in numbers
    ]
    about = {"dataset": dataset, "claim_id": record.claim_id, "question": question, "judge": name}
    return about | {"answer": text, "items": cited}, calls.tally


def _written(
    prompt: Prompt[NoHeader],
    model: ChatModel,
    record: ClaimRecord,
    question: str,
    briefing: Briefing,
    calls: Calls,
) -> Answer | None:
    rating = record.numbers.get("trust", {}).get("rating")
    fields = {
        "claim": record.inputs["claim"],
        "rating": rating,
        **briefing.fields,
        "question": question,
    }
    (reply,) = calls.chat(model, prompt, FollowUp, [(record.claim_id, fields)])
    return (reply.answer, list(reply.items)) if reply else None


def _quoted(
    judge: registry.LocalJudge, question: str, briefing: Briefing, calls: Calls
) -> Answer | None:
    sentences = [
        (number, sentence)
        for number, item in enumerate(briefing.items, 1)
        for sentence in sentences_of(item["excerpt"])
    ]
    replies = calls.ask(judge.directness, [(question, text) for _, text in sentences], "Reading")
    scores = [float(judge.directness.decode(reply)[0]) for reply in replies if reply]
    if len(scores) < len(sentences):
        return None
    ranked = sorted(zip(scores, sentences, strict=True), reverse=True)[:SENTENCES_QUOTED]
    best = [sentence for score, sentence in ranked if score > 0]
    quoted = "\n".join(f"\u201c{text}\u201d [{number}]" for number, text in best)
    return quoted or NOTHING_FOUND, [number for number, _ in best]
