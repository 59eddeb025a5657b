"""One answer in Ask, with the buttons that undo, correct or follow it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from kivy.lang import Builder
from kivy.metrics import dp
from kivy.properties import ObjectProperty

from bitlex_app.logic.ask import jobs
from bitlex_app.logic.ask.answers import Answer, Assistant
from bitlex_app.logic.ask.jobs import JOBS
from bitlex_app.logic.ask.requests import Request
from bitlex_app.logic.wording import quoted
from bitlex_app.ui.screens import new_screen
from bitlex_app.ui.screens.editor import open_note
from bitlex_app.ui.widgets import Chips, Choices, Column, Sheet

_WAYS_ON = {"Keep as a note": jobs.NOTE, "Search notes": jobs.FIND, "Look up": jobs.DEFINE}

Builder.load_file(str(Path(__file__).with_suffix(".kv")))


class AnswerCard(Column):
    screen = ObjectProperty()
    answer = ObjectProperty(Answer(Request(""), ""), rebind=True)

    def buttons(self, answer: Answer) -> Choices:
        buttons: dict[str, Callable[[], object]] = {}
        if answer.undo:
            buttons["Undo"] = partial(self._revise, Assistant.undo, answer)
        if answer.is_dated:
            buttons["Today"] = lambda: self.screen.app.root.open(new_screen("Today"))
        elif answer.note:
            buttons["Open"] = partial(self.open_note, answer.note)
        for name, job in _WAYS_ON.items() if answer.is_stuck else ():
            buttons[name] = partial(self._revise, Assistant.instead, answer, job)
        if answer.look_up and not answer.is_stuck:
            buttons["More"] = self._show_more
        return buttons | {"I meant…": partial(self._offer_jobs, answer)}

    def open_note(self, id: int) -> None:
        def show(is_there: bool) -> None:
            if is_there:
                open_note(self.screen, id)
            else:
                self.screen.app.root.show_message("That note has been deleted")

        self.screen.worker.ask(AnswerCard, partial(self.screen.assistant.has, id), show)

    def _revise(self, method: Callable[..., Answer], answer: Answer, *job: str) -> None:
        self.screen.revise(answer, partial(method, self.screen.assistant, answer, *job))

    def _show_more(self) -> None:
        shell, text = self.screen.app.root, self.answer.look_up
        if self.answer.request.job == jobs.FIND:
            shell.go("Notes")
            shell.screen.ids.field.text = text
        else:
            shell.go("Words")
            shell.screen.follow(text)

    def _offer_jobs(self, answer: Answer) -> None:
        named = {job.name: label for label, job in JOBS.items()}
        sheet = Sheet(title="What did you mean?", body=quoted(answer.request.text))

        def correct(_: object, name: str) -> None:
            sheet.dismiss(animation=False)
            self._revise(Assistant.correct, answer, named[name])

        margins = Column(padding=(dp(12), 0))
        margins.add_widget(Chips(choices=[*named], on_pick=correct))
        sheet.ids.rows.add_widget(margins)
        self.screen.app.stop_typing()
        sheet.offer({})
