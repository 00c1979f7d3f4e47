"""Each of the panel's rules."""

from types import SimpleNamespace

import pytest

from veracity_assets.jobs.verify.dials import TrustDials
from veracity_assets.jobs.verify.trust.action import action_of
from veracity_assets.jobs.verify.trust.case import Vote
from veracity_assets.models.vendors import Voter

FOR, WEAK, AGAINST = ("for", 0.9), ("for", 0.7), ("against", 0.9)
UNCLEAR, ABSTAIN = ("unclear", 0.55), ("abstain", None)


def act(*cast, confidence=0.9, verdict="supported", models="abc", vendors="xxy", kind="news"):
    votes = [Vote(m, *own, m, v) for own, m, v in zip(cast, models, vendors, strict=False)]
    sources = [SimpleNamespace(source_type=kind, mass=0.5)]
    case = SimpleNamespace(verdict=verdict, votes=votes, sided=sources, sources=sources)
    return action_of(case, confidence, TrustDials())


@pytest.mark.parametrize(
    ("cast", "more", "action", "words"),
    [
        ([ABSTAIN, ABSTAIN, FOR], {}, "out_of_scope", "too little"),
        ([ABSTAIN] * 3, {"kind": "synthetic"}, "out_of_scope", "written by a model"),
        ([FOR] * 3, {"kind": "synthetic"}, "synthetic_only", "written by a model"),
        ([FOR, FOR, ABSTAIN], {}, "needs_review", "2 for, 1 abstain"),
        ([WEAK, ("against", 0.7), UNCLEAR], {"verdict": "unclear"}, "needs_review", "1 against"),
        ([FOR] * 3, {}, "safe_to_send", "3 for"),
        ([FOR, FOR, AGAINST], {"confidence": 0.8}, "safe_to_send", "2 for, 1 against"),
        ([FOR, ("for", 0.8), WEAK], {}, "safe_to_send", "3 for"),
        ([AGAINST] * 3, {"verdict": "refuted"}, "safe_to_send", "3 against"),
        ([FOR, WEAK, WEAK], {}, "needs_review", "Too few judges"),
        ([FOR] * 3, {"confidence": 0.79}, "needs_review", "Confidence is under"),
        ([FOR] * 2, {"vendors": "xy"}, "needs_review", "under 3 models"),
        ([FOR] * 3, {"models": "aab"}, "needs_review", "under 3 models"),
        ([FOR] * 3, {"vendors": "xxx"}, "needs_review", "2 vendors"),
        ([], {"verdict": "incomplete", "confidence": None}, "needs_review", "missing"),
        ([], {"verdict": "not_checkable", "confidence": None}, "out_of_scope", "checked"),
    ],
)
def test_the_first_rule_that_fits_sets_the_action(cast, more, action, words):
    found = act(*cast, **more)
    assert (found.action, found.footnote) == (action, None)
    assert words in found.action_reason


@pytest.mark.parametrize(
    ("cast", "more", "action"),
    [
        ([FOR, FOR, UNCLEAR], {}, "needs_review"),
        ([FOR, AGAINST, UNCLEAR], {"verdict": "unclear"}, "out_of_scope"),
        ([FOR, FOR, UNCLEAR], {"kind": "synthetic"}, "synthetic_only"),
    ],
)
def test_a_wide_split_drops_one_step_with_a_footnote(cast, more, action):
    found = act(*cast, **more)
    assert found.action == action and "0.55 to 0.90" in found.footnote


@pytest.mark.parametrize(
    "cast", [[FOR, FOR, ("unclear", 0.6)], [FOR, ("for", 0.99), ("for", 0.66)]]
)
def test_a_span_of_just_the_limit_or_without_disagreement_drops_nothing(cast):
    assert act(*cast).action == "safe_to_send"


@pytest.mark.parametrize(
    ("model", "stated", "vendor"),
    [
        ("meta-llama/Llama-3.1-8B", None, "Meta"),
        ("gpt-oss-20b", None, "OpenAI"),
        ("dolphin-7b", None, "OpenAI"),
        ("gpt-oss-20b", "Ourselves", "Ourselves"),
    ],
)
def test_a_vendor_is_stated_or_known_or_the_provider(model, stated, vendor):
    assert Voter.of(model, stated, "openai").vendor == vendor


def test_a_panel_of_three_from_two_vendors_is_safe_to_send_and_shows_its_votes(chatting, server):
    chatting.settings["judges"]["theirs"] = server.settings(provider="anthropic", model="other")
    chatting.main["judges"] = ["mine", "theirs", "local"]
    chatting.save().build()
    assert dict(chatting.sql("SELECT claim_id, action FROM verdicts")) == {
        **dict.fromkeys(["otters", "herons"], "safe_to_send"),
        **{"moss": "needs_review", "comets": "out_of_scope"},
    }
    assert "Vote of theirs (other): for" in chatting("explain", "main", "otters").out
