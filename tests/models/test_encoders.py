"""The ONNX graphs against the code that the models were published with."""

import json
from pathlib import Path

import numpy as np
import pytest

from veracity_assets.errors import VeracityError
from veracity_assets.models import registry
from veracity_assets.models.backends.onnx import runtime
from veracity_assets.models.local import LocalModel
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Settings

pytestmark = pytest.mark.slow

CLAIM = "The bridge opened in 1985."
TEXTS = [
    "It opened.",
    "It closed.",
    "The caf\u00e9's \ufb01rst  one [SEP] cost \u00bd of \u20ac4,000\u00a0a\tday\n\u2014 \u6a4b. ",
    "The swing bridge opened to traffic in 1962, after four years. " * 15,
]
DEBERTA_V3 = {
    "relative_attention": True,
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "pos_att_type": ["p2c", "c2p"],
    "position_buckets": 16,
    "position_biased_input": False,
    "pooler_hidden_size": 32,
}


def outputs(model, texts=TEXTS, **backend):
    model = model.model_copy(update=backend)
    requests = [(text,) if model.task == "embed" else (text, CLAIM) for text in texts]
    replies = {x.index: x.reply for batch in model.answer(requests) for x in batch}
    return np.array([model.decode(replies[at]) for at in range(len(texts))])


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """Makes a model of an architecture, with random weights."""
    import transformers

    monkeypatch.setattr(runtime, "user_cache_path", lambda _: tmp_path / "cache")
    runtime.BACKEND.cache_clear()

    def make(kind, task="entailment", dtype="float32", files=None, **config):
        special = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]"]
        words = [*special, "the", "bridge", "opened", "it", "in", "."]
        labels = ["neutral", "contradiction", "entailment"] if task == "entailment" else ["0"]
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
        sizes |= {"intermediate_size": 48, "vocab_size": len(words), "pad_token_id": 1}
        config = transformers.AutoConfig.for_model(
            kind, id2label=dict(enumerate(labels)), initializer_range=0.2, **sizes, **config
        )
        transformers.set_seed(0)
        network = transformers.AutoModelForSequenceClassification.from_config(config, dtype=dtype)
        for name, values in network.named_parameters():
            if name.endswith("bias"):
                values.data.normal_(0, 0.1)
        folder = tmp_path / "model"
        network.save_pretrained(folder, max_shard_size="30KB")
        vocabulary = {word: at for at, word in enumerate(words)}
        transformers.BertTokenizer(vocabulary, model_max_length=128).save_pretrained(folder)
        for name, content in (files or {}).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(json.dumps(content))
        return LocalModel.find(task, str(folder), tmp_path)

    return make


@pytest.mark.parametrize("role", ["similarity", "directness", "direction"])
def test_a_default_model_gives_its_published_answers_and_nearly_those_in_8_bits(role):
    model = getattr(registry.ready(Project(Path(), Settings()), "local").classifiers, role)
    published = outputs(model, runtime="torch", dtype="float32")
    assert outputs(model, runtime="onnx", dtype="float32") == pytest.approx(published, abs=1e-3)
    rounded = outputs(model, runtime="onnx", dtype="int8")
    assert (rounded - published).std() < 0.06 * published.std()
    assert (outputs(model, TEXTS[:1], runtime="onnx", dtype="int8") == rounded[:1]).all()


@pytest.mark.parametrize("task", ["embed", "entailment"])
@pytest.mark.parametrize(
    ("kind", "config"),
    [
        ("bert", {}),
        ("bert", {"dtype": "bfloat16"}),
        ("roberta", {}),
        ("xlm-roberta", {}),
        ("deberta-v2", DEBERTA_V3),
    ],
)
def test_each_architecture_gives_its_published_answers(tiny, kind, config, task):
    model = tiny(kind, task, **config)
    published = outputs(model, runtime="torch", dtype="float32")
    assert outputs(model, dtype="float32") == pytest.approx(published, abs=1e-3)
    assert outputs(model, dtype="int8") == pytest.approx(published, abs=0.15)


@pytest.mark.parametrize("mode", ["cls", "max", "lasttoken", "weightedmean"])
def test_padding_changes_no_pooling(tiny, mode):
    model = tiny("bert", "embed", files={"1_Pooling/config.json": {"pooling_mode": mode}})
    padded = outputs(model, runtime="torch", dtype="float32")
    assert outputs(model, dtype="float32") == pytest.approx(padded, abs=1e-3)


def test_a_variant_that_the_graph_would_get_wrong_is_refused(tiny):
    with pytest.raises(VeracityError, match=r"unusual variant of bert, so it needs .* 'torch'"):
        outputs(tiny("bert", hidden_act="relu"))


def test_a_model_is_converted_once_and_a_damaged_copy_is_named(tiny, tmp_path):
    model = tiny("bert")
    first = outputs(model)
    [weights] = (tmp_path / "cache").glob("models/*/*.weights")
    written = weights.stat().st_mtime_ns
    runtime.BACKEND.cache_clear()
    assert (outputs(model) == first).all() and weights.stat().st_mtime_ns == written
    runtime.BACKEND.cache_clear()
    weights.write_bytes(b"")
    with pytest.raises(VeracityError, match=r"Delete .*cache.models"):
        outputs(model)
