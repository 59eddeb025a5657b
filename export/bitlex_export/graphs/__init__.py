"""Classifiers and tables as ONNX or TFLite graphs. docs/graphs.md specifies them.

`layout` puts a graph together from steps that mirror the device package's: `text`, `network`,
`intents` and `classifier`. Each step is written once, in the tensor expressions of `builder`, which
also writes both formats. `parity` checks the result.
"""
