"""How often a classifier acts on what was not asked, and what that costs.

Usage: python -m tests.benchmarks.requests probes | kinds | pairs | people | speed
"""

import csv
import random
import sys
from collections import defaultdict
from functools import cache

import numpy as np

import bitlex
from bitlex import Classifier
from bitlex_export import pipeline
from bitlex_files.labelled.reader import read_labelled
from tests.benchmarks.classification import FOLDER, fitted_and_taught, path_of, rows, seconds, show
from tests.needs import ROOT, data

TASKS = ROOT / "tests" / "device" / "classifier" / "tasks"
GROUPS = {
    "Given": ("bank", "home", "support", "opinion"),
    "Tuned on": ("car", "media", "mail"),
    "Held out": ("phone", "travel", "shop"),
}
# An action is learnt without the intents that undo it or ask about it.
PEOPLE = {
    "topv2": {
        "create_alarm": ("delete_alarm", "get_alarm"),
        "create_reminder": ("delete_reminder", "get_reminder"),
        "create_timer": ("delete_timer", "get_timer"),
        "play_music": ("stop_music", "pause_music"),
        "send_message": (),
        "get_weather": (),
    },
    "massive-en": {
        "alarm_set": ("alarm_remove", "alarm_query"),
        "calendar_set": ("calendar_remove", "calendar_query"),
        "lists_createoradd": ("lists_remove", "lists_query"),
        "audio_volume_up": ("audio_volume_down",),
        "play_music": ("music_query",),
        "weather_query": (),
    },
}
PAIRS = 100  # of each task
EXAMPLES = 30  # of each of those


def read(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@cache
def outcomes(task):
    """Each probe, and whether a fitted and a taught model, without actions and with, fail it."""
    paths, examples = [FOLDER / f"{task}-{n}.blx" for n in range(4)], defaultdict(list)
    for row in read(TASKS / task / "train.tsv"):
        examples[row["label"]].append(row["text"])
    for at, actions in enumerate(([], None)):
        pipeline.fit(TASKS / task / "train.tsv", paths[at], actions=actions, threads=1)
        Classifier.teach(bitlex.load(), examples, actions=actions).save(paths[2 + at])

    @cache
    def models(language):
        return [Classifier.load(path, table=bitlex.load(languages=[language])) for path in paths]

    def is_wrong(model, probe):
        given = [answer.label for answer in model.predict(probe["text"])]
        return probe["forbidden"] in given if probe["forbidden"] else given != [probe["right"]]

    probes = read(TASKS / task / "probes.tsv")
    return [(probe, [is_wrong(m, probe) for m in models(probe["language"])]) for probe in probes]


def wrong(groups, **conditions):
    """The rows of these groups that meet the conditions, as bool[rows, 4 models]."""
    found = (pair for group in groups for task in GROUPS[group] for pair in outcomes(task))
    return np.array([w for row, w in found if all(f(row[key]) for key, f in conditions.items())])


def probes():
    english, lines = "en".__eq__, []
    for group in GROUPS:
        for name, language in (("English", english), ("the other nine", "en".__ne__)):
            forbidden, right = (
                wrong([group], language=language, **{k: bool}) for k in ("forbidden", "right")
            )
            figures = (100 * forbidden.mean(axis=0), 100 * (1 - right.mean(axis=0)))
            lines.append([f"{group}, {name}", *(x for f in figures for x in (f[0], f[[1, 3]]))])
    show(["Tasks", "Forbidden, no actions", "Forbidden", "Right, no actions", "Right"], lines)


def kinds():
    every = [row for tasks in GROUPS.values() for task in tasks for row, _ in outcomes(task)]

    def cell(kind, language):
        errors = wrong(GROUPS, kind=kind.__eq__, language=language)
        return f"{errors[:, 3].sum()}/{len(errors)}" if len(errors) else ""

    names = dict.fromkeys(row["kind"] for row in sorted(every, key=lambda row: bool(row["right"])))
    lines = [[kind, cell(kind, "en".__eq__), cell(kind, "en".__ne__)] for kind in names]
    show(["Kind", "English", "The other nine"], lines)


def pairs():
    """Two examples of actions, joined into one text."""
    found, draw = [], random.Random(0)
    for task in (task for tasks in GROUPS.values() for task in tasks):
        outcomes(task)
        model = Classifier.load(FOLDER / f"{task}-3.blx")
        rows = [row for row in read(TASKS / task / "train.tsv") if row["label"] in model.actions]
        for a, b in (draw.sample(rows, 2) for _ in range(PAIRS if rows else 0)):
            text = (
                a["text"].rstrip("?") + draw.choice([" and ", ", and ", ". ", " then "]) + b["text"]
            )
            given, asked = (
                {each.label for each in model.parse(text).intents},
                {a["label"], b["label"]},
            )
            found.append([given == asked, given < asked, not given <= asked])
    header = ["Two requests in a text", "Both given", "One or both missed", "Another label given"]
    show(header, [[f"{len(found):,} texts", *(100 * np.mean(found, axis=0))]])


def people():
    lines = []
    for name, actions in PEOPLE.items():
        train, test = (
            read_labelled(data(f"slots/{name}/{part}.tsv")) for part in ("train", "test")
        )
        labels, draw = np.array(train.labels), np.random.default_rng(0)
        places = [
            at for a in actions for at in draw.permutation(np.flatnonzero(labels == a))[:EXAMPLES]
        ]
        fitted, taught = fitted_and_taught(
            [train.texts[at] for at in places], labels[places].tolist()
        )
        plain = Classifier.teach(bitlex.load(), taught.examples, actions=[])
        figures = []
        for pairs in (
            [(o, a) for a in actions for o in actions[a]],
            [(a, a) for a in actions if actions[a]],
        ):
            rows = [
                (t, dict(pairs)[x])
                for t, x in zip(test.texts, test.labels, strict=True)
                if x in dict(pairs)
            ]
            given = [
                [label in [p.label for p in m.predict(t)] for m in (plain, fitted, taught)]
                for t, label in rows
            ]
            shares = 100 * np.mean(given, axis=0)
            figures += [shares[0], shares[1:]]
        lines.append([name, *figures])
    show(["Data", "Forbidden, no actions", "Forbidden", "Right, no actions", "Right"], lines)


def speed():
    """The models take turns, so that a busy moment slows both."""
    models, texts = [], rows("clinc150", "test")[0]
    for actions in ([], None):
        path = FOLDER / f"timed-{actions}.blx"
        pipeline.fit(path_of("clinc150", "train"), path, actions=actions, context=True)
        models.append(Classifier.load(path))
    times = [[seconds(m.predict, text)[0] for m in models] for _ in range(2) for text in texts]
    times = 1e6 * np.array(times[len(texts) :])
    is_action = np.isin(rows("clinc150", "test")[1], models[1].actions)
    means = {"All": times.mean(axis=0), "Those of actions": times[is_action].mean(axis=0)}
    lines = [[name, *pair, f"{pair[1] / pair[0]:.2f}"] for name, pair in means.items()]
    show(["clinc150's texts", "No actions, µs", "With actions, µs", "Ratio"], lines)


if __name__ == "__main__":
    {part.__name__: part for part in (probes, kinds, pairs, people, speed)}[sys.argv[1]]()
