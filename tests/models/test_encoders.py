"""On the real models, which are downloaded on first use."""

from pathlib import Path

import numpy as np
import pytest

from veracity_assets.models import registry
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Settings

pytestmark = pytest.mark.slow

CLAIM = "The bridge opened in 1985."
TEXTS = ["It opened.", "The swing bridge opened to traffic in 1962, after four years. " * 15]


@pytest.mark.parametrize("role", ["embedder", "directness", "direction"])
def test_the_quick_path_gives_what_the_published_code_gives(role):
    from veracity_assets.models.backends.pytorch import load

    project = Project(Path(), Settings())
    registry.download([registry.embedder(project)])
    model = getattr(registry.ready(project, "local").classifiers, role, registry.embedder(project))
    loaded = load(model.model_copy(update={"dtype": "float32"}))
    requests = [(text,) if role == "embedder" else (text, CLAIM) for text in TEXTS]
    batch = [tokens for _, tokens in loaded.tokenize(dict(enumerate(requests)))]
    loaded._quicker = None  # as on a GPU
    published = loaded.forward(batch)
    del loaded._quicker
    assert np.allclose(loaded.forward(batch), published, atol=1e-3)
    assert loaded._quicker is not None
