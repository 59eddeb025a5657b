"""Reads corpora: plain text and Wikipedia's dumps."""
