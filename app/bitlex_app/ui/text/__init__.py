"""Text in any script, measured before it is drawn. Kivy's own has one font and one direction."""
