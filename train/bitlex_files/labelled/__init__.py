"""Reads labelled texts."""
