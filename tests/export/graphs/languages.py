"""A small table that is all that english-1 is not. Its words are model-written."""

import numpy as np

from bitlex import blx
from bitlex.text.tokenise import Tokenizer
from bitlex_export.tables.content import TableContent

BITS = 72
WORDS = """
    und der die das ist für über nicht Haus haus Häuser Häusern Tür Türen Straße Straßen schön
    schöne schönen schöner Größe größer Bücher Buch Büchern Küche Küchen Mädchen Wetter Regen Schirm
    fahren fährt Fahrt Fahrten Zug Züge Zügen Bahn Hof Höfe grün grüne grünen müde Übung Übungen
    Prüfung Prüfungen Rechnung Rechnungen Wohnung Wohnungen Zeitung Zeitungen bestellen Bestellung
    Donaudampfschifffahrtsgesellschaftskapitänsmütze New_York Bad_Tölz e-mail geht's
    café été l'été aujourd'hui người việt tiếng İstanbul ılık οδός οδος σοφός σοφος καλημέρα
    привет новый ёлка йод ёж 한국 사람 안녕하세요 हिन्दी भाषा مرحبا آمن 日 本 が パ 🙂 👍 € 1 2 100
""".split()  # noqa: SIM905


def write(path):
    random = np.random.default_rng(0)
    codes = random.integers(0, 256, (len(WORDS), BITS // 8), np.uint8)
    weights = random.integers(1, 256, len(WORDS), np.uint8)
    content = TableContent(WORDS, codes, weights, Tokenizer.default()).with_guessing()
    learnt = {"alphabet": content.alphabet + "äöüßéйё", "ngrams": content.ngrams}
    endings = [["en", ""], ["n", ""], ["ö", "e"], ["ый", "ая"], ["chen", ""], ["t", "ünen"]]
    content = TableContent(WORDS, codes, weights, content.tokenizer, endings=endings, **learnt)
    blx.write(path, content.sections())
    return path
