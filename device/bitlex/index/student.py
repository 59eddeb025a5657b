"""The query encoder of an index that a teacher has coded: it puts a text in the teacher's space.

A text's vector there is a linear map of the table's vector for it, plus a vector for each of its
terms. The desktop fits both to the collection, in `bitlex_train/distill/`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.index import words
from bitlex.kernel import ranking as kernel
from bitlex.sharing import lazy
from bitlex.stack import Stack


@dataclass(frozen=True)
class Student:
    """Terms that came after the teacher are past the end of its arrays, and have no vector."""

    matrix: Array  # int8[bits, DIM]
    term_codes: Codes  # uint8[terms, DIM / 8]: the signs of each one's vector
    term_scales: Floats  # float32[terms]: the size of its numbers

    def encode(self, vector: Ints, terms: Sequence[int]) -> Floats:
        """Returns float32[DIM], of any length, from the table's vector for a text and its terms."""
        count = len(self.term_codes)
        return kernel.project(self._projection, vector, [t for t in terms if 0 <= t < count])

    def select(self, terms: Ints) -> "Student":
        """Returns the student of some ascending terms, which are numbered anew."""
        terms = terms[terms < len(self.term_codes)]
        return Student(self.matrix, self.term_codes[terms], self.term_scales[terms])

    @lazy
    def _projection(self) -> kernel.Projection:
        return kernel.Projection(self.matrix, self.term_codes, self.term_scales)


def read(stack: Stack, texts: Sequence[str]) -> Iterator[tuple[Ints, list[str]]]:
    """Yields what a student reads of each text: the table's vector for it, and its words."""
    vectors = (vector for batch in stack.vectors(texts) for vector in batch)
    batches = stack.reader.read_batches(texts, guess=words.needs_guesses(stack))
    found = (each.all for tokens in batches for each in words.split(stack, tokens))
    return zip(vectors, found, strict=True)
