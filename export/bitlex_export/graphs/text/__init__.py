"""`bitlex.text` as tensor expressions: from a text's bytes to its tokens' codes.

A text is a vector of code points, padded with zeros, and a token is a span of it.
"""
