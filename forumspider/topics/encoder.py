"""A BERT sentence encoder in NumPy: the forward pass needs no PyTorch."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

Array = NDArray[np.float32]

_CUT = Truncation(48)
_BATCH_TOKENS = 1024
_WORDS = "embeddings.word_embeddings.weight"


class Config(msgspec.Struct):
    model_type: str
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    layer_norm_eps: float


class Encoder:
    def __init__(self, config: Path, tokenizer: Path, weights: Path) -> None:
        self._config = msgspec.json.decode(config.read_bytes(), type=Config)
        if self._config.model_type != "bert":
            raise ValueError(f"it is a {self._config.model_type} model, not a bert one")
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._file = cast(Any, safe_open(weights, "np"))
        # The table of words is four fifths of the file, so only its rows in use are read.
        self._words = self._file.get_slice(_WORDS)
        names = set(self._file.keys()) - {_WORDS}
        self._weights: Mapping[str, Array] = {name: self._file.get_tensor(name) for name in names}

    def encode(self, texts: Sequence[str]) -> Array:
        """One vector of length 1 for each text. Texts of one length go together, unpadded."""
        tokens = [self._tokenizer.encode(text, padding=None, truncation=_CUT).ids for text in texts]
        by_length: defaultdict[int, list[int]] = defaultdict(list)
        for index, ids in enumerate(tokens):
            by_length[len(ids)].append(index)
        vectors = np.empty((len(texts), self._config.hidden_size), np.float32)
        for length, indices in by_length.items():
            step = _BATCH_TOKENS // length
            for start in range(0, len(indices), step):
                batch = indices[start : start + step]
                vectors[batch] = self._forward([tokens[index] for index in batch])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _forward(self, batch: list[list[int]]) -> Array:
        states = np.array([[self._words[token] for token in ids] for ids in batch], np.float32)
        texts, length, width = states.shape
        states += self._weights["embeddings.position_embeddings.weight"][:length]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normal(states.reshape(-1, width), "embeddings")
        for number in range(self._config.num_hidden_layers):
            states = self._layer(states, f"encoder.layer.{number}", texts)
        mean: Array = states.reshape(texts, length, width).mean(axis=1)
        return mean

    def _layer(self, states: Array, name: str, texts: int) -> Array:
        attended = self._attend(states, f"{name}.attention.self", texts)
        states += self._dense(attended, f"{name}.attention.output.dense")
        states = self._normal(states, f"{name}.attention.output")
        inner = _gelu(self._dense(states, f"{name}.intermediate.dense"))
        states += self._dense(inner, f"{name}.output.dense")
        return self._normal(states, f"{name}.output")

    def _attend(self, states: Array, name: str, texts: int) -> Array:
        heads = self._config.num_attention_heads
        size = self._config.hidden_size // heads
        query, key, value = (
            self._dense(states, f"{name}.{part}").reshape(texts, -1, heads, size).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        shares = query @ key.swapaxes(2, 3) / size**0.5
        shares = np.exp(shares - shares.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        attended: Array = (shares @ value).swapaxes(1, 2).reshape(states.shape)
        return attended

    def _dense(self, states: Array, name: str) -> Array:
        result: Array = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normal(self, states: Array, name: str) -> Array:
        states -= states.mean(axis=1, keepdims=True)
        states /= np.sqrt(np.square(states).mean(1, keepdims=True) + self._config.layer_norm_eps)
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def _gelu(x: Array) -> Array:
    """The tanh form, since NumPy has no erf. The two differ by less than 0.001."""
    gate: Array = np.tanh(x * (0.7978846 + 0.035677408 * x * x))
    gate += 1
    gate *= x
    gate *= 0.5
    return gate
