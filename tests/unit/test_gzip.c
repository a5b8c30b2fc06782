/* What zlib packs must come back whole, however it is cut; and what is damaged must be refused. */
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "formats/gzip.h"
#include "support/check.h"

enum { MOST_BYTES = 400 << 10 };
static char plain[MOST_BYTES], packed[2 * MOST_BYTES];

/* One member, with every optional field of the header. Returns its length. */
static size_t pack(const char *text, size_t length, int level, char *out) {
    z_stream stream = {.next_in = (const Bytef *)text, .avail_in = (unsigned)length};
    stream.next_out = (Bytef *)out;
    stream.avail_out = MOST_BYTES;
    gz_header header = {
        .name = (Bytef *)"a.csv", .comment = (Bytef *)"note", .extra = (Bytef *)"BC\0\0", .extra_len = 4, .hcrc = 1};
    assert_int_equal(deflateInit2(&stream, level, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflateSetHeader(&stream, &header), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

typedef enum { SAME, DIFFERENT, REFUSED } verdict;

static verdict unpack(size_t packed_length, size_t piece, size_t plain_length) {
    memory_budget budget = {.limit = 1 << 20};
    problem fault = {.memory = arena_create(&budget)};
    gzip_reader *reader = gzip_begin(fault.memory, "the body");
    size_t done = 0;
    bool taken = true, same = true;
    for (size_t at = 0; taken && at < packed_length; at += piece) {
        byte_span input = {packed + at, piece < packed_length - at ? piece : packed_length - at}, output;
        while (taken && (input.length > 0 || gzip_has_more(reader))) {
            taken = gzip_read(reader, &input, &output, &fault);
            same = same && done + output.length <= plain_length && !memcmp(plain + done, output.bytes, output.length);
            done += output.length;
        }
    }
    taken = taken && gzip_end(reader, &fault);
    assert_int_equal(fault.code, taken ? PROBLEM_NONE : PROBLEM_MALFORMED_BODY);
    arena_destroy(fault.memory);
    if (!taken) return REFUSED;
    return same && done == plain_length ? SAME : DIFFERENT;
}

static void fill(size_t length, uint64_t letters, uint64_t *seed) {
    for (size_t i = 0; i < length; i++) plain[i] = (char)('0' + test_below(seed, letters));
}

TEST(members_come_back_whole_however_they_are_cut) {
    static const size_t lengths[] = {0, 1, 300, 64 << 10, (128 << 10) - 1, 128 << 10, 256 << 10, 300000};
    static const size_t pieces[] = {1, 2, 7, 9, 1000, MOST_BYTES};
    uint64_t seed = 1;
    for (size_t i = 0; i < 3 * COUNT_OF(lengths); i++) {
        size_t first = lengths[i % COUNT_OF(lengths)], second = test_below(&seed, 50);
        int level = (int)(i % 3);
        fill(first + second, level == 2 ? 1 : 3, &seed);
        size_t length = pack(plain, first, level, packed);
        assert_int_equal(unpack(length, MOST_BYTES, first), SAME);
        length += pack(plain + first, second, 6, packed + length);
        for (size_t j = 0; j < COUNT_OF(pieces); j++)
            if (length / pieces[j] < 20000) assert_int_equal(unpack(length, pieces[j], first + second), SAME);
    }
}

TEST(a_body_that_is_cut_short_or_runs_on_is_refused) {
    uint64_t seed = 2;
    fill(200, 4, &seed);
    size_t length = pack(plain, 200, 6, packed);
    memset(packed + length, 'z', 20);
    for (size_t sent = 1; sent < length + 20; sent++) {
        assert_int_equal(unpack(sent, 1, 200), sent == length ? SAME : REFUSED);
        assert_int_equal(unpack(sent, sent, 200), sent == length ? SAME : REFUSED);
    }
}

TEST(no_changed_bit_gives_other_text) {
    uint64_t seed = 3;
    fill(200, 4, &seed);
    size_t length = pack(plain, 200, 6, packed), trailer = length - 8;
    for (size_t bit = 0; bit < 8 * length; bit++) {
        char original = packed[bit / 8];
        packed[bit / 8] = (char)(original ^ 1 << bit % 8);
        verdict got = unpack(length, 1 + bit % 100, 200);
        assert_true(got == REFUSED || (got == SAME && bit / 8 < trailer));
        packed[bit / 8] = original;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_come_back_whole_however_they_are_cut),
        cmocka_unit_test(a_body_that_is_cut_short_or_runs_on_is_refused),
        cmocka_unit_test(no_changed_bit_gives_other_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
