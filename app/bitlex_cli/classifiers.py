"""`fit`, `classify` and `parse`, and what `evaluate` and `build` show of a classifier."""

import json
from argparse import Action, ArgumentParser, BooleanOptionalAction
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import bitlex
import bitlex_assets
from bitlex.errors import printable
from bitlex_cli import command
from bitlex_cli.command import Args, Commands, Parser, Result, add, at_least, given
from bitlex_cli.terminal import columns, size, typed_lines

_CONFUSIONS = 10  # the most frequent are shown
_NAMED = 8  # actions or slots that `fit` shows
_EXPLAINED_WORDS = 5  # that --explain shows


class _SlotKind(Action):
    """Collects each NAME=KIND in a dict."""

    def __call__(self, parser: ArgumentParser, args: Args, value: Any, flag: Any = None) -> None:
        name, equals, kind = value.rpartition("=")
        if not equals:
            parser.error(f"{flag}: expected NAME=KIND, such as guests=number, found {value!r}")
        args.slot_kinds = (args.slot_kinds or {}) | {name: kind}


def register(commands: Commands) -> None:
    fit = add(commands, "fit", "learn a classifier from labelled texts", show_model)
    fit.add_argument("labelled", metavar="LABELLED", help="CSV, xlsx, JSON, fastText or folders")
    command.add_output(fit, "the .blx classifier")
    command.add_table(fit)
    add_fit_options(fit)
    actions = fit.add_mutually_exclusive_group()
    actions.add_argument(
        "--action",
        action="append",
        dest="actions",
        metavar="LABEL",
        help="give it only where a text asks for it; repeatable (default: by the examples)",
    )
    actions.add_argument(
        "--no-actions", action="store_const", const=[], dest="actions", help="no label is an action"
    )
    _add_threshold(fit)
    slots = fit.add_mutually_exclusive_group()
    slots.add_argument(
        "--slot",
        action=_SlotKind,
        dest="slot_kinds",
        metavar="NAME=KIND",
        help="number, money, duration, date, time, datetime or text (default: by its examples)",
    )
    slots.add_argument(
        "--no-slots", action="store_false", dest="slots", help="ignore [ten minutes](duration)"
    )
    fit.add_argument(
        "--context",
        action=BooleanOptionalAction,
        help="read texts through the table's context layer (default: if it does better)",
    )
    fit.add_argument("--standalone", action="store_true", help="put the table in the same file")
    command.add_max_size(fit, "such as 1MB (default: 500KB, plus any slots and standalone table)")
    command.add_credit(fit)
    command.add_training(fit)
    command.add_encoding(fit)

    classify = add(commands, "classify", "label texts", _show_answer, _classify)
    _add_texts(classify, "the starter one")
    _add_run_options(classify)
    _add_threshold(classify)
    classify.add_argument(
        "-k", type=at_least(1), help="the most labels for a text (default: 1, or all that apply)"
    )
    classify.add_argument("--explain", action="store_true", help="show the words behind an answer")

    parse = add(
        commands, "parse", "find what texts ask for, and what they only name", _show_parse, _parse
    )
    _add_texts(parse, "the starter assistant")
    add_model_table(parse)
    parse.add_argument("--month-first", action="store_true", help="read 11/04 as 4 November")


def _add_texts(parser: Parser, model: str) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="default: standard input's lines")
    parser.add_argument("--model", metavar="FILE", help=f"a classifier (default: {model})")
    command.add_encoding(parser)


def add_evaluate_options(parser: Parser) -> None:
    _add_run_options(parser)
    add_label_options(parser)
    _add_threshold(parser)
    parser.add_argument("--picture", metavar="FILE", help="draw a classifier's confusion matrix")


def add_model_table(parser: Parser) -> None:
    command.add_table(parser, "a classifier's own, if that is beside it")


def _add_run_options(parser: Parser) -> None:
    add_model_table(parser)
    parser.add_argument("--backend", metavar="NAME", help="numpy (default), onnx or tflite")


def add_columns(parser: Parser) -> None:
    parser.add_argument("--text-column", metavar="COLUMN", help="its name, or its number from 1")
    parser.add_argument(
        "--label-column", metavar="COLUMN", help="a name or number; or a,b,c for columns of 0 and 1"
    )


def add_label_options(parser: Parser) -> None:
    add_columns(parser)
    parser.add_argument("--none-label", metavar="LABEL", help="the label of off-topic examples")


def add_fit_options(parser: Parser) -> None:
    add_label_options(parser)
    parser.add_argument(
        "--multi-label",
        action=BooleanOptionalAction,
        help="force or forbid several labels for a text (default: detected, as from card,food)",
    )


def _add_threshold(parser: Parser) -> None:
    parser.add_argument(
        "--threshold", type=float, metavar="P", help="give no answer below this probability"
    )


def _load(name: Path | str | None, args: Args, backend: str = "numpy") -> "bitlex.Classifier":
    from bitlex.locate import classifier_path

    path = classifier_path(name)
    return bitlex.Classifier.load(path, backend, table=command.table_for(path, args))


def _classify(args: Args) -> Iterator[Result]:
    from bitlex.classifier.classifier import engine_of

    model = _load(args.model, args, **given(args, "backend"))
    for text in args.texts or typed_lines(args.encoding):
        answers = model.predict(text, args.k, args.threshold)
        result: Result = {"text": text, "predictions": list(map(asdict, answers))}
        if not answers:
            command.advise_language(engine_of(model).stack, text)
            result["reason"] = _why_not(model, text)
        if args.explain:
            result["words"] = list(map(asdict, model.explain(text))) if answers else []
        yield result


