"""The classifier that an app holds."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from datetime import datetime
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

from bitlex import blx
from bitlex.arguments import as_count, as_text, as_texts
from bitlex.atomic import StrPath, refuse_input
from bitlex.classifier import teaching
from bitlex.classifier.backends import BACKENDS, open_graph
from bitlex.classifier.engine import Engine, Influence, Prediction
from bitlex.classifier.model import Examples, Model
from bitlex.errors import BitlexError, quoted, warn
from bitlex.intents.results import Parse, Slot
from bitlex.locate import bundled_table, classifier_path
from bitlex.revisions import Revisions
from bitlex.sharing import ProcessLock, commit
from bitlex.stack import Stack, find_stack, nearest_stack
from bitlex.table import Table, stack_of


class Classifier:
    """Labels for texts. Get one from `load` or `teach`. It pickles, and threads may share it."""

    def __init__(self, engine: Engine, backend: str = "numpy", *, standalone: bool = False) -> None:
        if not isinstance(engine, Engine):
            raise BitlexError("a classifier comes from Classifier.load(path) or Classifier.teach")
        self._state = teaching.Taught(engine)
        self._backend = backend
        self._standalone = standalone
        self._learning = ProcessLock()
        self._revisions = Revisions()

    @classmethod
    def load(
        cls,
        path: StrPath | None = None,
        backend: str = "numpy",
        *,
        table: Table | None = None,
        mmap: bool = False,
    ) -> "Classifier":
        """Open a classifier's file.

        Args:
            path: A `.blx` file, or "assistant" for the bundled starter assistant, which has slots.
                The default is the bundled starter classifier.
            backend: "numpy", or "onnx" or "tflite" to run the graph with that suffix beside it,
                of either kind. The answers are the same: numpy gives them where a graph that takes
                text is too short for a text, is pruned, or has other packs.
            table: The default is the one it was made with: in the file, beside it, or bundled.
                It may have further packs, or be laid over that one. The languages of a bundled
                table are added to it. A taught classifier learns again from any other.
            mmap: Map the file and its table's, as `bitlex.load` does.

        Returns:
            The classifier.

        Raises:
            BitlexError: A file is missing or damaged, the back end is not installed, or a fitted
                classifier's table is not at hand.
        """
        if backend not in BACKENDS:
            raise BitlexError(f"backend must be one of {', '.join(BACKENDS)}, found {backend!r}")
        backend = as_text(backend)
        file = blx.File.open(classifier_path(path), mmap=mmap)
        model = Model.read(file)
        stack = _table_for(file, model, table, mmap)
        if model.examples and stack.fingerprint != model.table:
            model = teaching.teach(
                stack, model.examples, teaching.named_actions(model)
            ).engine.model
        if model.context and not stack.encoder.context:
            raise file.damaged("it needs a context layer, which its table does not have")
        if model.network.bits != stack.bits:
            raise file.damaged(f"expected {stack.bits} bits, found {model.network.bits}")
        graph = None
        if backend != "numpy":
            graph = open_graph(backend, Path(file.name), model.fingerprint, stack.fingerprint)
            backend = backend if graph else "numpy"
        if model.examples and (model.negation or not model.policy):
            model = teaching.with_policy(model, stack, model.examples)
        classifier = cls(Engine(model, stack, graph), backend, standalone="table" in file.entries)
        classifier._revisions = Revisions.of(file)
        return classifier

    @classmethod
    def teach(
        cls,
        table: Table,
        examples: Mapping[str, Iterable[str]],
        *,
        actions: Iterable[str] | None = None,
    ) -> "Classifier":
        """Learn from a few texts for each label, with numpy alone.

        Args:
            table: The table that gives the words their meaning.
            examples: From each label to its texts.
            actions: The labels that are given only where a text asks for them. By default they
                are those whose examples are mostly requests.

        Returns:
            A classifier that keeps its examples, so that `add` and `remove` can change it.

        Raises:
            BitlexError: There are not 2 to 1,000 labels, or a label is too long, or has no
                text with a word in it, or an action is no label.
        """
        stack = stack_of(table)
        if not isinstance(examples, Mapping):
            found = type(examples).__name__
            raise BitlexError(f"expected a dict from each label to its texts, found {found}")
        checked = dict(teaching.checked(label, texts) for label, texts in examples.items())
        named = (
            None
            if actions is None
            else as_texts([actions] if isinstance(actions, str) else actions)
        )
        for action in named or ():
            label_number(tuple(checked), action)
        state = teaching.teach(stack, checked, named)
        classifier = cls(state.engine)
        classifier._state = state
        return classifier

    @property
    def labels(self) -> list[str]:
        """The labels that `predict` can give."""
        return list(self._state.engine.model.labels)

    @property
    def actions(self) -> list[str]:
        """The labels that stand for actions, and so are given only where a text asks for them."""
        return self._state.engine.model.actions

    @property
    def threshold(self) -> float:
        """The probability below which `predict` gives no answer, unless it is told another."""
        return self._state.engine.model.threshold

    @property
    def multi_label(self) -> bool:
        """Whether a text may have several labels or none, each with its own probability."""
        return self._state.engine.model.multi_label

    @property
    def backend(self) -> str:
        """What runs the network: "numpy", "onnx" or "tflite"."""
        return self._backend

    @property
    def examples(self) -> dict[str, list[str]]:
        """A copy of what a taught classifier has learnt from. A fitted one keeps no texts."""
        examples = self._state.engine.model.examples or {}
        return {label: list(texts) for label, texts in examples.items()}

    def __repr__(self) -> str:
        return f"<bitlex.Classifier of {len(self.labels):,} labels, on {self._backend}>"

    def __reduce__(self) -> tuple[Any, ...]:
        new = partial(type(self), standalone=self._standalone)
        return new, (self._state.engine, self._backend), {"_revisions": copy(self._revisions)}

    def predict(
        self, text: str, k: int | None = None, threshold: float | None = None
    ) -> list[Prediction]:
        """Label one text.

        Args:
            text: As it was typed.
            k: The most labels to give. The default is one, or with `multi_label` all that apply.
            threshold: From 0 to 1, in place of the classifier's own.

        Returns:
            The likeliest labels, best first. It is [] for "no answer": the best is below the
            threshold, too few of the words are known, or the text names an action without asking
            for it. With `multi_label`, each reaches the threshold.

        Raises:
            BitlexError: An argument is of the wrong kind or out of range.
        """
        engine = self._state.engine
        k = _default_k(engine.model) if k is None else as_count("k", k)
        threshold = engine.model.threshold if threshold is None else as_threshold(threshold)
        return engine.predict(text, k, threshold)

    def predict_many(
        self, texts: Iterable[str], k: int | None = None, threshold: float | None = None
    ) -> list[list[Prediction]]:
        """Returns what `predict` gives for each of `texts`, with the same `k` and `threshold`.

        Raises:
            BitlexError: As `predict` does, or `texts` is not a list of texts.
        """
        engine = self._state.engine
        k = _default_k(engine.model) if k is None else as_count("k", k)
        threshold = engine.model.threshold if threshold is None else as_threshold(threshold)
        return [engine.predict(text, k, threshold) for text in as_texts(texts)]

    def parse(self, text: str, now: datetime | None = None, *, month_first: bool = False) -> Parse:
        """Find each intent that a text asks for, and each action that it only names.

        Args:
            text: As it was typed.
            now: The moment from which "tomorrow" counts. The default is the clock's.
            month_first: Read 11/04 as 4 November, and not as 11 April.

        Returns:
            `intents`, which are safe to act on, with their slots; and `declined`, with reasons.

        Raises:
            BitlexError: An argument is of the wrong kind.
        """
        return self._state.engine.parse(text, _as_moment(now), month_first)

    def slots(
        self, text: str, label: str, now: datetime | None = None, *, month_first: bool = False
    ) -> list[Slot]:
        """Returns the slots that all of `text` has as a request for `label`.

        It serves where the label is already known, as when the user has corrected `parse`. `now`
        and `month_first` are as there.

        Raises:
            BitlexError: The classifier has no such label, or an argument is of the wrong kind.
        """
        engine = self._state.engine
        number = label_number(engine.model.labels, label)
        return engine.slots(text, number, _as_moment(now), month_first)

    def explain(self, text: str, label: str | None = None) -> list[Influence]:
        """Returns the words of `text` that speak for `label`, or for the likeliest label.

        The strongest comes first. It is [] where too few of the words are known.

        Raises:
            BitlexError: The classifier has no such label.
        """
        engine = self._state.engine
        return engine.explain(
            text, None if label is None else label_number(engine.model.labels, label)
        )

    def add(self, label: str, texts: str | Iterable[str]) -> None:
        """Teach one or several `texts` as examples of `label`, which may be new.

        It goes on from what the classifier has learnt. The first call after `load` learns all the
        examples again, and so does one each time that they have grown by a tenth.

        Raises:
            BitlexError: As `teach` does, or the classifier was fitted or runs a graph.
        """
        label, new = teaching.checked(label, [texts] if isinstance(texts, str) else texts)
        self._change(lambda state, examples: teaching.add(state, examples, label, new))

    def remove(self, label: str, texts: str | Iterable[str] | None = None) -> None:
        """Forget these `texts` of `label`, or all of them. A label goes with its last example.

        Raises:
            BitlexError: There is no such label or example, fewer than two labels would be left,
                or the classifier was fitted or runs a graph.
        """
        named = None if texts is None else as_texts([texts] if isinstance(texts, str) else texts)

        def without(state: teaching.Taught, examples: Examples) -> teaching.Taught:
            label_number(state.engine.model.labels, label)
            gone = set(examples[label] if named is None else named)
            if missing := gone.difference(examples[label]):
                raise BitlexError(f"{quoted(min(missing))} is not an example of {quoted(label)}")
            left = examples | {label: tuple(text for text in examples[label] if text not in gone)}
            left = {name: kept for name, kept in left.items() if kept}
            return teaching.teach(
                state.engine.stack, left, teaching.named_actions(state.engine.model)
            )

        self._change(without)

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write the classifier to `path`. If that fails or is killed, the old file stays whole.

        With `overwrite`, it does so even if the file has changed since it read or wrote it.

        Raises:
            BitlexError: Something else has changed the file, or it cannot be written, or it is the
                classifier's table.
        """
        with self._revisions.lock():
            engine = self._state.engine
            if not self._standalone:
                refuse_input(path, *engine.stack.paths)
            sections = engine.model.sections(engine.stack if self._standalone else None)
            self._revisions.save(path, sections, overwrite)

    def _change(self, change: Callable[[teaching.Taught, Examples], teaching.Taught]) -> None:
        commit(self._learning, self, "_state", lambda old: (change(old, self._changeable()), None))

    def _changeable(self) -> Examples:
        if not (examples := self._state.engine.model.examples):
            raise BitlexError(
                "a fitted classifier keeps no examples to change; "
                "run bitlex fit again, or start from Classifier.teach"
            )
        if self._backend != "numpy":
            raise BitlexError('a graph cannot learn; load the classifier with backend="numpy"')
        return examples


