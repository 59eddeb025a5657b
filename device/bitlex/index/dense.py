"""Dense retrieval: a teacher's code for each chunk of each page, and the student for queries.

A note that comes later has no teacher, so the student codes it.
"""

from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeAlias

import numpy as np

from bitlex import blx
from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.codec import unit
from bitlex.index import student
from bitlex.index.chunks import Chunk
from bitlex.index.columns import Column
from bitlex.index.student import Student
from bitlex.index.terms import Numberer, Terms
from bitlex.kernel import ranking as kernel
from bitlex.kernel import runs
from bitlex.kernel.ranking import DIM
from bitlex.stack import Stack

Pages: TypeAlias = list[list[Chunk]]

_STUDENT_ARRAYS = ("teacher_map", "teacher_word_codes", "teacher_word_scales")
ARRAYS = ("teacher_codes", "teacher_scales", "teacher_sizes", *_STUDENT_ARRAYS)

_STEP = 0.335  # standard deviations from level to level: the least error for a Gaussian (Max, 1960)
# A query is nearer to the student's own codes than to the teacher's. At this weight the notes that
# it has coded lose as much as the others do, in the benchmark's collections.
_STUDENT = 0.92


@dataclass(frozen=True)
class Dense:
    teacher: str  # its name
    student: Student
    pages: Column  # bounds, in chunks. Every page has one
    codes: Column  # uint8[chunks, DIM / 2]: see `kernel.levels`
    scales: Column  # float32[chunks]: they turn a product with those levels into a weighted cosine

    @classmethod
    def of(cls, teacher: str, student: Student, pages: Pages, vectors: Floats) -> "Dense":
        """`vectors` are the teacher's for the pages' chunks, in the student's space."""
        bounds = runs.bounds_of(np.array([*map(len, pages)]))
        return cls(teacher, student, *map(Column, (bounds, *_quantised(pages, vectors))))

    @classmethod
    def read(cls, part: blx.Part, bits: int, pages: int, terms: int) -> "Dense":
        """The kernel trusts what is checked here."""
        codes = part.array("teacher_codes", np.uint8, None, DIM // 2)
        scales = part.array("teacher_scales", np.float32, len(codes))
        sizes = part.array("teacher_sizes", np.uint8, pages)
        term_codes = part.array("teacher_word_codes", np.uint8, None, DIM // 8)
        term_scales = part.array("teacher_word_scales", np.float32, len(term_codes))
        bounds, finite = runs.bounds_of(sizes), (abs(a) < 1 << 30 for a in (scales, term_scales))
        if not sizes.all() or bounds[-1] != len(codes) or len(term_codes) > terms:
            raise part.file.damaged("its teacher's codes do not fit its notes and words")
        if not all(map(np.all, finite)):
            raise part.file.damaged("a scale of its teacher's codes is out of range")
        fitted = Student(part.array("teacher_map", np.int8, bits, DIM), term_codes, term_scales)
        return cls(part.field("teacher", str), fitted, *map(Column, (bounds, codes, scales)))

    def arrays(self) -> dict[str, Array]:
        """Returns its arrays by name, as a file holds them."""
        own = (self.codes.values, self.scales.values, np.diff(self.pages.values).astype(np.uint8))
        fitted = (self.student.matrix, self.student.term_codes, self.student.term_scales)
        return dict(zip(ARRAYS, (*own, *fitted), strict=True))

    def cosines(self, vector: Ints, terms: list[int]) -> Floats:
        """Returns a query's cosine with the nearest chunk of each page, dead or alive."""
        query = self.student.encode(vector, terms)
        return kernel.scan(self.codes.values, self.scales.values, self.pages.values, query)

    def plus(self, stack: Stack, terms: Terms, pages: Pages) -> "Dense":
        """Returns it with further pages, whose words are among the terms."""
        numbers = Numberer(terms)
        vectors = [
            self.student.encode(vector, [*map(numbers.__getitem__, words)])
            for vector, words in student.read(stack, [chunk.text for chunk in chain(*pages)])
        ]
        codes, scales = _quantised(pages, np.array(vectors))
        return replace(
            self,
            pages=self.pages.plus_runs([*map(len, pages)]),
            codes=self.codes.plus(codes),
            scales=self.scales.plus(_STUDENT * scales),
        )

    def select(self, pages: Ints, terms: Ints) -> "Dense":
        """Returns these pages in this order, and the vectors of these ascending terms."""
        rows, bounds = runs.select(self.pages.values, pages)
        columns = (bounds, self.codes.values.take(rows, 0), self.scales.values[rows])
        return Dense(self.teacher, self.student.select(terms), *map(Column, columns))

    def vectors(self) -> Floats:
        """Returns float32[chunks, DIM], whose products with a unit vector are its cosines."""
        return kernel.levels(self.codes.values) * self.scales.values[:, None]


def _quantised(pages: Pages, vectors: Floats) -> tuple[Codes, Floats]:
    """Returns the codes and scales of some chunks. One with no word gets a scale of zero."""
    weights = np.array([chunk.weight for chunk in chain(*pages)], np.float32) * vectors.any(axis=1)
    nibbles = np.floor(unit(vectors) * (DIM**0.5 / _STEP) + 8).clip(0, 15).astype(np.uint8)
    codes = nibbles[:, : DIM // 2] << 4 | nibbles[:, DIM // 2 :]
    return codes, weights / np.linalg.norm(kernel.levels(codes), axis=1)
