"""What a text asks for, beyond what it is about."""
