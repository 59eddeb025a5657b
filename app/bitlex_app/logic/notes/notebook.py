"""The user's notes. A change is on disk before its method returns, or else waits for `save`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import bitlex
from bitlex_app.logic.folder import NOTES, Folder
from bitlex_app.logic.words import remark

EXAMPLES = (
    "Buy oat milk, eggs and bread",
    "Call the dentist about Thursday",
    "Flight to Lisbon on Friday, gate closes at 9:40",
    "Renew the car insurance before March",
    "Gym locker code is 4471",
    "Pay the electricity bill",
    "Pasta for four: garlic, basil, tomatoes",
    "Fix the leaking kitchen tap",
)
QUERIES = ("tooth doctor", "groceries", "airport")  # none shares a word with its example

_HITS = 20
_PREVIEW = 200  # characters: more than a row's two lines hold in the widest window
_LEAD = 32  # characters at most before the first match, so that it shows in the narrowest


class Note(NamedTuple):
    id: int | str
    preview: str
    spans: tuple[tuple[int, int], ...] = ()  # in the preview: the words that matched


class Listing(NamedTuple):
    notes: list[Note]
    total: int
    remark: str = ""
    suggestions: tuple[str, ...] = ()


@dataclass
class Draft:
    """A note that is open for writing. A new one gets its id when it is first saved."""

    id: int | str | None = None


class Notebook:
    def __init__(self, folder: Folder, table: bitlex.Table) -> None:
        self._path = folder.path / NOTES
        saved = folder.read(NOTES, lambda path: bitlex.TextIndex.load(path, table))
        self._index = bitlex.TextIndex(table) if saved is None else saved
        self._unsaved = False

    def listing(self, query: str) -> Listing:
        """The notes that match, best first; without a query, all of them, newest first."""
        index = self._index
        if query.strip():
            hits = index.search(query, _HITS)
            notes = [_found(hit) for hit in hits]
            # A word that the best note spells out, or finishes, needs no explaining.
            best = hits[0].passage.lower() if hits else ""
            others = " ".join(word for word in query.split() if word.lower() not in best)
            return Listing(notes, len(index), remark(index.table, others))
        items = self._oldest_first()
        sample = len(items) <= 2 * len(EXAMPLES) and set(EXAMPLES[:3]) <= set(index.values())
        notes = [Note(id, _preview(text)) for id, text in reversed(items)]
        return Listing(notes, len(notes), suggestions=QUERIES if sample else ())

    def text(self, id: int | str) -> str:
        return self._index[id]

    def texts(self) -> list[str]:
        return [text for _, text in self._oldest_first()]

    def write(self, draft: Draft, text: str) -> None:
        """A blank text is not saved, so a note is only lost by `delete`, which can be undone."""
        if not text.strip():
            return
        if draft.id is None:
            (draft.id,) = self._index.add([text])
        else:
            self._index.update(draft.id, text)
        self._changed()

    def merge(self, texts: Iterable[str]) -> int:
        """Add the texts that are not notes yet, and count them."""
        held = set(self._index.values())
        new = self._index.add(text for text in dict.fromkeys(texts) if text not in held)
        self._changed()
        return len(new)

    def delete(self, draft: Draft) -> str | None:
        """Returns the text for `restore`, or None if there was no such note."""
        if draft.id is None or draft.id not in self._index:
            return None
        text = self._index[draft.id]
        self._index.remove(draft.id)
        self._changed()
        return text

    def restore(self, id: int | str, text: str) -> None:
        self._index.add([text], ids=[id])
        self._changed()

    def save(self) -> None:
        """Try again to write a change that could not be written, as on a full disk."""
        if self._unsaved:
            self._index.save(self._path)
            self._unsaved = False

    def _changed(self) -> None:
        self._unsaved = True
        self.save()

    def _oldest_first(self) -> list[tuple[int | str, str]]:
        """By id, since a restored note is last in the index's own order."""
        return sorted(self._index.items(), key=lambda item: (isinstance(item[0], int), item[0]))


def _preview(text: str) -> str:
    return " ".join(text[:_PREVIEW].split())


def _found(hit: "bitlex.Hit") -> Note:
    """The passage that matched, from a little before the first of its words that did."""
    start = hit.text.find(hit.passage)
    end = start + len(hit.passage)
    spans = [(first, last) for first, last in hit.spans if start <= first and last <= end]
    if not spans:
        return Note(hit.id, _preview(hit.passage))
    lead = hit.text[start : spans[0][0]]
    if len(lead) > _LEAD:
        lead = "…" + lead[-_LEAD:].split(" ", 1)[-1]
    end = min(end, spans[0][1] + _PREVIEW)
    cuts = [*chain.from_iterable(span for span in spans if span[1] <= end), end]
    pieces = [lead.lstrip(), *(hit.text[first:last] for first, last in pairwise(cuts))]
    pieces = [re.sub(r"\s+", " ", piece) for piece in pieces]  # gaps and matches by turns
    ends = list(accumulate(map(len, pieces)))
    return Note(hit.id, "".join(pieces).rstrip(), tuple(zip(ends[::2], ends[1::2], strict=False)))
