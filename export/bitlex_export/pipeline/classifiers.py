"""Opens a finished classifier, and scores it for `evaluate`."""

import warnings
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from bitlex.atomic import StrPath, replacing
from bitlex.classifier.classifier import Classifier, as_threshold, engine_of
from bitlex.classifier.engine import Prediction
from bitlex.errors import BitlexError, quoted, warn
from bitlex.table import table_for
from bitlex_export.pipeline.arguments import checked
from bitlex_export.pipeline.graph_files import GRAPH_SUFFIXES, GraphClassifier
from bitlex_export.pipeline.preflight import Paths, check_output, listed
from bitlex_files.labelled.reader import Span, read_labelled
from bitlex_files.labelled.spellings import label_key
from bitlex_train.evaluation.labels import scores, scores_of_several
from bitlex_train.evaluation.slots import slot_scores
from bitlex_train.progress import Progress, silent

_CHUNK = 500  # texts between reports of progress
_NAMED_LABELS = 5  # in a message


@checked
def evaluate_classifier(
    model: StrPath,
    data: Paths,
    *,
    table: StrPath | None = None,
    packs: Paths = (),
    backend: str | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    none_label: str | None = None,
    threshold: float | None = None,
    picture: StrPath | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Score a classifier or its graph. Accuracy is measured with abstention off."""
    if not (sources := listed(data)):
        raise BitlexError(f"{model}: evaluate needs DATA: labelled texts that it has not learnt")
    if picture:
        check_output(picture, sources, ".png", ".svg", ".pdf")
    classifier = _open(Path(model), table, packs, backend)
    threshold = classifier.threshold if threshold is None else as_threshold(threshold)
    if picture and classifier.multi_label:
        raise BitlexError(f"--picture: a confusion matrix needs one label a text, not {model}'s")
    reading: dict[str, Any] = {"encoding": encoding, "multi_label": classifier.multi_label}
    if isinstance(classifier, GraphClassifier):
        has_slots = bool(classifier.slot_names)
    else:
        has_slots = bool(engine_of(classifier).model.slots)
    reading["slots"] = has_slots
    sets = [read_labelled(source, text_column, label_column, **reading) for source in sources]
    texts = [text for examples in sets for text in examples.texts]
    written = [labels for examples in sets for labels in examples.label_sets]
    spelling = _spellings(classifier.labels, set(chain(*written)), none_label, str(sources[0]))

    def answers() -> Iterator[list[Prediction]]:
        k = len(classifier.labels) if classifier.multi_label else 1
        for done, text in enumerate(texts):
            if done % _CHUNK == 0:
                progress("classifying", done / len(texts))
            if isinstance(classifier, GraphClassifier):
                yield classifier.ranked(text)
            else:
                yield classifier.predict(text, k, threshold=0)

    truths = [{spelling[x] for x in labels if x != none_label} for labels in written]
    if classifier.multi_label:
        result = scores_of_several(truths, answers(), threshold)
    else:
        result = scores([spelling[x] for (x,) in written], list(answers()), threshold, none_label)
    if isinstance(classifier, GraphClassifier):
        result["truncated"] = classifier.truncated
    if has_slots and any(examples.slots for examples in sets):
        spans = [x for examples in sets for x in examples.slots or [()] * len(examples.texts)]
        result |= slot_scores(_parsed(classifier, texts, truths, spans, progress))
    if picture:
        _draw(result, Path(picture))
    size = Path(model).stat().st_size
    return {"kind": "classifier", "size": size, "picture": picture and str(picture), **result}


def _parsed(
    classifier: Classifier | GraphClassifier,
    texts: list[str],
    truths: list[set[str]],
    spans: list[tuple[Span, ...]],
    progress: Progress,
) -> Iterator[tuple[tuple[Span, ...], set[Span], bool]]:
    """Yields each text's true slots, those that `parse` gives, and if its intents are right."""
    for done, (text, truth, marked) in enumerate(zip(texts, truths, spans, strict=True)):
        if done % _CHUNK == 0:
            progress("finding slots", done / len(texts))
        if isinstance(classifier, GraphClassifier):
            labels, found = classifier.parsed(text)
        else:
            intents = classifier.parse(text).intents
            labels = {intent.label for intent in intents}
            found = {Span(x.name, x.start, x.end) for intent in intents for x in intent.slots}
        yield marked, found, truth == labels


def open_classifier(
    model: StrPath, table: StrPath | None, packs: Paths, backend: str = "numpy"
) -> Classifier:
    return Classifier.load(model, backend, table=table_for(model, table, listed(packs)))


def _open(
    path: Path, table: StrPath | None, packs: Paths, backend: str | None
) -> Classifier | GraphClassifier:
    if (suffix := path.suffix.lower()) not in GRAPH_SUFFIXES:
        return open_classifier(path, table, packs, backend or "numpy")
    if table or packs:
        raise BitlexError(f"{path}: --table and --pack need a .blx file; a graph holds its words")
    if backend and f".{backend}" != suffix:
        raise BitlexError(f"{path}: --backend {backend} cannot run a {suffix} file")
    return GraphClassifier(path)


def _spellings(
    known: list[str], labels: set[str], none_label: str | None, name: str
) -> dict[str, str]:
    """`Spam` in the test rows is the model's `spam`. Labels that it lacks get a warning."""
    spelling = {label_key(label): label for label in known}
    exact = {*known, none_label}
    spelt = {x: x if x in exact else spelling.get(label_key(x), x) for x in labels}
    truths = set(spelt.values())
    if none_label is not None and none_label not in truths:
        raise BitlexError(f"{name}: --none-label: no row has the label {quoted(none_label)}")
    if unknown := sorted(truths - exact):
        found = ", ".join(map(quoted, unknown[:_NAMED_LABELS]))
        found += ", …" * (len(unknown) > _NAMED_LABELS)
        advice = "if one marks off-topic text, name it with --none-label"
        if exact.isdisjoint(truths):
            expected = f"the model's labels, such as {quoted(known[0])}"
            raise BitlexError(f"{name}: expected {expected}, found only {found}; {advice}")
        warn(f"rows whose label the model lacks count as wrong: {found}; {advice}")
    return spelt


def _draw(result: dict[str, Any], path: Path) -> None:
    from bitlex_export.pictures.confusion import confusion_matrix

    if not result["examples"]:
        raise BitlexError(f"{path}: a confusion matrix needs rows with the model's labels")
    with replacing(path) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # an emoji in a label is drawn as a box
        confusion_matrix(result).savefig(file, format=path.suffix[1:].lower())
