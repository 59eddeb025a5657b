"""Ask, by real key presses and taps. Leaving a `with` block kills the app."""

from tests.app.window.layout import SMALLEST, problems


def say(user, text, expected):
    user.fill("Ask, note", text + "\n")
    return user.sees(expected)


def test_each_job_is_done_and_outlasts_a_kill(start):
    with start() as user:
        user.tap("add tea and honey to my shopping list")
        user.sees("Started the list “Shopping”")
        user.tap("Open")
        user.sees_no("Started the list")
        user.tap("back")
        say(user, "note that the car is not in bay 4", "Kept as a note")
        say(user, "remind me to call Ana on friday at 5", "17:00")
        user.sees("Nothing will ring")
        say(user, "tick off tea and remove honey", "Removed")
        user.tap("Undo", -1)
        user.sees("Undone")
        say(user, "don't add milk to my shopping list", "You said not to add to a list.")
        user.ask("app.root.screen.ids.scroller.scroll_to(app.root.screen.ids.earlier, animate=0)")
        user.tap("Earlier")
        assert user.ask("len(app.root.screen.ids.cards.children)") == 6
    with start() as user:
        assert say(user, "show my shopping list", "Ticked off")
        assert {"tea", "honey"} < set(user.texts())
        say(user, "what is due on friday", "1 thing due")
        user.tap("Today")
        user.sees("call Ana")
        user.tap("back")
        say(user, "find my note about the car", "Notes about")
        user.tap("the car is not in bay 4")
        user.tap("Done")
        say(user, "house in Spanish", "casa")
        say(user, "word for fear of heights", "acrophobia")
        user.fill("Ask, note", "what does ephemeral mean")
        user.tap("send")
        user.sees("adjective")
        user.tap("More", -1)
        user.until(lambda: user.ask("app.root.tab") == "Words", "the Words tab")
        user.sees("ephemeral")


def test_a_correction_takes_two_taps_and_is_learnt_until_it_is_forgotten(start, data):
    with start() as user:
        say(user, "note the price of figs", "Kept as a note")
        user.tap("I meant…")
        user.tap("Find notes")
        user.sees("No note about")
    with start() as user:
        say(user, "note the price of figs", "No note about")
        user.tap("Corrections")
        user.tap("Forget all")
        user.tap("Undo")
        user.sees("note the price of figs")
        user.tap("delete")
        user.sees("There are none")
        user.tap("back")
        say(user, "note the price of figs", "Kept as a note")
    assert "figs" not in (data / "corrections.json").read_text()


def test_a_long_paste_is_kept_whole_with_the_field_above_the_keyboard(start):
    text = "Fry the [b]onions[/b] 🧅, then add salt.\nRemove the lid. " * 20 + "Serve."
    with start(*SMALLEST) as user:
        user.tap("Ask, note")
        user.paste(text)
        user.sees("Serve.")
        user.ask("setattr(app, 'keyboard', 300)")  # as Android would report it
        boxes = [item["box"] for item in user.look() if item["focus"] or item["text"] == "send"]
        assert [300 <= bottom < 320 for _, bottom, _, _ in boxes] == [True, True]
        user.tap("send")
        user.ask("setattr(app, 'keyboard', 0)")
        user.tap("Keep as a note")
        user.sees("Kept as a note")
        assert list(problems(user)) == []
        assert user.ask("app.root.screen.answers[0].facts") == [["Note", text]]
