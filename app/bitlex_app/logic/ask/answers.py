"""Carries out requests, and says in plain words what came of each. It stores no conversation."""

import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bitlex import BitlexError
from bitlex_app.logic import translations, words
from bitlex_app.logic.ask import jobs
from bitlex_app.logic.ask.corrections import Correction
from bitlex_app.logic.ask.dictation import dictation
from bitlex_app.logic.ask.jobs import JOBS
from bitlex_app.logic.ask.periods import period
from bitlex_app.logic.ask.requests import Request, Span
from bitlex_app.logic.errors import user_message
from bitlex_app.logic.notes import checklist, due, markdown, names
from bitlex_app.logic.notes.changes import Change
from bitlex_app.logic.notes.note import without_surrogates
from bitlex_app.logic.notes.notebook import Draft
from bitlex_app.logic.notes.rows import Row
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import ENGLISH, LANGUAGE_NAMES, languages
from bitlex_app.logic.wording import counted, listed, quoted

UNCHANGED = "Nothing was changed"

_ROWS, _SENSES, _RELATED, _ITEMS = 3, 3, 5, 30  # the most that an answer shows
_LONGEST_HEADWORD = 2  # words. A longer text is looked up as a description
_BARE_SEARCH = 4  # words, in which a search may name nothing, as "show me my notes"
_USUAL_LANGUAGES = ("es", "fr", "de")  # where a request names none, and none is on
_ARTICLE = re.compile(r"^(?:an?|the|to) +", re.I)
_DECLINED = {
    "prohibited": "You said not to {}.",
    "retracted": "You took back the request to {}.",
    "question": "That reads as a question, not as a request to {}.",
    "mentioned": "That tells of something, and does not ask to {}.",
    "opposite": "That seems to be the opposite of asking to {}.",
}
_VERBS = {
    jobs.NOTE: "keep a note",
    jobs.REMIND: "add a reminder",
    jobs.ADD: "add to a list",
    jobs.TICK: "tick something off",
    jobs.REMOVE: "take something off a list",
}
_ABILITIES = (
    "This app keeps notes, lists and reminders, and knows words. "
    "It cannot ring, call, send or look online."
)


@dataclass(frozen=True, eq=False)
class Answer:
    request: Request
    heading: str
    facts: Sequence[tuple[str, str]] = ()  # each with its name
    remark: str = ""
    rows: Sequence[Row] = ()
    marks: Sequence[Span] = ()  # of the request's text
    note: int = 0  # the id of the note or list that it is about
    look_up: str = ""  # a text for the Words tab, or for a search in Notes
    undo: Sequence[Callable[[], bool]] = ()  # each returns whether it took all back
    is_dated: bool = False  # it is about the Today list
    is_stuck: bool = False  # it did nothing, so the text may be kept, searched for or looked up


