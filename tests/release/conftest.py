import shutil

import pytest

from bitlex_cli import main
from bitlex_train.evaluation import words as evaluation
from tests import intents
from tests.device.stored.contents import RELEASES
from tests.train import topics

INPUTS = {
    "corpus.txt": topics.corpus(60),
    "glossary.csv": "word,definition\nreda,redb pizza\nredb,reda\npizza,soup\nsoup,pizza redc\n",
    "keep.txt": "pizza\nsoup\n",
    "notes.txt": "order a pizza\norder a pizza!\nbook a flight\n",
    "scores.txt": "pizza\tsoup\t8\npizza\ttax\t1\nflight\ttrain\t7\n",
    "sentences.tsv": "order a pizza\tbake me bread\t4\nbook a flight\tpay the bill\t1\n",
    "slots.tsv": "label\ttext\nfood\t[pizza](dish)\nfood\ta [soup](dish)\ntravel\ta train\n",
    "questions.txt": ": food\npizza soup flight train\n",
}


@pytest.fixture
def work(tmp_path, monkeypatch):
    """The current folder, with a small input of each kind."""
    for name in ("vectors.bin", "vectors.bin.json", "table.blx", "fitted.blx", "notes.blx"):
        shutil.copy(RELEASES[0] / name, tmp_path)
    for name, text in INPUTS.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "data/eval/wordsim").mkdir(parents=True)
    for name in evaluation.W11:
        shutil.copy(tmp_path / "scores.txt", tmp_path / f"data/eval/wordsim/{name}.txt")
    monkeypatch.setenv("BITLEX_DATA", str(tmp_path / "data"))
    intents.write_tsv(tmp_path / "rows.tsv")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(work, capsys):
    def run(command, status=0):
        found, printed = main(command.split()), capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run
