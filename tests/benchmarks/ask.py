"""How often the app's Ask tab reads a text rightly, and how often it makes a wrong change.

Usage: python -m tests.benchmarks.ask [development]

The texts beside this file are model-written. The held-out ones were written before the training
file, and took no part in tuning. With `development`, it lists the mistakes on those that did.
"""

import lzma
import re
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bitlex_app.logic.ask import jobs
from bitlex_app.logic.ask.dictation import dictation
from bitlex_app.logic.session import Session
from tests.benchmarks.markdown import heading, row
from tests.needs import data

NOTES = 1_000
SLOT = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\((\w+)\)")
# People's texts: the jobs that each label of CLINC150 may stand for. Its others ask for no change.
CLINC = {
    "definition": {"define"}, "translate": {"translate"}, "reminder_update": {"remind", "note"},
    "shopping_list": {"show"}, "todo_list": {"show", "due"}, "reminder": {"due", "find"},
    "shopping_list_update": {"add", "remove", "tick"},
    "todo_list_update": {"add", "remove", "tick"},
}  # fmt: skip


def rows(name):
    """Yields each text, its jobs and its slots."""
    for line in Path(__file__).with_name(f"ask_{name}.tsv").read_text("utf-8").splitlines()[1:]:
        label, marked = line.split("\t")
        asked = [job for job in label.split("+") if job != jobs.NOTHING]
        yield SLOT.sub(r"\1", marked), asked, [(name, text) for text, name in SLOT.findall(marked)]


def acted_on(reader, text):
    return [each for each in reader.read(text) if each.job != jobs.NOTHING and not each.declined]


def used(request):
    """Returns the slots as the app takes them, which for a note is not as the tagger gave them."""
    text = request.text
    if request.job in jobs.DICTATED:
        (start, end), _, dates = dictation(request)
        return [("text", text[start:end]), *(("when", text[a:b]) for a, b in dates)]
    others = {slot.name for slot in request.slots} - {"item"}
    items = request.items() if request.spans("item") else []
    return [("item", item) for item in items] + [(name, request.value(name)) for name in others]


def comparable(slots):
    """A final mark, an article and a date's preposition make no difference."""
    edges = re.compile(r"^(?:(?:the|a|an|my|on|at|in|by|for) )+|[.!?]+$", re.I)
    return sorted((name, edges.sub("", text)) for name, text in slots)


def judge(reader, name):
    """Yields each text, whether its jobs are right, and its slots too, and whether it does harm."""
    for text, asked, slots in rows(name):
        found = acted_on(reader, text)
        has_jobs = [each.job for each in found] == asked
        is_whole = has_jobs and comparable(x for r in found for x in used(r)) == comparable(slots)
        is_unasked = any(each.job in jobs.ACTIONS and each.job not in asked for each in found)
        changes = any(each.job in jobs.ACTIONS for each in found)
        yield text, bool(asked), has_jobs, is_whole, is_unasked, changes and not is_whole


def percent(flags):
    return f"{100 * sum(flags) / len(flags):.1f}"


def people(reader):
    lines = (data("classification/clinc150") / "test.tsv").read_text("utf-8").splitlines()[1:]
    judged = {True: [], False: []}
    for label, text in (line.split("\t") for line in lines):
        found, right = {each.job for each in acted_on(reader, text)}, CLINC.get(label, set())
        is_right = bool(found) and found <= right if right else not found
        judged[bool(right)].append((is_right, bool(found.intersection(jobs.ACTIONS) - right)))
    for name, some in ("CLINC150, requests", judged[True]), ("CLINC150, others", judged[False]):
        right, unasked = zip(*some, strict=True)
        row(name, f"{len(some):,}", percent(right), "", percent(unasked), "")


def dictated(reader):
    """Notes of one to six sentences, which have to be kept as they are."""
    with lzma.open(data("sentences/en/tatoeba.txt.xz"), "rt", encoding="utf-8") as file:
        sentences, random, judged = file.read().splitlines(), Random(0), []
    for _ in range(NOTES):
        own = " ".join(random.sample(sentences, random.randint(1, 6)))
        found = acted_on(reader, random.choice(["note that ", "note: ", "write down "]) + own)
        is_note = [each.job for each in found] == [jobs.NOTE]
        is_whole = is_note and used(found[0]) == [("text", own)]
        changes = [each.job for each in found if each.job in jobs.ACTIONS]
        judged.append(
            (is_note, is_whole, changes not in ([], [jobs.NOTE]), changes and not is_whole)
        )
    columns = (percent([*map(bool, column)]) for column in zip(*judged, strict=True))
    row("Notes of Tatoeba's sentences", f"{NOTES:,}", *columns)


def main(name="held_out"):
    with TemporaryDirectory() as folder:
        reader = Session(Path(folder)).reader
        judged = [*judge(reader, name)]
        heading(
            "Texts", "Number", "Right jobs, %", "And all slots, %", "Change unasked, %",
            "Any wrong change, %",
        )  # fmt: skip
        for label, is_request in ("Requests", True), ("Chatter, or declined", False):
            _, _, *columns = zip(*(x for x in judged if x[1] == is_request), strict=True)
            row(label, len(columns[0]), *map(percent, columns))
        if name == "held_out":
            dictated(reader)
            people(reader)
        for text, _, _, is_whole, *_ in judged if name == "development" else ():
            if not is_whole:
                print(text, [(x.job, x.declined, used(x)) for x in reader.read(text)])


if __name__ == "__main__":
    main(*sys.argv[1:])
