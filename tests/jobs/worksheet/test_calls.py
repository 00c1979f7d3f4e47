"""The calls and the author flag, from the shipped checklist."""

import polars as pl
import pytest

from veracity_assets.jobs.worksheet.checklist import Checklist
from veracity_assets.jobs.worksheet.facts import ELSEWHERE, FACTS, HERE, NOWHERE
from veracity_assets.jobs.worksheet.scoring import author_flag, with_calls
from veracity_assets.project import shipped
from veracity_assets.project.validation import read_toml

RULES = read_toml(Checklist, shipped.file("rubric", "checklist.toml")).rules


def called(*rows):
    return with_calls(pl.DataFrame(rows, schema=FACTS, orient="row"), RULES)


@pytest.mark.parametrize(
    ("kind", "voice", "note", "disclosure"),
    [
        ("performance_figure", "third_party", NOWHERE, "not_required"),
        ("service_description", "third_party", NOWHERE, "not_required"),
        ("service_description", "firm", NOWHERE, "not_determined"),
        ("performance_figure", "not_stated", HERE, "not_determined"),
        ("performance_figure", "firm", HERE, "carried"),
        *((kind, "firm", ELSEWHERE, "carried") for kind in ("superlative", "fee_basis")),
        *(
            (kind, "firm", ELSEWHERE, "not_carried")
            for kind in ("performance_figure", "hypothetical_figure", "forward_statement")
        ),
        ("track_record", "firm", ELSEWHERE, "not_carried"),
        ("superlative", "firm", NOWHERE, "not_carried"),
        ("unread", "firm", HERE, "not_determined"),
        ("superlative", "unread", HERE, "not_determined"),
        ("superlative", "firm", "unread", "not_determined"),
        ("superlative", "third_party", "unread", "not_required"),
    ],
)
def test_disclosure_goes_by_the_first_rule_that_fits(kind, voice, note, disclosure):
    assert called((kind, voice, note, "unread"))["disclosure"].item() == disclosure


def test_horizon_goes_by_the_time_frame():
    frames = ("period_ended", "future_outcome", "no_period", "unread")
    horizons = called(*(("fee_basis", "firm", HERE, frame) for frame in frames))["horizon"]
    assert list(horizons) == ["historical", "forward_looking", "not_determined", "not_determined"]


@pytest.mark.parametrize(
    ("row", "flag"),
    [
        (("forward_statement", "third_party", NOWHERE, "future_outcome"), True),
        (("forward_statement", "firm", ELSEWHERE, "future_outcome"), False),
        (("forward_statement", "firm", NOWHERE, "period_ended"), False),
        (("service_description", "firm", NOWHERE, "future_outcome"), False),
        (("forward_statement", "firm", "unread", "future_outcome"), None),
        (("forward_statement", "firm", "unread", "no_period"), False),
    ],
)
def test_the_author_flag_is_for_a_future_claim_with_its_note_nowhere(row, flag):
    harmless = "fee_basis", "firm", HERE, "no_period"
    assert called(harmless, row).select(author_flag()).item() is flag
