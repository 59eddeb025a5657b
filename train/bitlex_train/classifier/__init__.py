"""Fitting a classifier to labelled texts, and scoring one."""
