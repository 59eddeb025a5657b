"""The bundled tables, language packs, starter classifier, word labels and demo texts. Data only.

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
# The newest pack of each language, and all of them by fingerprint.
LANGUAGES = {code: f"{code}-1" for code in ("es", "fr", "de", "pt", "ru", "zh", "ja", "hi", "ar")}
PACK_NAMES = {
    "055f74ec23e21fc2e3715ea6616d23b5": "es-1",
    "2d39a118099930d3ab4ee6e42253647b": "fr-1",
    "c5fc41cf637af7110b589f1082b7f1d6": "de-1",
    "b62377dbcc0dae1288ca642532abd556": "pt-1",
    "0e84d6bd08a537a9e070bbe454012d60": "ru-1",
    "f39d69c32e1ec97cce139d6e09ca5e14": "zh-1",
    "5b348fafd1561bb6c245f581c1b5321a": "ja-1",
    "dc3bd0950632a6b08268df86d31c3966": "hi-1",
    "da803e293707593a93bc7cd77631bb50": "ar-1",
}
