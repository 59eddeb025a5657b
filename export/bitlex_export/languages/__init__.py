"""Language packs: their words, and how they are put together."""
