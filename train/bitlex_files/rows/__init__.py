"""Parses CSV, TSV, spreadsheets, JSON and YAML for the readers."""
