"""A walk through every screen and state, for the layout test and for screenshots."""

SCRIPTS = "Lisbon ✈\ufe0f ✓\nفندق قريب من البحر\n"
SCRIPTS += "होटल समुद्र के पास\n海边的酒店。ホテル 🏖\nОтель у моря 👍🏽 🇵🇹"


def tour(user):
    """Yields a name at each stop. It starts from a first launch."""
    yield from words(user)
    yield from notes(user)
    yield from labels(user)
    yield from the_rest(user)


def words(user):
    yield "words-first"
    user.tap("fear of heights")
    user.sees("acrophobia")
    yield "words-described"
    user.fill("A word", "onomatopia")
    user.sees("Did you mean")
    yield "words-typo"
    user.fill("A word", "guitar\n")
    user.tap("star")
    yield "words"
    user.scroll_to("Related words")
    yield "words-related"
    user.tap("Bits")
    user.sees("100%")
    yield "bits"
    user.tap("back")
    user.tap("clear")
    user.sees("Starred")
    yield "words-kept"
    user.tap("Analogy")
    yield "analogy-first"
    user.tap("man : king, woman : ?")
    user.sees("queen")
    yield "analogy"


def notes(user):
    user.tap("Notes")
    yield "notes-first"
    user.tap("Add some examples")
    user.tap("tooth doctor")
    user.sees_no("Oat milk")
    yield "notes-search"
    user.tap("New note")
    user.paste(SCRIPTS)
    user.sees("Created")
    yield "editor"
    user.tap("more")
    yield "note-actions"
    user.tap("Pin to the top")
    user.tap("Done")
    yield "notes"
    user.tap("more", nth=1)
    user.tap("Delete")
    user.sees("Moved to the bin")
    user.tap("Bin")
    user.sees("30 days left")
    yield "bin"


def labels(user):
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
    user.tap("food", nth=-1)  # the last card, which is below the chips in a wide window too
    yield "label"
    user.tap("book a table for lunch")
    yield "example"
    user.tap("Done")
    user.tap("Rename")
    yield "rename"
    user.tap("back")
    user.tap("back")
    user.tap("Try it")
    user.fill("Type a message", "pasta for dinner")
    user.sees("Because of")
    yield "taught"
    user.fill("Type a message", "zxqvj")
    user.sees("Not sure")
    yield "not-sure"


def the_rest(user):
    user.tap("Compare")
    yield "compare-first"
    user.tap("car · truck")
    user.sees("bits differ")
    yield "compare"
    user.tap("Settings")
    yield "settings"
    user.scroll_to("Export")
    yield "settings-more"
    user.tap("Export")
    yield "files"
    user.tap("back")
    user.tap("About")
    user.scroll_to("Kernel")
    yield "about"
