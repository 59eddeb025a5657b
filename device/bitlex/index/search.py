"""From a query to its hits: read it, find candidates, score them, and keep each note's best."""

from functools import partial
from itertools import islice

import numpy as np

from bitlex.arrays import Floats, Ints, distinct
from bitlex.index import candidates, query, spans, topic
from bitlex.index.hit import Hit, Source, found
from bitlex.index.notes import Notes
from bitlex.index.passages import trimmed
from bitlex.kernel import ranking as kernel
from bitlex.kernel import runs

# Of each kind. More are tried where the pages of a few long notes crowd the others out.
_CANDIDATES = (40, 400, 4000, 40_000)


def search(notes: Notes, text: str, k: int, numbers: "Ints | None") -> list[Hit]:
    """Returns the best hits. `numbers` are the only notes allowed: live, distinct and ascending."""
    store = notes.store
    if not k or not len(store) or not len(store.terms):
        return []
    ranker = notes.ranker
    if not (parsed := query.read(store, text, ranker.min_cosine)):
        return []
    among = None if numbers is None else runs.select(store.notes.values, numbers)[0]
    scoring = ranker.scoring(parsed)
    boosts = [word.boost for word in scoring.query.words]
    titled = _titled_pages(notes, text, max(k, _CANDIDATES[0]), numbers)
    taught = ranker.taught(parsed, among)
    for count in _CANDIDATES:
        # The more of the score a teacher's codes have already given, the fewer pages can win.
        count = max(round(count * (1 - taught.share)), k) if taught else max(count, 2 * k)
        pages = candidates.find(ranker, parsed, boosts, count, among, taught)
        pages = distinct(np.append(pages, titled)) if titled else pages
        scores, passages = kernel.score(ranker.corpus, *scoring, pages)
        scores = ranker.reranked(parsed, scoring, scores, passages)
        scores = taught.blended(scores, pages) if taught else scores
        if titled:
            scores[pages.searchsorted(titled)] += 1
        best = _best(store.notes.values.searchsorted(pages, "right") - 1, scores, k)
        if len(best) == min(k, np.count_nonzero(scores)) or len(pages) == len(store):
            break
    # Whether a question is on topic does not depend on the notes that a filter leaves.
    if topic.is_foreign(ranker, parsed, scores, passages) and (
        numbers is None or not search(notes, text, 1, None)
    ):
        return []

    hits = []
    for note, at in best.items():
        whole = notes.texts.strings.raw(note).decode(errors="replace")
        start, end = trimmed(whole, *store.spans.values[passages[at]].tolist())
        hit = Hit(notes.ids.item(note), whole, min(scores.item(at), 1.0), whole[start:end])
        find = partial(spans.find, ranker, scoring, parsed.words, note, whole, passages.item(at))
        hits.append(found(hit, Source(start, notes.metadata.strings.raw(note), find)))
    return hits


def _titled_pages(notes: Notes, text: str, most: int, numbers: "Ints | None") -> list[int]:
    """Returns the first pages of the allowed notes whose title is the query. They come first."""
    allowed = (note for note in notes.titled(text) if numbers is None or note in numbers)
    return [*map(notes.store.notes.item, islice(allowed, most))]


def _best(owners: Ints, scores: Floats, k: int) -> dict[int, int]:
    """Returns up to `k` notes, best first, each with the place of its best page."""
    order = (-scores).argsort(kind="stable")[: np.count_nonzero(scores)]
    best: dict[int, int] = {}
    for note, at in zip(owners[order].tolist(), order.tolist(), strict=True):
        best.setdefault(note, at)
        if len(best) == k:
            break
    return best
