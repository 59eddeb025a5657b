"""The recipe of the bundled language packs: `make model`.

    BITLEX_DATA=FOLDER python -m bitlex_export.bundled.languages WORK [CODE...]

Results stay in the folder WORK, and a pack that is there is not made again.
"""

import sys
from pathlib import Path

import bitlex_assets
from bitlex_export import pipeline
from bitlex_export.bundled.sources import Sources, announcer

_TATOEBA = "Tatoeba contributors (tatoeba.org, through www.manythings.org/anki)"
_COMMON_VOICE = "Common Voice contributors"


def make(work: Path, sources: Sources, code: str) -> None:
    sentences, path = sources.data / "sentences", work / f"{bitlex_assets.LANGUAGES[code]}.blx"
    corpus = sorted(sentences.glob(f"{code}/*"))
    if not path.exists():
        made = pipeline.language(
            code,
            path,
            parallel=sorted(sentences.glob(f"parallel/en-{code}.*")),
            corpus=corpus,
            credit="; ".join([_TATOEBA, *[_COMMON_VOICE] * bool(corpus)]),
            cache=work,
            progress=announcer(),
        )
        print(path.name, made["fingerprint"], made["report"])


if __name__ == "__main__":
    for language in sys.argv[2:] or bitlex_assets.LANGUAGES:
        make(Path(sys.argv[1]), Sources.find(Path()), language)
