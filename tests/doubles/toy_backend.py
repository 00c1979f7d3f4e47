"""A runtime that the package does not know. It compares words, and logs what it loads."""

import json
import re

from tests.doubles import stand_in
from veracity_assets.models.backend import Backend

LOADED = []


class ToyBackend(Backend):
    def __init__(self, model):
        super().__init__(model)
        LOADED.append(model)

    def embed(self, text):
        return stand_in.embed(self.model.name, text)

    def classify(self, first, second):
        return getattr(stand_in, self.model.task)(self.model.name, first, second)

    def generate(self, instructions, message):
        fields = dict(re.findall(r"<(\w+)>\n(.*?)\n</", message, re.S))
        statement, excerpt = fields.get("statement", message), fields.get("excerpt", "")
        logits = stand_in.entailment(self.model.name, excerpt, statement)
        direction = 1 - logits.index(max(logits))
        reply = {"quote": excerpt, "direction": direction, "strength": 0.9, "basis": "finding"}
        return json.dumps(reply | {"directness": 0.9 * abs(direction)})


BACKEND = ToyBackend
