/* Runs one Hamming kernel on cases from standard input, for builds that Python cannot load.

   Without an argument it lists the kernels that the CPU runs. A case is uint32 count, width,
   queries and k, then the codes, then the queries. Its answer is the distances and ids of
   `hamming_search`, the same of `hamming_sort`, then `hamming_distances` for the first query.
   Each buffer has exactly the promised size, so that a sanitizer sees any access past it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hamming.c"
#include "cpu.c"

static uint8_t *take(size_t size, size_t padding) {
    uint8_t *buffer = malloc(1 + size + padding); /* the first byte misaligns the rest */
    memset(buffer, 0xa5, 1 + size + padding);
    if (fread(buffer + 1, 1, size, stdin) != size) exit(3);
    return buffer + 1;
}

static void answer(const Kernel *kernel, size_t count, size_t width, size_t query_count, size_t k) {
    uint8_t *codes = take(count * width, 0), *queries = take(query_count * width, OVERREAD);
    int32_t *distances = malloc(4 * query_count * k), *every = malloc(4 * count);
    uint64_t *ids = malloc(8 * query_count * k), *places = malloc(8 * (8 * width + 1) + 4 * count);
    uint8_t *scratch = malloc(hamming_scratch(kernel, width, query_count));

    hamming_search(kernel, codes, count, width, queries, query_count, k, distances, ids, scratch);
    fwrite(distances, 4, query_count * k, stdout);
    fwrite(ids, 8, query_count * k, stdout);
    memset(distances, 0xff, 4 * query_count * k);
    memset(ids, 0xff, 8 * query_count * k);
    hamming_sort(kernel, codes, count, width, queries, query_count, k, distances, ids, places);
    fwrite(distances, 4, query_count * k, stdout);
    fwrite(ids, 8, query_count * k, stdout);
    hamming_distances(kernel, codes, count, width, queries, every);
    fwrite(every, 4, count, stdout);

    void *buffers[] = {codes - 1, queries - 1, distances, every, ids, places, scratch};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) free(buffers[i]);
}

int main(int argc, char **argv) {
    const Kernel *kernels[4];
    size_t count = hamming_kernels(kernels);
#ifdef EMULATED_AVX512
    if (kernels[0] != &hamming_avx512) kernels[count++] = &hamming_avx512;
#endif
    for (size_t i = 0; i < count; i++) {
        if (argc == 1) {
            puts(kernels[i]->name);
        } else if (strcmp(argv[1], kernels[i]->name) == 0) {
            for (uint32_t shape[4]; fread(shape, 4, 4, stdin) == 4;)
                answer(kernels[i], shape[0], shape[1], shape[2], shape[3]);
            return 0;
        }
    }
    return argc == 1 ? 0 : 2;
}