def engine_of(classifier: Classifier) -> Engine:
    """Returns the inside of a classifier, for the rest of bitlex."""
    return classifier._state.engine


def as_threshold(value: float) -> float:
    number = isinstance(value, (float, Real)) and type(value) is not bool  # float is a quick test
    if not number or not 0 <= value <= 1:
        raise BitlexError(f"threshold must be a number from 0 to 1, found {value!r}")
    return float(value)


def _as_moment(now: datetime | None) -> datetime | None:
    if now is not None and not isinstance(now, datetime):
        raise BitlexError(f"now must be a datetime, found {type(now).__name__}")
    return now


def _default_k(model: Model) -> int:
    return len(model.labels) if model.multi_label else 1


def label_number(labels: tuple[str, ...], label: str) -> int:
    if as_text(label) not in labels:
        some = ", ".join(map(quoted, labels[:8])) + (", …" if len(labels) > 8 else "")
        raise BitlexError(f"expected one of the labels {some}, found {quoted(label)}")
    return labels.index(label)


def _table_for(file: blx.File, model: Model, table: Table | None, mmap: bool) -> Stack:
    """A taught classifier can learn again from any table. A fitted one needs its own."""
    stack = find_stack(file, model.table, mmap) if table is None else stack_of(table)
    if table is not None and stack and stack.others and stack.is_bundled:
        own = None if stack.serving(model.table) else find_stack(file, model.table, mmap)
        if own and own.space == stack.space:  # the caller only meant to add languages
            return own.with_languages_of(stack)
    if stack and (serving := stack.serving(model.table)):
        return serving
    if model.examples:
        if not stack:
            warn(f"{file.name}: its table or one of its packs is missing, so it learns again")
        return stack or nearest_stack(Path(file.name).absolute())
    base, *packs = model.table.split("+")
    for fingerprint in (base, *packs):
        bundled_table(fingerprint)  # raises, if this build has left it out
    found = f"{stack.part.file.name} is {stack.fingerprint}" if stack else "it is not here"
    advice = "put that table's file in the same folder or name it (--table, table=)"
    if packs:
        found = f"the one given is {stack.fingerprint}" if stack else "not all of them are here"
        advice = "put their files in the same folder or name them in order (--pack, packs=)"
    raise BitlexError(
        f"{file.name}: it was fitted on the table {quoted(base)}"
        f"{''.join(f' and the pack {quoted(pack)}' for pack in packs)}, and {found}; "
        f"{advice}, or fit again"
    )
