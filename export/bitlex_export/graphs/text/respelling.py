"""How a language respells a text to look it up: ß is ss, 貓 is 猫, and a vowel mark goes."""

from bitlex.text.respelling import Respelling
from bitlex_export.graphs.builder.sequences import prefix_sums
from bitlex_export.graphs.builder.tensor import minimum
from bitlex_export.graphs.text.normalise import Translation
from bitlex_export.graphs.text.tokens import Spans


def applied(respelling: Respelling, spans: Spans) -> Spans:
    """Returns the same tokens in the respelt text, which is truncated if it has grown too long."""
    translation = Translation({chr(point): to for point, to in respelling.items()})
    points, sizes = translation(spans.points)
    offsets = prefix_sums(sizes)
    starts, ends = (minimum(offsets[at], len(points)) for at in (spans.starts, spans.ends))
    overflows = ((offsets[spans.ends] > len(points)) & (spans.sizes > 0)).any()
    return Spans(points, starts, ends, spans.truncated | overflows)
