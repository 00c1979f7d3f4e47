"""Which runtime and precision a model gets. GPUs are simulated."""

import json
import sys
from types import SimpleNamespace

import pytest

from veracity_assets.errors import VeracityError
from veracity_assets.models import hardware, registry
from veracity_assets.models.answer import answer_once
from veracity_assets.project.lock import Lock
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Settings

MACHINES = {"cpu": None, "apple": None, "turing": (7, 5), "hopper": (9, 0)}


@pytest.fixture
def embedder(tmp_path, monkeypatch):
    def on(machine, lock=None, kind="bert", has_torch=True, **stated):
        capability = MACHINES[machine]
        cuda = SimpleNamespace(
            is_available=lambda: bool(capability), get_device_capability=lambda _: capability
        )
        mps = SimpleNamespace(is_available=lambda: machine == "apple")
        torch = SimpleNamespace(cuda=cuda, backends=SimpleNamespace(mps=mps))
        monkeypatch.setitem(sys.modules, "torch", torch if machine != "cpu" else None)
        monkeypatch.setattr(hardware, "has_torch", lambda: has_torch)
        monkeypatch.setattr(hardware, "_may_have_a_gpu", lambda: machine != "cpu")
        hardware.best_device.cache_clear()
        config = {"model_type": kind, "hidden_size": 32, "intermediate_size": 32}
        (tmp_path / "model").mkdir()
        for name in ("config.json", "tokenizer.json", "model.safetensors"):
            (tmp_path / "model" / name).write_text(json.dumps(config))
        project = Project(tmp_path, Settings(search={"embedding_model": "model"} | stated))
        project.lock = Lock(**lock or {})
        return registry.embedder(project)

    yield on
    hardware.best_device.cache_clear()


ON_A_CPU = {"runtime": "onnx", "dtype": "int8"}
RELEASED = {"format": 1, "runtime": "torch", "dtype": "bfloat16"}


@pytest.mark.parametrize(
    ("machine", "given", "expected"),
    [
        ("cpu", {}, "onnx int8"),
        ("apple", {}, "torch float32"),
        ("turing", {}, "torch float32"),
        ("hopper", {}, "torch bfloat16"),
        ("hopper", {"has_torch": False}, "onnx int8"),
        ("hopper", {"device": "cpu"}, "onnx int8"),
        ("hopper", {"dtype": "int8"}, "onnx int8"),
        ("hopper", {"lock": ON_A_CPU}, "onnx int8"),
        ("hopper", {"lock": ON_A_CPU, "device": "cuda:1"}, "torch bfloat16"),
        ("cpu", {"dtype": "float32"}, "onnx float32"),
        ("cpu", {"dtype": "bfloat16", "lock": ON_A_CPU}, "torch bfloat16"),
        ("cpu", {"kind": "mpnet", "lock": ON_A_CPU}, "torch float32"),
        ("cpu", {"lock": RELEASED}, "torch bfloat16"),
        ("cpu", {"lock": RELEASED, "dtype": "float32"}, "torch float32"),
    ],
)
def test_settings_come_before_the_lock_and_the_lock_before_the_machine(
    embedder, machine, given, expected
):
    model = embedder(machine, **given)
    assert f"{model.runtime} {model.dtype}" == expected


@pytest.mark.parametrize(
    ("given", "advice"),
    [({"lock": RELEASED}, "lock --upgrade"), ({"kind": "mpnet"}, "its architecture is mpnet")],
)
def test_without_pytorch_a_model_that_needs_it_says_what_to_do(embedder, given, advice):
    with pytest.raises(VeracityError, match=rf"pip install '.\[torch\]'.*{advice}"):
        answer_once(embedder("cpu", has_torch=False, **given), ("otters",))
