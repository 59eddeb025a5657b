"""The state and logic behind the screens. It imports `bitlex`, and no widget."""
