"""The token network and the weighted sum, as `bitlex.network` computes them."""
