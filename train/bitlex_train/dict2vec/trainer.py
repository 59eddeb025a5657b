"""dict2vec (Tissier, Gravier and Habrard, 2017), and the word2vec models that it extends.

It is skip-gram with two changes. Positive sampling moves each word towards its strong and weak
partners from a dictionary, and controlled negative sampling never pushes it away from them.
"""

import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from bitlex.arrays import Array, Floats
from bitlex.text.oov import ngrams
from bitlex_train.corpus.spool import Corpus
from bitlex_train.dict2vec import sampling, sgd
from bitlex_train.dict2vec.pairs import Pairs
from bitlex_train.dict2vec.partners import Partners, partner_mask
from bitlex_train.progress import Progress, silent
from bitlex_train.settings import Training

_NOISE_POWER = 0.75  # negatives follow this power of the counts, as in word2vec
_MIN_RATE_FACTOR = 1e-4  # of the starting rate, as in word2vec
_MAX_NGRAM = 6  # letters, as in fastText
_MAX_WEIGHT = 1e3  # no healthy run comes near this


class Trainer:
    """Call `run_epoch` until `epoch` reaches the settings' number, or it has `diverged`."""

    def __init__(self, corpus: Corpus, settings: Training, pairs: Pairs | None = None) -> None:
        self._corpus, self._settings = corpus, settings
        self.epoch = 0
        size, counts = len(corpus.words), corpus.counts

        starts, subwords = _subwords(corpus.words, settings.buckets if settings.subwords else 0)
        inputs = sgd.new_rows(int(subwords.max()) + 1, settings.dim)
        np.random.default_rng(settings.seed).random(out=inputs, dtype=np.float32)
        inputs -= 0.5
        inputs /= settings.dim
        inputs[:, settings.dim :] = 0
        self.weights = sgd.Weights(inputs, sgd.new_rows(size, settings.dim), starts, subwords)

        # word2vec's subsampling: the probability that an occurrence of each word is kept.
        rarity = settings.sample * counts.sum() / counts
        keep = np.sqrt(rarity) + rarity if settings.sample else np.ones(size)
        self._keep = keep.astype(np.float32)
        self._noise = sampling.AliasTables.of(sparse.csr_array(counts[None] ** _NOISE_POWER))
        self._paths = sampling.huffman_paths(counts) if settings.hierarchical else None

        self._partners = Partners.of(pairs.all) if pairs and settings.controlled else None
        self._draws: list[tuple[sampling.AliasTables, slice]] = []
        draw_weights: list[float] = []
        if pairs:
            for partners, draws, weight in (
                (pairs.strong, settings.strong_draws, settings.strong_weight),
                (pairs.weak, settings.weak_draws, settings.weak_weight),
            ):
                sampling_weights = partners > 0 if settings.uniform_draws else partners
                columns = slice(len(draw_weights), len(draw_weights) + draws)
                self._draws.append((sampling.AliasTables.of(sampling_weights), columns))
                # The thesis draws again for every context word. One draw for the whole window,
                # weighted by its mean size, has the same expected gradient.
                draw_weights += [weight * (settings.window + 1)] * draws
        padding = [0.0] * (-len(draw_weights) % sgd.GROUP)
        self._pair_weights = np.array(draw_weights + padding, np.float32)

    def run_epoch(self, threads: int = 1, progress: Progress = silent) -> None:
        settings, blocks = self._settings, len(self._corpus.blocks)
        order = np.random.default_rng([settings.seed, self.epoch]).permutation(blocks)
        steps = iter(enumerate(order.tolist(), start=self.epoch * blocks))

        def work(report: Progress) -> None:
            for step, block in steps:
                done = step / (settings.epochs * blocks)
                self._learn(block, step, settings.rate * max(1 - done, _MIN_RATE_FACTOR))
                report("training", done)

        with ThreadPoolExecutor(threads) as pool:
            others = [pool.submit(work, silent) for _ in range(threads - 1)]
            try:
                work(progress)
            finally:
                for _ in steps:  # after Ctrl-C, leave the other threads nothing to do
                    pass
            for other in others:
                other.result()
        self.epoch += 1

    @property
    def diverged(self) -> bool:
        """A run has diverged if a weight is huge or NaN."""
        matrices = (self.weights.inputs, self.weights.outputs)
        return not all(-_MAX_WEIGHT < m.min() <= m.max() < _MAX_WEIGHT for m in matrices)

    def vectors(self) -> Floats:
        """Returns float32[words, dim]."""
        inputs, outputs, starts, subwords = self.weights
        mean_weights = np.repeat(1 / np.diff(starts), np.diff(starts)).astype(np.float32)
        vectors = sparse.csr_array((mean_weights, subwords, starts)) @ inputs
        if self._settings.add_outputs:
            vectors += outputs
            vectors -= vectors.mean(axis=0)  # outputs all lean one way, away from the negatives
        return np.ascontiguousarray(vectors[:, : self._settings.dim])

    def _learn(self, block: int, step: int, rate: float) -> None:
        settings = self._settings
        seeds = np.random.SeedSequence([settings.seed, step]).generate_state(4, np.uint64) >> 2
        seed = iter(seeds.tolist())
        tokens = self._corpus.blocks[block]
        words, windows = sampling.windows(tokens, self._keep, settings.window, next(seed))
        rows, labels = self._targets(words, next(seed))
        pair_rows = np.full((len(words), len(self._pair_weights)), -1, np.int32)
        for tables, columns in self._draws:
            sampling.draw(tables, words, next(seed), pair_rows[:, columns])
        masked = np.zeros((0, 0, 0), bool)
        if self._partners:
            masked = partner_mask(self._partners, words, windows, rows, settings.window)
        plan = sgd.Plan(words, windows, rows, labels, masked, pair_rows, self._pair_weights)
        scratch = sgd.new_scratch(settings.window, settings.dim)
        cbow = settings.model == "cbow"
        sgd.learn(self.weights, plan, settings.window, cbow, rate, scratch)

    def _targets(self, words: Array, seed: int) -> tuple[Array, Array]:
        """Returns the output rows that each word's window predicts, and the label of each."""
        columns = self._paths[0].shape[1] if self._paths else 1 + self._settings.negative
        rows = np.full((len(words), columns + -columns % sgd.GROUP), -1, np.int32)
        labels = np.zeros(rows.shape, np.float32)
        if self._paths:
            rows[:, :columns], labels[:, :columns] = (part[words] for part in self._paths)
        else:
            sampling.negatives(self._noise, words, self._settings.negative, seed, rows)
            labels[:, 0] = 1
        return rows, labels


def _subwords(words: list[str], buckets: int) -> tuple[Array, Array]:
    """Returns each word's input rows: its own, then its hashed n-grams', as in fastText."""
    if not buckets:
        return np.arange(len(words) + 1), np.arange(len(words), dtype=np.int32)
    starts, subwords = [0], []
    for row, word in enumerate(words):
        subwords.append(row)
        grams = (gram for _, gram in ngrams(word) if len(gram) <= _MAX_NGRAM)
        subwords += [len(words) + zlib.crc32(gram.encode()) % buckets for gram in grams]
        starts.append(len(subwords))
    # Only the buckets in use get a row.
    return np.array(starts), np.unique(subwords, return_inverse=True)[1].astype(np.int32)
