"""The bundled English tables, starter classifier, word labels and demo texts. Data only.

An asset's name is its `.blx` file's stem. An Android project ships those that its spec names.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
# A released table is never replaced, because fitted classifiers need it. Its successor gets the
# next number.
TABLE = FOLDER / "english-2.blx"
CLASSIFIER = FOLDER / "starter.blx"
USAGE = FOLDER / "usage.json"
DEMO_TEXTS = FOLDER / "demo.tsv"
# By fingerprint, so that a table can be named even where a build has left it out. Oldest first.
TABLE_NAMES = {
    "c93ae54292cb09c5f3b913d1d4a7f73a": "english-1",
    "2f4fdf46ec816fd0823122685e3f2e8f": "english-2",
}
