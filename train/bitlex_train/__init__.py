"""Desktop learning: readers, dict2vec, NLB, classifier fitting and evaluation. Not public."""
