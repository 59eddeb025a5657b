"""Import and export, by real key presses and taps."""

import json

from tests.app.logic.test_imports import EXPORTS, zipped
from tests.app.window.layout import problems


def test_an_export_offers_back_a_deleted_note_and_label(start, data, tmp_path):
    (tmp_path / "old.json").write_text('{"notes": ["pin 4471"], "examples": {"mine": ["soup"]}}')
    with start() as user:
        assert data.stat().st_mode & 0o777 == 0o700

        def import_it():
            user.tap("Settings")
            user.scroll_to("Import")
            user.tap("Import")
            user.tap("old.json")

        import_it()
        user.sees("Added 1 note and 1 example")
        user.ask("app.worker.do(lambda: app.session.training_set.delete('mine'))")
        user.tap("Notes")
        user.tap("more")
        user.tap("Delete")
        for choice, examples in (("Leave deleted", {}), ("Restore", {"mine": ["soup"]})):
            import_it()
            user.sees("1 note, 1 label and 1 example that you deleted")
            assert list(problems(user)) == []
            user.tap(choice)
            user.sees_no("that you deleted")
            assert user.ask("app.session.training_set.examples") == examples
        user.sees("Restored 1 note")
        user.tap("Notes")
        user.sees("pin 4471")


def test_files_go_in_and_out_and_errors_are_plain(start, data, tmp_path):
    (data / "notes.blx").write_bytes(b"not an index")
    (tmp_path / "backup.json").write_text('{"notes": ["a"], "examples": {"mine": ["soup"]}}')
    (tmp_path / "b.md").write_text("# Soup\nleeks")
    with start() as user:
        user.sees("notes.blx.damaged-1")
        user.tap("OK")
        user.tap("Settings")
        user.scroll_to("Import")
        user.tap("Import")
        user.fill("A file", "~/missing.txt\n")
        user.sees("does not exist, so check its name")
        assert user.ask("app.root.message") == ""
        user.tap("OK")
        for name, added in (("b.md", "Added 1 note"), ("backup.json", "1 note and 1 example")):
            user.tap("Import")
            user.tap(name)
            user.sees(added)
            user.tap("OK")
        user.tap("Export")
        user.tap("Save")
        user.sees("Exported 2 notes and 1 example")
        user.tap("OK")
        zipped(tmp_path / "takeout.zip", EXPORTS["Keep"])
        user.tap("Import")
        user.fill("A file", "~/takeout.zip\n")
        user.sees("Added 1 note")
        user.tap("Notes")
        user.sees("Feb 2024 · 1 of 2 done")
        user.sees("eggs · milk")
    assert json.loads((tmp_path / "bitlex-notes.json").read_text())["notes"] == [
        "# Soup\nleeks",
        "a",
    ]
