"""A teacher: a sentence encoder on whichever runtime can run all of it, behind a cache."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from bitlex.arrays import Floats
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError
from bitlex_export.teacher import hub
from bitlex_export.teacher.cache import cached_outputs
from bitlex_export.teacher.onnx_encoder import OnnxEncoder
from bitlex_train.progress import Progress, silent


class _Encoder(Protocol):
    digest: str  # of all that decides its outputs

    def tokens(self) -> list[str]: ...
    def __call__(self, texts: list[str]) -> Floats: ...


class Teacher:
    """A sentence encoder in a folder, or on the Hugging Face hub as ID or ID@REVISION."""

    def __init__(
        self, name: StrPath, cache: Path, threads: int = 1, bfloat16: bool = False
    ) -> None:
        self._encoder = _start(name, cache, threads, bfloat16)
        self._cache = cache / "outputs" / f"{self._encoder.digest[:16]}.sqlite"

    def vocabulary(self) -> list[str]:
        """Returns the whole words among its tokens, by id."""
        words = (token.lstrip("▁Ġ") for token in self._encoder.tokens())  # marks of a word's start
        return [word for word in words if word.isalnum()]

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """Returns unit vectors, float16[texts, dim]."""
        return cached_outputs(self._cache, texts, self._encoder, progress)


def _start(name: StrPath, cache: Path, threads: int, bfloat16: bool) -> _Encoder:
    """Load it on onnxruntime, unless it has no ONNX file or has modules that the file lacks."""
    local = Path(name).is_dir()
    folder = Path(name) if local else hub.download(str(name), cache)
    model = next((folder / path for path in hub.MODELS if (folder / path).is_file()), None)
    cause = "expected tokenizer.json, and model.onnx here or in onnx/"
    if model and (folder / hub.TOKENIZER).is_file():
        if not (encoder := OnnxEncoder(name, folder, model, threads)).unsupported:
            return encoder
        cause = f"it needs {' and '.join(encoder.unsupported)}, which its ONNX file does not have"
    if not find_spec("sentence_transformers"):
        advice = 'sentence-transformers may run it: pip install "bitlex[torch]"'
        raise BitlexError(f"{name}: {cause}; {advice}")
    from bitlex_export.teacher.torch_encoder import TorchEncoder

    repository, _, revision = (str(name), "", "") if local else str(name).partition("@")
    try:
        return TorchEncoder(repository, revision or None, threads, bfloat16)
    except Exception as error:  # its errors have no base class in common
        message = str(error).strip().partition("\n")[0]
        raise BitlexError(f"{name}: {cause}; sentence-transformers said: {message}") from error
