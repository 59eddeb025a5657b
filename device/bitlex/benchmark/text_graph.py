"""Starts a graph that takes text with the runtime's defaults, as an app would."""

from bitlex.classifier.text_graph import TextGraph

start_text_graph = TextGraph
