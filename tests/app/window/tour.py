"""A walk through every screen and state, for the layout test and for screenshots."""


def tour(user):
    """Yields a name at each stop. It starts from a first launch."""
    yield "words-first"
    user.fill("Type a word", "guitar")
    user.sees("100%")
    yield "words"
    user.fill("Type a word", "dentsit")
    user.sees("Read “dentsit” as “dentist”")
    yield "words-typo"
    user.tap("Analogy")
    yield "analogy-first"
    user.tap("man : king, woman : ?")
    user.sees("queen")
    yield "analogy"

    user.tap("Compare")
    yield "compare-first"
    user.tap("a cheap flight · low airfare")
    user.sees("bits differ")
    yield "compare"

    user.tap("Notes")
    yield "notes-first"
    user.tap("Add some examples")
    user.sees("Call the dentist")
    yield "notes"
    user.tap("tooth doctor")
    user.sees_no("oat milk")
    yield "notes-search"
    user.tap("Call the dentist about Thursday")
    user.sees("Edit note")
    yield "editor"
    user.tap("Done")
    user.tap("delete")
    user.sees("Note deleted")
    yield "notes-undo"
    user.tap("Undo")

    user.tap("Classify")
    user.sees("This model knows")
    yield "classify-first"
    user.tap("wake me up at seven")
    user.sees("%")
    yield "classify"
    user.tap("Starter")
    user.sees("My labels")
    yield "models"
    user.tap("My labels")
    user.tap("Start teaching")
    yield "teach-first"
    user.tap("Add some examples")
    user.sees("finish the slides")
    yield "teach"
    user.tap("Try it")
    user.fill("Type a message", "pasta for dinner")
    user.sees("Because of")
    yield "taught"
    user.fill("Type a message", "zxqvj")
    user.sees("Not sure")
    yield "not-sure"

    user.tap("About")
    user.sees("Kernel")
    yield "about"
    user.scroll_to("Export")
    user.scroll_to("Dark")
    yield "about-more"
    user.ask("app.root.screen.export()")
    yield "files"
