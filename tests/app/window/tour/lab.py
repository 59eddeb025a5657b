def stops(user):
    yield "lab"
    yield from labels(user)
    yield from codes(user)
    for tool, part in (("Benchmark", "Speed on"), ("Models", "Kernel")):
        visit(user, tool)
        user.sees(part)
        yield tool.lower()


def visit(user, tool):
    user.tap("Lab")
    user.scroll_to(tool)
    user.tap(tool)


def codes(user):
    visit(user, "Compare")
    yield "compare-first"
    user.tap("car · truck")
    user.sees("bits agree")
    yield "compare"
    visit(user, "Bits")
    yield "bits-first"
    user.tap("guitar")
    user.sees("100%")
    yield "bits"
    visit(user, "Analogy")
    yield "analogy-first"
    user.tap("man : king, woman : ?")
    user.sees("queen")
    yield "analogy"


def labels(user):
    visit(user, "Classify")
    user.sees("This model knows")
    yield "classify-first"
    user.tap("wake me up at seven")
    user.sees("%")
    yield "classify"
    user.tap("Starter")
    user.sees("My labels")
    yield "classify-models"
    user.tap("My labels")
    user.tap("Start teaching")
    yield "teach-first"
    user.tap("Add some examples")
    user.sees("finish the slides")
    yield "teach"
    user.tap("food", nth=-1)  # the last card, which is below the chips in a wide window too
    yield "label"
    user.tap("Delete label")
    yield "label-delete"
    user.tap("Keep")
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
