"""Learns the slot tagger: examples, their augmentation, the CRF, and the descent."""
