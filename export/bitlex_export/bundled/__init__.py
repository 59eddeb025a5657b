"""The recipes of the bundled assets. Their model card says what goes in."""
