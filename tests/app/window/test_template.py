"""The project from `bitlex app --new`, in a real window."""

from pathlib import Path

import bitlex
from bitlex_cli import main


def test_a_new_project_starts_in_an_empty_home_and_keeps_what_it_is_given(start, tmp_path):
    main(["app", "--new", str(tmp_path / "mine")])
    with start(tmp_path / "mine/main.py") as user:
        user.tap(user.ask("app.credit"))
        assert "Wiktionary contributors" in user.look()[-1]["text"]
        assert user.look()[-1]["ink"][1] > 40  # every line of it
        user.fill("Try", "tooth doctor\n")
        user.sees_no("milk")
        user.tap("Delete")
        user.sees_no("call the dentist")
        user.ask("[app.keep(f'note {number}') for number in range(12)]")
        user.fill("Add a note", "water the plants\n")
        user.sees("note 11")
        assert user.ask("min(Window.clearcolor) > 0.9")
    script = tmp_path / "mine/main.py"
    script.write_text(script.read_text().replace('THEME = "system"', 'THEME = "dark"'))
    with start(script) as user:
        user.sees("water the plants")
        assert user.ask("max(Window.clearcolor[:3]) < 0.1")
        user.scroll_to("buy oat milk")
        other = bitlex.TextIndex.load(path := user.ask("app.path"))
        other.add(["from a second window"])
        other.save(path)
        user.fill("Add a note", "from the first")
        user.tap("Save")
        user.until(lambda: user.ask("len(app.notes)") == 16, "the notes of both windows")
        assert Path(path).parent.stat().st_mode & 0o777 == 0o700
