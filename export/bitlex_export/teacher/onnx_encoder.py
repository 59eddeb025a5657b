"""Runs a sentence encoder from its ONNX file."""

import hashlib
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers

from bitlex.arrays import Floats, Ints
from bitlex.atomic import StrPath
from bitlex.codec import unit
from bitlex.errors import BitlexError, quoted
from bitlex_export.teacher import hub
from bitlex_export.teacher.steps import Steps

# From [texts, tokens, dim] to [texts, dim], up to a scale, by sentence-transformers' names.
_POOLS: dict[str, Callable[[Floats], Floats]] = {
    "cls": lambda tokens: tokens[:, 0],
    "lasttoken": lambda tokens: tokens[:, -1],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len": lambda tokens: tokens.mean(axis=1),
    "weightedmean": lambda tokens: np.arange(1, tokens.shape[1] + 1, dtype=np.float32) @ tokens,
}
_INPUTS: dict[str, Callable[[Ints], Ints]] = {
    "input_ids": lambda ids: ids,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.indices(ids.shape)[1],
}
_BATCH = 48  # chosen for time and memory, not tuned


class OnnxEncoder:
    """A BERT-like model, with the steps around it that `steps` describes."""

    def __init__(self, name: StrPath, folder: Path, model: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch for each thread scales better
        try:
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            rules = json.loads((folder / hub.TOKENIZER).read_bytes())
            self._vocab = rules["model"]["vocab"]  # ids by token, or [token, score] by id
            self.steps = steps = Steps.read(folder)
            truncation = {"direction": "Right", "strategy": "LongestFirst", "stride": 0}
            rules |= {"padding": None, "truncation": truncation | {"max_length": steps.max_tokens}}
            tokenizer = tokenizers.Tokenizer.from_str(json.dumps(rules))
            # From version 1, a tokenizer has to be compiled before it encodes.
            self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        except Exception as error:  # both libraries raise bare exceptions
            raise BitlexError(f"{name}: cannot load the teacher: {error}") from error
        self._types = {
            node.name: np.int32 if node.type == "tensor(int32)" else np.int64
            for node in self._session.get_inputs()
        }
        if unknown := self._types.keys() - _INPUTS:
            raise BitlexError(f"{name}: expected a text encoder, found the input {min(unknown)}")
        # BERT's `pooler_output` is no sentence embedding, so that one does not count.
        outputs = [node.name for node in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        self.unsupported = steps.other_modules if self._output != "sentence_embedding" else []
        if steps.pooling not in _POOLS:
            self.unsupported = [f"the pooling {quoted(steps.pooling)}"]
        digest = hashlib.sha256(json.dumps(steps).encode())
        for path in (model, *hub.weight_files(model), folder / hub.TOKENIZER):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        self.digest = digest.hexdigest()
        self._name, self._threads = name, threads

    def tokens(self) -> list[str]:
        """Returns its tokens, by id."""
        vocab = self._vocab
        return sorted(vocab, key=vocab.__getitem__) if isinstance(vocab, dict) else [*dict(vocab)]

    def __call__(self, texts: list[str]) -> Floats:
        """Texts are bucketed by length, so nothing is padded."""
        prepared = map(self.steps.prepare, texts)
        ids = [
            list(self._tokenizer.encode(text).ids) or [0] for text in prepared
        ]  # "" may have none
        lengths = np.array(list(map(len, ids)))
        buckets = (np.flatnonzero(lengths == length) for length in np.unique(lengths))
        batches = [rows[at : at + _BATCH] for rows in buckets for at in range(0, len(rows), _BATCH)]
        with ThreadPoolExecutor(self._threads) as pool:
            pooled = list(pool.map(lambda rows: self._pool([ids[row] for row in rows]), batches))
        return np.concatenate(pooled)[np.argsort(np.concatenate(batches))]

    def _pool(self, batch: list[list[int]]) -> Floats:
        ids = np.array(batch, np.int64)
        feed = {name: _INPUTS[name](ids).astype(kind) for name, kind in self._types.items()}
        try:
            output = self._session.run([self._output], feed)[0].astype(np.float32, copy=False)
        except Exception as error:
            raise BitlexError(f"{self._name}: cannot run the teacher: {error}") from error
        return unit(output if output.ndim == 2 else _POOLS[self.steps.pooling](output))
