"""The user's notes: `store` holds them, `search` indexes them, and `notebook` joins the two."""
