"""`tune` with the stand-ins, and `train` with a tiny model made on the spot."""

import json
import random

import numpy as np
import polars as pl
import pytest

from tests.doubles.stand_in import REAL_ANSWER
from tests.doubles.stories import Story, doc, told
from veracity_assets.jobs.verify.learning.folds import folds_of
from veracity_assets.jobs.verify.reports.tuning.mapping import fit_mapping
from veracity_assets.models import hub
from veracity_assets.models.local import LocalModel

pytestmark = pytest.mark.slow

LABELS = {1: "supports", -1: "refutes"}
locate = hub.locate


def stories(count):
    """One report settles each claim, which the locked rubric will not accept."""
    sides = {f"c{n}": (1, -1, 0)[n % 3] for n in range(count)}
    return {
        name: Story(
            [doc("news", side)],
            claim={"evidence": {f"{name}-0": [{"label": LABELS[side]}]} if side else {}}
            | {"cited_doc_ids": [f"{name}-0"]},
        )
        for name, side in sides.items()
    }


def test_tune_writes_a_better_profile_that_costs_no_call(tmp_path, models):
    project = told(stories(12), tmp_path)
    tuned = project.json("tune", "main", "--target-error", "0.1")
    assert tuned["before"]["macro_f1"] < 0.5 < tuned["cross_validated"]["macro_f1"]
    assert tuned["dials"]["safe_min"] == 0.55
    assert (
        "12 labelled claims of the dataset 'main'"
        in (tmp_path / "rubric/main_tuned.toml").read_text()
    )

    settings = (tmp_path / "veracity.toml").read_text()
    project.write("veracity.toml", settings.replace('"input"', '"rubric" = "main_tuned", "input"'))
    project.build()
    assert project.json("eval", "main")["macro_f1"] == 1
    assert not models.asked


def test_the_mapping_recovers_the_dials_that_made_the_labels():
    dice, size = np.random.default_rng(0), 4000
    pro, con, relevance = dice.normal(0, 3, (3, size))
    rank = dice.integers(1, 11, size)
    shared = 0.4 * relevance - 0.8 * np.log2(rank)
    logits = np.stack([0.5 * pro + 1 + shared, 0.5 * con - 1 + shared, 0 * shared])
    answers = {"entailment_logit": pro, "neutral_logit": 0.0, "contradiction_logit": con}
    gold = (logits + dice.gumbel(size=logits.shape)).argmax(axis=0)
    labelled = pl.DataFrame(answers | {"relevance_logit": relevance, "rank": rank, "gold": gold})
    assert list(fit_mapping(labelled).values())[:5] == pytest.approx(
        [0.5, 1, -1, 0.4, 0.8], abs=0.2
    )
    assert fit_mapping(labelled.head(20)) == {}


def test_claims_that_share_a_source_share_a_fold():
    draw = random.Random(0)
    cited = {f"c{n}": [str(draw.randrange(60)) for _ in range(1 + n % 2)] for n in range(40)}
    unlabelled = dict.fromkeys(["supporting_doc_ids", "refuting_doc_ids"])
    claims = pl.DataFrame(
        {"claim_id": [*cited], "relevant_doc_ids": [*cited.values()]} | unlabelled
    )
    none = pl.DataFrame(schema=["claim_id", "leaf_id", "rank", "doc_id"])
    folds = folds_of(claims, none, 5)
    assert set(folds.values()) == set(range(5))
    assert all(folds[a] == folds[b] for a in cited for b in cited if {*cited[a]} & {*cited[b]})


@pytest.fixture
def tiny(tmp_path, models, monkeypatch):
    """An untrained NLI model that knows one word. Folders of models run for real."""
    import transformers

    words = {
        word: n for n, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "not", "nothing"])
    }
    labels = dict(enumerate(["contradiction", "entailment", "neutral"]))
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 32,
    }
    config = transformers.BertConfig(
        vocab_size=len(words), id2label=labels, initializer_range=0.2, **sizes
    )
    transformers.set_seed(0)
    transformers.BertForSequenceClassification(config).save_pretrained(tmp_path / "tiny")
    transformers.BertTokenizer(words, model_max_length=128).save_pretrained(tmp_path / "tiny")

    found = hub.locate
    monkeypatch.setattr(
        hub,
        "locate",
        lambda name, root, _: (locate if (root / name).is_dir() else found)(name, root),
    )
    monkeypatch.setattr(
        LocalModel,
        "answer",
        lambda own, asked: (models.answer if own.revision == "stand-in" else REAL_ANSWER)(
            own, asked
        ),
    )
    return tmp_path / "tiny"


