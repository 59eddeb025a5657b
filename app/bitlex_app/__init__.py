"""The `bitlex` command and the Kivy app."""
