"""The models that bitlex is measured beside. `train` is (texts, labels)."""

import ctypes
import random
import tempfile
from functools import cache
from pathlib import Path

import fasttext
import huggingface_hub
import numpy as np
import wordllama
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from bitlex.text.tokenise import Tokenizer
from bitlex_export.teacher.model import Teacher

GRID = [
    {"epoch": 25, "lr": 0.5, "wordNgrams": 1},
    {"epoch": 25, "lr": 0.5, "wordNgrams": 2},
    {"epoch": 50, "lr": 1.0, "wordNgrams": 2},
    {"epoch": 10, "lr": 0.2, "wordNgrams": 2},
]
FEW_SHOT_GRID = [
    {"epoch": 50, "lr": 1.0, "wordNgrams": 1},
    {"epoch": 150, "lr": 1.0, "wordNgrams": 1},
    {"epoch": 150, "lr": 1.0, "wordNgrams": 2},
]
PRETRAINED_DIM = 128
MINILM = "Xenova/all-MiniLM-L6-v2"
scratch = tempfile.TemporaryDirectory()


def spaced(text):
    """fastText splits at spaces alone, so it is given bitlex's tokens."""
    return " ".join(Tokenizer.default()(text))


def fasttext_file(texts, labels):
    """A text has one label, or a tuple of them."""
    tags = ([some] if isinstance(some, str) else some for some in labels)
    tagged = (" ".join(f"__label__{tag}" for tag in some) for some in tags)
    lines = [f"{b} {spaced(a)}\n" for a, b in zip(texts, tagged, strict=True)]
    random.Random(0).shuffle(lines)
    path = Path(scratch.name, "train.txt")
    path.write_text("".join(lines), encoding="utf-8")
    return str(path)


def train_fasttext(path, **settings):
    # On one thread fastText initialises a tenth of its input matrix, and ends in NaN if the rest is
    # used memory. A matrix with buckets is fresh from the system; glibc can clear a smaller one.
    mallopt, perturb = ctypes.CDLL(None).mallopt, -6
    mallopt(perturb, 0xFF if settings.get("wordNgrams", 1) == 1 else 0)
    model = fasttext.train_supervised(path, thread=1, verbose=0, bucket=500_000, **settings)
    mallopt(perturb, 0)
    return model


def fasttext_answers(model, texts):
    found, _ = model.predict([spaced(text) for text in texts])
    return [labels[0].removeprefix("__label__") if labels else "" for labels in found]


def tuned(grid, train, validation):
    """The settings that do best on the validation rows."""
    path, (texts, labels) = fasttext_file(*train), validation

    def right(settings):
        answers = fasttext_answers(train_fasttext(path, **settings), texts)
        return np.mean(np.array(answers) == labels)

    return max(grid, key=right)


def fasttext_probabilities(model, texts, labels):
    """[texts, labels]: the probabilities of a one-versus-all model."""
    # Its inner call: under numpy 2, `predict` gives a text's first probability for every label.
    found = (model.f.predict(f"{spaced(text)}\n", -1, 0.0, "strict") for text in texts)
    rows = ({label: share for share, label in pairs} for pairs in found)
    return np.array([[row.get(f"__label__{label}", 0) for label in labels] for row in rows])


def quantise(model, path, size):
    """Cut a model down to about this many bytes, with retraining. Returns its true size."""
    fixed, row = 104_000 + 420 * len(model.labels), 63  # centroids and outputs; codes and key
    model.quantize(input=path, cutoff=(size - fixed) // row, retrain=True, qnorm=True, thread=1)
    saved = Path(scratch.name, "model.ftz")
    model.save_model(str(saved))
    return saved.stat().st_size


def tf_idf(train, texts):
    counter = TfidfVectorizer(token_pattern=r"\w+", ngram_range=(1, 2), sublinear_tf=True)
    return make_pipeline(counter, LinearSVC(random_state=0)).fit(*train).predict(texts).tolist()


@cache
def llama():
    return wordllama.WordLlama.load(
        cache_dir=Path(wordllama.__file__).parent, disable_download=True
    )


def minilm():
    """all-MiniLM-L6-v2 in int8 on one thread, with nothing remembered, and its file's bytes."""
    encoder = Teacher(MINILM, Path(tempfile.mkdtemp(dir=scratch.name)))
    path = huggingface_hub.hf_hub_download(MINILM, "onnx/model_quantized.onnx")
    return encoder, Path(path).stat().st_size


def wordllama_regression(train, texts):
    model = LogisticRegression(C=10, max_iter=300).fit(llama().embed(train[0], norm=True), train[1])
    return model.predict(llama().embed(texts, norm=True)).tolist()


def pretrained_fasttext(train, texts):
    """It starts from WordLlama's vector for each word that it will meet."""
    words = sorted({word for text in (*train[0], *texts) for word in spaced(text).split()})
    vectors = llama().embed(words)[:, :PRETRAINED_DIM]
    vectors /= np.linalg.norm(vectors, axis=1).mean()
    layout = "%s" + " %.3f" * PRETRAINED_DIM + "\n"
    rows = (layout % (word, *row) for word, row in zip(words, vectors.tolist(), strict=True))
    path = Path(scratch.name, "words.vec")
    path.write_text(f"{len(words)} {PRETRAINED_DIM}\n{''.join(rows)}", encoding="utf-8")
    settings = {"epoch": 50, "lr": 1.0, "dim": PRETRAINED_DIM, "pretrainedVectors": str(path)}
    return fasttext_answers(train_fasttext(fasttext_file(*train), **settings), texts)
