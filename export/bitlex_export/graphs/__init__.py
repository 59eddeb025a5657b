"""A classifier as an ONNX or TFLite graph, checked against numpy."""
