"""What a user can get out of each kind of stored file, through the public API alone."""

from datetime import datetime
from functools import cache
from pathlib import Path

import bitlex

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))
TEXTS = ["a recipe for soup", "my flihgt to Paris", "pay 50 dollars", "Straße", "zzz"]


def of_table(path):
    table = bitlex.load(path)
    return {
        "words": " ".join(table),
        "codes": table.codes.tobytes().hex(),
        "nearest": [list(pair) for pair in table.most_similar("pizza", topn=3)],
        "weights": [token.weight for token in table.explain("a recipe for soup")],
        "encoded": table.encode("a recipe for soup").tobytes().hex(),
        "embedded": table.embed("a recipe for soup").tolist(),
        "reconstructed": table.reconstruct("pizza").tolist(),
        "binarized": table.binarize(table.reconstruct("pizza")).tobytes().hex(),
        "guessed": table.guess("pizzza").tobytes().hex(),
    }


def of_pack(path):
    table = bitlex.load(Path(path).with_name("table.blx"), packs=[path])
    typed = ["hot dog pizza", "Straße geesst 壽司 essenspizza"]
    return {
        "words": " ".join(table),
        "completed": table.complete("p"),
        "encoded": table.encode([*TEXTS, *typed], return_mask=True)[0].tobytes().hex(),
    }


def of_classifier(path, backend="numpy", table=None):
    model = bitlex.Classifier.load(path, backend, table=table)
    return {
        "labels": model.labels,
        "threshold": model.threshold,
        "actions": [*model.actions],
        "examples": model.examples,
        "forbidden": [answer.label for answer in model.predict("don't order a pizza")],
        "slots": [
            [slot.name, slot.start, slot.end, str(slot.value)]
            for text in TEXTS
            for intent in model.parse(text, datetime(2025, 1, 1)).intents
            for slot in intent.slots
        ],
        "answers": [
            {answer.label: answer.probability for answer in answers}
            for answers in model.predict_many(TEXTS, k=9, threshold=0)
        ],
    }


def of_index(path):
    notes = bitlex.TextIndex.load(path)
    return {
        "notes": [list(item) for item in notes.items()],
        "found": [
            hit.id for query in ("pizza", "48213", "passp") for hit in notes.search(query, 1)
        ],
        "metadata": [*map(notes.metadata, notes)],
        "next_id": notes.add(["one more"])[0],
    }


def of_dictionary(path):
    words = bitlex.Dictionary.load(path, english())
    banks = words.senses("banks", "fishing by the river", offensive=True)
    senses = [*banks, *words.search("cold food", 2)]
    return {"senses": [*map(list, senses)], "suggested": words.suggest("bnak")}


@cache
def english():
    return bitlex.load("english-2")


def of_laid_table(path):
    table = bitlex.load(path)
    return {
        "nearest": [list(pair) for pair in table.most_similar("zzz")],
        "completed": table.complete("hot"),
        "tokens": [token.text for token in table.explain("a hot dog, zzzz")],
    }


def reader(path):
    """What it gives calls no `bitlex.info`, whose check of everything would hide a lazy one."""
    about = bitlex.info(path)
    kinds = {
        "table": of_table,
        "text index": of_index,
        "pack": of_pack,
        "dictionary": of_dictionary,
    }
    return of_laid_table if about.get("base") else kinds.get(about["kind"], of_classifier)


def of(path):
    about = bitlex.info(path)
    return reader(path)(path) | {
        key: about[key] for key in about if key.endswith(("licence", "credit"))
    }
