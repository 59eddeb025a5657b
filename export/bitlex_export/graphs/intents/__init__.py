"""`bitlex.intents` as tensor expressions."""
