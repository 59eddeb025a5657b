def stops(user):
    """It undoes its changes, so that the other tabs are as on a first launch."""
    yield "ask-first"
    user.fill("Ask, note", "add milk and eggs to my shopping list\n")
    user.sees("milk, eggs")
    yield "ask-list"
    user.fill("Ask, note", "remind me to call Ana on friday at 5\n")
    user.sees("17:00")
    yield "ask"
    user.fill("Ask, note", "what is due on friday\n")
    user.sees("1 thing due")
    yield "ask-due"
    for card in (f"app.root.screen.ids.cards.children[{place}]" for place in (1, 2)):
        user.ask(f"{card}.buttons({card}.answer)['Undo']()")
    user.fill("Ask, note", "set an alarm for 7\n")
    user.sees("It cannot ring")
    yield "ask-unserved"
    user.fill("Ask, note", "ephemeral\n")
    user.sees("adjective")
    user.scroll_to("I meant…")
    user.tap("I meant…", -1)
    yield "ask-correcting"
    user.tap("Find notes")
    user.sees("from now on")
    yield "ask-corrected"
    user.tap("Corrections")
    yield "corrections"
    user.tap("Forget all")
    user.tap("back")
