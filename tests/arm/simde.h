/* AVX-512 in portable C. Debian 12's SIMDe gives this alias the masked form's arguments. */
#include <simde/x86/avx512.h>

#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16
