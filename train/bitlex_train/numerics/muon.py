"""Muon (Jordan and others, 2024): momentum, with each matrix's update made nearly orthogonal.

It fits a token network in a fraction of Adam's steps. It takes numpy's arrays or PyTorch's tensors.
PyTorch's own works in bfloat16, which is slow on most CPUs.
"""

from collections.abc import Iterable, Sequence
from typing import Any

_MOMENTUM = 0.95
_QUINTIC, _ITERATIONS = (3.4445, -4.7750, 2.0315), 5  # its authors'
_UPDATE_RMS = 0.2  # the root mean square of an update, as a share of the rate


class Muon:
    def __init__(self, matrices: Sequence[Any], weight_decay: float = 0.01) -> None:
        self._weight_decay = weight_decay
        self._matrices, self.momenta = matrices, [0 * matrix for matrix in matrices]

    def step(self, gradients: Iterable[Any], rate: float) -> None:
        """Updates the matrices in place."""
        for matrix, momentum, gradient in zip(self._matrices, self.momenta, gradients, strict=True):
            momentum += (1 - _MOMENTUM) * (gradient - momentum)
            update = _orthogonal(gradient + _MOMENTUM * (momentum - gradient))  # Nesterov's
            matrix *= 1 - rate * self._weight_decay
            matrix -= rate * _UPDATE_RMS * max(matrix.shape) ** 0.5 * update


def _orthogonal(matrix: Any) -> Any:
    """Takes every singular value near to one, by Newton-Schulz iterations."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    (a, b, c), matrix = _QUINTIC, matrix / ((matrix * matrix).sum() ** 0.5 + 1e-12)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = a * matrix + (b * gram + c * (gram @ gram)) @ matrix
    return matrix
