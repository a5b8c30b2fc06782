#include "numeric/random.h"

#define R123_USE_GNU_UINT128 1 /* Random123 assumes it for x86-64 only */
#include <Random123/philox.h>

void bern_random_start(bern_random *random, uint64_t seed, uint64_t stream) {
    *random = (bern_random){.seed = seed, .stream = stream, .used = BERN_RANDOM_WORDS};
}

void bern_random_fill(bern_random *random, uint64_t *words, size_t count) {
    const philox4x64_key_t key = {{random->seed, random->stream}};
    uint64_t counter = random->blocks_made;
    for (const uint64_t *end = words + count; words < end; words += 4) {
        philox4x64_ctr_t block = philox4x64(((philox4x64_ctr_t){{counter++}}), key);
        for (size_t i = 0; i < 4; i++) words[i] = block.v[i];
    }
    random->blocks_made = counter;
}
