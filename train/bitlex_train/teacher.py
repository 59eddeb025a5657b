"""Runs a sentence encoder from its ONNX file, and remembers what it said."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers

from bitlex.arrays import Floats
from bitlex.atomic import StrPath
from bitlex.codec import unit
from bitlex.errors import BitlexError
from bitlex_train.progress import Progress, silent

DEFAULT = "Xenova/all-MiniLM-L6-v2"

# The int8 copy comes first: it is nearly twice as fast, and its outputs have a cosine of 0.99.
_MODELS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"
_UNPADDED = {
    "padding": None,
    "truncation": {
        "direction": "Right",
        "max_length": 128,
        "strategy": "LongestFirst",
        "stride": 0,
    },
}
_BATCH = 48
_AT_ONCE = 4096  # texts between writes to the cache


class Teacher:
    """A BERT-like encoder in a folder, or on the Hugging Face hub."""

    def __init__(self, name: StrPath, cache: Path, threads: int = 1) -> None:
        folder = Path(name) if Path(name).is_dir() else _download(str(name))
        model = next((folder / path for path in _MODELS if (folder / path).is_file()), None)
        if model is None or not (folder / "tokenizer.json").is_file():
            raise BitlexError(f"{name}: expected tokenizer.json, and model.onnx here or in onnx/")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch for each thread scales better
        try:
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            rules = json.loads((folder / "tokenizer.json").read_bytes())
            self._vocab = rules["model"]["vocab"]  # ids by token, or [token, score] by id
            tokenizer = tokenizers.Tokenizer.from_str(json.dumps(rules | _UNPADDED))
            # From version 1, a tokenizer has to be compiled before it encodes.
            self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
            pooling = (
                json.loads((folder / _POOLING).read_text()) if (folder / _POOLING).exists() else {}
            )
        except Exception as error:  # both libraries raise bare exceptions
            raise BitlexError(f"{name}: cannot load the teacher: {error}") from error
        self._first_token = bool(pooling.get("pooling_mode_cls_token"))
        self._inputs = [node.name for node in self._session.get_inputs()]
        if unknown := set(self._inputs) - {"input_ids", "attention_mask", "token_type_ids"}:
            raise BitlexError(f"{name}: expected a text encoder, found the input {min(unknown)}")
        with model.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        digest.update((folder / "tokenizer.json").read_bytes() + bytes([self._first_token]))
        self._cache = cache / f"{digest.hexdigest()[:16]}.sqlite"
        self._threads = threads

    def vocabulary(self) -> list[str]:
        """The whole words among its own tokens, in its own order."""
        vocab = self._vocab
        tokens = sorted(vocab, key=vocab.__getitem__) if isinstance(vocab, dict) else dict(vocab)
        words = (token.lstrip("▁Ġ") for token in tokens)  # the marks of a word's start
        return [word for word in words if word.isalnum()]

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """float16[texts, dim], of length one. A stopped run loses only its last few thousand."""
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        vectors = np.empty((len(texts), self._run(["a"]).shape[1]), np.float16)
        try:
            with closing(sqlite3.connect(self._cache)) as db:
                db.execute("CREATE TABLE IF NOT EXISTS said (text TEXT PRIMARY KEY, vector BLOB)")
                missing = []
                for row, text in enumerate(texts):
                    found = db.execute("SELECT vector FROM said WHERE text = ?", [text]).fetchone()
                    if found:
                        vectors[row] = np.frombuffer(found[0], "<f2")
                    else:
                        missing.append(row)
                for start in range(0, len(missing), _AT_ONCE):
                    progress("teacher", start / len(missing))
                    rows = missing[start : start + _AT_ONCE]
                    vectors[rows] = self._run([texts[row] for row in rows])
                    said = ((texts[row], vectors[row].astype("<f2").tobytes()) for row in rows)
                    with db:
                        db.executemany("INSERT OR IGNORE INTO said VALUES (?, ?)", said)
        except sqlite3.Error as error:
            raise BitlexError(f"{self._cache}: cannot use the teacher's cache: {error}") from error
        return vectors

    def _run(self, texts: list[str]) -> Floats:
        """Texts of one length go together, so nothing is padded."""
        ids = [list(self._tokenizer.encode(text).ids) for text in texts]
        lengths = np.array([len(own) for own in ids])
        alike = (np.flatnonzero(lengths == length) for length in np.unique(lengths))
        batches = [rows[at : at + _BATCH] for rows in alike for at in range(0, len(rows), _BATCH)]
        with ThreadPoolExecutor(self._threads) as pool:
            pooled = list(pool.map(lambda rows: self._pool([ids[row] for row in rows]), batches))
        return np.concatenate(pooled)[np.argsort(np.concatenate(batches))]

    def _pool(self, batch: list[list[int]]) -> Floats:
        ids = np.array(batch, np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        outputs = self._session.run(None, {name: feed[name] for name in self._inputs})
        if pooled := [output for output in outputs if output.ndim == 2 and self._is_pooled()]:
            return unit(pooled[-1])
        return unit(outputs[0][:, 0] if self._first_token else outputs[0].mean(axis=1))

    def _is_pooled(self) -> bool:
        """BERT's own `pooler_output` is no sentence embedding, so that one does not count."""
        outputs = self._session.get_outputs()
        return len(outputs[0].shape) == 2 or outputs[-1].name == "sentence_embedding"


def _download(repository: str) -> Path:
    import huggingface_hub

    try:
        for model in _MODELS:
            patterns = [model, f"{model}_data", "tokenizer.json", _POOLING]
            folder = Path(huggingface_hub.snapshot_download(repository, allow_patterns=patterns))
            if (folder / model).exists():
                break
    except Exception as error:  # the hub's errors have no base class in common
        cause = str(error).strip().partition("\n")[0]
        raise BitlexError(f"{repository}: it is no folder, and the hub said: {cause}") from error
    return folder