def _why_not(model: "bitlex.Classifier", text: str) -> str:
    if declined := model.parse(text).declined:
        return f"{declined[0].label} is declined ({declined[0].reason})"
    if model.predict(text, threshold=0):
        return "no label is likely enough"
    return "too few words are known" if text.strip() else "the text is empty"


def _parse(args: Args) -> Iterator[Result]:
    from bitlex.classifier.classifier import engine_of
    from bitlex.intents.values import as_json

    model = _load(args.model or bitlex_assets.ASSISTANT, args)
    for text in args.texts or typed_lines(args.encoding):
        if not (found := model.parse(text, month_first=args.month_first)).intents:
            command.advise_language(engine_of(model).stack, text)
        result = asdict(found)
        for slot in (slot for intent in result["intents"] for slot in intent["slots"]):
            slot["value"] = as_json(slot["value"])
        yield {"text": text, **result}


def _show_parse(result: Result) -> Iterator[str]:
    """Yields a line for each intent, slot and declined action, in the order of the text."""
    found = sorted([*result["intents"], *result["declined"]], key=lambda each: each["start"])
    for each in found:
        verdict = (
            f"declined: {each['reason']}" if "reason" in each else f"{each['probability']:.3f}"
        )
        span = result["text"][each["start"] : each["end"]]
        yield "\t".join(map(printable, (each["label"], verdict, span)))
        for slot in each.get("slots", ()):
            value = json.dumps(slot["value"], ensure_ascii=False)
            yield "  " + "\t".join(map(printable, (slot["name"], value, slot["text"])))
    if not found:
        yield "no answer"


def _show_answer(result: Result) -> Iterator[str]:
    """Yields exactly one line, with tabs between its fields."""
    fields = [f"no answer: {result['reason']}"] if "reason" in result else []
    for answer in result["predictions"]:
        fields += [answer["label"], f"{answer['probability']:.3f}"]
    if words := result.get("words"):
        fields.append(
            ", ".join(f"{w['word']} {w['weight']:+.1f}" for w in words[:_EXPLAINED_WORDS])
        )
    yield "\t".join(map(printable, fields))


def show_model(result: Result) -> Iterator[str]:
    name, key = ("micro-F1", "micro_f1") if result["multi_label"] else ("accuracy", "accuracy")
    score = "not measured: every label has a single example"
    if result[key] is not None:
        score = f"{result[key]:.1%} on {result['held_back']:,} held-out rows"
    network = f"{result['features']:,} words and bigrams, {result['hidden_units']} hidden units"
    return columns(
        [
            (result["path"], size(result["size"]) + ", table included" * result["standalone"]),
            (name, score),
            ("learnt from", f"{result['examples']:,} texts, {len(result['labels']):,} labels"),
            ("actions", _some(result["actions"])),
            ("network", network),
            ("threshold", result["threshold"]),
            *_slot_rows(result),
        ]
    )


def _slot_rows(result: Result) -> Iterator[tuple[str, str]]:
    if slots := result["slots"]:
        yield "slots", _some([f"{name} ({' or '.join(kinds)})" for name, kinds in slots.items()])
        if result["slot_f1"] is None:
            yield "slot F1", "not measured: there are too few examples"
        else:
            rows = f"{result['slots_held_back']:,} held-out rows"
            yield "slot F1", f"{result['slot_f1']:.1%} on {rows}, given their labels"
            yield "wholly right", f"{result['wholly_right']:.1%}, in labels and slots"


def _some(labels: list[str]) -> str:
    more = len(labels) - _NAMED
    return (", ".join(labels[:_NAMED]) or "none") + f" and {more:,} more" * (more > 0)


def show_scores(result: Result) -> Iterator[str]:
    for name, counted in (("label", "texts"), ("slot", "values")):
        if result["examples"] and (scores := result.get(f"per_{name}")):
            keys = ("precision", "recall", "f1", "examples")
            rows = ((each, *map(row.get, keys)) for each, row in scores.items())
            yield from columns([(name, "precision", "recall", "F1", counted), *rows])
            yield ""
    if confusions := result["confusions"][:_CONFUSIONS]:
        pairs = ((pair["label"], pair["answer"], pair["count"]) for pair in confusions)
        yield from columns([("label", "mistaken for", "texts"), *pairs])
        yield ""
    yield from columns(_summary(result))


def _summary(result: Result) -> Iterator[tuple[str, object]]:
    yield "size", size(result["size"])
    if result["examples"]:
        right = "all labels right" if "micro_f1" in result else "accuracy"
        yield right, f"{result['accuracy']:.1%} of {result['examples']:,} texts"
        if "micro_f1" in result:
            yield "micro-F1", f"{result['micro_f1']:.1%}"
        yield "macro-F1", f"{result['macro_f1']:.1%}"
        yield "calibration error", result["calibration_error"]
        yield (
            f"at threshold {result['threshold']:g}",
            f"{result['answered']:.1%} answered, {result['answered_right']:.1%} answered correctly",
        )
    if result.get("slot_f1") is not None:
        yield "slot F1", f"{result['slot_f1']:.1%}"
        yield "wholly right", f"{result['wholly_right']:.1%}, in labels and slots"
    if result["off_topic"]:
        yield "off-topic", f"{result['off_topic_refused']:.1%} of {result['off_topic']:,} refused"
    if result.get("truncated"):
        yield "too long to answer", f"{result['truncated']:,} of the texts"
    if result["picture"]:
        yield "picture", result["picture"]
