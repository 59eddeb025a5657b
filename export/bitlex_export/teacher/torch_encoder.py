"""Runs a sentence encoder through sentence-transformers, on a GPU where there is one."""

import hashlib

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from transformers.utils import logging

from bitlex.arrays import Floats
from bitlex.codec import unit
from bitlex_export.teacher.steps import MAX_TOKENS

_BATCH = {"cpu": 48, "cuda": 1024}


class TorchEncoder:
    def __init__(self, model: str, revision: str | None, threads: int, bfloat16: bool) -> None:
        """`model` is a folder or a hub id. No code that comes with it is run.

        `bfloat16` holds where the CPU has it, and is twice as fast, with a cosine of 0.9999.
        """
        logging.disable_progress_bar()
        torch.set_num_threads(threads)
        self._model = loaded = SentenceTransformer(model, revision=revision)
        capabilities = getattr(torch.cpu, "get_capabilities", dict[str, bool])
        if bfloat16 and capabilities().get("avx512_bf16"):
            loaded.to(torch.bfloat16)
        loaded.max_seq_length = min(loaded.max_seq_length or MAX_TOKENS, MAX_TOKENS)
        prompt = loaded.prompts.get(loaded.default_prompt_name or "")
        digest = hashlib.sha256(repr((loaded, prompt, self.tokens())).encode())
        for weights in loaded.state_dict().values():
            digest.update(weights.float().cpu().numpy().tobytes())
        self.digest = digest.hexdigest()

    def tokens(self) -> list[str]:
        """Returns its tokens, by id."""
        ids = self._model.tokenizer.get_vocab()
        return sorted(ids, key=ids.__getitem__)

    def __call__(self, texts: list[str]) -> Floats:
        batch = _BATCH.get(self._model.device.type, _BATCH["cpu"])
        # `encode` would make batches by characters, and a third of each would be padding.
        order = np.argsort(list(map(len, self._model.tokenizer(texts, verbose=False)["input_ids"])))
        outputs = [
            self._model.encode([texts[i] for i in rows], batch_size=batch, show_progress_bar=False)
            for rows in np.array_split(order, -(-len(texts) // batch))
        ]
        return unit(np.concatenate(outputs)[order.argsort()])
