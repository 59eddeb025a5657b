"""The state of a training run after an epoch, from which a later run resumes."""

import json
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path

import numpy as np

from bitlex.atomic import replacing
from bitlex.errors import BitlexError
from bitlex_train.corpus.spool import Corpus
from bitlex_train.dict2vec.pairs import Pairs
from bitlex_train.dict2vec.trainer import Trainer
from bitlex_train.settings import Training


class OtherRunError(BitlexError):
    """The checkpoint is whole, but its settings, corpus or dictionary differ."""


class Checkpoint:
    """It lies beside the output. Random choices follow from seed and step, so weights suffice."""

    def __init__(
        self, output: Path, settings: Training, corpus: Corpus, pairs: Pairs | None
    ) -> None:
        self.path = output.with_name(output.name + ".checkpoint")
        self._run = asdict(settings) | {
            "corpus": corpus.checksum,
            "dictionary": pairs and zlib.crc32(pairs.all.indices.astype("<i4")),
        }

    def save(self, trainer: Trainer) -> None:
        state = json.dumps({"run": self._run, "epoch": trainer.epoch})
        inputs, outputs, *_ = trainer.weights
        with replacing(self.path) as file:
            np.savez(file, state=state, inputs=inputs, outputs=outputs)

    def restore(self, trainer: Trainer) -> bool:
        """Tell whether there was one. Raise `OtherRunError`, or `BitlexError` if it is damaged."""
        if not self.path.exists():
            return False
        try:
            with self.path.open("rb") as file, np.load(file) as saved:
                state = json.loads(str(saved["state"]))
                if changed := [key for key in self._run if self._run[key] != state["run"].get(key)]:
                    others = ", ".join(changed)
                    raise OtherRunError(f"{self.path}: it is from a run with another {others}")
                trainer.weights.inputs[:] = saved["inputs"]
                trainer.weights.outputs[:] = saved["outputs"]
                trainer.epoch = state["epoch"]
        except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile) as error:
            raise BitlexError(f"{self.path}: it is damaged ({error})") from error
        return True

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
