"""With no flag set, nothing is lost, nothing kills the program, and no insult comes unasked."""

import copy
import pickle
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import bitlex
from bitlex.text import usage

STORED = Path(__file__).parent / "stored" / "1.1.0"
TABLE = bitlex.load()
EXAMPLES = {"food": ["order a pizza", "a soup recipe"], "travel": ["book a flight", "a hotel"]}


@pytest.mark.desktop
def test_files_that_are_written_over_while_open_go_on_answering(tmp_path):
    for name in ("table.blx", "fitted.blx", "with_pack.blx", "with_dictionary.blx"):
        shutil.copy(STORED / name, tmp_path)
    program = """
import bitlex, pathlib
table, model = bitlex.load("table.blx", packs="with_pack.blx"), bitlex.Classifier.load("fitted.blx")
words = bitlex.Dictionary.load("with_dictionary.blx")
for path in pathlib.Path().iterdir():
    path.write_bytes(b"")
print(len(table.most_similar(table.words[0], topn=3)), len(model.predict(table.words[0], 2, 0)))
words.search("anything")
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stdout.split()) == (0, [b"3", b"2"])


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="it reads Linux's list of maps")
@pytest.mark.parametrize("mmap", [False, True])
def test_a_users_file_is_mapped_only_on_request(tmp_path, mmap):
    paths = [shutil.copy(STORED / name, tmp_path) for name in ("table.blx", "fitted.blx")]
    for load, mapped in ((bitlex.load, paths[:1]), (bitlex.Classifier.load, paths)):
        opened = load(mapped[-1], mmap=mmap)
        maps = Path("/proc/self/maps").read_text()
        assert [path in maps for path in mapped] == [mmap] * len(mapped)
        del opened
    assert "english-2.blx" in maps


class Notes:
    load = bitlex.TextIndex.load

    @staticmethod
    def new():
        return bitlex.TextIndex(TABLE)

    @staticmethod
    def change(notes, text):
        notes.add([text])

    @staticmethod
    def texts(notes):
        return set(notes.values())


class Taught:
    load = bitlex.Classifier.load

    @staticmethod
    def new():
        return bitlex.Classifier.teach(TABLE, EXAMPLES)

    @staticmethod
    def change(model, text):
        model.add("more", text)

    @staticmethod
    def texts(model):
        return set(model.examples.get("more", ()))


@pytest.fixture(params=[Notes, Taught])
def kind(request):
    return request.param


@pytest.fixture
def path(kind, tmp_path):
    kind.new().save(tmp_path / "saved.blx")
    return tmp_path / "saved.blx"


@pytest.mark.parametrize(
    "twin", [None, copy.copy, copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))]
)
def test_a_save_does_not_replace_what_another_has_saved(kind, path, twin):
    first = kind.load(path)
    second = twin(first) if twin else kind.load(path)
    kind.change(first, "red"), kind.change(second, "green")
    first.save(path)
    with pytest.raises(bitlex.BitlexError, match="overwrite=True"):
        second.save(path.parent / "." / path.name)
    assert kind.texts(kind.load(path)) == {"red"}
    assert [file.name for file in path.parent.iterdir()] == [path.name]

    second.save(path, overwrite=True)
    kind.change(second, "blue")
    second.save(path)
    assert kind.texts(kind.load(path)) == {"green", "blue"}
    with pytest.raises(bitlex.BitlexError, match="changed"):
        first.save(path)


def test_a_save_replaces_a_file_that_it_never_had_or_that_is_the_same(kind, path):
    loaded, stranger = kind.load(path), kind.new()
    kind.change(loaded, "red"), kind.change(stranger, "green")
    path.write_bytes(path.read_bytes())  # a newer date alone
    loaded.save(path)
    path.unlink()
    loaded.save(path)
    stranger.save(path)
    assert kind.texts(kind.load(path)) == {"green"}


@pytest.mark.desktop
def test_of_writers_that_save_at_once_one_succeeds(kind, path):
    writers, saved, start = [kind.load(path) for _ in range(6)], [], threading.Barrier(6)

    def save(writer, text):
        kind.change(writer, text)
        start.wait()
        try:
            writer.save(path)
        except bitlex.BitlexError:
            return
        saved.append(text)

    threads = [threading.Thread(target=save, args=(w, f"cat {n}")) for n, w in enumerate(writers)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert [*kind.texts(kind.load(path))] == saved


def test_with_several_labels_predict_gives_all_that_apply():
    model = bitlex.Classifier.load(STORED / "several.blx")
    text, every = bitlex.load(STORED / "table.blx").words[0], len(model.labels)
    assert len(model.predict(text, threshold=0)) == every > 1
    assert model.predict_many([text], threshold=0) == [model.predict(text, every, 0)]
    assert len(model.predict(text, 1, 0)) == 1


def offensive(words):
    return [word for word in words if usage.is_offensive(word)]


@pytest.mark.parametrize(
    "ask",
    [
        lambda **flag: TABLE.complete("fu", 200, **flag),
        lambda **flag: dict(TABLE.most_similar("idiot", topn=50, **flag)),
        lambda **flag: dict(TABLE.most_similar(["asshole", "idiots"], ["idiot"], 50, **flag)),
    ],
)
def test_offensive_words_come_only_when_asked_for(ask):
    assert not offensive(ask())
    assert offensive(ask(offensive=True))


@pytest.mark.parametrize("typo", ["fcuk", "bulshit", "asshle", "bitcg"])
def test_neither_an_error_nor_a_guess_names_an_offensive_word(typo):
    with pytest.raises(bitlex.UnknownWordError) as error:
        TABLE[typo]
    assert not offensive([*error.value.suggestions, *TABLE.explain(typo)[0].sources])


def test_offensive_senses_come_for_a_slur_or_on_request_and_are_marked():
    words = bitlex.Dictionary.load()
    plain, every = words.senses("fairy"), words.senses("fairy", offensive=True)
    assert plain == [sense for sense in every if not sense.offensive] != every
    named = words.senses("asshole")
    assert named
    assert all(sense.offensive for sense in pickle.loads(pickle.dumps(named)))
    assert len(named[0]) == 3
