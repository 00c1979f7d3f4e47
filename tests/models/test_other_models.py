"""Kinds of model that users may name, as tiny random ones."""

import json

import numpy as np
import pytest

from veracity_assets.errors import VeracityError
from veracity_assets.models.answer import answer_once
from veracity_assets.models.embedders import prefixes
from veracity_assets.models.local import LocalModel

pytestmark = pytest.mark.slow


def tiny(folder, task, files=None, labels=("a", "b")):
    import transformers

    words = {x: n for n, x in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "otters", "eat"])}
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(
        vocab_size=len(words), intermediate_size=16, id2label=dict(enumerate(labels)), **sizes
    )
    transformers.set_seed(0)
    transformers.BertForSequenceClassification(config).save_pretrained(folder)
    transformers.BertTokenizer(words, model_max_length=128).save_pretrained(folder)
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return LocalModel.find(task, str(folder), folder)


def output(model, *texts):
    return model.decode(answer_once(model, texts).reply)


def test_a_two_label_checker_supports_or_is_silent_and_never_refutes(tmp_path):
    usual = output(tiny(tmp_path / "a", "entailment", labels=("0", "1")), "otters", "eat")
    labels = ("entailment", "not_entailment")
    swapped = output(tiny(tmp_path / "b", "entailment", labels=labels), "otters", "eat")
    assert usual[:2] == pytest.approx(swapped[1::-1]) and usual[2] < usual[:2].min() - 10
    with pytest.raises(VeracityError, match="one means supported"):
        output(tiny(tmp_path / "c", "entailment", labels=("spam", "ham")), "otters", "eat")


def test_each_pooling_gives_its_own_vector(tmp_path):
    keys = ("mean_tokens", "cls_token", "max_tokens", "lasttoken", "weightedmean_tokens")
    files = {x: {"1_Pooling/config.json": {f"pooling_mode_{x}": True}} for x in keys}
    vectors = [output(tiny(tmp_path / x, "embed", files[x]), "otters eat") for x in keys]
    assert len(np.unique(np.round(vectors, 2), axis=0)) == len(keys)


def test_an_embedder_with_dense_layers_is_refused(tmp_path):
    modules = {"modules.json": [{"type": "sentence_transformers.models.Dense"}]}
    with pytest.raises(VeracityError, match="dense layers"):
        output(tiny(tmp_path, "embed", modules), "otters")


def test_prefixes_come_from_the_folder_the_family_or_the_settings(tmp_path, project, models):
    prompts = {"config_sentence_transformers.json": {"prompts": {"query": "Q: ", "document": ""}}}
    tiny(tmp_path / "own", "embed", prompts)
    assert prefixes("own", tmp_path / "own") == ("Q: ", "")
    project.settings["search"] = {"embedding_model": "intfloat/e5-small-v2", "query_prefix": "q "}
    project.save().build()
    asked = {texts[0].split()[0] for _, name, texts in models.asked if "e5" in name}
    assert asked == {"q", "passage:"}
