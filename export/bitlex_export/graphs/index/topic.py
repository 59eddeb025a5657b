"""Tells a question that the collection cannot answer, as `bitlex.index.topic` does."""

from bitlex.index import topic
from bitlex.index.ranking import Ranker
from bitlex_export.graphs.builder.tensor import Tensor, log, maximum, minimum
from bitlex_export.graphs.index.query import Query

# Without the context layer, the cosine of the weighted sums stands in for its own. They are more
# alike by chance. With this factor, the benchmark's collections lose and find what the index does.
OF_SUMS = 0.75


def is_foreign(
    ranker: Ranker, query: Query, words: Tensor, scores: Tensor, cosines: Tensor
) -> Tensor:
    """Returns bool[1], for so many distinct words, and the candidates' scores and cosines."""
    has_stop_word = ((query.weights < topic.STOP_WORD) & (query.counts > 0)).any()
    bar = topic.bar(ranker, minimum(maximum(words, 1), topic.LONGEST), log)
    lacks = scores.max() + topic.COSINE * cosines.max() < bar
    return (words >= topic.SHORTEST) & has_stop_word & lacks
