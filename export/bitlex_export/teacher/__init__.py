"""The sentence encoder that `distill` and `index` learn from: its download, run and cache."""
