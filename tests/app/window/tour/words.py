def stops(user):
    yield "words-first"
    user.tap("person who studies birds")
    user.sees("ornithologist")
    yield "words-described"
    user.fill("A word", "onomatopia")
    user.sees("Did you mean")
    yield "words-typo"
    user.fill("A word", "went")
    user.sees("A form of")
    yield "words-form"
    user.fill("A word", "guitar\n")
    user.tap("star")
    user.until(lambda: user.ask("bool(app.root.screen.related)"), "related words")
    yield "words"
    user.scroll_to("Related words")
    yield "words-related"
    user.tap("clear")
    user.sees("Starred")
    yield "words-kept"
