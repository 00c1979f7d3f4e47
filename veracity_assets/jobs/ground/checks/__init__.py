"""The rule-based checks. They handle English only, call no model, and run on every sentence."""

from collections.abc import Iterator

from veracity_assets.documents.prompt_injection import gives_orders
from veracity_assets.jobs.ground.checks.conditions import check_conditions
from veracity_assets.jobs.ground.checks.fields import check_fields
from veracity_assets.jobs.ground.checks.figures import check_dates, check_quantities
from veracity_assets.jobs.ground.checks.names import check_names, check_quotations
from veracity_assets.jobs.ground.checks.objection import Objection
from veracity_assets.jobs.ground.checks.reading import Reading, as_run
from veracity_assets.jobs.ground.checks.relations import check_direction, check_extent
from veracity_assets.jobs.ground.checks.stance import check_cause, check_certainty, check_negation


def check_orders(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    if gives_orders(claim.text):
        yield Objection("PLANTED_INSTRUCTION", claim.text)


def check_question(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    if claim.run_of_words.strip() in ("yes", "no"):
        yield Objection("QUESTION_MISSING", claim.text)


CHECKS = (
    *(check_quantities, check_dates, check_fields, check_names, check_quotations),
    *(check_negation, check_certainty, check_cause, check_conditions),
    *(check_direction, check_extent, check_orders, check_question),
)


def objections_to(sentence: Reading, evidence: Reading, source: Reading) -> list[Objection]:
    raised = (objection for check in CHECKS for objection in check(sentence, evidence, source))
    return list(dict.fromkeys(raised))


def check_refusal(statement: str, question: str, source: Reading) -> Iterator[Objection]:
    """In "They do not say why it closed in 2019", the year is asserted unless it was asked."""
    topic, asked = Reading([statement]), Reading([question])
    figures = {x.text: "QUANTITY_NOT_IN_SOURCE" for x in topic.quantities if not x.is_loose}
    for words, code in (figures | {x.text: "DATE_NOT_IN_SOURCE" for x in topic.dates}).items():
        if not any(as_run(words) in known.run_of_words for known in (asked, source)):
            yield Objection(code, f'"{words}"')
