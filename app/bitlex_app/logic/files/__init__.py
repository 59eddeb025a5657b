"""Import and export. Each job returns a message for the user."""
