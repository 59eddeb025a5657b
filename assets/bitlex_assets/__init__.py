"""The bundled English table, starter classifier and demo texts. Data only."""

from pathlib import Path

FOLDER = Path(__file__).parent
# A released table is never replaced, because fitted classifiers need it. Its successor gets the
# next number.
TABLE = FOLDER / "english-1.blx"
CLASSIFIER = FOLDER / "starter.blx"
DEMO_TEXTS = FOLDER / "demo.tsv"
