"""BERT, RoBERTa and DeBERTa-v3 as ONNX graphs, from their published weights.

The texts of a batch have one length, so nothing is padded or masked. A classifier reads only
each text's first token, so its last layer works on that token alone.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import TensorProto

from veracity_assets.models.backends.onnx.graph import Graph, Value
from veracity_assets.models.backends.onnx.products import Array, Multiply

Weights = Callable[[str], Array]
LAST = np.iinfo(np.int64).max


class Bert:
    PROJECTIONS = ("query", "key", "value")
    POOLER = "pooler.dense"
    CLASSIFIER = "classifier"

    def __init__(
        self, graph: Graph, config: dict[str, Any], stored: Weights, multiply: Multiply
    ) -> None:
        self.graph, self.config, self.stored, self.multiply = graph, config, stored, multiply
        self.heads, self.width = config["num_attention_heads"], config["hidden_size"]
        self.tokens, self.segments = graph.input("tokens"), graph.input("segments")
        self.length = graph.Shape(self.tokens, start=1)

    def states(self, *, first_only: bool) -> Value:
        """The last hidden states, as texts by tokens by width."""
        states, layers = self.embeddings(), self.config["num_hidden_layers"]
        for number in range(layers):
            layer = f"encoder.layer.{number}"
            is_last = number == layers - 1
            states = self.attention(f"{layer}.attention", states, first_only and is_last)
            [inner] = self.project(states, f"{layer}.intermediate.dense")
            states = self.output(f"{layer}.output", self.graph.BiasGelu(*inner), states)
        return states

    def logits(self) -> Value:
        def dense(rows: Value, name: str) -> Value:
            weight, bias = self.parameters(name)
            return self.graph.Gemm(rows, weight, bias, transB=1)

        first = self.graph.Flatten(self.states(first_only=True))
        return dense(self.activate_pooled(dense(first, self.POOLER)), self.CLASSIFIER)

    def activate_pooled(self, rows: Value) -> Value:
        return self.graph.Tanh(rows)

    def embeddings(self) -> Value:
        graph = self.graph

        def look_up(table: str, rows: Value) -> Value:
            found = graph.Gather(self.stored(f"embeddings.{table}_embeddings.weight"), rows)
            return graph.Cast(found, to=TensorProto.FLOAT)

        total = look_up("word", self.tokens)
        if self.config.get("position_biased_input", True):
            positions = graph.Slice(np.arange(self.first_position(), 2_048), [0], self.length)
            total = graph.Add(total, look_up("position", positions))
        if kinds := self.config.get("type_vocab_size"):
            total = graph.Add(total, look_up("token_type", graph.Min(self.segments, kinds - 1)))
        return self.normalized(total, "embeddings.LayerNorm")

    def first_position(self) -> int:
        return 0

    def attention(self, name: str, states: Value, first_only: bool) -> Value:
        graph, names = self.graph, [f"{name}.self.{x}" for x in self.PROJECTIONS]
        if first_only:
            asking = graph.Slice(states, [0], [1], [1])
            projected = self.project(asking, names[0]) + self.project(states, *names[1:])
        else:
            asking, projected = states, self.project(states, *names)
        attended = self.attend(name, *(graph.Add(*x) for x in projected))
        return self.output(f"{name}.output", attended, asking)

    def attend(self, name: str, queries: Value, keys: Value, values: Value) -> Value:
        return self.graph.MultiHeadAttention(queries, keys, values, num_heads=self.heads)

    def output(self, name: str, rows: Value, residual: Value) -> Value:
        [(product, bias)] = self.project(rows, f"{name}.dense")
        total = self.graph.Add(self.graph.Add(product, bias), residual)
        return self.normalized(total, f"{name}.LayerNorm")

    def normalized(self, rows: Value, name: str) -> Value:
        epsilon = self.config["layer_norm_eps"]
        return self.graph.LayerNormalization(rows, *self.parameters(name), epsilon=epsilon)

    def project(self, rows: Value, *names: str) -> list[tuple[Value, Array]]:
        """For each linear layer, the product with its weight, and the bias that is yet to add."""
        weights, biases = zip(*map(self.parameters, names), strict=True)
        return list(zip(self.multiply(self.graph, rows, weights), biases, strict=True))

    def parameters(self, name: str) -> tuple[Array, Array]:
        weight, bias = (self.stored(f"{name}.{x}").astype(np.float32) for x in ("weight", "bias"))
        return weight, bias


class Roberta(Bert):
    POOLER = "classifier.dense"
    CLASSIFIER = "classifier.out_proj"

    def first_position(self) -> int:
        return int(self.config["pad_token_id"]) + 1


class Deberta(Bert):
    """Its attention adds two terms: each query with the key's distance, and the reverse."""

    PROJECTIONS = ("query_proj", "key_proj", "value_proj")

    def activate_pooled(self, rows: Value) -> Value:
        return self.graph.Gelu(rows)

    def attend(self, name: str, queries: Value, keys: Value, values: Value) -> Value:
        graph, scale = self.graph, (3 * self.width / self.heads) ** -0.5
        table, buckets = self.relative_embeddings(), self.buckets()

        def with_distances(rows: Value, projection: str, buckets: Array, others: Value) -> Value:
            """Texts by heads by `rows` by `others`."""
            weight, bias = self.parameters(f"{name}.self.{projection}")
            projected = (scale * (table @ weight.T + bias)).reshape(len(table), self.heads, -1)
            count, other_count = (graph.Shape(x, start=1, end=2) for x in (rows, others))
            middle = [len(buckets) // 2]
            near = graph.Slice(buckets, graph.Sub(middle, count), graph.Add(middle, other_count))
            distances = graph.Gather(projected.transpose(1, 0, 2), near, axis=1)
            by_head = graph.Transpose(
                graph.Reshape(rows, [0, 0, self.heads, -1]), perm=[0, 2, 1, 3]
            )
            scores = graph.MatMul(by_head, graph.Transpose(distances, perm=[0, 2, 1]))
            # Row i wants the columns from count - i on. Rows one shorter shift each into place.
            flat = graph.Slice(graph.Reshape(scores, [0, 0, -1]), count, [LAST], [2])
            shifted = graph.Reshape(flat, graph.Concat([0, 0], count, [-1], axis=0))
            return graph.Slice(shifted, [0], other_count, [3])

        forward = with_distances(queries, "key_proj", buckets[::-1], keys)
        backward = with_distances(keys, "query_proj", buckets, queries)
        bias = graph.Add(forward, graph.Transpose(backward, perm=[0, 1, 3, 2]))
        return graph.MultiHeadAttention(
            queries, keys, values, "", "", bias, num_heads=self.heads, scale=scale
        )

    def relative_embeddings(self) -> Array:
        table = self.stored("encoder.rel_embeddings.weight").astype(np.float32)
        weight, bias = self.parameters("encoder.LayerNorm")
        spread = np.sqrt(table.var(1, keepdims=True) + self.config["layer_norm_eps"])
        return np.asarray((table - table.mean(1, keepdims=True)) / spread * weight + bias)

    def buckets(self) -> Array:
        """The row of each distance, from -longest to longest. Far ones share rows, by their log."""
        span, longest = self.config["position_buckets"], self.config["max_position_embeddings"]
        distances, near = np.arange(-longest, longest + 1), span // 2
        size = abs(distances)
        growth = np.log(size.clip(near) / near) / np.log((longest - 1) / near)
        bucket = np.where(size <= near, size, np.ceil(growth * (near - 1)) + near)
        return np.asarray((np.sign(distances) * bucket + span).clip(0, 2 * span - 1), np.int64)


ARCHITECTURES = {"bert": Bert, "roberta": Roberta, "xlm-roberta": Roberta, "deberta-v2": Deberta}
