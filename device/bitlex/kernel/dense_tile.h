/* `multiply`, for the instruction set whose file includes this one. A tile of ROWS rows by TILE
   outputs stays in registers, and each step takes LANES inputs.

   That file defines TARGET, ROWS (up to 4), LANES, the types Inputs, Weights and Sums, and
   load_inputs, load_weights, multiply_add and store_sums. */

ALWAYS_INLINE TARGET void tile(const int8_t *const weights[TILE], intptr_t depth,
                               const int16_t *inputs, intptr_t stride, int rows, int32_t *out,
                               intptr_t out_stride) {
    static const Sums zero;
    Sums sums[ROWS][TILE];
    UNROLLED for (int r = 0; r < rows; r++)
        UNROLLED for (int j = 0; j < TILE; j++) sums[r][j] = zero;
    for (intptr_t k = 0; k < depth; k += LANES) {
        Inputs x[ROWS];
        UNROLLED for (int r = 0; r < rows; r++) x[r] = load_inputs(inputs + r * stride + k);
        UNROLLED for (int j = 0; j < TILE; j++) {
            Weights w = load_weights(weights[j] + k);
            UNROLLED for (int r = 0; r < rows; r++) sums[r][j] = multiply_add(sums[r][j], x[r], w);
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) store_sums(out + r * out_stride, sums[r]);
}

static TARGET void multiply(const Matrix *matrix, const int16_t *inputs, intptr_t stride,
                            intptr_t rows, int32_t *sums) {
    const Matrix m = *matrix;
    intptr_t width = tiled(m.outputs);
    for (intptr_t first = 0; first < m.outputs; first += TILE) {
        const int8_t *weights[TILE];
        UNROLLED for (int j = 0; j < TILE; j++) {
            intptr_t output = first + j < m.outputs ? first + j : first;
            weights[j] = m.weights + (m.picks ? m.picks[output] : output) * m.stride;
        }
        for (intptr_t row = 0; row < rows; row += ROWS) {
            const int16_t *x = inputs + row * stride;
            int32_t *out = sums + row * width + first;
            intptr_t left = rows - row;
            if (left >= ROWS) tile(weights, m.depth, x, stride, ROWS, out, width);
            else if (ROWS > 3 && left == 3) tile(weights, m.depth, x, stride, 3, out, width);
            else if (ROWS > 2 && left == 2) tile(weights, m.depth, x, stride, 2, out, width);
            else tile(weights, m.depth, x, stride, 1, out, width);
        }
    }
}
