def stops(user):
    yield "settings"
    user.scroll_to("Export")
    user.tap("Export")
    yield "files"
    user.tap("back")
    user.scroll_to("About")
    yield "settings-more"
    user.tap("About")
    user.sees("Apache-2.0")
    yield "about"
