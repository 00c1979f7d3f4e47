"""A team's `module:function` in the NLI model's place."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from veracity_assets.models.backend import Backend
from veracity_assets.models.local import LocalModel
from veracity_assets.project.plugins import Plugin

LEAST_PROBABILITY = 1e-6


class FunctionBackend(Backend):
    def __init__(self, model: LocalModel) -> None:
        super().__init__(model)
        self._function = Plugin.find(model.name, model.folder or Path()).load()

    def classify(self, first: str, second: str) -> ArrayLike:
        probabilities = np.array(self._function(first, second), dtype=float)
        is_a_distribution = probabilities.min() >= 0 and abs(probabilities.sum() - 1) < 0.01
        if probabilities.shape != (3,) or not is_a_distribution:
            raise ValueError("it must give three probabilities that add up to 1")
        return list(np.log(probabilities.clip(LEAST_PROBABILITY)))


BACKEND = FunctionBackend
