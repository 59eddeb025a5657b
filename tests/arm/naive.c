/* The yardstick for the NEON kernel: the loop that one writes first, a 256-bit code at a time. */
#include <arm_neon.h>
#include <stddef.h>

size_t scan(const uint8_t *codes, size_t count, const uint8_t *query, uint32_t limit) {
    uint8x16_t low = vld1q_u8(query), high = vld1q_u8(query + 16);
    for (size_t row = 0; row < count; row++, codes += 32) {
        uint8x16_t a = vcntq_u8(veorq_u8(vld1q_u8(codes), low));
        uint8x16_t b = vcntq_u8(veorq_u8(vld1q_u8(codes + 16), high));
        if (vaddlvq_u8(vaddq_u8(a, b)) < limit) return row;
    }
    return count;
}
