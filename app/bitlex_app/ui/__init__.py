"""The Kivy app's widgets. A screen asks `bitlex_app.logic` on the worker and shows the answer."""
