import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitlex.kernel import algebra, hamming


@pytest.mark.parametrize("kernel", hamming.available())
@given(st.tuples(*[st.integers(0, 40)] * 3), st.sampled_from([np.asarray, np.tril, np.triu]))
def test_a_product_of_any_shape_is_numpys(kernel, sizes, shaped):
    random, (rows, depth, columns) = np.random.default_rng(sizes), sizes
    a, b = shaped(random.normal(size=(rows, depth))), random.normal(size=(columns, depth)).T
    with hamming.forced(kernel):
        np.testing.assert_allclose(algebra.multiply(a, b), a @ b, atol=1e-12)


@pytest.mark.parametrize("size", [1, 32, 33, 150])
def test_the_inverse_cholesky_factor_gives_the_inverse(size):
    points = np.random.default_rng(size).normal(size=(size, 20))
    matrix = points @ points.T + np.eye(size)
    factor = algebra.inverse_cholesky(matrix)
    assert not np.triu(factor, 1).any()
    np.testing.assert_allclose(factor.T @ factor, np.linalg.inv(matrix), atol=1e-10)
