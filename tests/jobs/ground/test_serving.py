"""What is served: nothing rejected or unchecked, no part of a list, and a mark at each gap."""

import json
import shutil
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.doubles.generated import FACTS, INVENTED, SOURCE, Generated
from veracity_assets import VeracityError, ground_text

pytestmark = pytest.mark.slow

WORDS = dict(zip("ABCD", FACTS, strict=True)) | {"X": INVENTED, "GAP": "[\u2026]"}
PROSE = "{A} {B} {C}\n\n"


@pytest.mark.parametrize(
    ("text", "served"),
    [
        ("{X} {A} {X} {X} {B} {C} {X}", "{GAP} {A} {GAP} {B} {C} {GAP}"),
        ("- {A}\n- {X}\n- {B}\n- {C}", "- {A}\n{GAP}\n- {B}\n- {C}"),
        ("1. {A}\n2. {B}\n3. {C}", "1. {A}\n2. {B}\n3. {C}"),
        ("1. {A}\n2. {X}\n3. {B}\n4. {C}", ""),
        ("1. {A}\r\n1. {X}\r\n1. {B}\r\n1. {C}", ""),
        ("**1.** {A}\n\n{X}\n\n**2.** {B}\n\n**3.** {C}", ""),
        ("a) {A}\nb) {X}\nc) {B}\nd) {C}", ""),
        ("Step 1: {A}\nStep 2: {X}\nStep 3: {B}\nStep 4: {C}", ""),
        ("- Step 1: {A}\n- Step 2: {X}\n- Step 3: {B}\n- Step 4: {C}", ""),
        ("Step one: {A}\nStep two: {X}\nStep three: {B}\nStep four: {C}", ""),
        ("1: {A}\n2: {X}\n3: {B}\n4: {C}", ""),
        ("1 - {A}\n2 - {X}\n3 - {B}\n4 - {C}", ""),
        ("### 1. {A}\n{B}\n\n### 2. {C}\n\n{X}", ""),
        (
            "**Otters**\n- {A}\n- {B}\n- {D}\n**Comets smell sweet**\n- {C}\n- {D}",
            "**Otters**\n- {A}\n- {B}\n- {D}\n{GAP}",
        ),
        (PROSE + "1. {A}\n2. {B} {X}\n\n{D}", PROSE + "{GAP}\n\n{D}"),
        (PROSE + "1. {A}\n2. {B}\n   - {X}\n\n{D}", PROSE + "{GAP}\n\n{D}"),
        ("1. {A}\n2. {B}\n\n{C}\n\n1. {X}\n2. {D}", "1. {A}\n2. {B}\n\n{C}\n\n{GAP}"),
        (
            "Otters:\n- {A}\n- {B}\n- {D}\nComets smell sweet:\n- {C}\n- {D}",
            "Otters:\n- {A}\n- {B}\n- {D}\n{GAP}",
        ),
        (
            "Otters:\n- Otters eat\n- Herons nest\n- {D}\nComets smell sweet:\n- {C}",
            "Otters:\n- Otters eat\n- Herons nest\n- {D}\n{GAP}",
        ),
        (PROSE + "## Comets smell sweet\n\n- {D}\n\n{A}", PROSE + "{GAP}\n\n{A}"),
        (PROSE + "Comets smell sweet:\n\n{D} {A}\n\n{B}", PROSE + "{GAP}\n\n{B}"),
        ("- {X}\n  - {A}\n- {B}\n- {C}\n- {D}", "{GAP}\n- {B}\n- {C}\n- {D}"),
    ],
)
def test_served_text_marks_each_gap_and_has_only_whole_lists(models, text, served):
    source = f"{SOURCE} Step 1, 2, 3 and 4."
    assert ground_text(text.format(**WORDS), source).served_text == served.format(**WORDS)


@pytest.mark.parametrize(
    "source",
    [
        {"animal": "Otters", "what they eat": "urchins"},
        [{"page_content": FACTS[0], "metadata": {"about": INVENTED}}],
        ({"text": text} for text in FACTS),
        {"animal": "Otters", ("what", "they eat"): "urchins", "text": "Lovely."},
        SimpleNamespace(page_content=FACTS[0]),
    ],
)
def test_a_source_may_be_a_record_or_chunks(models, source):
    result = ground_text(f"{FACTS[0]} {INVENTED}", source)
    assert [unit.verdict for unit in result.units] == ["pass", "fail"]


@pytest.mark.parametrize("source", [None, b"Otters.", 7, [object()]])
def test_any_other_source_is_refused(source):
    with pytest.raises(VeracityError, match="must be a string, a mapping"):
        ground_text(FACTS[0], source)


