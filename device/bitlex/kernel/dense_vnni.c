/* The matrix product on AVX-512 VNNI, which multiplies and adds in one instruction. */
#define VNNI
#include "dense_avx512.c"
