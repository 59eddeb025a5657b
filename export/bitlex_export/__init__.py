"""Turns what was learnt into files. `bitlex_export.pipeline` is the public part."""
