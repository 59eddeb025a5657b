"""Muon (Jordan and others, 2024): momentum, with each matrix's update made nearly orthogonal.

It fits a context layer in a fraction of Adam's steps. PyTorch's own works in bfloat16, which is
slow on most CPUs.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM, _WEIGHT_DECAY = 0.95, 0.01
_QUINTIC, _ITERATIONS = (3.4445, -4.7750, 2.0315), 5  # its authors'
_UPDATE_RMS = 0.2  # the root mean square of an update, as a share of the rate


class Muon:
    def __init__(self, matrices: Sequence[Tensor]) -> None:
        self._matrices, self.momenta = matrices, [torch.zeros_like(m) for m in matrices]

    def step(self, rate: float) -> None:
        """Update the matrices, and clear their gradients."""
        for matrix, momentum in zip(self._matrices, self.momenta, strict=True):
            gradient, matrix.grad = matrix.grad, None
            update = _orthogonal(gradient.lerp_(momentum.lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM))
            size = _UPDATE_RMS * max(matrix.shape) ** 0.5
            matrix.data.mul_(1 - rate * _WEIGHT_DECAY).sub_(update, alpha=rate * size)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Take every singular value near to one, by Newton-Schulz iterations."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    (a, b, c), matrix = _QUINTIC, matrix / (matrix.norm() + 1e-12)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
