"""The Lab, by real key presses and taps."""

import json

import bitlex
from tests.app.window.layout import CLIPBOARD, problems
from tests.app.window.tour.lab import visit


def test_labels_are_taught_mended_and_kept_models_come_and_go_and_the_benchmark_runs(
    start, tmp_path
):
    with start() as user:
        user.tap("Lab")
        user.tap("Classify")
        user.tap("Teach")
        for label, text in (("pets", "walk the dgo"), ("cash", "pay the rent"), ("x", "a slip")):
            user.fill("A label", label)
            user.fill("An example", text + "\n")
            user.sees(f"1 example: {text}")
        user.tap("x", nth=-1)
        user.tap("Delete label")
        user.tap("Delete")
        user.sees_no("a slip")
        user.tap("cash", nth=-1)
        user.tap("Rename")
        user.fill("The label's name", "money\n")
        user.sees("pay the rent")
        user.tap("back")
        user.tap("pets", nth=-1)
        user.tap("walk the dgo")
        user.fill("Its text", "walk the dog")
        user.sees("walk the dog")
        user.tap("Done")
        user.sees("Rename")
    with start() as user:
        user.tap("Lab")
        user.tap("Classify")
        user.fill("Type a message", "feed the dog")
        user.sees("dog")
        user.tap("money")
        user.sees("Learnt as “money”")
        taught = {"pets": ["walk the dog"], "money": ["pay the rent", "feed the dog"]}
        assert user.ask("app.session.training_set.examples") == taught
        bitlex.Classifier.teach(bitlex.load(), taught).save(tmp_path / "Mine.blx")
        visit(user, "Models")
        user.tap("Import")
        user.tap("Mine.blx")
        user.sees("Classify now uses “Mine”")
        user.tap("OK")
        user.scroll_to("delete")
        user.tap("delete")
        user.tap("Remove")
        user.sees("Removed “Mine”")
        visit(user, "Benchmark")
        user.tap("Run benchmark")
        user.sees("Note search")
        assert list(problems(user)) == []
        user.tap("Copy")
        user.sees("Copied")
        assert json.loads(user.ask(CLIPBOARD))["latency_us"]["search"]["median"] > 0
