"""The hot paths in C, each beside a numpy twin that defines its result."""
