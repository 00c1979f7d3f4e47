"""Fine-tuning the upper layers of a model with PyTorch, on a CPU or a GPU."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from veracity_assets.errors import VeracityError
from veracity_assets.models import hardware
from veracity_assets.models.backends.encoder import CLAIM_SIDE, Batch, load
from veracity_assets.models.backends.pytorch import TorchBackend, by_length
from veracity_assets.models.local import LocalModel, Texts
from veracity_assets.models.training import Recipe
from veracity_assets.progress import progress

WARM_UP = 0.1


def fine_tune(
    model: LocalModel, pairs: Sequence[Texts], classes: Sequence[int], recipe: Recipe, folder: Path
) -> None:
    """A class is 0 for entailment, 1 for neutral and 2 for contradiction."""
    loaded = load(TorchBackend, model.model_copy(update={"runtime": "torch", "dtype": "float32"}))
    if too_long := loaded.claims_that_do_not_fit(pairs):
        claim = pairs[min(too_long)][CLAIM_SIDE[model.task][0]]
        raise VeracityError(f"A claim is too long for {model.name} to learn from: {claim:.80}")
    examples = loaded.tokenize(pairs, range(len(pairs)))
    torch.manual_seed(recipe.seed)
    learning = _thaw(loaded.network, recipe.layers)
    batches = list(_batches(examples, recipe))
    optimizer = torch.optim.AdamW(learning, lr=recipe.learning_rate, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimizer, int(WARM_UP * len(batches)), len(batches)
    )
    # The weights stay in float32, because a step is too small to move a bfloat16.
    is_quicker = hardware.has_bfloat16(str(loaded.device)) and model.dtype != "float32"
    precision = torch.autocast(loaded.device.type, torch.bfloat16, enabled=is_quicker)
    with progress(f"Training on {len(examples):,} pairs", len(batches)) as advance:
        for batch in batches:
            for part in by_length(batch, loaded.tokens_per_batch // 2):
                with precision:
                    loss = _loss(loaded, part, classes)
                (loss / len(batch)).backward()
            if not torch.nn.utils.clip_grad_norm_(learning, 1).isfinite():
                raise VeracityError("Training diverged. Try a lower --learning-rate.")
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            advance(1)
    loaded.network.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(model.folder).save_pretrained(folder)


def _thaw(network: Any, layers: int) -> list[Any]:
    """The parameters of the last `layers` layers and of the head. Only these have dropout."""
    stacks = [x for x in network.base_model.modules() if isinstance(x, torch.nn.ModuleList)]
    head = [child for child in network.children() if child is not network.base_model]
    network.requires_grad_(False)
    for module in [*[layer for stack in stacks for layer in stack][-layers:], *head]:
        module.requires_grad_(True).train()
    return [parameter for parameter in network.parameters() if parameter.requires_grad]


def _batches(examples: Batch, recipe: Recipe) -> Iterator[Batch]:
    dice, size = random.Random(recipe.seed), recipe.batch_size
    for _ in range(recipe.epochs):
        order = dice.sample(examples, len(examples))
        yield from (order[at : at + size] for at in range(0, len(order), size))


def _loss(loaded: TorchBackend, part: Batch, classes: Sequence[int]) -> Any:
    logits = loaded.ordered(torch, loaded.network(**loaded.inputs(part)).logits)
    wanted = torch.tensor([classes[text.position] for text in part], device=loaded.device)
    return torch.nn.functional.cross_entropy(logits, wanted, reduction="sum")
