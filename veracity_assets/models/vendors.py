"""Who made a judge's model, and the names by which a claim may speak of either."""

import re

from veracity_assets.project.validation import Strict

FAMILIES = {
    "OpenAI": ("GPT", "ChatGPT", "o1", "o3", "o4"),
    "Anthropic": ("Claude",),
    "Google": ("Gemini", "Gemma"),
    "Meta": ("Llama", "BART", "RoBERTa"),
    "Microsoft": ("DeBERTa", "Phi"),
    "Mistral": ("Mistral", "Mixtral", "Ministral"),
    "Alibaba": ("Qwen",),
    "DeepSeek": ("DeepSeek",),
    "xAI": ("Grok",),
    "Cohere": ("Command R",),
}
SHORTEST_NAME = 3
"""In a claim, O3 is ozone."""


class Voter(Strict):
    model: str
    vendor: str

    @classmethod
    def of(cls, model: str, vendor: str | None, provider: str) -> "Voter":
        """The vendor that the settings state, else that of a known family, else the provider."""
        makers = (
            maker
            for maker, families in FAMILIES.items()
            for family in families
            if re.search(rf"(?<![a-z]){family.replace(' ', '-')}(?![a-z])", model, re.I)
        )
        vendor = vendor or next(makers, provider)
        spelled = {maker.casefold(): maker for maker in FAMILIES}
        return cls(model=model, vendor=spelled.get(vendor.casefold(), vendor))

    @property
    def names(self) -> list[str]:
        maker = [] if self.vendor == "local" else [self.vendor]
        names = [self.model.rpartition("/")[2], *maker, *FAMILIES.get(self.vendor, ())]
        return [name for name in names if len(name) >= SHORTEST_NAME]
