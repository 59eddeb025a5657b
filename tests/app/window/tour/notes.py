SCRIPTS = "Lisbon ✈\ufe0f ✓\nفندق قريب من البحر\n"
SCRIPTS += "होटल समुद्र के पास\n海边的酒店。ホテル 🏖\nОтель у моря 👍🏽 🇵🇹"


def stops(user):
    yield "notes-first"
    user.tap("Add some examples")
    user.tap("Shopping")
    user.fill("Add an item", "Something for the picnic, if it does not rain\n")
    user.sees("picnic")
    user.tap("Due date")
    user.fill("Type a day", "tomorrow at 5")
    user.sees("17:00")
    yield "due"
    user.tap("Set")
    user.sees("Created")
    yield "checklist"
    user.tap("Done")
    user.tap("more", nth=1)
    user.tap("Due date")
    user.fill("Type a day", "yesterday\n")
    user.tap("Today · 1")
    user.sees("Overdue")
    yield "today"
    user.tap("back")
    user.fill("Search", "tooth doctor")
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
    user.tap("bin")
    user.sees("30 days left")
    yield "bin"
