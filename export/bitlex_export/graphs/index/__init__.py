"""`bitlex.index` as tensor expressions: from a query's tokens to its hits.

It computes the index's own formula. Shapes are static, so it does that for fewer words of the query
and for fewer candidates.
"""