class Story:
    """One text's history. What may be served is worked out from that alone."""

    def __init__(self, root, sentences):
        self.project = Generated(root, {"text": " ".join(sentences)})
        self.row, self.name = self.project.rows[0], "main"
        self.rulings, self.evidence, self.shown, self.unruled = [], {}, [], []
        self.outage = self.is_damaged = None
        self.run()

    def run(self, _=None):
        outcome = self.project.save()("run")
        assert outcome.status in ((0, 3) if self.outage else (0,)), outcome.err
        self.published, self.is_damaged = dict(self.row), False
        self.units = self.project.units("unit_id", "trim(text)", "score_computed")
        self.shown += [(unit_id, text, self.about()) for unit_id, text, _ in self.units]
        passed = [text for _, text, is_scored in self.units if self.passes(text, is_scored)]
        self.expected = passed if len(passed) >= min(3, len(self.units)) else []
        assert self.project.served() == self.expected

    def about(self):
        return self.published["id"], self.published["source"]

    def passes(self, text, is_scored):
        rulings = [(about, action) for words, about, action in self.rulings if words == text]
        own = [action for about, action in rulings if about == self.about()]
        # A rejection ends only with an approval: of the unit that it was about, or in this row.
        for at, (about, action) in enumerate(rulings):
            later = [other for other, action in rulings[at:] if action == "approve"]
            is_lifted = about in later or (
                about != self.about() and self.about()[0] in [row_id for row_id, _ in later]
            )
            if action == "reject" and not is_lifted:
                return False
        evidence = self.evidence.get((text, self.about()), self.published["source"])
        return own[-1:] == ["approve"] or (is_scored and text in evidence)

    def decide(self, action, at):
        """On a unit that was shown at some time, which may be gone."""
        unit_id, text, about = self.shown[-1 - at % len(self.shown)]
        quotation = about[1].partition(".")[0]
        outcome = self.project("review", self.name, unit_id, f"--{action}", quotation)
        if self.is_damaged or unit_id not in [one for one, *_ in self.units]:
            assert outcome.status == 2
        elif action == "evidence":
            self.evidence[text, about] = f"{quotation}."
        else:
            self.rulings.append((text, about, action))
            assert action == "approve" or text not in self.project.served()
        if outcome.status != 2 and self.row == self.published:
            self.run()

    def edit(self, change):
        """It waits for a run."""
        self.row |= change
        self.project.save()

    def rename(self, _):
        log, self.name = self.project.root / f"reviews/{self.name}.jsonl", f"{self.name}x"
        self.project.settings["datasets"] = {self.name: self.project.main}
        if log.exists():
            assert self.project.save()("run").status == 2
            log.rename(log.with_stem(self.name))
        self.run()

    def damage(self, asset):
        for path in self.project.root.glob(f"warehouse/tables/{asset}/*/*.parquet"):
            path.write_bytes(b"x" + path.read_bytes()[1:])
        self.is_damaged = True

    def wipe(self, part):
        shutil.rmtree(self.project.root / part)
        self.run()

    def cut_off(self, task):
        self.outage = task

    def check(self):
        outcome = self.project("served", self.name, "--json")
        assert outcome.status == (2 if self.is_damaged else 0)
        for text in (unit["text"].strip() for unit in json.loads(outcome.out or "[]")):
            rulings = [action for words, _, action in self.rulings if words == text]
            assert text in self.expected and rulings[-1:] != ["reject"]


SENTENCES = st.lists(st.sampled_from([*FACTS, *FACTS, INVENTED]), min_size=1, max_size=4)
EDITS = st.one_of(
    st.fixed_dictionaries({"source": SENTENCES.map(lambda more: " ".join([*FACTS[1:], *more]))}),
    st.fixed_dictionaries({"text": SENTENCES.map(" ".join)}),
    st.fixed_dictionaries({"id": st.sampled_from(["t0", "t1"])}),
)
EVENTS = st.one_of(
    st.tuples(
        st.just("decide"), st.sampled_from(["reject", "approve", "evidence"]), st.integers(0, 7)
    ),
    st.tuples(st.just("edit"), EDITS),
    st.tuples(st.sampled_from(["run", "rename"]), st.none()),
    st.tuples(st.just("damage"), st.sampled_from(["served_units", "text_units", "unit_reviews"])),
    st.tuples(st.just("wipe"), st.sampled_from(["warehouse", "warehouse/tables"])),
    st.tuples(st.just("cut_off"), st.sampled_from([None, "embed", "entailment"])),
)


@settings(
    max_examples=10,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(SENTENCES, st.integers(0, 3), EDITS, st.lists(EVENTS, min_size=7, max_size=9))
def test_no_history_serves_a_unit_that_is_rejected_or_unchecked(
    tmp_path, models, monkeypatch, first, rejected, edit, events
):
    def entailment(model, premise, hypothesis):
        return [9, 0, 0] if hypothesis in premise else [0, 9, 0]

    monkeypatch.setattr("tests.doubles.stand_in.entailment", entailment)
    models.fails = lambda *_: False
    story = Story(Path(mkdtemp(dir=tmp_path)), first)
    models.fails = lambda task, _: task == story.outage
    for name, *values in [("edit", edit), ("decide", "reject", rejected), *events, ("run", None)]:
        getattr(story, name)(*values)
        story.check()
