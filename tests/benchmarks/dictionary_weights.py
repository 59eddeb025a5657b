"""Fits the weights in `bitlex.dictionary.ranking`, by the likelihood of the right word.

Usage: python -m tests.benchmarks.dictionary_weights

The weights in use choose the candidates, so run it again after a large change.
"""

import random

import numpy as np
from scipy.optimize import minimize

import bitlex
from bitlex.dictionary.meanings import key
from bitlex.dictionary.ranking import TextFeatures, WordFeatures
from tests.benchmarks import dictionary as benchmark

GLOSSARY_QUERIES = 1500


def queries(words):
    """Yields a query's weight, its right words, its text, and the words whose wordings are hidden.

    A model wrote both the descriptions and the wordings, so they are more alike than a user's will
    be. People's definitions and hidden wordings keep the ranker from relying on that.
    """
    for right, text in benchmark.descriptions(benchmark.DEVELOPMENT):
        yield 1, right, text, ()
        yield 0.5, right, text, right
    for right, text in benchmark.held_out(words, benchmark.TUNING_FOLD):
        yield 0.6, right, text, ()
    wordings = benchmark.descriptions(benchmark.WORDINGS)
    for right, text in random.Random(0).sample(wordings, GLOSSARY_QUERIES):
        yield 0.15, right, text, right


def examples(words):
    """Yields a query's weight, its answers' features, and which answers are right."""
    glossary = benchmark.Glossary(words)
    for weight, right, text, hidden in queries(words):
        with glossary.without(hidden):
            answers = words._search.answers(text, benchmark.K)
        if answers and any(is_right := [key(word) in right for word in answers.words]):
            yield weight, answers.features, is_right


def fit(weights, features, is_right):
    sizes = [*map(len, features)]
    starts, weights = np.cumsum([0, *sizes[:-1]]), np.divide(weights, sum(weights))
    features, is_right = np.vstack(features), np.concatenate(is_right)
    deviations = features.std(axis=0)
    features = (features - features.mean(axis=0)) / deviations

    def loss_and_gradient(coefficients):
        odds = np.exp(features @ coefficients)
        every, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
        errors = (weights / every).repeat(sizes) - is_right * (weights / right).repeat(sizes)
        return weights @ np.log(every / right), (odds * errors) @ features

    start = np.zeros(features.shape[1])
    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x / deviations


def main():
    fitted = iter(fit(*zip(*examples(bitlex.Dictionary.load()), strict=True)))
    for kind in (TextFeatures, WordFeatures):
        print(f"{kind.__name__}({', '.join(f'{next(fitted):.3g}' for _ in kind._fields)})")


if __name__ == "__main__":
    main()
