"""The user's notes: `store` is the record, `search` is made from it, and `notebook` joins them."""
