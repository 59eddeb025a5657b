"""From a query's tokens to its hits: read it, find candidates, score them, and keep the best."""

from itertools import chain

import numpy as np

from bitlex import blx
from bitlex.errors import BitlexError
from bitlex.index import headings, storage
from bitlex.index.matching import FOLDED, SHORT_QUERY
from bitlex.index.notes import Notes
from bitlex.index.passages import trimmed
from bitlex.index.ranking import MIN_FIT
from bitlex.kernel import runs
from bitlex.stack import Stack
from bitlex_export.graphs.builder.lookup import HashMap, gather
from bitlex_export.graphs.builder.sequences import before
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    concatenate,
    constant,
    minimum,
    top_k,
    when,
    where,
    zeros,
)
from bitlex_export.graphs.index import (
    candidates,
    dense,
    kernel,
    matching,
    operators,
    query,
    spelling,
    topic,
)
from bitlex_export.graphs.index.candidates import ABOVE_ALL
from bitlex_export.graphs.index.pages import Candidates, Pages
from bitlex_export.graphs.index.postings import Postings
from bitlex_export.graphs.index.ranking import Scoring, context_cosines, floats
from bitlex_export.graphs.index.terms import Terms, numbering
from bitlex_export.graphs.network import encoder
from bitlex_export.graphs.text import hashing
from bitlex_export.graphs.text.tokens import Spans, Tokens

_MOST_PASSAGES = 100_000
_HITS, _MOST_HITS = 10, 100
_FEW_PASSAGES = 2_500
_EXCLUDED_POSTINGS = 4  # for each page


def check_size(file: blx.File) -> None:
    """Raises BitlexError for an index that is too large, without reading it."""
    if (passages := storage.part_of(file).field("passages", int)) > _MOST_PASSAGES:
        raise BitlexError(
            f"{file.name}: a graph holds up to {_MOST_PASSAGES:,} passages, found {passages:,}; "
            "split the documents among several indexes"
        )


