"""The Kivy app, and the template of a user's own."""