def test_train_writes_a_better_judge_and_eval_warns_of_the_claims_it_saw(tmp_path, tiny):
    project = told(stories(42), tmp_path, dials={"results_per_query": 1, "second_pass_items": 0})
    settings = (tmp_path / "veracity.toml").read_text()
    project.write("veracity.toml", settings + '\njudges.tiny.model = "tiny"')
    report = project.json(
        "train", "main", "--judge", "tiny", "--epochs", "40", "--learning-rate", "0.003"
    )
    assert (report["pairs"], report["held_out_pairs"]) == (49, 7)
    assert report["before"]["accuracy"] < 0.8 < report["after"]["accuracy"]
    assert len(json.loads((tmp_path / "models/main/training.json").read_text())["claims"]) == 36
    assert "already exists" in project("train", "main", "--judge", "tiny").err

    project.write("veracity.toml", settings + '\njudges.local.model = "models/main"')
    project.build()
    outcome = project("eval", "main", "--json")
    assert "trained on 36 of these claims" in outcome.err
    assert outcome.json["document_label_f1"] > 0.8


def test_labelled_sentences_are_learned_too(tmp_path, tiny):
    project = told(stories(21), tmp_path)

    def edit(name, change):
        rows = map(json.loads, (tmp_path / name).read_text().splitlines())
        project.write_rows(name, [change(row) for row in rows])

    def marking(position):
        marks = [{"label": "supports", "sentences": [position]}]
        edit("claims.jsonl", lambda x: x | {"evidence": dict.fromkeys(x["cited_doc_ids"], marks)})
        project.build()
        recipe = "--epochs", "10", "--learning-rate", "0.003"
        return project("train", "main", "--judge", "tiny", *recipe, "--json")

    edit("notes.jsonl", lambda row: row | {"text": ["It is an aside.", row["text"], "So is it."]})
    settings = (tmp_path / "veracity.toml").read_text()
    project.write("veracity.toml", settings + '\njudges.tiny.model = "tiny"')
    assert "numbered 0 to 2" in marking(3).err and not (tmp_path / "models/main").exists()
    assert marking(1).json["pairs"] > 2 * 18  # a labelled item and another for each claim


def test_train_writes_no_judge_that_is_worse_on_its_held_out_share(tmp_path, tiny, monkeypatch):
    project = told(stories(42), tmp_path)
    settings = (tmp_path / "veracity.toml").read_text()
    project.write("veracity.toml", settings + '\njudges.tiny.model = "tiny"')
    figures = iter({"accuracy": x, "macro_f1": x} for x in (0.6, 0.5))
    monkeypatch.setattr(
        "veracity_assets.jobs.verify.learning.training._figures", lambda *_: next(figures)
    )
    outcome = project("train", "main", "--judge", "tiny", "--epochs", "1")
    assert outcome.status and "0.500 against 0.600" in outcome.err
    assert not (tmp_path / "models/main").exists()


def test_train_learns_from_corrections_alone(built, tiny):
    built.settings["judges"] = {"tiny": {"model": str(tiny)}}
    built.save().json(
        "review", "main", "moss", "--item", "moss-a", "--direction", "against", "--reason", "So."
    )
    report = built.json(
        "train", "main", "--judge", "tiny", "--epochs", "40", "--learning-rate", "0.003"
    )
    assert (report["pairs"], report["corrections"], report["after"]["accuracy"]) == (1, 1, None)
    built.settings["judges"] = {"local": {"model": "models/main"}}
    built.save().build()
    own = "claim_id = 'moss' AND item_id = 'notes/moss-a'"
    assert built.sql(f"SELECT direction FROM judgments WHERE {own}") == [(-1,)]


def test_train_without_labelled_evidence_says_what_it_needs(built):
    outcome = built("train", "main")
    assert outcome.status == 2 and "`evidence`" in outcome.err
