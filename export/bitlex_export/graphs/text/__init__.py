"""From a text's bytes to its words' codes: what `bitlex.text` does, as tensors.

A text is a vector of code points, padded with zeros, and a token is a span of it.
"""
