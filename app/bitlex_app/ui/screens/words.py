"""Words: the dictionary."""

from functools import partial

from kivy.clock import Clock
from kivy.properties import BooleanProperty, ListProperty, ObjectProperty

from bitlex_app.logic.words import Entry, Page, look_up, related
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.widgets import Column

_DWELL = 3  # seconds for which an entry must be in view to count as a recent word
_PAUSE = 0.15  # seconds without a keystroke, after which related words are looked for


class WordsScreen(Screen):
    page = ObjectProperty(Page(), rebind=True)
    related = ListProperty()
    starred = ListProperty()
    recent = ListProperty()
    expanded = BooleanProperty(False)  # the entry shows every sense

    def __init__(self) -> None:
        self._history: list[str] = []  # what was in the field before each word that was followed
        self._submitted = ""  # a text that was finished, by Enter or by a tap
        self._read = Clock.create_trigger(lambda _: self._visit(), _DWELL)
        self._paused = Clock.create_trigger(lambda _: self._relate(), _PAUSE)
        super().__init__()

    def refresh(self) -> None:
        self._paused.cancel()
        typed = self.ids.field.text
        submitted, session = typed == self._submitted, self.session

        def query() -> tuple[Page, list[str], list[str]]:
            page = look_up(session, typed, submitted=submitted)
            if submitted and page.entry:
                session.word_lists.visit(page.entry.word)
            return page, session.word_lists.starred, session.word_lists.recent

        self.ask(query, lambda found: self._show(*found))

    def follow(self, word: str) -> None:
        self._submitted = word
        if word == self.ids.field.text:
            self.refresh()
        else:
            self._history.append(self.ids.field.text)
            self.ids.field.text = word

    def switch_star(self) -> None:
        word = self.page.entry.word
        if word in self.starred:
            self.change(lambda: self.session.word_lists.unstar(word))
        else:
            self.change(lambda: self.session.word_lists.star([word]))

    def clear_recent(self) -> None:
        self.change(lambda: self.session.word_lists.clear_recent())

    def leave(self) -> None:
        self._paused.cancel()
        self._read.cancel()
        if self.app.root.tab != self.title:  # the other tabs get its memory
            self.page, self.ids.entry.child = Page(), None
            self.worker.do(self.session.close_dictionary)

    def back(self) -> bool:
        if not (self._history or self.ids.field.text):
            return False
        self.ids.field.text = self._history.pop() if self._history else ""
        return True

    def _visit(self) -> None:
        if self.page.entry and not self.page.is_guess:
            self.worker.do(partial(self.session.word_lists.visit, self.page.entry.word))

    def _relate(self) -> None:
        if self.page.entry:
            self.ask(partial(related, self.session, self.page.entry.word), self.shows("related"))

    def _show(self, page: Page, starred: list[str], recent: list[str]) -> None:
        self.starred, self.recent = starred, recent
        if page != self.page:
            self.page, self.expanded, self.ids.scroller.scroll_y = page, False, 1
            self.related = []
            self._read.cancel()
            self._read()
        self._paused()
        if page.entry and not self.ids.entry.child:  # not needed for the first frame
            self.ids.entry.add_widget(EntryCard(self))


class EntryCard(Column):
    screen = ObjectProperty(rebind=True)
    entry = ObjectProperty(Entry(), rebind=True)  # the last that there was

    def __init__(self, screen: WordsScreen) -> None:
        super().__init__(screen=screen, entry=screen.page.entry)
        screen.bind(page=self._on_page)

    def _on_page(self, _: object, page: Page) -> None:
        self.entry = page.entry or self.entry
