"""The bundled tables, language packs, dictionary, starter classifier and demo texts. Data only.

An asset's name is its `.blx` file's stem. An Android project ships those that its spec names.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
# The default, for good: users store its codes. A released table or pack is never replaced. A better
# one gets the next number, and callers must name it.
TABLE = FOLDER / "english-2.blx"
CLASSIFIER = FOLDER / "starter.blx"
ASSISTANT = FOLDER / "assistant.blx"
ASK = FOLDER / "ask.blx"  # the model of the app's first tab
REQUESTS = FOLDER / "requests-1.blx"
DICTIONARY = FOLDER / "dictionary.blx"
OFFENSIVE, FORMS = FOLDER / "offensive.txt", FOLDER / "forms.tsv"
OFFENSIVE_LANGUAGES = FOLDER / "offensive-languages.tsv"
DEMO_TEXTS = FOLDER / "demo.tsv"
# By fingerprint, so that a table can be named even where a build has left it out. Oldest first.
TABLE_NAMES = {
    "c93ae54292cb09c5f3b913d1d4a7f73a": "english-1",
    "2f4fdf46ec816fd0823122685e3f2e8f": "english-2",
}
# The pack that each language's code stands for, and all of them by fingerprint.
LANGUAGES = {code: f"{code}-1" for code in ("es", "fr", "de", "pt", "ru", "zh", "ja", "hi", "ar")}
PACK_NAMES = {
    "d8f27b1564d23bc13a55d53f49e0973c": "es-1",
    "7d737f07757d58d2e2f307c201f774d2": "fr-1",
    "93173b32dc59d1f24e1dbef81c3fd456": "de-1",
    "47382e40fe57801540a8e290051f0623": "pt-1",
    "5b02a1e0a991b7b2735c9a40ffcd9bbc": "ru-1",
    "544683654ebf3698baaa6c085032eb7a": "zh-1",
    "61a2f52d482eb89151c636f1b9769409": "ja-1",
    "b28296e4c2475ca9ea007ebb63d326b1": "hi-1",
    "e39ff4ce6db61ca23852fce7a5a0b011": "ar-1",
}
