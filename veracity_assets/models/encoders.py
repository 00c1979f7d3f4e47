"""A quicker way through BERT and DeBERTa-v3 on a CPU, to the same outputs.

The texts of a batch lie end to end, so nothing is padded or masked. DeBERTa's projections of
relative positions are worked out once. And a classifier reads only each text's first token, so
the last layer works on that alone.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention

Tensor = Any


class Packed(torch.nn.Module):  # type: ignore[misc]
    """A linear layer on oneDNN, which uses AVX-512 on any maker's CPU. PyTorch's usual does not."""

    def __init__(self, linear: Any) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), None)
        self._bias = linear.bias.detach()

    def forward(self, rows: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, "none", [], "")


class Bert:
    PROJECTIONS = ("query", "key", "value")

    def __init__(self, network: Any) -> None:
        self.network, self.base = network, network.base_model
        self.layers, self.heads = self.base.encoder.layer, network.config.num_attention_heads
        if network.dtype == torch.float32 and torch.backends.cpu.get_cpu_capability() == "AVX512":
            for module in list(self.layers.modules()):
                for name, child in module.named_children():
                    if isinstance(child, torch.nn.Linear):
                        setattr(module, name, Packed(child))

    def states(self, batch: Sequence[dict[str, Tensor]], *, first_only: bool) -> Sequence[Tensor]:
        """Each text's last hidden states."""
        texts = [self.base.embeddings(**tokens)[0] for tokens in batch]
        states, lengths = torch.cat(texts), [len(text) for text in texts]
        asking = lengths
        for number, layer in enumerate(self.layers):
            query, key, value = (getattr(layer.attention.self, name) for name in self.PROJECTIONS)
            keys, values = (self._by_text(project(states), lengths) for project in (key, value))
            if first_only and layer is self.layers[-1]:
                states, asking = torch.cat([x[:1] for x in states.split(lengths)]), [1] * len(batch)
            each = zip(self._by_text(query(states), asking), keys, values, strict=True)
            attended = torch.cat([self.attend(number, *text).transpose(0, 1) for text in each])
            states = layer.attention.output(attended.flatten(1), states)
            states = layer.output(layer.intermediate(states), states)
        return list(states.split(asking))

    def logits(self, batch: Sequence[dict[str, Tensor]]) -> Tensor:
        pooler = getattr(self.network, "pooler", None) or self.base.pooler
        return self.network.classifier(pooler(torch.stack(self.states(batch, first_only=True))))

    def attend(self, layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        # Narrow heads are slow in bfloat16.
        selected = (x[None].float() for x in (queries, keys, values))
        return scaled_dot_product_attention(*selected)[0].to(values.dtype)

    def _by_text(self, rows: Tensor, lengths: Sequence[int]) -> Iterator[Tensor]:
        """Each as heads, by tokens, by a head's width."""
        return (x.unflatten(1, (self.heads, -1)).transpose(0, 1) for x in rows.split(lengths))


class Deberta(Bert):
    PROJECTIONS = ("query_proj", "key_proj", "value_proj")

    def __init__(self, network: Any, longest: int) -> None:
        super().__init__(network)
        encoder, span = self.base.encoder, network.config.position_buckets
        offsets = encoder.get_rel_pos(torch.empty(1, longest, 1, device=network.device))[0]
        self._rows = (offsets + span).clamp(0, 2 * span - 1)
        """For each query and key, the row of their relative position."""
        table = encoder.get_rel_embedding()[: 2 * span]
        self._positions = [
            [
                project(table).unflatten(1, (self.heads, -1)).transpose(0, 1).contiguous()
                for project in (layer.attention.self.query_proj, layer.attention.self.key_proj)
            ]
            for layer in self.layers
        ]

    def attend(self, layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Content to content, content to position, and position to content."""
        rows = self._rows[: queries.shape[1], : keys.shape[1]]
        low, high = int(rows[0, -1]), int(rows[-1, 0]) + 1
        as_queries, as_keys = (table[:, low:high] for table in self._positions[layer])
        rows, scale = (rows - low).expand(self.heads, -1, -1), (3 * keys.shape[2]) ** -0.5
        bias = (queries @ as_keys.mT).gather(2, rows) + (keys @ as_queries.mT).gather(2, rows.mT).mT
        tensors = queries[None], keys[None], values[None]
        return scaled_dot_product_attention(*tensors, attn_mask=scale * bias[None], scale=scale)[0]


def quicker(network: Any, longest: int) -> Bert | None:
    """None for an architecture, or a variant of one, that is left to its own code."""
    config = network.config
    if config.model_type == "bert" and not config.is_decoder:
        is_usual = getattr(config, "position_embedding_type", "absolute") == "absolute"
        return Bert(network) if is_usual else None
    is_v3 = (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and network.base_model.encoder.conv is None
    )
    return Deberta(network, longest) if is_v3 else None
