"""A walk through every screen and state, for the layout test and for screenshots."""

from importlib import import_module


def tour(user, tabs=None):
    """Yields a name at each stop. It starts from a first launch. Each tab has a module here."""
    for tab in tabs or user.ask("__import__('sys').modules['bitlex_app.ui.shell'].TABS"):
        user.tap(tab)
        yield from import_module(f"{__name__}.{tab.lower()}").stops(user)
