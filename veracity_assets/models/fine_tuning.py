"""Fine-tuning the upper layers of an NLI model with PyTorch, on a CPU or a GPU."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from veracity_assets.errors import VeracityError
from veracity_assets.models.local import LocalModel, Texts
from veracity_assets.models.runtime import DEVICE, TOKENS_PER_BATCH, Loaded, load
from veracity_assets.models.training import Recipe
from veracity_assets.progress import progress

WARM_UP = 0.1

Example = tuple[dict[str, list[int]], int]


def fine_tune(
    model: LocalModel, pairs: Sequence[Texts], classes: Sequence[int], recipe: Recipe, folder: Path
) -> None:
    """Each pair's class is 0 for entailment, 1 for neutral and 2 for contradiction."""
    loaded = load(model.model_copy(update={"dtype": "float32"}))
    examples = [(tokens, classes[at]) for at, tokens in loaded.tokenize(dict(enumerate(pairs)))]
    torch.manual_seed(recipe.seed)
    learning = _thaw(loaded.network, recipe.layers)
    batches = list(_batches(examples, recipe))
    optimizer = torch.optim.AdamW(learning, lr=recipe.learning_rate, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimizer, int(WARM_UP * len(batches)), len(batches)
    )
    with progress(f"Training on {len(examples):,} pairs", len(batches)) as advance:
        for batch in batches:
            for part in _parts(batch):
                (_loss(loaded, part) / len(batch)).backward()
            if not torch.nn.utils.clip_grad_norm_(learning, 1).isfinite():
                raise VeracityError("Training diverged. Try a lower --learning-rate.")
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            advance(1)
    loaded.network.save_pretrained(folder)
    loaded.tokenizer.save_pretrained(folder)


def _thaw(network: Any, layers: int) -> list[Any]:
    """The parameters of the last `layers` layers and of the head. Only these have dropout."""
    stacks = [one for one in network.base_model.modules() if isinstance(one, torch.nn.ModuleList)]
    head = [one for one in network.children() if one is not network.base_model]
    network.requires_grad_(False)
    for module in [*[layer for stack in stacks for layer in stack][-layers:], *head]:
        module.requires_grad_(True).train()
    return [parameter for parameter in network.parameters() if parameter.requires_grad]


def _batches(examples: list[Example], recipe: Recipe) -> Iterator[list[Example]]:
    dice, size = random.Random(recipe.seed), recipe.batch_size
    for _ in range(recipe.epochs):
        order = dice.sample(examples, len(examples))
        yield from (order[at : at + size] for at in range(0, len(order), size))


def _parts(batch: list[Example]) -> Iterator[list[Example]]:
    """On a CPU, a few pairs of like length at a time waste little on padding."""
    waiting = sorted(batch, key=lambda example: len(example[0]["input_ids"]))
    while waiting:
        size = max(1, TOKENS_PER_BATCH // 2 // len(waiting[-1][0]["input_ids"]))
        waiting, part = waiting[:-size], waiting[-size:]
        yield part


def _loss(loaded: Loaded, part: list[Example]) -> Any:
    inputs = loaded.tokenizer.pad([tokens for tokens, _ in part], return_tensors="pt").to(DEVICE)
    logits = loaded.network(**inputs).logits[:, loaded.logits]
    wanted = torch.tensor([label for _, label in part], device=DEVICE)
    return torch.nn.functional.cross_entropy(logits, wanted, reduction="sum")
