"""Files that come in, and the one that goes out. Each job returns what to tell the user."""
