"""The screens that draw codes: a word's neighbours, Analogy and Compare."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bitlex
from bitlex_app.logic.wording import quoted

WORDS = ("guitar", "volcano", "happy")
ANALOGIES = (("man", "king", "woman"), ("dog", "puppy", "cat"), ("spain", "spanish", "italy"))
PAIRS = (("car", "truck"), ("car", "banana"), ("a cheap flight", "low airfare"))

_SHOWN = 30


class Word(NamedTuple):
    word: str
    similarity: float
    bits: bytes  # one for each bit: 0 or 1, plus 2 where it differs from the query's


@dataclass(frozen=True)
class Answer:
    words: list[Word] = field(default_factory=list)
    remark: str = ""  # how the text was read, or why there is no answer


@dataclass(frozen=True)
class Comparison:
    score: float | None = None
    verdict: str = ""
    bits: bytes = b""  # as in `Word`
    agreeing: int = 0  # `score` is their share of the bits
    remark: str = ""


def neighbours(table: "bitlex.Table", text: str) -> Answer:
    """Returns a word or a text, followed by its nearest neighbours."""
    if not (text := text.strip()):
        return Answer()
    if (read := _encode(table, text)) is None:
        return Answer(remark=f"No meaning is known for {quoted(text)}.")
    word, code = read
    found = table.most_similar(word if word in table else code, topn=_SHOWN, forms=False)
    itself = Word(word, 1.0, _compared_bits(code, code))
    return Answer([itself, *_listed(table, found, code)], remark(table, text))


def analogy(table: "bitlex.Table", a: str, b: str, c: str) -> Answer:
    """Solves "a is to b as c is to what?"."""
    texts, terms = [text.strip() for text in (a, b, c)], []
    for text in filter(None, texts):
        if (read := _encode(table, text)) is None:
            return Answer(remark=f"No meaning is known for {quoted(text)}.")
        terms.append(read[0] if read[0] in table else read[1])
    if len(terms) < 3:
        return Answer()
    found = table.most_similar(terms[1:], terms[:1], topn=10)
    if "".join(texts).isascii():  # the table also has letters and signs, which answer no analogy
        found = [(word, similarity) for word, similarity in found if len(word) > 1]
    return Answer(_listed(table, found, None), remark(table, *(t for t in texts if t not in table)))


def compare(table: "bitlex.Table", a: str, b: str) -> Comparison:
    texts, codes = (a.strip(), b.strip()), []
    for text in filter(None, texts):
        if (read := _encode(table, text)) is None:
            return Comparison(remark=f"No meaning is known for {quoted(text)}.")
        codes.append(read[1])
    if len(codes) < 2:
        return Comparison()
    phrases = [text for text in texts if text not in table]
    score = table.similarity(*codes)
    steps = ((0.95, "Much the same"), (0.75, "Very close"), (0.6, "Related"), (0, "Unrelated"))
    verdict = next(verdict for minimum, verdict in steps if score >= minimum)
    bits = _compared_bits(*codes)
    return Comparison(score, verdict, bits, sum(bit < 2 for bit in bits), remark(table, *phrases))


def remark(table: "bitlex.Table", *texts: str) -> str:
    """Says in a sentence or two which tokens were guessed and which are out of vocabulary."""
    tokens = {token.text: token for text in texts for token in table.explain(text)}.values()
    guesses = [
        f"{quoted(token.text)} as "
        + (f"“{' + '.join(token.sources)}”" if token.sources else "it is spelt")
        for token in tokens
        if token.status == "guessed"
    ]
    unknown = [quoted(token.text) for token in tokens if token.status == "ignored"]
    parts = (("Read", guesses), ("No meaning is known for", unknown))
    return " ".join(f"{lead} {_some(items)}." for lead, items in parts if items)


def _encode(table: "bitlex.Table", text: str) -> tuple[str, Any] | None:
    """Returns the text, or its spelling correction, with its code."""
    if text in table:
        return text, table[text]
    tokens = table.explain(text)
    if len(tokens) == 1 and len(tokens[0].sources) == 1:
        return tokens[0].sources[0], table[tokens[0].sources[0]]
    code, usable = table.encode(text, return_mask=True)
    return (text, code) if usable else None


def _listed(table: "bitlex.Table", found: list[tuple[str, float]], query: Any) -> list[Word]:
    codes = (table[word] for word, _ in found)
    return [
        Word(word, similarity, _compared_bits(code, code if query is None else query))
        for (word, similarity), code in zip(found, codes, strict=True)
    ]


def _compared_bits(code: Any, other: Any) -> bytes:
    import numpy as np  # not before the first frame

    return bytes(np.unpackbits(code) + 2 * np.unpackbits(code ^ other))


def _some(items: list[str]) -> str:
    return ", ".join(items[:3]) + (f" and {len(items) - 3} more" if len(items) > 3 else "")
