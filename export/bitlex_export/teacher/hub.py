"""Where a teacher's files are in its folder, and their download from the Hugging Face hub."""

from contextlib import suppress
from pathlib import Path

from bitlex.errors import BitlexError
from bitlex_export.teacher import steps

# The int8 copy comes first: it is nearly twice as fast, and its outputs have a cosine of 0.99.
MODELS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
_WEIGHTS = "[._]data*"  # ends the names of the files that hold a large model's weights


def weight_files(model: Path) -> list[Path]:
    return sorted(model.parent.glob(model.name + _WEIGHTS))


def download(name: str, cache: Path) -> Path:
    """Returns the folder of ID or ID@REVISION. Once it has been fetched, this works offline."""
    from huggingface_hub import errors

    try:
        return _snapshot(name, cache, offline=False)
    except Exception as error:  # the hub's errors have no base class in common
        with suppress(Exception):  # the client looks in its cache after only some failures
            return _snapshot(name, cache, offline=True)
        causes = {
            errors.HFValidationError: "it is no hub id either, such as owner/model",
            errors.GatedRepoError: "on the hub it is gated; accept its terms and set HF_TOKEN",
            errors.RepositoryNotFoundError: "the hub has no such model, or needs HF_TOKEN for it",
            errors.RevisionNotFoundError: "the hub has no such revision",
        }
        other = "the hub's client said: " + str(error).strip().partition("\n")[0]
        cause = next((text for kind, text in causes.items() if isinstance(error, kind)), other)
        raise BitlexError(f"{name}: it is no folder, and {cause}") from error


def _snapshot(name: str, cache: Path, *, offline: bool) -> Path:
    """Fetch the first of the models that the repository holds."""
    import huggingface_hub

    repository, _, revision = name.partition("@")

    def fetch(model: str, into: Path | None = None) -> Path:
        folder = huggingface_hub.snapshot_download(
            repository,
            revision=revision or None,
            allow_patterns=[model, model + _WEIGHTS, TOKENIZER, *steps.FILES],
            local_dir=into,
            local_files_only=offline,
        )
        return Path(folder)

    for model in MODELS:
        if ((folder := fetch(model)) / model).exists():
            break
    if weight_files(folder / model):  # the hub's cache is of links, which onnxruntime may refuse
        return fetch(model, cache / "teachers" / folder.name)  # named after the commit
    return folder
