"""Words, by real key presses and taps."""


def test_words_are_found_followed_and_kept_and_back_retraces_every_step(start):
    with start() as user:
        user.tap("Words")
        user.fill("A word", "person who studies birds")
        assert user.ask("app.root.screen.ids.field.ids.input.input_type") == "text"
        assert user.ask("__import__('gc').isenabled()")  # it is off until the first frame
        user.tap("ornithologist")
        user.tap("star")
        user.tap("ornithology")
        user.sees("branch of zoology")
        user.tap("Settings")
        user.tap("Dark")
        user.tap("Large")
        user.scroll_to("Spanish")
        user.tap("Spanish")
        user.tap("Words")
        state = "[app.root.screen.title, app.root._tabs['Words'].ids.field.text]"
        for word in ("ornithologist", "person who studies birds", ""):
            user.press("Escape")
            user.until(lambda word=word: user.ask(state) == ["Words", word], word)
        assert user.ask("[app.root.back(), app.root.back()]") == [True, False]  # by the first tab
    with start() as user:
        user.tap("Words")
        user.sees("Recent")
        expected = ["Starred", "ornithologist", "Recent", "ornithology", "ornithologist"]
        assert [t for t in user.texts() if t in expected] == expected
        assert user.ask("max(Window.clearcolor[:3]) < 0.2")
        user.fill("A word", "volcano")
        user.scroll_to("volcán")


def test_a_form_leads_to_its_word_whose_senses_have_examples_and_opposites(start):
    with start() as user:
        user.tap("Settings")
        user.scroll_to("Spanish")
        user.tap("Spanish")
        user.tap("Words")
        user.fill("A word", "went")
        user.sees("A form of “go”")
        user.tap("go")
        user.sees("Opposite: ")
        assert any(text.startswith("“") for text in user.texts())
        user.fill("A word", "house")
        user.scroll_to("casa")
        user.fill("A word", "perro")
        user.sees("From another language")
        user.tap("dog")
        user.scroll_to("Related words")
