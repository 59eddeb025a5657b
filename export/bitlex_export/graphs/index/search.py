"""From a query's tokens to its hits: read it, find candidates, score them, and keep the best."""

from itertools import chain

import numpy as np

from bitlex import blx
from bitlex.errors import BitlexError
from bitlex.index import headings, storage
from bitlex.index.matching import FOLDED, SHORT_QUERY
from bitlex.index.notes import Notes
from bitlex.index.ranking import MIN_FIT
from bitlex.stack import Stack
from bitlex_export.graphs.builder.lookup import HashMap
from bitlex_export.graphs.builder.sequences import before
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    constant,
    minimum,
    when,
    where,
)
from bitlex_export.graphs.index import (
    candidates,
    dense,
    hits,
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
_FEW_PASSAGES = 2_500  # whose codes and the layer leave room in 4 MB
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
        self._options = operators.options_in(texts)
        titles = chain.from_iterable(map(headings.titles, texts))  # two for each note
        keys = [spelling.plain_text(store.stack.tokenizer, title) for title in titles]
        titled = np.flatnonzero(hashes := hashing.hash_strings(keys))
        self._titles = HashMap(hashes[titled], store.notes.values[titled // 2], missing=len(store))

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
            scores = scoring.blended(scores, where(pages.has_words, nearest, 0))
        elif reranks:
            scores = scoring.reranked(scores, cosines)
        scores += floats(chosen == titled)
        is_foreign = topic.is_foreign(ranker, parsed, scoring.words, scores, cosines)
        scores = _with_phrases(scores, tokens, marks, parsed, scored, pages) * allowed[rows]
        scores = where(tokens.spans.truncated | is_foreign, 0, scores)
        return hits.outputs(self.notes, self._k, scores, rows, passages)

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