class Assistant:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._list = 0  # the id of the last list that was named, which "add milk" then means

    def ask(self, text: str) -> list[Answer]:
        requests = self._session.reader.read(without_surrogates(text).strip())
        answers, is_part = [*map(self._answer, requests)], len(requests) > 1
        return [
            replace(each, heading="This part changed nothing")
            if is_part and each.heading == UNCHANGED
            else each
            for each in answers
        ]

    def correct(self, answer: Answer, job: str) -> Answer:
        """Undoes an answer, does the job that the user meant, and learns from that."""
        text, stayed = answer.request.text, not self._revert(answer)
        answer = self._answer(self._session.reader.as_job(text, job))
        note = self._session.notebook.note(answer.note).uid if answer.undo else ""
        try:
            self._session.corrections.add(Correction(text, job, note))
            learnt = "Ask will read it so from now on."
        except BitlexError as error:  # the change has been made, and keeps its Undo
            learnt = user_message(error)
        remarks = (answer.remark, "What you have edited since stays." * stayed, learnt)
        return replace(answer, remark=" ".join(filter(None, remarks)))

    def instead(self, answer: Answer, job: str) -> Answer:
        """Keeps, searches for or looks up all of a text that did nothing. It teaches nothing."""
        text = answer.request.text
        if job == jobs.DEFINE and len(text.split()) > _LONGEST_HEADWORD:
            job = jobs.DESCRIBE
        return self._answer(Request(text, job, is_corrected=True))

    def undo(self, answer: Answer) -> Answer:
        if self._revert(answer):
            return Answer(answer.request, "Undone")
        remark = "You have edited it since, and what you edited stays."
        return Answer(answer.request, "Not all was undone", remark=remark, note=answer.note)

    def has(self, id: int) -> bool:
        """Tells whether a note is still there, and not in the bin."""
        notebook = self._session.notebook
        return notebook.exists(id) and all(row.id != id for row in notebook.bin())

    def _revert(self, answer: Answer) -> bool:
        return all([undo() for undo in reversed(answer.undo)])  # noqa: C419  each has to run

    def _answer(self, request: Request) -> Answer:
        if request.declined:
            remark = _DECLINED[request.declined].format(_VERBS.get(request.job, "do that"))
            return Answer(request, UNCHANGED, remark=remark, is_stuck=True)
        if request.job == jobs.NOTHING:
            return self._nothing(request)
        try:
            answer = getattr(self, f"_{request.job}")(request)
        except (BitlexError, OSError, sqlite3.Error) as error:  # the text stays in view
            return Answer(request, "That did not work", remark=user_message(error), is_stuck=True)
        if answer is None:
            remark = f"Say it all at once, as in “{JOBS[request.job].example}”."
            return Answer(request, "Something is missing", remark=remark, is_stuck=True)
        return replace(answer, marks=answer.marks or request.marks())

    def _nothing(self, request: Request) -> Answer:
        """A bare word is defined, since that changes nothing."""
        dictionary = self._session.dictionary if request.text.isalpha() else None
        answer = Answer(request, UNCHANGED)
        if dictionary and dictionary.senses(request.text):
            answer = self._define(Request(request.text, jobs.DEFINE, is_corrected=True)) or answer
        return replace(answer, request=request, remark=_ABILITIES, is_stuck=True)

    # A method for each job. It returns None for a request that lacks what the job is about.

    def _note(self, request: Request) -> Answer | None:
        start, end = dictation(request).span
        if not (text := request.text[start:end]).strip():
            return None
        answer = self._changed(request, "Kept as a note", [self._session.changes.add_note(text)])
        return replace(answer, facts=[("Note", text)], marks=[(start, end)])

    def _remind(self, request: Request) -> Answer | None:
        (start, end), moment, _ = dictation(request)
        if not (text := request.text[start:end]).strip():
            return None
        remark = "Nothing will ring or repeat: it waits on the Today list."
        dates = [(a, b) for a, b in request.spans("when") if not start <= a < end]
        if moment is None:
            moment, remark = due.now().date(), f"No date was found, so it is due today. {remark}"
        change = self._session.changes.add_note(text, moment)
        return replace(
            self._changed(request, "Reminder added", [change]),
            facts=[("Reminder", text), ("Due", due.spelt_out(moment, this_year=False))],
            remark=remark,
            is_dated=True,
            marks=sorted([(start, end), *dates]),
        )

    def _add(self, request: Request) -> Answer | None:
        name, has_items = request.value("list"), bool(request.items())
        if not has_items and (not name or self._list_for(name)):
            return self._show(request) if name else None
        made = [self._add_to(*pair) for pair in request.by_list()]
        verb = "Started the list" if [each.is_new for each in made] == [True] else "Added to"
        added = [*dict.fromkeys(item for each in made for item in each.items)]
        skipped = [item for each in made for item in each.skipped]
        answer = self._changed(request, f"{verb} {_titles(made)}", made)
        return replace(answer, facts=_named({"Added": added, "Already there": skipped}))

    def _add_to(self, name: str, items: list[str]) -> Change:
        changes = self._session.changes
        if not items:
            change = changes.add_note(names.as_title(name))
        else:
            id = self._list_for(name)
            change = changes.append(id, items) if id else changes.add_items(name, items)
        self._list = change.id
        return change

    def _tick(self, request: Request) -> Answer | None:
        changes, notebook = self._session.changes, self._session.notebook
        if answer := self._each_item(request, changes.tick_items, "Ticked off"):
            waiting = {row.id: row.title.text for row in notebook.today() if not row.done}
            if not answer.undo and len(ids := names.alike(request.items()[0], waiting)) == 1:
                notebook.set_done(ids[0], True)
                undo, facts = [partial(self._reopen, ids[0])], [("Reminder", waiting[ids[0]])]
                return Answer(request, "Marked done", facts, note=ids[0], undo=undo)
        return answer

    def _remove(self, request: Request) -> Answer | None:
        return self._each_item(request, self._session.changes.remove_items, "Removed")

    def _show(self, request: Request) -> Answer:
        notebook, name = self._session.notebook, request.value("list")
        lists = [*notebook.titles(checklists=True).values()][:_ITEMS]
        if not (id := self._list_for(name)):
            remark = "" if lists else f"Start one, as in “{JOBS[jobs.ADD].example}”."
            heading = f"No list is called {quoted(name)}" if name else "You have no list yet"
            return Answer(request, heading, _named({"Your lists": lists}), remark, is_stuck=True)
        self._list, text = id, notebook.text(Draft(id))
        lines, title = text.split("\n"), markdown.title(text)
        items = {at: item for at, item in checklist.items(lines).items() if item}
        done = [item for at, item in items.items() if checklist.is_ticked(lines[at])]
        left = [item for at, item in items.items() if not checklist.is_ticked(lines[at])]
        others = [] if name else [other for other in lists if other != title]
        facts = _named({"Left": left, "Ticked off": done, "Other lists": others})
        return Answer(request, title, facts, "" if items else "It is empty.", note=id)

    def _due(self, request: Request) -> Answer:
        rows = [row for row in self._session.notebook.today() if not row.done]
        first, last, when = period(request)
        asked = [row for row in rows if row.day and first <= row.day <= last]
        heading = f"{counted(len(asked), 'thing') if asked else 'Nothing'} due {when}"
        # With little due today, the next things are shown too.
        shown = rows[: max(_ROWS, len(asked))] if when == "today" else asked
        return Answer(request, heading, rows=shown[: 2 * _ROWS], is_dated=True)

    def _find(self, request: Request) -> Answer:
        query = request.subject() or request.text * (len(request.text.split()) > _BARE_SEARCH)
        rows = self._session.notebook.listing(query, _ROWS).rows
        about = f" about {quoted(query)}" * bool(query)
        heading = f"Notes{about}" if rows else f"No note{about}"
        return Answer(request, heading, rows=rows, look_up=query, is_stuck=not rows)

    def _define(self, request: Request) -> Answer | None:
        if not (word := request.subject()):
            return None
        entry = words.define(self._session, word)
        if not entry or not (entry.groups or entry.translations):
            return Answer(request, f"{quoted(word)} is not in the dictionary", is_stuck=True)
        senses = [
            (group.heading, line["text"]) for group in entry.groups for line in group.lines[:2]
        ]
        is_same = entry.word.casefold() == word.casefold()
        heading = entry.word if is_same else f"Did you mean {quoted(entry.word)}?"
        opposites = (x for group in entry.groups[:1] for x in group.senses[0].opposites)
        facts = [*senses, *entry.translations][:_SENSES]
        related = words.related(self._session, entry.word)[:_RELATED]
        facts += _named({"Related": related, "Opposite": [*opposites]})
        return Answer(request, heading, facts, look_up=word)

    def _translate(self, request: Request) -> Answer | None:
        if not (word := request.subject()):
            return None
        codes = self._session.settings.languages or _USUAL_LANGUAGES
        if name := request.value("language"):
            if not (code := translations.language_named(name)):
                facts = _named({"It has": [LANGUAGE_NAMES[code] for code in languages()]})
                return Answer(request, f"This app has no {name.title()}", facts, is_stuck=True)
            codes = (code,)
        plain = _ARTICLE.sub("", word)
        facts = [
            (LANGUAGE_NAMES.get(code, ENGLISH), found)
            for code in codes
            if (found := translations.translate(self._session, plain, code))
        ]
        if not facts:
            remark = "It translates single, common words."
            return Answer(request, f"No translation of {quoted(word)}", (), remark, is_stuck=True)
        return Answer(request, plain, facts, look_up=plain)

    def _describe(self, request: Request) -> Answer | None:
        if not (description := request.subject()):
            return None
        senses = words.find_words(self._session, description, _SENSES + 2)
        facts = [(sense.word, sense.definition) for sense in senses]
        heading = "Words that may fit" if facts else "No word fits that"
        return Answer(request, heading, facts, look_up=description, is_stuck=not facts)

    def _each_item(
        self, request: Request, change: Callable[[int, list[str]], Change], done: str
    ) -> Answer | None:
        """Changes each item on the list that is named, or else on whichever has it."""
        if not request.items():
            return None
        made, missing, list_with = [], [], self._session.changes.list_with
        for name, item in ((name, item) for name, some in request.by_list() for item in some):
            for spelling in words.spellings(self._session, item):
                id = self._list_for(name) if names.words(name) else list_with(spelling)
                if id and (each := change(id, [spelling])).items:
                    made.append(each)
                    break
            else:
                missing.append(item)
        facts = {done: [each.items[0] for each in made], "Not found, or done already": missing}
        answer = self._changed(request, f"Changed {_titles(made)}", made)
        return replace(answer, facts=_named(facts))

    def _changed(self, request: Request, heading: str, made: list[Change]) -> Answer:
        real = [change for change in made if change.is_new or change.items]
        undo = [partial(self._session.changes.undo, change) for change in real]
        note = made[0].id if made else 0
        return Answer(
            request, heading if real else UNCHANGED, note=note, undo=undo, is_stuck=not made
        )

    def _list_for(self, name: str) -> int | None:
        if not names.words(name) and self.has(self._list):
            return self._list
        found = map(self._session.changes.find_list, words.spellings(self._session, name))
        return next(filter(None, found), None)

    def _reopen(self, id: int) -> bool:
        if self._session.notebook.exists(id):
            self._session.notebook.set_done(id, False)
        return True


def _titles(made: Sequence[Change]) -> str:
    return listed([*dict.fromkeys(quoted(each.title) for each in made)])


def _named(lists: Mapping[str, Sequence[str]]) -> list[tuple[str, str]]:
    """Makes a fact of each list that is not empty."""
    return [
        (
            name,
            ", ".join(some[:_ITEMS]) + f" and {len(some) - _ITEMS:,} more" * (len(some) > _ITEMS),
        )
        for name, some in lists.items()
        if some
    ]
