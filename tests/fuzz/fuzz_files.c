/* Any files, with any of the fields that give a column a role, get the same reply whole or in pieces, and are answered
 * in one order only if they are in the other. Each bit of the first two bytes picks a field. */
#include "fuzz/fuzz.h"

enum { MOST_FILES = 3, FILE_SEPARATOR = 0x1c };

static void write_query(FILE *out, unsigned bits) {
    static const char *const fields[] = {
        "group_by=g",      "where=s:a,b", "cluster=u",  "weight=w",        "strata=s",   "frequency=f",
        "trials_column=n", "success=a,1", "failure=*",  "missing=failure", "case=exact", "na=9,b",
        "group_by=_file",  "cluster=g",   "reduce=any", "model=logistic",
    };
    fputs("outcome=y", out);
    for (size_t bit = 0; bit < COUNT_OF(fields); bit++)
        if (bits >> bit & 1) fprintf(out, "&%s", fields[bit]);
}

static size_t split_files(const uint8_t *text, const uint8_t *end, byte_span *files) {
    size_t count = 0;
    while (count < MOST_FILES && text < end) {
        const uint8_t *stop = memchr(text, FILE_SEPARATOR, (size_t)(end - text));
        if (!stop) stop = end;
        files[count++] = (byte_span){(const char *)text, (size_t)(stop - text)};
        text = stop < end ? stop + 1 : end;
    }
    return count;
}

/* A file that starts with a brace is JSON Lines, and any other is the rows of CSV. */
static direct_call with_files(direct_call asked, const byte_span *files, size_t count, bool reversed) {
    char *body;
    FILE *out = open_memstream(&body, &asked.body_length);
    for (size_t i = 0; i < count; i++) {
        size_t file = reversed ? count - 1 - i : i;
        bool is_json = files[file].length > 0 && *files[file].bytes == '{';
        fprintf(out, "--cut\r\nContent-Disposition: form-data; name=\"a\"; filename=\"%zu.%s\"\r\n\r\n%s", file,
                is_json ? "jsonl" : "csv", is_json ? "" : "y,g,s,u,w,f,n\n");
        fwrite(files[file].bytes, 1, files[file].length, out);
        fputs("\r\n", out);
    }
    fputs("--cut--\r\n", out);
    fclose(out);
    asked.body = body;
    return asked;
}

/* Whether a regression converges may turn on the last bits of a sum, which the order of its rows can change. */
static bool is_refusal_of_table(const char *reply) {
    return strstr(reply, "\"status\":") && !strstr(reply, "\"code\":\"separation\"") &&
           !strstr(reply, "\"code\":\"no_convergence\"");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2 || memmem(data, size, "--cut", strlen("--cut"))) return 0;
    byte_span files[MOST_FILES];
    size_t count = split_files(data + 2, data + size, files);
    char *query;
    direct_call asked = {.content_type = "multipart/form-data; boundary=cut", .most_seconds = 0.02};
    FILE *out = open_memstream(&query, &asked.query_length);
    write_query(out, data[0] | (unsigned)data[1] << 8);
    fclose(out);
    asked.query = query;

    direct_call forwards = with_files(asked, files, count, false), backwards = with_files(asked, files, count, true);
    char *want = checked_reply(forwards), *reversed = checked_reply(backwards);
    if (is_refusal_of_table(want) != is_refusal_of_table(reversed)) {
        fprintf(stderr, "%s\n%s\n%s\n", query, want, reversed);
        abort();
    }
    forwards.longest_piece = 1 + size % 40;
    require_reply(forwards, want);
    free(want);
    free(reversed);
    free((char *)forwards.body);
    free((char *)backwards.body);
    free(query);
    return 0;
}
