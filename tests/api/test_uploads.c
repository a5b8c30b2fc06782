/* A gzip body that inflates a thousandfold takes turns with the other connections of its thread. */
#include <stdlib.h>

#include "support/raw.h"

/* All of the body is in the socket before /healthz is asked, and so that is answered first only if the body yields. */
static void expect_health_before_reply(size_t chunk) {
    test_server server = START_SERVER(.flags = WORDS("--threads", "1"));
    size_t length, size;
    char *packed = gzip_of("1\n1\n1\n0\n", 4000000, &length), *request;
    FILE *text = open_memstream(&request, &size);
    fputs(POST_HEAD("/fit", "Content-Type: text/csv\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"), text);
    for (size_t at = 0; at < length; at += chunk) {
        size_t taken = chunk < length - at ? chunk : length - at;
        fprintf(text, "%zx\r\n", taken);
        fwrite(packed + at, 1, taken, text);
        fputs("\r\n", text);
    }
    fputs("0\r\n\r\n", text);
    fclose(text);

    FILE *upload = raw_connect(&server), *health = raw_connect(&server);
    assert_true(raw_write(upload, request, size));
    for (int i = 0; i < 10; i++) {
        raw_send(health, GET_TEXT("/healthz"));
        expect_raw(health, 200, "ok");
    }
    assert_false(raw_is_ready(upload, 0));
    expect_raw(upload, 200, "\"successes\":12000000");
    fclose(upload);
    fclose(health);
    free(request);
    free(packed);
    server_stop(&server);
}

TEST(one_large_chunk_takes_turns) { expect_health_before_reply(1 << 20); }
TEST(many_small_chunks_take_turns) { expect_health_before_reply(32); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_large_chunk_takes_turns),
        cmocka_unit_test(many_small_chunks_take_turns),
    };
    return RUN_API_TESTS(tests);
}
