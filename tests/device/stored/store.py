"""Writes one small file of each kind that users store, and what each holds.

    python -m tests.device.stored.store

Run it once for a release that writes anything differently, and commit the new folder. A folder that
is there is never written again. The vectors come from the bundled table; the texts are
model-written.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import bitlex
from bitlex.text.tokenise import Tokenizer
from bitlex_export import pipeline
from bitlex_files.vectors import sidecar
from bitlex_files.vectors.writer import Vectors
from tests import intents
from tests.device.stored import contents
from tests.device.stored.makers import MADE

NOTES = {
    0: "order a pizza",
    7: "locker 48213 🔑",
    "küche/1": "When does my train leave? " * 13 + "\n\nRenew my passport before the holiday.",
    9: "removed before saving",
}


def store(folder, labelled):
    english, about, tokenize = bitlex.load(), bitlex.info(), Tokenizer.default()
    words = [word for texts in intents.TRAIN.values() for text in texts for word in tokenize(text)]
    words = [*dict.fromkeys(word for word in words if word in english), "Paris", "New_York"]
    floats = np.stack([english.reconstruct(word.split("_")[-1])[:16] for word in words])
    counts = 10_000 // np.arange(1, len(words) + 1)
    sidecar.write(folder / "vectors.bin", Vectors(words, floats), counts, tokenize)
    small = folder / "table.blx"
    credit = {key: about[key] for key in ("licence", "credit")}
    pipeline.binarize(folder / "vectors.bin", small, bits=64, extra_bits=64, **credit)

    pipeline.fit(labelled, folder / "fitted.blx", table=small, max_size=4500, licence="Apache-2.0")
    pipeline.fit(labelled, folder / "fitted-english.blx", max_size=5500)
    pipeline.fit(labelled, folder / "standalone.blx", table=small, standalone=True)
    for suffix in (".onnx", ".tflite"):
        pipeline.export(folder / "fitted.blx", folder / f"fitted{suffix}", input="codes")
    for ending, table in (("", bitlex.load(small)), ("-english", english)):
        few = {label: texts[:3] for label, texts in intents.TRAIN.items()}
        bitlex.Classifier.teach(table, few).save(folder / f"taught{ending}.blx")
        notes = bitlex.TextIndex(table)
        notes.add(NOTES.values(), ids=NOTES)
        notes.remove(9)
        notes.save(folder / f"notes{ending}.blx")
    named = bitlex.TextIndex(bitlex.load(small))
    named.add({"a.md": "# Food\norder a pizza"}, metadata=[{"year": 2026, "tags": ["to do"]}])
    named.save(folder / "notes-named.blx")
    pipeline.fit(labelled, folder / "several.blx", table=small, max_size=4500, multi_label=True)
    for name in MADE.keys() - {"context_index"}:  # notes-english.blx is one
        # After table.blx by name, as some have its fingerprint and the first such file is taken.
        MADE[name](bitlex.load(small), folder / f"with_{name}.blx")
    held = {path.name: contents.of(path) for path in sorted(folder.glob("*.blx"))}
    lines = (f"{json.dumps(name)}: {json.dumps(held[name])}" for name in held)
    (folder / "contents.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    (release := Path(__file__).parent / bitlex.__version__).mkdir()
    with TemporaryDirectory() as scratch:
        store(release, intents.write_tsv(Path(scratch, "rows.tsv")))