class Searcher:
    """It holds the arrays of an index as it was read from a file, which has no dead notes."""

    def __init__(self, notes: Notes, k: int | None = None) -> None:
        if not 1 <= (k := _HITS if k is None else k) <= _MOST_HITS:
            raise BitlexError(f"--topn must be from 1 to {_MOST_HITS}, found {k:,}")
        if not len(notes.store.terms):
            raise BitlexError("the index has no word to search for")
        self.notes, self._k, store = notes, k, notes.store
        # Among many long pages the layer has little say, and is not worth its size and its time.
        is_short = query.WORDS / notes.ranker.mean_page > 2 * MIN_FIT
        is_small = notes.ranker.passage_count <= _FEW_PASSAGES
        self.uses_context = (is_short or is_small) and bool(store.stack.encoder.context)
        # Only the layer and the packs have a use for the phrases of a longer query.
        self.phrases_up_to = None if self.uses_context or store.stack.others else SHORT_QUERY
        numbers, texts = numbering(store), list(notes.texts.strings)
        self._spellings = matching.Spellings(notes.ranker, numbers)
        self._postings, self._pages = Postings(notes.ranker, numbers), Pages(store, numbers, k)
        self._retriever = candidates.Retriever(store, self._pages.count)
        if store.dense:
            self._student = dense.Student(store, store.dense, numbers)
        self._options, bounds = operators.options_in(texts), store.notes.values

        titles = chain.from_iterable(map(headings.titles, texts))  # two for each note
        hashes = hashing.hash_strings(
            [spelling.plain_text(store.stack.tokenizer, t) for t in titles]
        )
        titled = np.flatnonzero(hashes)
        self._titles = HashMap(hashes[titled], bounds[titled // 2], missing=len(store))
        owners = np.arange(notes.count).repeat(np.diff(store.pages.values[bounds]))
        spans = zip(owners.tolist(), store.spans.values.tolist(), strict=True)
        self._spans = np.array([trimmed(texts[note], *span) for note, span in spans])
        self._ids = [str(id).encode(errors="replace") for id in notes.listed_ids()]

    def outputs(self, stack: Stack, tokens: Tokens) -> dict[str, Tensor]:
        """`stack` is the table inside the graph, which has read the tokens."""
        ranker, store = self.notes.ranker, self.notes.store
        terms, plain = Terms(ranker, stack.language), spelling.plain(tokens.spans)
        marks = operators.read(tokens, self._options)
        parsed = query.read(store.stack, terms, self._spellings, tokens, plain, marks)
        in_context = self.uses_context and bool(stack.encoder.context)
        reranks = in_context and not store.dense
        scoring = Scoring(ranker, parsed, self._postings.frequencies(parsed.terms), reranks)
        if in_context:
            weights = where(marks.excluded, 0, tokens.weights)
            vector = encoder.vector(stack.encoder, tokens.codes, weights)
        else:
            vector = scoring.known_sums

        rough = candidates.by_terms(self._postings, len(store), parsed.matches, scoring.boosts)
        titled = self._titled(plain)
        rough += bincount(titled, len(store) + 1, constant(ABOVE_ALL, np.float32))[:-1]
        allowed = self._allowed(tokens, plain, marks.excluded, terms.missing)
        if store.dense:
            taught = self._student.encode(vector, parsed, is_sum=not in_context)
            found = self._retriever.by_teacher(rough, allowed, scoring, taught, store.dense)
            rows, chosen, nearest = found
        else:
            rows, chosen = self._retriever.by_sums(rough, allowed, scoring)

        pages = self._pages.read(chosen)
        scored = kernel.score(ranker, terms, parsed, scoring, pages)
        scores, passages = scored.scores, pages.best_passages(scored.local)
        cosines = scored.cosines * topic.OF_SUMS
        if in_context:
            cosines = context_cosines(store, vector, passages)
        if store.dense:
            scores = scoring.blended(scores, where(pages.is_read, nearest, 0))
        elif reranks:
            scores = scoring.reranked(scores, cosines)
        scores += floats(chosen == titled)
        is_foreign = topic.is_foreign(ranker, parsed, scoring.words, scores, cosines)
        scores = _with_phrases(scores, tokens, marks, parsed, scored, pages) * allowed[rows]
        return self._hits(where(tokens.spans.truncated | is_foreign, 0, scores), rows, passages)

    def _titled(self, plain: Spans) -> Tensor:
        """Returns int32[1]: the first page of a note whose title is the query, or else no page."""
        values = hashing.character_values(plain.points) * hashing.MULTIPLIERS[: len(plain.points)]
        return self._titles[values.sum()]

    def _allowed(self, tokens: Tokens, plain: Spans, excluded: Tensor, missing: int) -> Tensor:
        """Returns float32[notes]: 0 for a note with an excluded word, or for all if in doubt."""

        def exclude() -> State:
            sizes = where(excluded, minimum(plain.sizes, spelling.LONGEST), 0)
            places = self._spellings.find(spelling.hash_runs(plain.points, plain.starts, sizes))
            found, kinds = self._spellings.whole(places, sizes, tokens.hashes)
            found = where(kinds < matching.PART, found, missing).reshape(-1)
            budget = _EXCLUDED_POSTINGS * len(self.notes.store)
            gains, fits = self._postings.accumulate(found, floats(found < missing), budget)
            return (floats((self._retriever.of_notes(gains) == 0) & fits[-1:]),)

        return when(excluded.any(), exclude, constant(np.ones(self.notes.count), np.float32))[0]

    def _hits(self, scores: Tensor, rows: Tensor, passages: Tensor) -> dict[str, Tensor]:
        """Returns the outputs for the best candidates. There may be fewer of those than hits."""
        scores = concatenate([scores, zeros(self._k, dtype=np.float32)])
        best = top_k(scores, self._k)
        scores, best = minimum(scores[best], 1), minimum(best, len(rows) - 1)
        is_hit, rows = scores > 0, rows[best]
        # Each id ends in a zero, as a C string does. The last is that of no note.
        sizes, ids = np.array([*map(len, self._ids), 0]) + 1, b"\0".join([*self._ids, b"", b""])
        named, bounds = where(is_hit, rows, self.notes.count).reshape(-1, 1), runs.bounds_of(sizes)
        places = gather(bounds, named) + np.arange(sizes.max())
        places = minimum(places, gather(bounds, named + 1) - 1)
        return {
            "answered": is_hit[:1].astype(np.int32),
            "rows": where(is_hit, rows, -1),
            "scores": scores,
            "ids": constant(np.frombuffer(ids, np.uint8))[places],
            "spans": where(is_hit.reshape(-1, 1), gather(self._spans, passages[best]), 0),
        }


def _with_phrases(
    scores: Tensor,
    tokens: Tokens,
    marks: operators.Operators,
    parsed: query.Query,
    scored: kernel.Scored,
    pages: Candidates,
) -> Tensor:
    """Keeps the pages that have the quoted words, each right after the one before it."""

    def keep() -> State:
        phrases, live = marks.phrases, parsed.counts > 0
        quoted = live & (phrases > 0)[parsed.tokens]
        joined = quoted & (phrases == before(phrases))[parsed.tokens]
        joined &= parsed.follows.sum(axis=1).reshape(-1) > 0
        apart = pages.by_page(scored.pairs).max(axis=1) < np.float32(FOLDED) ** 2
        lacking = ((quoted & (scored.words < FOLDED)) | (joined & apart)).sum(axis=2).reshape(-1)
        # A question may quote what its answer words otherwise.
        unquoted = ((tokens.spans.sizes > 0) & ~marks.excluded & (phrases == 0)).sum()
        is_text = (unquoted > SHORT_QUERY) & ~(lacking == 0).any()
        return (where((lacking == 0) | is_text, scores, 0),)

    return when(marks.phrases.sum() > 0, keep, scores)[0]
