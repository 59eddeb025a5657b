"""The bundled English table, starter classifier and demo texts. Data only."""
